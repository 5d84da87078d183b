package dev.rookery.transfer.server;

import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * What the catalogue says of a base table.
 *
 * @param rows an estimate, as is {@code bytes}
 * @param partitions the leaves: subpartitions where there are any
 */
public record Table(
        SchemaObject id,
        String engine,
        boolean transactional,
        boolean versioned,
        long rows,
        long bytes,
        List<Column> columns,
        List<Key> uniqueKeys,
        List<Partition> partitions) {
    private static final Set<String> WITHOUT_OWN_ROWS =
            Set.of("MRG_MYISAM", "FEDERATED", "SPIDER", "CONNECT", "OQGRAPH", "VP");

    /** @param ordered it is a B-tree on whole columns, ascending, so that it gives rows in their order */
    public record Key(String name, List<Column> columns, boolean ordered) {
        public boolean isPrimary() {
            return name.equals("PRIMARY");
        }

        public boolean nullable() {
            return columns.stream().anyMatch(Column::nullable);
        }

        public List<String> names() {
            return columns.stream().map(Column::name).toList();
        }
    }

    /** @param parent the partition that a subpartition is in; else the same as {@code name} */
    public record Partition(String name, String parent, long rows, long bytes) {}

    public boolean holdsRows() {
        return holdsRows(engine);
    }

    public static boolean holdsRows(String engine) {
        return !WITHOUT_OWN_ROWS.contains(engine.toUpperCase(Locale.ROOT));
    }

    public List<Column> storedColumns() {
        return columns.stream().filter(column -> !column.generated()).toList();
    }

    public Optional<Column> column(String name) {
        return columns.stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst();
    }

    /** The column that is {@code ROW START} or {@code ROW END}; empty if the table leaves them implicit. */
    public Optional<Column> periodColumn(String role) {
        return columns.stream()
                .filter(column -> column.generation().equals(role))
                .findFirst();
    }
}
