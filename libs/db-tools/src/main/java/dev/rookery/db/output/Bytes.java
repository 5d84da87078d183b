package dev.rookery.db.output;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.tools.EncodedJson;
import java.io.OutputStream;
import java.util.Arrays;

/** A growing run of bytes for one thread, whose end can be taken back. */
final class Bytes extends OutputStream {
    private byte[] bytes = new byte[1024];
    private int size;

    @Override
    public void write(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    @Override
    public void write(byte[] more, int offset, int length) {
        reserve(length);
        System.arraycopy(more, offset, bytes, size, length);
        size += length;
    }

    void write(String text) {
        byte[] utf8 = text.getBytes(UTF_8);
        write(utf8, 0, utf8.length);
    }

    int size() {
        return size;
    }

    void cutAt(int newSize) {
        size = newSize;
    }

    /** Shares the bytes, so nothing may be written afterwards. */
    EncodedJson finish() {
        return new EncodedJson(bytes, size);
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            // Fewer copies, for as long as the spare room is small.
            int factor = bytes.length <= 1 << 20 ? 4 : 2;
            bytes = Arrays.copyOf(bytes, Math.max(size + more, factor * bytes.length));
        }
    }
}
