package dev.rookery.storage;

import java.time.Duration;

/**
 * Sizes and times of remote calls.
 *
 * @param patience how long a server may stay silent
 * @param firstPause before the second try; each further one is twice as long
 */
record Tuning(int pageSize, int partBytes, Duration patience, Duration firstPause) {
    /** No service asks for larger parts than 10 MiB, the least that OCI has been known to take. */
    static final Tuning DEFAULT = new Tuning(1000, 10 * 1024 * 1024, Duration.ofSeconds(60), Duration.ofMillis(100));
}
