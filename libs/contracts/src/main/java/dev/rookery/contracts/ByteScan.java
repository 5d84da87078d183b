package dev.rookery.contracts;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at text eight bytes at a step. Single steps were the largest cost of encoding a reply. */
public final class ByteScan {
    public static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long SIGNS = EACH_BYTE << 7;

    private ByteScan() {}

    /** The JDK can tell only by decoding, which took a tenth of the time that text with accents needs. */
    public static boolean isUtf8(byte[] bytes, int from, int to) {
        int at = from;
        while (at < to) {
            if (at <= to - Long.BYTES && ((long) WORDS.get(bytes, at) & SIGNS) == 0) {
                at += Long.BYTES;
            } else if (bytes[at] >= 0) {
                at++;
            } else {
                int length = characterLength(bytes, at, to);
                if (length == 0) {
                    return false;
                }
                at += length;
            }
        }
        return true;
    }

    /** The index of the first control character or of one of three other ASCII characters; else {@code to}. */
    public static int nextControlOr(char first, char second, char third, byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            long marks = marks((long) WORDS.get(bytes, at), first, second, third);
            if (marks != 0) {
                return at + Long.numberOfTrailingZeros(marks) / Byte.SIZE;
            }
        }
        for (; at < to; at++) {
            int next = bytes[at] & 0xFF;
            if (next < ' ' || next == first || next == second || next == third) {
                break;
            }
        }
        return at;
    }

    /** Its lowest bit is in the word's first byte that is a control character or one of the three. */
    public static long marks(long word, char first, char second, char third) {
        long borrows = (word - EACH_BYTE * ' ')
                | ((word ^ (EACH_BYTE * first)) - EACH_BYTE)
                | ((word ^ (EACH_BYTE * second)) - EACH_BYTE)
                | ((word ^ (EACH_BYTE * third)) - EACH_BYTE);
        return borrows & ~word & SIGNS;
    }

    /** Of the character beyond ASCII that starts here; 0 if there is none, or it is not in its shortest form. */
    private static int characterLength(byte[] bytes, int at, int to) {
        int length = Integer.numberOfLeadingZeros(~bytes[at] << 24);
        if (length < 2 || length > 4 || length > to - at) {
            return 0;
        }
        int value = bytes[at] & (0x7F >> length);
        for (int i = 1; i < length; i++) {
            if ((bytes[at + i] & 0xC0) != 0x80) {
                return 0;
            }
            value = (value << 6) | (bytes[at + i] & 0x3F);
        }
        boolean valid = switch (length) {
            case 2 -> value >= 0x80;
            case 3 -> value >= 0x800 && !Character.isSurrogate((char) value);
            default -> Character.isSupplementaryCodePoint(value);
        };
        return valid ? length : 0;
    }
}
