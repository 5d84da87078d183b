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
    private static final int DATETIME_BYTES = 11;
    private static final int LEAST_TWO_BYTE_LENGTH = 251;

    /** What the server is told a value is. */
    public enum Type {
        /** In the connection's character set. */
        TEXT(ColumnDefinition.VAR_STRING),
        BYTES(LONG_BLOB),
        DOUBLE(ColumnDefinition.DOUBLE),
        DATETIME(ColumnDefinition.DATETIME);

        private final int number;

        Type(int number) {
            this.number = number;
        }
    }

    private final List<Type> types;
    private byte[] bytes = new byte[4096];
    private int size;
    private int rowStart;

    public RowBatch(List<Type> types) {
        this.types = types;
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
            littleEndian(length, wide ? 3 : 2);
        }
        System.arraycopy(value, offset, bytes, size, length);
        size += length;
    }

    public void addDouble(double value) {
        reserve(1 + Double.BYTES);
        bytes[size++] = 0;
        littleEndian(Double.doubleToRawLongBits(value), Double.BYTES);
    }

    public void addDateTime(int year, int month, int day, int hour, int minute, int second, int microseconds) {
        reserve(2 + DATETIME_BYTES);
        bytes[size++] = 0;
        bytes[size++] = DATETIME_BYTES;
        littleEndian(year, Short.BYTES);
        bytes[size++] = (byte) month;
        bytes[size++] = (byte) day;
        bytes[size++] = (byte) hour;
        bytes[size++] = (byte) minute;
        bytes[size++] = (byte) second;
        littleEndian(microseconds, Integer.BYTES);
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
        return types.size();
    }

    void writeTo(Writer writer) throws IOException {
        writer.writeShort((short) TYPES_FOLLOW);
        for (Type type : types) {
            writer.writeShort((short) type.number);
        }
        writer.writeBytes(bytes, 0, rowStart);
    }

    private void littleEndian(long value, int count) {
        for (int i = 0; i < count; i++) {
            bytes[size++] = (byte) (value >> (Byte.SIZE * i));
        }
    }

    private void reserve(int more) {
        if (size + more > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + more, 2 * bytes.length));
        }
    }
}
