package dev.rookery.sql.script;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Lines of UTF-8 text that end in LF, CR LF or a lone CR. */
public final class Lines {
    private Lines() {}

    /** The offset of the first CR or LF from {@code from} on, or {@code limit}. */
    public static int end(byte[] text, int from, int limit) {
        int at = from;
        while (at < limit && text[at] != '\n' && text[at] != '\r') {
            at++;
        }
        return at;
    }

    /** Where each line starts. Text that ends in a line end has an empty last line. */
    public static int[] starts(byte[] text) {
        IntStream.Builder starts = IntStream.builder().add(0);
        for (int at = end(text, 0, text.length); at < text.length; at = end(text, at, text.length)) {
            at = nextCharacter(text, at);
            starts.add(at);
        }
        return starts.build().toArray();
    }

    /** The index in {@code starts} of the line that holds the offset. */
    public static int indexOf(int[] starts, int offset) {
        int found = Arrays.binarySearch(starts, offset);
        return found >= 0 ? found : -found - 2;
    }

    /** The number of code points, of which CR LF is one. */
    public static int characters(byte[] text, int from, int to) {
        int count = 0;
        for (int at = from; at < to; at = nextCharacter(text, at)) {
            count++;
        }
        return count;
    }

    static int nextCharacter(byte[] text, int from) {
        int at = from + 1;
        if (text[from] == '\r' && at < text.length && text[at] == '\n') {
            return at + 1;
        }
        while (at < text.length && (text[at] & 0xC0) == 0x80) {
            at++;
        }
        return at;
    }
}
