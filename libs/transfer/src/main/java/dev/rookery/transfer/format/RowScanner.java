package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Finds the row ends in a dump's data, which may come in pieces of any size. In a dump, the first byte of a terminator
 * is always escaped or enclosed where it is data.
 */
public final class RowScanner {
    private final int fieldStart;
    private final int fieldEndLength;
    private final int lineStart;
    private final int lineEndLength;
    private final int enclosure;
    private final int escape;
    private final boolean[] stops = new boolean[256];
    private final boolean[] watched;
    private boolean enclosed;
    private int bytesToPass;
    private boolean endingRow;
    private int field;
    private long fieldBytes;
    private boolean fieldIsEnclosed;
    private long rows;
    private long blanks;

    /** @param watched the fields in which to count empty values */
    public RowScanner(RowFormat format, boolean[] watched) {
        this.watched = watched.clone();
        fieldStart = RowFormat.firstByte(format.fieldsTerminatedBy());
        fieldEndLength = format.fieldsTerminatedBy().getBytes(UTF_8).length;
        lineStart = RowFormat.firstByte(format.linesTerminatedBy());
        lineEndLength = format.linesTerminatedBy().getBytes(UTF_8).length;
        enclosure = RowFormat.firstByte(format.fieldsEnclosedBy());
        escape = RowFormat.firstByte(format.fieldsEscapedBy());
        for (int mark : new int[] {fieldStart, lineStart, enclosure, escape}) {
            if (mark != RowFormat.ABSENT) {
                stops[mark & 0xFF] = true;
            }
        }
    }

    /** Reads on to the end of the current row, and returns the offset after it; -1 if that is beyond {@code to}. */
    public int nextRowEnd(byte[] bytes, int from, int to) {
        int at = from;
        while (true) {
            int passed = Math.min(bytesToPass, to - at);
            at += passed;
            bytesToPass -= passed;
            if (endingRow && bytesToPass == 0) {
                endingRow = false;
                rows++;
                return at;
            }
            int start = at;
            while (at < to && !stops[bytes[at] & 0xFF]) {
                at++;
            }
            fieldBytes += at - start;
            if (at == to) {
                return -1;
            }
            meet(bytes[at++]);
        }
    }

    public long rows() {
        return rows;
    }

    public long blanks() {
        return blanks;
    }

    private void meet(byte mark) {
        if (mark == enclosure) {
            fieldIsEnclosed |= fieldBytes == 0;
            enclosed = !enclosed;
            fieldBytes++;
        } else if (mark == escape || enclosed) {
            bytesToPass = mark == escape ? 1 : 0;
            fieldBytes++;
        } else {
            if (fieldBytes == (fieldIsEnclosed ? 2 : 0) && field < watched.length && watched[field]) {
                blanks++;
            }
            endingRow = mark == lineStart;
            bytesToPass = (endingRow ? lineEndLength : fieldEndLength) - 1;
            field = endingRow ? 0 : field + 1;
            fieldBytes = 0;
            fieldIsEnclosed = false;
        }
    }
}
