package dev.rookery.tools;

import dev.rookery.contracts.ByteScan;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.IntStream;
import tools.jackson.core.JsonGenerator;

/** Writes UTF-8 as a JSON string, several times as fast as Jackson does. */
public final class LongString {
    /** Below this, emptying Jackson's buffer first would cost more than it saves. */
    private static final int FROM_BYTES = 256;

    // As much as a pipe takes, and as the transports' buffers pass on without a copy.
    private static final int PART_BYTES = 64 * 1024;
    private static final int LONGEST_STEP = 6 * Long.BYTES;
    // For each byte, the one or two that stand for it, the first lowest. Zero where it takes six.
    private static final int[] SPELLINGS =
            IntStream.range(0, 256).map(LongString::spelling).toArray();

    private final byte[] text;
    private final int end;
    private final byte[] part;
    private int position;

    private LongString(byte[] text, int offset, int length) {
        this.text = text;
        position = offset;
        end = offset + length;
        part = new byte[Math.min(length, PART_BYTES) + LONGEST_STEP];
    }

    /** The generator must write to a stream of bytes. */
    public static void write(byte[] utf8, int offset, int length, JsonGenerator generator) {
        if (length < FROM_BYTES) {
            generator.writeUTF8String(utf8, offset, length);
        } else {
            EncodedJson.writePast(generator, new LongString(utf8, offset, length)::writeTo);
        }
    }

    private void writeTo(OutputStream out) throws IOException {
        out.write('"');
        while (position < end) {
            out.write(part, 0, fillPart());
        }
        out.write('"');
    }

    private int fillPart() {
        int at = position;
        int filled = 0;
        while (at < end && filled < part.length - LONGEST_STEP) {
            if (at > end - Long.BYTES) {
                filled = put(text[at++] & 0xFF, filled);
                continue;
            }
            long word = (long) ByteScan.WORDS.get(text, at);
            at += Long.BYTES;
            if (ByteScan.marks(word, '"', '\\', '\\') == 0) {
                ByteScan.WORDS.set(part, filled, word);
                filled += Long.BYTES;
            } else {
                for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
                    filled = put((int) (word >>> shift) & 0xFF, filled);
                }
            }
        }
        position = at;
        return filled;
    }

    // The usual cases share one path, since no processor can foresee where the next quote is.
    private int put(int next, int at) {
        int spelling = SPELLINGS[next];
        if (spelling == 0) {
            return putNumbered(next, at);
        }
        part[at] = (byte) spelling;
        part[at + 1] = (byte) (spelling >> Byte.SIZE);
        return at + 1 + ((0xFF - spelling) >>> 31);
    }

    private int putNumbered(int control, int from) {
        int at = from;
        part[at++] = '\\';
        part[at++] = 'u';
        for (int shift = 12; shift >= 0; shift -= 4) {
            part[at++] = (byte) Character.forDigit((control >> shift) & 0xF, 16);
        }
        return at;
    }

    private static int spelling(int value) {
        return switch (value) {
            case '"', '\\' -> '\\' | (value << Byte.SIZE);
            case '\n' -> '\\' | ('n' << Byte.SIZE);
            case '\r' -> '\\' | ('r' << Byte.SIZE);
            case '\t' -> '\\' | ('t' << Byte.SIZE);
            default -> value < ' ' ? 0 : value;
        };
    }
}
