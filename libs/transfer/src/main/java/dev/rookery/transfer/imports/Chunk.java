package dev.rookery.transfer.imports;

import dev.rookery.transfer.format.DataSink;
import java.nio.file.Path;

/** Rows of one file that are committed together. Any run of them can be sent again, which is how a bad row is found. */
final class Chunk implements AutoCloseable {
    private static final int PACKET_BYTES = 120 * 1024;

    /**
     * How far the file had been read at the chunk's end.
     *
     * @param rows of the file so far, which {@code digest} covers
     * @param weight the chunk's share of the file as stored
     */
    record End(long rows, long line, long digest, long weight, boolean inUtc) {}

    private final FileImport origin;
    private final Spool text;
    /** For each row, the line on which it starts and the offset after it. */
    private final Spool index;

    private long rows;
    private End end = new End(0, 0, 0, 0, false);

    Chunk(FileImport origin, Path spoolFolder) {
        this.origin = origin;
        text = new Spool(spoolFolder);
        index = new Spool(spoolFolder);
    }

    FileImport origin() {
        return origin;
    }

    DataSink sink() {
        return text;
    }

    void endRow(long line) {
        index.add(line);
        index.add(text.size());
        rows++;
    }

    void seal(End reached) {
        end = reached;
    }

    End end() {
        return end;
    }

    long rows() {
        return rows;
    }

    long bytes() {
        return text.size();
    }

    long line(long row) {
        return index.number(2 * row);
    }

    /** The rows from {@code from} up to but not including {@code to}. */
    void send(long from, long to, DataSink sink) {
        long stop = offset(to);
        byte[] packet = new byte[(int) Math.min(PACKET_BYTES, stop - offset(from))];
        for (long at = offset(from); at < stop; at += packet.length) {
            int length = (int) Math.min(packet.length, stop - at);
            text.read(at, packet, length);
            sink.write(packet, 0, length);
        }
    }

    @Override
    public void close() {
        try (text) {
            index.close();
        }
    }

    private long offset(long row) {
        return row == 0 ? 0 : index.number(2 * row - 1);
    }
}
