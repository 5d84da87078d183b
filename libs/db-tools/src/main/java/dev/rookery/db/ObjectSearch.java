package dev.rookery.db;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.IndexOutline;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One search of a catalogue by name. It stops asking once the reply is full. */
final class ObjectSearch {
    enum Kind {
        TABLE,
        VIEW,
        COLUMN,
        INDEX,
        SEQUENCE,
        FUNCTION,
        PROCEDURE,
        TRIGGER,
        EVENT
    }

    enum Detail {
        NAMES,
        SUMMARY,
        FULL
    }

    private final Catalog catalog;
    private final Glob pattern;
    private final Detail detail;
    private final JsonItems matches;
    private boolean room = true;

    ObjectSearch(Catalog catalog, Glob pattern, Detail detail, JsonItems matches) {
        this.catalog = catalog;
        this.pattern = pattern;
        this.detail = detail;
        this.matches = matches;
    }

    void run(@Nullable String onlySchema, @Nullable Kind onlyKind) {
        for (Kind kind : onlyKind == null ? List.of(Kind.TABLE, Kind.VIEW, Kind.COLUMN) : List.of(onlyKind)) {
            for (String schema : onlySchema == null ? userSchemas() : List.of(onlySchema)) {
                if (room) {
                    switch (kind) {
                        case COLUMN -> columns(schema, onlyKind != null);
                        case INDEX -> indexes(schema);
                        default -> objects(schema, ObjectType.valueOf(kind.name()));
                    }
                }
            }
        }
    }

    private List<String> userSchemas() {
        List<SchemaInfo> schemas = catalog.schemas();
        return schemas.isEmpty()
                ? catalog.currentSchema().stream().toList()
                : schemas.stream()
                        .filter(schema -> schema.schemaType() == SchemaInfo.Kind.USER)
                        .map(SchemaInfo::schemaName)
                        .sorted(BrowseTools.BY_NAME)
                        .toList();
    }

    private void objects(String schema, ObjectType type) {
        for (ObjectSummary object : matching(catalog.objects(schema, type, pattern), ObjectSummary::name)) {
            add(
                    type.label(),
                    schema,
                    null,
                    object.name(),
                    () -> detail == Detail.FULL
                            ? catalog.details(schema, object.name(), type).orElse(null)
                            : object);
        }
    }

    private void columns(String schema, boolean askedFor) {
        List<TableOutline> tables;
        try {
            tables = catalog.outlines(schema, Glob.ALL);
        } catch (RookeryException e) {
            if (askedFor || e.code() != ErrorCode.UNSUPPORTED) {
                throw e;
            }
            return;
        }
        for (TableOutline table : tables.stream()
                .sorted(Comparator.comparing(TableOutline::name, BrowseTools.BY_NAME))
                .toList()) {
            for (TableOutline.Field column : matching(table.columns(), TableOutline.Field::name)) {
                add(
                        "column",
                        schema,
                        table.name(),
                        column.name(),
                        () -> detail == Detail.FULL ? column : Map.of("datatype", column.datatype()));
            }
        }
    }

    private void indexes(String schema) {
        for (IndexOutline outline :
                matching(catalog.indexes(schema), each -> each.index().name())) {
            add("index", schema, outline.table(), outline.index().name(), outline::index);
        }
    }

    private <T> List<T> matching(List<T> objects, Function<T, String> name) {
        return objects.stream()
                .filter(object -> pattern.matches(name.apply(object)))
                .sorted(Comparator.comparing(name, BrowseTools.BY_NAME))
                .toList();
    }

    private void add(String type, String schema, @Nullable String table, String name, Supplier<@Nullable Object> more) {
        if (!room) {
            return;
        }
        ObjectNode match =
                Json.MAPPER.createObjectNode().put("object_type", type).put("schema", schema);
        if (table != null) {
            match.put("table", table);
        }
        match.put("name", name);
        if (detail != Detail.NAMES && Json.MAPPER.valueToTree(more.get()) instanceof ObjectNode facts) {
            match.setAll(facts);
        }
        room = matches.add(match);
    }
}
