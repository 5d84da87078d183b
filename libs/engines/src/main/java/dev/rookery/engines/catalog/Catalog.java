package dev.rookery.engines.catalog;

import java.util.List;
import java.util.Optional;

/** What a session's database holds. Each answer takes a fixed number of queries, however many objects there are. */
public interface Catalog {
    List<SchemaInfo> schemas();

    /** Empty for an unknown schema, and for a type that the engine lacks. */
    List<ObjectSummary> objects(String schema, ObjectType type);

    Optional<ObjectDetails> details(String schema, String name, ObjectType type);
}
