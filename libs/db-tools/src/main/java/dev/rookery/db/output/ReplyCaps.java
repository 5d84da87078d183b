package dev.rookery.db.output;

import dev.rookery.access.Settings;

/** How much one call may return: rows per result set, and bytes of rows over all its sets. One thread at a time. */
public final class ReplyCaps {
    private final int rows;
    private final int bytes;
    private final String advice;
    private long bytesLeft;

    private ReplyCaps(int rows, int bytes, String advice) {
        this.rows = rows;
        this.bytes = bytes;
        this.advice = advice;
        bytesLeft = bytes;
    }

    /** A caller that names a limit has thought about size, and may have more. */
    public static ReplyCaps of(Settings.Limits limits, boolean limitGiven) {
        return limitGiven
                ? new ReplyCaps(
                        limits.rowsWithLimit(),
                        limits.bytesWithLimit(),
                        "Page with a smaller limit and offset, or select less.")
                : new ReplyCaps(
                        limits.rows(), limits.bytes(), "Narrow the query, or pass limit, which raises the caps.");
    }

    /** For a read that shows so many rows at most. */
    public static ReplyCaps forRead(Settings.Limits limits, long rows, boolean limitGiven) {
        return new ReplyCaps(
                (int) Math.min(rows, limits.rowsWithLimit()),
                limitGiven ? limits.bytesWithLimit() : limits.bytes(),
                rows < limits.rowsWithLimit()
                        ? "Narrow the query, or pass a higher limit."
                        : "Narrow the query, or page.");
    }

    public int rows() {
        return rows;
    }

    long bytesLeft() {
        return bytesLeft;
    }

    void spend(long count) {
        bytesLeft -= count;
    }

    String cutByRows() {
        return "Cut at the cap of " + rows + " rows. " + advice;
    }

    String cutByBytes() {
        return "Cut at the cap of " + bytes + " bytes per call. " + advice;
    }
}
