package dev.rookery.transfer.copy;

import dev.rookery.transfer.Stage;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.dump.TableScan;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.load.DumpedTable;
import dev.rookery.transfer.load.Supply;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Rows that go from a query on the source straight into a statement on the target. */
final class StreamSupply implements Supply {
    private final Crew crew;
    private final Source source;
    private final Map<SchemaObject, List<Source.Piece>> pieces;

    StreamSupply(Crew crew, Source source, List<Source.Piece> pieces) {
        this.crew = crew;
        this.source = source;
        this.pieces = pieces.stream().collect(Collectors.groupingBy(Source.Piece::table));
    }

    @Override
    public Stage.Unit unit() {
        return Stage.Unit.ROWS;
    }

    @Override
    public List<Chunk> chunks(DumpedTable table, boolean history) {
        return pieces.getOrDefault(table.origin(), List.of()).stream()
                .filter(piece -> piece.slice().isHistory() == history)
                .<Chunk>map(piece -> new Streamed(crew, source, piece))
                .toList();
    }

    private record Streamed(Crew crew, Source source, Source.Piece piece) implements Chunk {
        @Override
        public String partition() {
            return piece.slice().partition();
        }

        @Override
        public int number() {
            return piece.slice().number();
        }

        @Override
        public long bytes() {
            return piece.slice().bytes();
        }

        @Override
        public long weight() {
            return piece.slice().rows();
        }

        @Override
        public long storedBytes() {
            return 0;
        }

        @Override
        public boolean isFixed() {
            return false;
        }

        @Override
        public OptionalLong send(DataSink sink, Stage stage) {
            TableScan.Result result = crew.borrow(session -> source.read(session, piece, sink, stage::advance));
            source.record(piece, result, List.of());
            return OptionalLong.of(result.totals().rows());
        }

        @Override
        public String toString() {
            return "chunk " + Math.max(0, number());
        }
    }
}
