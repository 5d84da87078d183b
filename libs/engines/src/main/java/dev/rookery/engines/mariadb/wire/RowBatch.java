package dev.rookery.engines.mariadb.wire;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.mariadb.jdbc.client.socket.Writer;

/** Rows of values for one prepared statement, as MariaDB's bulk command carries them. */
public final class RowBatch {
    private static final int TYPES_FOLLOW = 128;
    private static final int LONG_BLOB = 251;
    private static final int LONGEST_HEAD = 5;
    private static final int LEAST_TWO_BYTE_LENGTH = 251;

    private final List<Boolean> binary;
    private byte[] bytes = new byte[4096];
    private int size;
    private int rowStart;

    /** @param binary for each value of a row, whether it is bytes; else it is text in the connection's character set */
    public RowBatch(List<Boolean> binary) {
        this.binary = binary;
    }

    public void addNull() {
        reserve(1);
        bytes[size++] = 1;
    }

    /** A value is shorter than 16 MiB, as the whole batch has to be. */
    public void add(byte[] value, int offset, int length) {
        reserve(LONGEST_HEAD + length);
        bytes[size++] = 0;
        if (length < LEAST_TWO_BYTE_LENGTH) {
            bytes[size++] = (byte) length;
        } else {
            boolean wide = length > 0xFFFF;
            bytes[size++] = (byte) (wide ? 0xFD : 0xFC);
            bytes[size++] = (byte) length;
            bytes[size++] = (byte) (length >> 8);
            if (wide) {
                bytes[size++] = (byte) (length >> 16);
            }
        }
        System.arraycopy(value, offset, bytes, size, length);
        size += length;
    }

    /** Values after the last call of this are not sent. */
    public void endRow() {
        rowStart = size;
    }

    public boolean isEmpty() {
        return rowStart == 0;
    }

    public void clear() {
        size = 0;
        rowStart = 0;
    }

    int width() {
        return binary.size();
    }

    void writeTo(Writer writer) throws IOException {
        writer.writeShort((short) TYPES_FOLLOW);
        for (boolean isBinary : binary) {
            writer.writeShort((short) (isBinary ? LONG_BLOB : ColumnDefinition.VAR_STRING));
        }
        writer.writeBytes(bytes, 0, rowStart);
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
