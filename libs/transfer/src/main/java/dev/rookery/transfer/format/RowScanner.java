package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;

/**
 * Finds the row ends in a dump's data, which may come in pieces of any size. In a dump, the first byte of a terminator
 * is always escaped or enclosed where it is data.
 */
public final class RowScanner {
    /** Longer than any number or time. */
    private static final int MOST_WATCHED_BYTES = 400;

    /** Is lent the text of each watched field that is short and has no escape, less its enclosure. */
    public interface Watcher {
        void field(int position, byte[] text, int length);
    }

    private final int fieldStart;
    private final int fieldEndLength;
    private final int lineStart;
    private final int lineEndLength;
    private final int enclosure;
    private final int escape;
    private final boolean[] stops = new boolean[256];
    private final boolean[] watched;
    private final Watcher watcher;
    private final byte[] fieldText = new byte[MOST_WATCHED_BYTES];
    private boolean enclosed;
    private boolean opened;
    private int bytesToPass;
    private boolean endingRow;
    private int field;
    /** Past the most if the field is not for the watcher. */
    private int fieldBytes;

    private long rows;

    public RowScanner(RowFormat format) {
        this(format, new boolean[0], (position, text, length) -> {});
    }

    public RowScanner(RowFormat format, boolean[] watched, Watcher watcher) {
        this.watched = watched.clone();
        this.watcher = watcher;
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
            keep(bytes, start, at - start);
            if (at == to) {
                return -1;
            }
            meet(bytes[at++]);
        }
    }

    public long rows() {
        return rows;
    }

    private void keep(byte[] bytes, int offset, int length) {
        if (field < watched.length && watched[field] && length <= MOST_WATCHED_BYTES - fieldBytes) {
            System.arraycopy(bytes, offset, fieldText, fieldBytes, length);
            fieldBytes += length;
        } else {
            fieldBytes = MOST_WATCHED_BYTES + 1;
        }
    }

    private void meet(byte mark) {
        if (mark == enclosure) {
            enclosed = !enclosed;
            // A doubled enclosure stands for one.
            fieldBytes = enclosed && opened ? MOST_WATCHED_BYTES + 1 : fieldBytes;
            opened = true;
        } else if (mark == escape || enclosed) {
            bytesToPass = mark == escape ? 1 : 0;
            fieldBytes = MOST_WATCHED_BYTES + 1;
        } else {
            if (fieldBytes <= MOST_WATCHED_BYTES) {
                watcher.field(field, fieldText, fieldBytes);
            }
            endingRow = mark == lineStart;
            bytesToPass = (endingRow ? lineEndLength : fieldEndLength) - 1;
            field = endingRow ? 0 : field + 1;
            fieldBytes = 0;
            opened = false;
        }
    }
}
