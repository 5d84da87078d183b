package dev.rookery.transfer.imports;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.transfer.format.RowFormat;
import java.util.Arrays;

/** Finds the fields and the end of a row where LOAD DATA finds them, in any file and not only in a well-escaped one. */
final class FieldScanner {
    /** How far past the end of a row the bytes may decide where it ends. */
    static final int LOOKAHEAD = 40;

    private static final int ABSENT = 1000;
    private static final byte[] NULL = {'N', 'U', 'L', 'L'};

    private final byte[] fieldEnd;
    private final byte[] lineEnd;
    private final int enclosure;
    private final int escape;
    private final int expected;
    private final boolean[] stops = new boolean[256];
    private final boolean[] leads = new boolean[256];
    private final int[] starts;
    private final int[] ends;
    private final boolean[] enclosed;

    private int fields;
    private int lineFeeds;
    private int bareLineFeeds;
    private boolean terminated;
    private boolean unclosed;

    FieldScanner(RowFormat format, String charset, int expected) {
        this.expected = expected;
        fieldEnd = format.fieldsTerminatedBy().getBytes(US_ASCII);
        // Where the two are equal, or the line has none, a row ends after its last field.
        lineEnd = format.linesTerminatedBy().equals(format.fieldsTerminatedBy())
                ? new byte[0]
                : format.linesTerminatedBy().getBytes(US_ASCII);
        enclosure = format.fieldsEnclosedBy().chars().findFirst().orElse(ABSENT);
        escape = format.fieldsEscapedBy().chars().findFirst().orElse(ABSENT);
        // In these, the second byte of a character can look like a backslash or a terminator.
        switch (charset) {
            case "gbk", "gb18030" -> Arrays.fill(leads, 0x81, 0xFF, true);
            case "big5" -> Arrays.fill(leads, 0xA1, 0xFA, true);
            case "sjis", "cp932" -> {
                Arrays.fill(leads, 0x81, 0xA0, true);
                Arrays.fill(leads, 0xE0, 0xFD, true);
            }
            default -> {}
        }
        System.arraycopy(leads, 0, stops, 0, stops.length);
        for (int mark : new int[] {fieldEnd[0], terminator()[0], enclosure, escape, '\n'}) {
            if (mark != ABSENT) {
                stops[mark] = true;
            }
        }
        starts = new int[expected + 1];
        ends = new int[expected + 1];
        enclosed = new boolean[expected + 1];
    }

    /** Reads the row that starts at {@code from}, and returns the offset after it. */
    int scan(byte[] text, int from, int limit) {
        fields = 0;
        lineFeeds = 0;
        bareLineFeeds = 0;
        terminated = false;
        unclosed = false;
        int at = from;
        while (true) {
            boolean inside = at < limit && text[at] == enclosure;
            int start = inside ? at + 1 : at;
            int end = endOfField(text, start, limit, inside);
            if (fields <= expected) {
                starts[fields] = start;
                ends[fields] = end;
                enclosed[fields] = inside;
            }
            fields++;
            unclosed = inside && end == limit;
            at = inside ? end + 1 : end;
            if (at >= limit) {
                return limit;
            }
            boolean atLineEnd = matches(text, at, limit, lineEnd);
            byte[] mark = atLineEnd ? lineEnd : fieldEnd;
            for (byte part : mark) {
                lineFeeds += part == '\n' ? 1 : 0;
            }
            at += mark.length;
            terminated = atLineEnd || (lineEnd.length == 0 && fields == expected);
            if (terminated) {
                return at;
            }
        }
    }

    /** The server lets one field terminator follow the last field. */
    int fields() {
        boolean trailing = fields == expected + 1 && starts[expected] == ends[expected] && !enclosed[expected];
        return trailing ? expected : fields;
    }

    /** Of the text inside any enclosure, for one of the expected fields. */
    int start(int field) {
        return starts[field];
    }

    int end(int field) {
        return ends[field];
    }

    boolean isEnclosed(int field) {
        return enclosed[field];
    }

    boolean isNull(byte[] text, int field) {
        int start = starts[field];
        return ends[field] - start == 2
                ? text[start] == escape && text[start + 1] == 'N'
                : enclosure != ABSENT && !enclosed[field] && Arrays.equals(text, start, ends[field], NULL, 0, 4);
    }

    int lineFeeds() {
        return lineFeeds;
    }

    /** Those that are neither escaped, enclosed nor part of a terminator. */
    int bareLineFeeds() {
        return bareLineFeeds;
    }

    /** False for a last row that just stops. */
    boolean isTerminated() {
        return terminated;
    }

    boolean isUnclosed() {
        return unclosed;
    }

    /** What ends a row. */
    byte[] terminator() {
        return lineEnd.length == 0 ? fieldEnd : lineEnd;
    }

    private int endOfField(byte[] text, int from, int limit, boolean inside) {
        int at = from;
        while (true) {
            while (at < limit && !stops[text[at] & 0xFF]) {
                at++;
            }
            if (at >= limit) {
                return limit;
            }
            byte mark = text[at];
            int next = at + 1 < limit ? text[at + 1] & 0xFF : -1;
            if ((mark == escape && (escape != enclosure || next == escape))
                    || (inside && mark == enclosure && next == enclosure)
                    || (leads[mark & 0xFF] && next >= 0x40)) {
                lineFeeds += next == '\n' ? 1 : 0;
                at += 2;
            } else if (inside
                    ? mark == enclosure && (next < 0 || isEnd(text, at + 1, limit))
                    : isEnd(text, at, limit)) {
                return at;
            } else {
                lineFeeds += mark == '\n' ? 1 : 0;
                bareLineFeeds += mark == '\n' && !inside ? 1 : 0;
                at++;
            }
        }
    }

    private boolean isEnd(byte[] text, int at, int limit) {
        return matches(text, at, limit, fieldEnd) || matches(text, at, limit, lineEnd);
    }

    private static boolean matches(byte[] text, int at, int limit, byte[] mark) {
        return mark.length == 1
                ? text[at] == mark[0]
                : mark.length > 0
                        && at + mark.length <= limit
                        && Arrays.equals(text, at, at + mark.length, mark, 0, mark.length);
    }
}
