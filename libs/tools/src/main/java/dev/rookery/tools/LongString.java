package dev.rookery.tools;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Writes UTF-8 as a JSON string, eight bytes at a step. Jackson's single steps were the largest cost of a large reply. */
final class LongString {
    /** Below this, Jackson's loop is the faster, as the JIT has compiled it already. */
    static final int FROM_BYTES = 64 * 1024;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    // As much as a pipe takes, and as the transports' buffers pass on without a copy.
    private static final int PART_BYTES = 64 * 1024;
    private static final int LONGEST_STEP = 16;

    private final byte[] text;
    private final int length;
    private final byte[] part = new byte[PART_BYTES + LONGEST_STEP];
    private int position;

    private LongString(byte[] text, int length) {
        this.text = text;
        this.length = length;
    }

    static void write(byte[] utf8, int length, OutputStream out) throws IOException {
        LongString string = new LongString(utf8, length);
        out.write('"');
        while (string.position < length) {
            out.write(string.part, 0, string.fillPart());
        }
        out.write('"');
    }

    private int fillPart() {
        int at = position;
        int filled = 0;
        while (at < length && filled < PART_BYTES) {
            if (at + Long.BYTES <= length) {
                long word = (long) WORDS.get(text, at);
                WORDS.set(part, filled, word);
                long marks = marks(word);
                if (marks == 0) {
                    at += Long.BYTES;
                    filled += Long.BYTES;
                    continue;
                }
                int plain = Long.numberOfTrailingZeros(marks) / Byte.SIZE;
                at += plain;
                filled += plain;
            }
            filled = put(text[at++], filled);
        }
        position = at;
        return filled;
    }

    /** Its lowest bit is in the first byte that is a control character, a quote or a backslash. */
    private static long marks(long word) {
        long borrows = (word - EACH_BYTE * ' ')
                | ((word ^ (EACH_BYTE * '"')) - EACH_BYTE)
                | ((word ^ (EACH_BYTE * '\\')) - EACH_BYTE);
        return borrows & ~word & (EACH_BYTE << 7);
    }

    private int put(byte next, int from) {
        int at = from;
        int letter = switch (next) {
            case '"', '\\' -> next;
            case '\n' -> 'n';
            case '\r' -> 'r';
            case '\t' -> 't';
            default -> next >= 0 && next < ' ' ? 'u' : 0;
        };
        if (letter == 0) {
            part[at++] = next;
            return at;
        }
        part[at++] = '\\';
        part[at++] = (byte) letter;
        if (letter == 'u') {
            for (int shift = 12; shift >= 0; shift -= 4) {
                part[at++] = (byte) Character.forDigit((next >> shift) & 0xF, 16);
            }
        }
        return at;
    }
}
