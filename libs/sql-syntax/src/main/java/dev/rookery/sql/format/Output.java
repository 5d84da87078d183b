package dev.rookery.sql.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.document.SourceText;
import java.util.Arrays;

/** Growing UTF-8 text that knows its column. */
final class Output {
    static final int TAB_WIDTH = 4;

    private final byte[] lineEnd;
    private byte[] bytes;
    private int length;
    private int column;

    Output(int capacity, String lineEnd) {
        bytes = new byte[capacity];
        this.lineEnd = lineEnd.getBytes(US_ASCII);
    }

    byte[] bytes() {
        return bytes;
    }

    int length() {
        return length;
    }

    int column() {
        return column;
    }

    void cutTo(int keptLength, int keptColumn) {
        length = keptLength;
        column = keptColumn;
    }

    void blank() {
        reserve(1);
        bytes[length++] = ' ';
        column++;
    }

    void newLine(String indent) {
        write(lineEnd, 0, lineEnd.length);
        reserve(indent.length());
        for (int i = 0; i < indent.length(); i++) {
            bytes[length++] = (byte) indent.charAt(i);
            column += indent.charAt(i) == '\t' ? TAB_WIDTH : 1;
        }
    }

    void write(byte[] text, int from, int to) {
        reserve(to - from);
        for (int at = from; at < to; at++) {
            byte b = text[at];
            bytes[length++] = b;
            column = b == '\n' || b == '\r' ? 0 : column + ((b & 0xC0) == 0x80 ? 0 : 1);
        }
    }

    void writeKeyword(byte[] text, int from, int to, boolean upperCase) {
        reserve(to - from);
        for (int at = from; at < to; at++) {
            int lower = text[at] | 0x20;
            bytes[length++] = (byte) (lower < 'a' || lower > 'z' ? text[at] : upperCase ? lower - 0x20 : lower);
        }
        column += to - from;
    }

    private void reserve(int more) {
        if (length + more > bytes.length) {
            if (length > 8 * SourceText.MAX_BYTES) {
                throw new RookeryException(
                        ErrorCode.LIMIT_REACHED,
                        "The formatted SQL would be larger than 80 MiB.",
                        "Format with a larger line width.");
            }
            bytes = Arrays.copyOf(bytes, Math.max(bytes.length * 2, length + more));
        }
    }

    @Override
    public String toString() {
        return new String(bytes, 0, length, UTF_8);
    }
}
