package dev.rookery.masking.store;

import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.IndexOutline;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import java.util.List;
import java.util.Optional;

/** MongoDB's catalogue reads documents to learn their fields, and a view that fails on one quotes it. */
record SamplingCatalog(Catalog clear) implements Catalog {
    @Override
    public List<SchemaInfo> schemas() {
        return clear.schemas();
    }

    @Override
    public Optional<String> currentSchema() {
        return clear.currentSchema();
    }

    @Override
    public List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern) {
        return clear.objects(schema, type, pattern);
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        return MaskedDocuments.withholdingErrors(() -> clear.details(schema, name, type));
    }

    @Override
    public List<TableOutline> outlines(String schema, Glob pattern) {
        return MaskedDocuments.withholdingErrors(() -> clear.outlines(schema, pattern));
    }

    @Override
    public List<IndexOutline> indexes(String schema) {
        return clear.indexes(schema);
    }
}
