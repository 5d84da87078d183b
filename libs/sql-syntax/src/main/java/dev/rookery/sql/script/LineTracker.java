package dev.rookery.sql.script;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows an expanded script's bytes, and knows the line reached in the script and in an included file. */
final class LineTracker {
    private final List<Include> includes;
    private int nextInclude;
    private @Nullable Include current;
    private long offset;
    private long scriptLine = 1;
    private long includeLine;
    private boolean afterReturn;

    LineTracker(List<Include> includes) {
        this.includes = includes;
    }

    long scriptLine() {
        return scriptLine;
    }

    /** The include that the next byte belongs to. */
    @Nullable
    Include include() {
        return current;
    }

    ScriptStatement.@Nullable Source source() {
        return current == null ? null : new ScriptStatement.Source(current.file(), includeLine);
    }

    /** Takes the next bytes of the script. */
    void pass(byte[] text, int from, int to) {
        int at = from;
        while (true) {
            long boundary = current != null
                    ? current.end()
                    : nextInclude < includes.size() ? includes.get(nextInclude).start() : Long.MAX_VALUE;
            int length = (int) Math.min(to - at, boundary - offset);
            int lines = countLines(text, at, at + length);
            scriptLine += current == null ? lines : 0;
            includeLine += lines;
            at += length;
            offset += length;
            if (offset < boundary) {
                return;
            }
            current = current == null ? includes.get(nextInclude++) : null;
            includeLine = current == null ? 0 : current.firstLine();
            afterReturn = false;
        }
    }

    private int countLines(byte[] text, int from, int to) {
        int lines = 0;
        for (int at = Lines.end(text, from, to); at < to; at = Lines.end(text, at + 1, to)) {
            boolean followsReturn = at == from ? afterReturn : text[at - 1] == '\r';
            lines += text[at] == '\n' && followsReturn ? 0 : 1;
        }
        afterReturn = to > from ? text[to - 1] == '\r' : afterReturn;
        return lines;
    }
}
