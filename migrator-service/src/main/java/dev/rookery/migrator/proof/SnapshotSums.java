package dev.rookery.migrator.proof;

import static java.util.Objects.requireNonNull;

import dev.rookery.transfer.dump.Slice;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.dump.TableScan;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.ValueReader;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Takes the checksums of a snapshot from the values that a dump or copy reads anyway. Thread-safe. */
public final class SnapshotSums {
    private final Map<Source.Piece, RowDigest> digests = new ConcurrentHashMap<>();

    /** Empty for a table with generated columns. They are not copied, and the target must still arrive at the same values. */
    public Optional<ValueReader> watch(Source.Piece piece) {
        if (compared(piece.scan()).stream().anyMatch(Column::generated)) {
            return Optional.empty();
        }
        RowDigest digest = new RowDigest(values(piece.scan()));
        digests.put(piece, digest);
        return Optional.of(digest);
    }

    /** Reads what was not watched. The readers must still have their snapshot. */
    public List<TableSum> finish(Crew readers, List<Source.Piece> pieces, Predicate<SchemaObject> taken) {
        List<Source.Piece> wanted =
                pieces.stream().filter(piece -> taken.test(piece.table())).toList();
        readers.forEach(
                wanted.stream().filter(piece -> !digests.containsKey(piece)).toList(), (session, piece) -> {
                    Slice slice = piece.slice();
                    String where = slice.condition().isEmpty() ? "" : " WHERE " + slice.condition();
                    digests.put(
                            piece,
                            TableSum.read(
                                    session,
                                    values(piece.scan()),
                                    piece.table().quoted() + slice.partitionClause() + where));
                });
        return wanted.stream()
                .collect(Collectors.groupingBy(Source.Piece::table, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(parts -> TableSum.of(
                        parts.getFirst().table(),
                        values(parts.getFirst().scan()),
                        parts.stream()
                                .map(part -> requireNonNull(digests.get(part)))
                                .toList()))
                .toList();
    }

    /** Each server writes the JSON that it computes in its own way. */
    private static List<Column> compared(TableScan scan) {
        return scan.table().columns().stream()
                .filter(column -> !column.generated() || column.family() != Column.Family.JSON)
                .toList();
    }

    private static List<TableSum.Value> values(TableScan scan) {
        List<Column> columns = compared(scan);
        List<String> expressions = scan.expressions(columns);
        return IntStream.range(0, columns.size())
                .mapToObj(i ->
                        new TableSum.Value(expressions.get(i), columns.get(i).family() == Column.Family.FLOATING))
                .toList();
    }
}
