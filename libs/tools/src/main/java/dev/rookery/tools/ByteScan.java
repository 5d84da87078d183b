package dev.rookery.tools;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Looks at text eight bytes at a step. Single steps were the largest cost of encoding a reply. */
public final class ByteScan {
    static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long EACH_BYTE = 0x0101_0101_0101_0101L;
    private static final long SIGNS = EACH_BYTE << 7;

    private ByteScan() {}

    public static boolean isAscii(byte[] bytes, int from, int to) {
        int at = from;
        for (; at <= to - Long.BYTES; at += Long.BYTES) {
            if (((long) WORDS.get(bytes, at) & SIGNS) != 0) {
                return false;
            }
        }
        while (at < to && bytes[at] >= 0) {
            at++;
        }
        return at == to;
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
    static long marks(long word, char first, char second, char third) {
        long borrows = (word - EACH_BYTE * ' ')
                | ((word ^ (EACH_BYTE * first)) - EACH_BYTE)
                | ((word ^ (EACH_BYTE * second)) - EACH_BYTE)
                | ((word ^ (EACH_BYTE * third)) - EACH_BYTE);
        return borrows & ~word & SIGNS;
    }
}
