package dev.rookery.rehearsal.clone;

import static java.util.stream.Collectors.joining;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Chooses each table's first rows, and every row that a chosen one refers to, however indirectly. */
final class Sample {
    private static final int MOST_KEYS = 1_000_000;
    private static final int KEYS_PER_QUERY = 5_000;
    /** Room in a query for a column's name and the expression around it. */
    private static final int BYTES_PER_COLUMN = 500;

    /** Rows of a table that are still to be looked at. */
    private record Pending(Table table, String condition, String order) {}

    private record Target(SchemaObject table, List<Column> columns) {}

    private final Session session;
    private final Keys keys;
    private final StandIns standIns;
    private final Cancellation cancellation;
    private final long packetBytes;
    private final Deque<Pending> visits = new ArrayDeque<>();
    private final Map<Target, Set<String>> wanted = new HashMap<>();
    /** The keys of a table's rows; for a table without one, conditions. */
    private final Map<SchemaObject, Set<String>> chosen = new HashMap<>();

    // Counted apart, since a row that is referred to has its key in both.
    private int keysChosen;
    private int keysWanted;

    Sample(Session session, Keys keys, StandIns standIns, Cancellation cancellation) {
        this.standIns = standIns;
        this.session = session;
        this.keys = keys;
        this.cancellation = cancellation;
        packetBytes = Long.parseLong(session.value("SELECT @@max_allowed_packet"));
    }

    /** The condition that selects each table's share. */
    Map<SchemaObject, String> conditions(List<Table> tables, int rows) {
        if (session.version().isMariaDb(10, 4)) {
            // It would turn a long list of keys into a join, which may read the whole table.
            session.execute("SET in_predicate_conversion_threshold = 0");
        } else if (session.version().isMySql(5, 7)) {
            session.execute("SET range_optimizer_max_mem_size = 0");
        }
        List<Table> filled = tables.stream().filter(Table::holdsRows).toList();
        filled.forEach(table -> visits.add(first(table, rows)));
        while (!visits.isEmpty()) {
            cancellation.throwIfCancelled();
            visit(visits.remove());
        }
        return filled.stream().collect(Collectors.toMap(Table::id, table -> {
            Set<String> share = chosen.getOrDefault(table.id(), Set.of());
            return share.isEmpty()
                    ? "FALSE"
                    : sendable(
                            table,
                            identity(table).isEmpty() ? String.join(" OR ", share) : among(identity(table), share));
        }));
    }

    /** Rows without a key have no order that a second query is sure to repeat, so they are chosen by their content. */
    private Pending first(Table table, int rows) {
        // Which rows are chosen must tell nothing of a protected value.
        Predicate<Column> clear =
                column -> standIns.of(new Place(table, column)).isEmpty();
        if (!identity(table).isEmpty()) {
            return new Pending(
                    table,
                    "TRUE",
                    " ORDER BY %s LIMIT %d"
                            .formatted(
                                    identity(table).stream().allMatch(clear)
                                            ? identity(table).stream()
                                                    .map(Column::quoted)
                                                    .collect(joining(","))
                                            : "RAND()",
                                    rows));
        }
        String content = table.storedColumns().stream()
                .filter(clear)
                .map(column -> ", CRC32(CAST(%s AS BINARY))".formatted(column.quoted()))
                .collect(joining("", "CRC32(CONCAT_WS('|', ''", "))"));
        List<String> bound = session.column("SELECT %s FROM %s ORDER BY 1 LIMIT %d, 1"
                .formatted(content, table.id().quoted(), rows - 1));
        return new Pending(table, bound.isEmpty() ? "TRUE" : content + " <= " + bound.getFirst(), "");
    }

    private void visit(Pending visit) {
        Table table = visit.table();
        List<Column> identity = identity(table);
        List<Keys.Link> links = keys.linksOf(table);
        Set<String> share = chosen.computeIfAbsent(table.id(), id -> new LinkedHashSet<>());
        if (identity.isEmpty()) {
            share.add(visit.condition());
        }
        List<Column> selected = Stream.concat(
                        identity.stream(), links.stream().flatMap(link -> link.columns().stream()))
                .distinct()
                .toList();
        if (selected.isEmpty()) {
            return;
        }
        List<Row> rows = session.query("SELECT %s%s FROM %s WHERE %s%s"
                .formatted(
                        identity.isEmpty() ? "DISTINCT " : "",
                        selected.stream().map(Sample::exact).collect(joining(",")),
                        table.id().quoted(),
                        sendable(table, visit.condition()),
                        visit.order()));
        if (!identity.isEmpty()) {
            for (Row row : rows) {
                keysChosen += share.add(tuple(row, selected, identity)) ? 1 : 0;
            }
            requireFew(keysChosen);
        }
        for (Keys.Link link : links) {
            Set<String> known = wanted.computeIfAbsent(
                    new Target(link.parent().id(), link.parentColumns()), target -> new HashSet<>());
            List<String> fresh = new ArrayList<>();
            for (Row row : rows) {
                String value = tuple(row, selected, link.columns());
                if (!value.isEmpty() && known.add(value)) {
                    fresh.add(value);
                }
            }
            keysWanted += fresh.size();
            requireFew(keysWanted);
            for (int at = 0; at < fresh.size(); at += KEYS_PER_QUERY) {
                visits.add(new Pending(
                        link.parent(),
                        among(link.parentColumns(), fresh.subList(at, Math.min(fresh.size(), at + KEYS_PER_QUERY))),
                        ""));
            }
        }
    }

    private static void requireFew(int keys) {
        if (keys > MOST_KEYS) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The sample, with all that it refers to, has more than %,d keys.".formatted(MOST_KEYS),
                    "Ask for fewer sample_rows, or for all rows.");
        }
    }

    /** A server hangs up on a longer query, and gives no reason. */
    private String sendable(Table table, String condition) {
        long bytes =
                condition.length() + (long) BYTES_PER_COLUMN * table.columns().size();
        if (bytes > packetBytes) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The query for the sample of %s takes %,d bytes, and the original's max_allowed_packet is %,d."
                            .formatted(table.id().quoted(), bytes, packetBytes),
                    "Ask for fewer sample_rows, or for all rows.");
        }
        return condition;
    }

    private static List<Column> identity(Table table) {
        return table.uniqueKeys().stream()
                .filter(key -> !key.nullable())
                .min(Comparator.comparing(key -> !key.isPrimary()))
                .map(Table.Key::columns)
                .orElse(List.of());
    }

    private static String among(List<Column> columns, Collection<String> tuples) {
        return columns.stream().map(Column::quoted).collect(joining(",", "(", ") IN (")) + String.join(",", tuples)
                + ")";
    }

    /** Empty if a value is NULL, with which a foreign key refers to nothing. */
    private static String tuple(Row row, List<Column> selected, List<Column> columns) {
        if (columns.stream().anyMatch(column -> row.isNull(selected.indexOf(column)))) {
            return "";
        }
        String values = columns.stream()
                .map(column -> literal(column, row, selected.indexOf(column)))
                .collect(joining(","));
        return columns.size() == 1 ? values : "(" + values + ")";
    }

    private static String exact(Column column) {
        return column.quoted()
                + (column.family() == Column.Family.FLOATING ? " + 0e0" : isCounted(column) ? " + 0" : "");
    }

    private static String literal(Column column, Row row, int index) {
        if (column.family() == Column.Family.FLOATING) {
            return row.text(index) + (row.text(index).contains("e") ? "" : "e0");
        }
        return isCounted(column) ? row.text(index) : column.literal(row, index);
    }

    private static boolean isCounted(Column column) {
        return column.family() == Column.Family.CHOICE || column.dataType().equals("bit");
    }
}
