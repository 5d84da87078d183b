package dev.rookery.engines.mariadb;

import static java.util.Objects.requireNonNull;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.mariadb.wire.ColumnDefinition;
import dev.rookery.engines.mariadb.wire.RawResults;
import dev.rookery.engines.mariadb.wire.RowDecoder;
import dev.rookery.sql.StatementShape;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.ReadableByteBuf;

/** Feeds one statement's rows to a sink, and stops a query whose rows the sink has long stopped taking. */
final class DecodedResults implements RawResults {
    // Long enough for a modest result to end by itself, which spares the second login that a stop takes.
    private static final long PATIENCE_NANOS = Duration.ofMillis(100).toNanos();
    // No value takes more than this on the wire beyond its own text.
    private static final int FRAMING_BYTES = 16;

    private static final long INSIST_NANOS = Duration.ofSeconds(2).toNanos();

    /** The two ways to end a query early. */
    interface Stopper {
        /** Returns false, and asks nothing, if the query may be changing data. */
        boolean ask();

        /** Hangs up, unless that would cost a transaction. Returns whether it did. */
        boolean insist();
    }

    private record Open(RowDecoder decoder, RowSink rows, int framingBytes) {}

    private final StatementShape shape;
    private final ResultSink sink;
    private @Nullable Stopper stop;
    private @Nullable Open open;
    private boolean declined;
    private long declinedAt;
    private boolean stopped;
    private boolean hungUp;
    private boolean roundedFloats;
    private boolean guessedBits;

    /** {@code stop} is null for a statement that has to run to its end. */
    DecodedResults(StatementShape shape, ResultSink sink, @Nullable Stopper stop) {
        this.shape = shape;
        this.sink = sink;
        this.stop = stop;
    }

    boolean stopped() {
        return stopped;
    }

    boolean gaveRows() {
        return open != null;
    }

    boolean hungUp() {
        return hungUp;
    }

    /** What the caller should know about these rows, if anything. */
    @Nullable
    String note(boolean endedEarly) {
        StringJoiner note = new StringJoiner(" ");
        if (endedEarly) {
            note.add("The query was stopped on the server after the cut.");
        }
        if (hungUp) {
            note.add("That took ending the session; the next call opens a new one.");
        }
        if (roundedFloats) {
            note.add(
                    "In this kind of statement the server rounds FLOAT values to 6 digits; a plain SELECT gives them exactly.");
        }
        if (guessedBits) {
            note.add(
                    "The server sent a BIT expression in a form that has two readings; add + 0 to it to be sure of the number.");
        }
        return note.length() == 0 ? null : note.toString();
    }

    @Override
    public void startResultSet(List<ColumnDefinition> described, boolean binaryProtocol) {
        List<ColumnDefinition> definitions = new ArrayList<>(described);
        definitions.replaceAll(this::corrected);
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

    /** MariaDB flags a BIT from a union or a window as it does one sent in digits, but sends it as bytes. */
    private ColumnDefinition corrected(ColumnDefinition column) {
        return column.type() == ColumnDefinition.BIT
                        && (shape.hasTopLevelWord("UNION") || shape.hasTopLevelWord("OVER"))
                ? column.without(Column.Flag.BINARY)
                : column;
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
            stopped = stop.ask();
            stop = stopped ? stop : null;
        } else if (stop != null && stopped && !hungUp && System.nanoTime() - declinedAt > INSIST_NANOS) {
            hungUp = stop.insist();
        }
        return false;
    }

    @Override
    public void row(ReadableByteBuf packet) {
        Open set = requireNonNull(open);
        set.decoder().decode(packet, set.rows());
        set.rows().endRow();
        guessedBits |= set.decoder().guessedBits();
    }
}
