package dev.rookery.engines;

import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** The time limit that a server is given for a read. */
public final class Backstop {
    private static final Duration LONGEST = Duration.ofDays(20);

    private Backstop() {}

    /** Later than the caller's own, so that it acts only when no interrupt got through. Its milliseconds fit an int. */
    public static Duration after(Duration timeout) {
        return Collections.min(List.of(timeout.plusSeconds(1), LONGEST));
    }
}
