package dev.rookery.transfer.dump;

import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.DataSink;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Counts and digests the text of one slice on its way to a sink, and holds it to a rate. */
final class Meter implements DataSink {
    private final DataSink sink;
    private final LongConsumer onRows;
    private final long bytesPerSecond;
    private final long started = System.nanoTime();
    // Two polynomials give 64 bits at the speed of the processor's own instructions.
    private final CRC32 first = new CRC32();
    private final CRC32C second = new CRC32C();
    private long rows;
    private long bytes;

    /** @param bytesPerSecond 0 for no limit */
    Meter(DataSink sink, LongConsumer onRows, long bytesPerSecond) {
        this.sink = sink;
        this.onRows = onRows;
        this.bytesPerSecond = bytesPerSecond;
    }

    @Override
    public void write(byte[] text, int offset, int length) {
        first.update(text, offset, length);
        second.update(text, offset, length);
        sink.write(text, offset, length);
        bytes += length;
        while (bytesPerSecond > 0 && bytes > (System.nanoTime() - started) / 1e9 * bytesPerSecond) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            // Lets the listener end a long pause by throwing.
            onRows.accept(0);
        }
    }

    @Override
    public void atRowEnd(long newRows) {
        rows += newRows;
        sink.atRowEnd(newRows);
        onRows.accept(newRows);
    }

    TableScan.Result result() {
        long both = first.getValue() << Integer.SIZE | second.getValue();
        return new TableScan.Result(new Totals(rows, bytes), HexFormat.of().toHexDigits(both) + "-" + bytes);
    }
}
