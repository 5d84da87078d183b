package dev.rookery.transfer.dump;

import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Cuts a table into slices at values of its key. The first has no lower bound and the last no upper, and each bound is
 * shared by two neighbours, so every row is in exactly one however poor the estimates are.
 */
final class Slicer {
    /** A table of several times this size is cut into a slice per thread, though it would fit in fewer. */
    private static final long LEAST_SHARE_BYTES = 16_000_000;

    private static final int UNKNOWN_ROW_BYTES = 256;

    private final Session session;
    private final Crew crew;
    private final Table.Key key;
    private final String from;
    private final String notNull;

    private Slicer(Session session, Crew crew, Table.Key key, String from) {
        this.session = session;
        this.crew = crew;
        this.key = key;
        this.from = from;
        notNull = key.columns().stream()
                .filter(Column::nullable)
                .map(column -> column.quoted() + " IS NOT NULL")
                .collect(Collectors.joining(" AND "));
    }

    static List<Slice> cut(Session session, Crew crew, TableScan scan, DumpOptions options) {
        Table table = scan.table();
        List<Table.Partition> partitions = scan.partitions();
        List<Slice> slices = new ArrayList<>();
        for (Table.Partition part :
                partitions.isEmpty() ? List.of(new Table.Partition("", "", table.rows(), table.bytes())) : partitions) {
            Slice whole = new Slice(
                    part.name(),
                    options.chunking() ? 0 : FileNames.UNCHUNKED,
                    true,
                    "",
                    part.rows(),
                    part.bytes() > 0 ? part.bytes() : part.rows() * UNKNOWN_ROW_BYTES);
            long share = Math.min(
                    options.bytesPerChunk(),
                    Math.max(LEAST_SHARE_BYTES, Math.ceilDiv(table.bytes(), options.threads())));
            long count = Math.min(Math.ceilDiv(whole.bytes(), share), whole.rows());
            Table.Key key = scan.key();
            slices.addAll(
                    key == null || !options.chunking() || count < 2
                            ? List.of(whole)
                            : new Slicer(session, crew, key, table.id().quoted() + whole.partitionClause())
                                    .cut(whole, count));
        }
        if (scan.hasHistory()) {
            slices.addAll(slices.stream()
                    .map(slice -> new Slice(
                            TableFile.HISTORY,
                            slice.number(),
                            slice.last(),
                            slice.condition(),
                            slice.rows(),
                            slice.bytes()))
                    .toList());
        }
        return slices;
    }

    private List<Slice> cut(Slice whole, long count) {
        Column first = key.columns().getFirst();
        boolean numeric = key.columns().size() == 1 && first.family() == Column.Family.INTEGER;
        List<BigInteger> estimated = numeric ? numericBounds(first, whole.rows(), count) : List.of();
        // MySQL gives no usable estimates within a partition.
        List<List<String>> bounds = estimated.isEmpty()
                ? walkedBounds(whole.rows(), count)
                : estimated.stream().map(bound -> List.of(bound.toString())).toList();
        List<String> conditions = new ArrayList<>();
        for (int i = 0; i <= bounds.size(); i++) {
            conditions.add(all(
                    notNull,
                    i == 0 ? "" : compare(bounds.get(i - 1), ">", ">="),
                    i == bounds.size() ? "" : compare(bounds.get(i), "<", "<")));
        }
        if (key.nullable()) {
            conditions.addFirst("NOT (" + notNull + ")");
        }
        int size = conditions.size();
        return IntStream.range(0, size)
                .mapToObj(i -> new Slice(
                        whole.partition(),
                        i,
                        i == size - 1,
                        conditions.get(i),
                        whole.rows() / size,
                        whole.bytes() / size))
                .toList();
    }

    private List<BigInteger> numericBounds(Column column, long rows, long count) {
        Row ends = session.query("SELECT MIN(%1$s), MAX(%1$s) FROM %2$s".formatted(column.quoted(), from))
                .getFirst();
        if (ends.isNull(0)) {
            return List.of();
        }
        BigInteger least = new BigInteger(ends.text(0));
        BigInteger most = new BigInteger(ends.text(1));
        BigInteger span = most.subtract(least).add(BigInteger.ONE);
        if (span.doubleValue() <= rows * 1.1) {
            return java.util.stream.LongStream.range(1, count)
                    .mapToObj(
                            i -> least.add(span.multiply(BigInteger.valueOf(i)).divide(BigInteger.valueOf(count))))
                    .distinct()
                    .toList();
        }
        SortedMap<BigInteger, Long> pieces = new TreeMap<>();
        halve(column, least, most, Math.max(1, rows / count / 4), pieces);
        // The estimates are often off by a common factor, so they only give the shares.
        double perSlice = pieces.values().stream().mapToLong(Long::longValue).sum() / (double) count;
        List<BigInteger> bounds = new ArrayList<>();
        long before = 0;
        for (Map.Entry<BigInteger, Long> piece : pieces.entrySet()) {
            if (before > 0
                    && before + piece.getValue() / 2.0 >= perSlice * (bounds.size() + 1)
                    && bounds.size() + 1 < count) {
                bounds.add(piece.getKey());
            }
            before += piece.getValue();
        }
        return bounds;
    }

    /** Halves a range until the optimiser expects few enough rows in each piece. */
    private void halve(Column column, BigInteger least, BigInteger most, long fewRows, Map<BigInteger, Long> pieces) {
        crew.checkGoing();
        Row plan = session.query("EXPLAIN %s SELECT %s FROM %s FORCE INDEX (%s) WHERE %2$s BETWEEN %5$s AND %6$s"
                        .formatted(
                                session.version().mariaDb() ? "" : "FORMAT=TRADITIONAL",
                                column.quoted(),
                                from,
                                Names.quote(key.name()),
                                least,
                                most))
                .getFirst();
        long estimate = Math.min(
                plan.number(session.version().mariaDb() ? 8 : 9),
                most.subtract(least)
                        .add(BigInteger.ONE)
                        .min(BigInteger.valueOf(Long.MAX_VALUE))
                        .longValue());
        // An engine that cannot estimate gives one figure for any range, and would be halved without end.
        if (estimate <= fewRows || pieces.size() > 100_000) {
            pieces.put(least, estimate);
            return;
        }
        BigInteger middle = least.add(most).shiftRight(1);
        halve(column, least, middle, fewRows, pieces);
        halve(column, middle.add(BigInteger.ONE), most, fewRows, pieces);
    }

    private List<List<String>> walkedBounds(long rows, long count) {
        List<List<String>> bounds = new ArrayList<>();
        String columns = Names.quoteAll(key.names());
        while (true) {
            crew.checkGoing();
            String after = all("TRUE", notNull, bounds.isEmpty() ? "" : compare(bounds.getLast(), ">", ">"));
            List<Row> next = session.query("SELECT %1$s FROM %2$s WHERE %3$s ORDER BY %1$s LIMIT %4$d, 1"
                    .formatted(columns, from, after, Math.ceilDiv(rows, count)));
            if (next.isEmpty()) {
                return bounds;
            }
            List<String> bound = IntStream.range(0, key.columns().size())
                    .mapToObj(i -> key.columns().get(i).literal(next.getFirst(), i))
                    .toList();
            if (bounds.contains(bound)) {
                return bounds;
            }
            bounds.add(bound);
        }
    }

    /** Spelled out, since the optimiser makes no range of a comparison of rows. */
    private String compare(List<String> bound, String operator, String lastOperator) {
        int last = bound.size() - 1;
        String condition = key.columns().get(last).quoted() + " " + lastOperator + " " + bound.get(last);
        for (int i = last - 1; i >= 0; i--) {
            condition = "(%1$s %2$s %3$s OR (%1$s = %3$s AND %4$s))"
                    .formatted(key.columns().get(i).quoted(), operator, bound.get(i), condition);
        }
        return condition;
    }

    private static String all(String... conditions) {
        return Stream.of(conditions).filter(condition -> !condition.isEmpty()).collect(Collectors.joining(" AND "));
    }
}
