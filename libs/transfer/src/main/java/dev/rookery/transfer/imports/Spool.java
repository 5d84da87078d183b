package dev.rookery.transfer.imports;

import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.DataSink;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** Bytes that are written once and then read at will. Beyond a small buffer they are in a file that has no name. */
final class Spool implements DataSink, AutoCloseable {
    private final Path folder;
    private final ByteBuffer tail = ByteBuffer.allocate(256 * 1024);
    private @Nullable FileChannel file;
    private long spilled;

    Spool(Path folder) {
        this.folder = folder;
    }

    long size() {
        return spilled + tail.position();
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        for (int done = 0; done < length; ) {
            if (!tail.hasRemaining()) {
                spill();
            }
            int count = Math.min(length - done, tail.remaining());
            tail.put(bytes, offset + done, count);
            done += count;
        }
    }

    /** Only for a spool that holds nothing but numbers. */
    void add(long number) {
        if (!tail.hasRemaining()) {
            spill();
        }
        tail.putLong(number);
    }

    long number(long index) {
        byte[] bytes = new byte[Long.BYTES];
        read(index * Long.BYTES, bytes, bytes.length);
        return ByteBuffer.wrap(bytes).getLong();
    }

    void read(long position, byte[] into, int length) {
        ByteBuffer fromFile = ByteBuffer.wrap(into, 0, Math.clamp(spilled - position, 0, length));
        try {
            while (fromFile.hasRemaining()) {
                if (file == null || file.read(fromFile, position + fromFile.position()) < 0) {
                    throw new EOFException("it was cut short");
                }
            }
        } catch (IOException e) {
            throw RookeryException.io("read a temporary file in", folder, e);
        }
        int done = fromFile.position();
        if (done < length) {
            tail.get((int) (position + done - spilled), into, done, length - done);
        }
    }

    @Override
    public void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            throw RookeryException.io("close a temporary file in", folder, e);
        }
    }

    private void spill() {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile(folder, "chunk", ""),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            for (tail.flip(); tail.hasRemaining(); ) {
                spilled += file.write(tail);
            }
            tail.clear();
        } catch (IOException e) {
            throw RookeryException.io("write a temporary file in", folder, e);
        }
    }
}
