package dev.rookery.engines.catalog;

import java.util.List;

/** A foreign key from or to a table. {@code name} is the other table's. */
public record Reference(
        int position,
        String name,
        String refColumnNames,
        String tableSchema,
        String tableName,
        Mapping referenceMapping) {

    public record Mapping(
            String kind,
            String constraint,
            boolean toMany,
            String referencedSchema,
            String referencedTable,
            List<ColumnPair> columnMapping) {}

    /** {@code base} is the column of the table being described. */
    public record ColumnPair(String base, String ref) {}
}
