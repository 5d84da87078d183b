package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ByteScan;
import java.util.Arrays;
import java.util.Base64;

/** Writes values as LOAD DATA reads them, from bytes to bytes. A value of any size passes through a fixed buffer. */
public final class RowEncoder {
    /** The longest piece of a value. Base64 needs a multiple of three. */
    public static final int PIECE = 48 * 1024;

    public enum Encoding {
        NUMBER,
        TEXT,
        BASE64
    }

    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = ONES << 7;
    private static final int FLUSH_AT = 64 * 1024;
    private static final int ROW_SLACK = 32 * 1024;

    private final DataSink sink;
    private final byte[] buffer;
    private final byte[] fieldEnd;
    private final byte[] lineEnd;
    private final byte[] nullText;
    private final int enclosure;
    private final boolean enclosesNumbers;
    private final byte escape;
    /** What follows the escape for each byte; 0 for a byte that stands as it is. */
    private final byte[] escapes = new byte[256];
    /** The printable bytes that need an escape, of which there are three at most, each repeated across a word. */
    private final long[] marks = new long[3];

    private final boolean base64IsPlain;
    private int size;
    private long rows;

    public RowEncoder(RowFormat format, DataSink sink) {
        this(format, sink, newBuffer());
    }

    /** @param buffer from {@link #newBuffer}, and in use by no other encoder */
    public RowEncoder(RowFormat format, DataSink sink, byte[] buffer) {
        this.sink = sink;
        this.buffer = buffer;
        fieldEnd = format.fieldsTerminatedBy().getBytes(UTF_8);
        lineEnd = format.linesTerminatedBy().getBytes(UTF_8);
        enclosure = RowFormat.firstByte(format.fieldsEnclosedBy());
        enclosesNumbers = !format.fieldsOptionallyEnclosed();
        int[] special = {enclosure};
        if (format.fieldsEscapedBy().isEmpty()) {
            escape = (byte) enclosure;
            nullText = "NULL".getBytes(UTF_8);
        } else {
            escape = (byte) RowFormat.firstByte(format.fieldsEscapedBy());
            nullText = new byte[] {escape, 'N'};
            special = new int[] {escape, enclosure == RowFormat.ABSENT ? fieldEnd[0] : enclosure, lineEnd[0]};
        }
        for (int i = 0; i < special.length; i++) {
            escapes[special[i]] = (byte) special[i];
            marks[i] = special[i] * ONES;
        }
        if (!format.fieldsEscapedBy().isEmpty()) {
            for (int i = 0; i < 6; i++) {
                escapes["\0\b\n\r\t\032".charAt(i)] = (byte) "0bnrtZ".charAt(i);
            }
        }
        base64IsPlain = escapes['/'] == 0 && escapes['='] == 0;
    }

    public static byte[] newBuffer() {
        return new byte[FLUSH_AT + ROW_SLACK + 3 * PIECE];
    }

    public void nullValue() {
        mark(nullText);
    }

    /** Before and after each value that is not NULL. */
    public void enclose(Encoding encoding) {
        if (enclosure != RowFormat.ABSENT && (enclosesNumbers || encoding != Encoding.NUMBER)) {
            buffer[size++] = (byte) enclosure;
        }
    }

    /** Part of a value: {@link #PIECE} bytes, or fewer for the last part. */
    public void piece(Encoding encoding, byte[] bytes, int offset, int length) {
        if (encoding == Encoding.TEXT) {
            escaped(bytes, offset, offset + length);
        } else if (encoding == Encoding.NUMBER) {
            plain(bytes, offset, length);
        } else {
            byte[] digits = Base64.getEncoder().encode(Arrays.copyOfRange(bytes, offset, offset + length));
            if (base64IsPlain) {
                plain(digits, 0, digits.length);
            } else {
                escaped(digits, 0, digits.length);
            }
        }
        flushIfFull();
    }

    public void endField() {
        mark(fieldEnd);
        flushIfFull();
    }

    public void endRow() {
        mark(lineEnd);
        rows++;
        if (size >= FLUSH_AT) {
            finish();
        }
    }

    /** Hands over what is buffered. Call it only between rows. */
    public void finish() {
        flush();
        sink.atRowEnd(rows);
        rows = 0;
    }

    private void flushIfFull() {
        if (size >= FLUSH_AT + ROW_SLACK) {
            flush();
        }
    }

    private void flush() {
        if (size > 0) {
            sink.write(buffer, 0, size);
            size = 0;
        }
    }

    private void mark(byte[] mark) {
        if (mark.length == 1) {
            buffer[size++] = mark[0];
        } else {
            plain(mark, 0, mark.length);
        }
    }

    private void plain(byte[] bytes, int offset, int length) {
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
    }

    /** Eight bytes at a time while none of them is a control character or a mark. */
    private void escaped(byte[] bytes, int from, int to) {
        byte[] out = buffer;
        int filled = size;
        int at = from;
        while (at < to) {
            int stop = to;
            if (at + Long.BYTES <= to) {
                long word = (long) ByteScan.WORDS.get(bytes, at);
                long suspect = (word - ONES * ' ')
                        | ((word ^ marks[0]) - ONES)
                        | ((word ^ marks[1]) - ONES)
                        | ((word ^ marks[2]) - ONES);
                if ((suspect & ~word & HIGH_BITS) == 0) {
                    ByteScan.WORDS.set(out, filled, word);
                    filled += Long.BYTES;
                    at += Long.BYTES;
                    continue;
                }
                stop = at + Long.BYTES;
            }
            while (at < stop) {
                byte plain = bytes[at++];
                byte replacement = escapes[plain & 0xFF];
                if (replacement != 0) {
                    out[filled++] = escape;
                    plain = replacement;
                }
                out[filled++] = plain;
            }
        }
        size = filled;
    }
}
