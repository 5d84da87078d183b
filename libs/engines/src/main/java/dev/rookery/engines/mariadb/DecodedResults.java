package dev.rookery.engines.mariadb;

import static java.util.Objects.requireNonNull;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.mariadb.wire.ColumnDefinition;
import dev.rookery.engines.mariadb.wire.RawResults;
import dev.rookery.engines.mariadb.wire.RowDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** Feeds one statement's rows to a sink, and stops a query whose rows the sink has long stopped taking. */
final class DecodedResults implements RawResults {
    // Long enough for a modest result to end by itself, which spares the second login that a stop takes.
    private static final long PATIENCE_NANOS = Duration.ofMillis(100).toNanos();
    // No value takes more than this on the wire beyond its own text.
    private static final int FRAMING_BYTES = 16;

    private record Open(RowDecoder decoder, RowSink rows, int framingBytes) {}

    private final ResultSink sink;
    private final @Nullable Runnable stop;
    private @Nullable Open open;
    private boolean declined;
    private long declinedAt;
    private boolean stopped;
    private boolean roundedFloats;

    /** {@code stop} is null for a statement that has to run to its end. */
    DecodedResults(ResultSink sink, @Nullable Runnable stop) {
        this.sink = sink;
        this.stop = stop;
    }

    boolean stopped() {
        return stopped;
    }

    boolean roundedFloats() {
        return roundedFloats;
    }

    @Override
    public void startResultSet(List<ColumnDefinition> definitions, boolean binaryProtocol) {
        List<Column> columns = new ArrayList<>(definitions.size());
        for (ColumnDefinition definition : definitions) {
            columns.add(definition.column());
            roundedFloats |= !binaryProtocol && definition.type() == ColumnDefinition.FLOAT;
        }
        open = new Open(
                new RowDecoder(definitions, binaryProtocol),
                sink.startResultSet(columns),
                FRAMING_BYTES * columns.size());
        declined = false;
    }

    @Override
    public boolean wantsRow(int packetBytes) {
        Open set = requireNonNull(open);
        if (!declined) {
            if (set.rows().startRow(Math.max(0, packetBytes - set.framingBytes()))) {
                return true;
            }
            declined = true;
            declinedAt = System.nanoTime();
        } else if (stop != null && !stopped && System.nanoTime() - declinedAt > PATIENCE_NANOS) {
            stopped = true;
            stop.run();
        }
        return false;
    }

    @Override
    public void row(ReadableByteBuf packet) {
        Open set = requireNonNull(open);
        set.decoder().decode(packet, set.rows());
        set.rows().endRow();
    }
}
