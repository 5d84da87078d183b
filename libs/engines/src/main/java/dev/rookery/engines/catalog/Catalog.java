package dev.rookery.engines.catalog;

import dev.rookery.engines.StatementFailure;
import java.util.List;
import java.util.Optional;

/**
 * What a session's database holds. On the SQL engines each answer but {@link #export} takes a fixed number of queries,
 * however many objects there are. A {@code pattern} lets an engine skip work; the caller still filters by it.
 */
public interface Catalog {
    /** The most objects that a listing shows. An engine that must scan for them stops at one more. */
    int MOST_LISTED = 1_000;

    List<SchemaInfo> schemas();

    /** Where names without a schema are looked up. */
    Optional<String> currentSchema();

    /** The server's databases, on the engines where each holds several schemas. */
    default Optional<List<String>> databases() {
        return Optional.empty();
    }

    /** Empty for an unknown schema, and for a type that the engine lacks. */
    List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern);

    Optional<ObjectDetails> details(String schema, String name, ObjectType type);

    /** The tables and views with their columns. */
    List<TableOutline> outlines(String schema, Glob pattern);

    default List<IndexOutline> indexes(String schema) {
        return List.of();
    }

    /** A script that makes the schema's objects in an empty database, each after those that it needs. */
    default String export(String schema) {
        throw StatementFailure.unsupported("This engine has no DDL.", "db.get_object_details describes an object.");
    }
}
