package dev.rookery.engines.jdbc;

import java.time.Duration;

/** The time that rows may go on coming after the cut, which lets a modest result end by itself. */
public final class Patience {
    private static final long NANOS = Duration.ofMillis(100).toNanos();

    private boolean started;
    private long since;

    /** The first question starts the clock. */
    public boolean isOver() {
        if (!started) {
            started = true;
            since = System.nanoTime();
        }
        return System.nanoTime() - since > NANOS;
    }
}
