package dev.rookery.engines.catalog;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A foreign key, with what must be known of the table that holds it.
 *
 * @param highestOrdinal the position, from 1, of the key's last column in its table
 * @param isPrimaryKey its columns are the whole primary key of its table
 */
public record ForeignKey(
        String name,
        String schema,
        String table,
        List<String> columns,
        int highestOrdinal,
        boolean isPrimaryKey,
        String referencedSchema,
        String referencedTable,
        List<String> referencedColumns) {

    /** The key as the table that holds it sees it. */
    public Reference outgoing() {
        return new Reference(
                highestOrdinal + 100,
                referencedTable,
                String.join(", ", columns),
                schema,
                table,
                new Reference.Mapping(
                        "n:1",
                        constraint(),
                        false,
                        referencedSchema,
                        referencedTable,
                        pairs(columns, referencedColumns)));
    }

    /** The key as the table that it points at sees it. */
    public Reference incoming(Set<String> referencedPrimaryKey) {
        boolean oneToOne = isPrimaryKey && referencedPrimaryKey.equals(Set.copyOf(referencedColumns));
        return new Reference(
                highestOrdinal + 1000,
                table,
                String.join(", ", columns),
                referencedSchema,
                referencedTable,
                new Reference.Mapping(
                        oneToOne ? "1:1" : "1:n",
                        constraint(),
                        !oneToOne,
                        schema,
                        table,
                        pairs(referencedColumns, columns)));
    }

    private String constraint() {
        return schema + "." + name;
    }

    private static List<Reference.ColumnPair> pairs(List<String> base, List<String> other) {
        return IntStream.range(0, base.size())
                .mapToObj(i -> new Reference.ColumnPair(base.get(i), other.get(i)))
                .toList();
    }
}
