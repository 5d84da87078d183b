package dev.rookery.gateway.tenant;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Counts the bad tokens of the last minute by address, and by the user whom they name. Thread-safe. */
final class BadTokens {
    static final Duration WINDOW = Duration.ofMinutes(1);

    private static final int MOST_PER_USER = 10;
    private static final int MOST_PER_ADDRESS = 200;
    private static final int MOST_ADDRESSES = 4_096;

    private record Attempt(long at, @Nullable String user) {}

    private final LongSupplier nanoClock;
    private final SequencedMap<String, Deque<Attempt>> leastRecentFirst = new LinkedHashMap<>(16, 0.75f, true);

    BadTokens(LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
    }

    synchronized boolean blocks(String address, @Nullable String user) {
        Deque<Attempt> attempts = leastRecentFirst.get(address);
        if (attempts == null) {
            return false;
        }
        long now = nanoClock.getAsLong();
        attempts.removeIf(attempt -> now - attempt.at() >= WINDOW.toNanos());
        return attempts.size() >= MOST_PER_ADDRESS
                || (user != null
                        && attempts.stream()
                                        .filter(attempt -> user.equals(attempt.user()))
                                        .count()
                                >= MOST_PER_USER);
    }

    synchronized void count(String address, @Nullable String user) {
        leastRecentFirst
                .computeIfAbsent(address, first -> new ArrayDeque<>())
                .add(new Attempt(nanoClock.getAsLong(), user));
        if (leastRecentFirst.size() > MOST_ADDRESSES) {
            leastRecentFirst.pollFirstEntry();
        }
    }
}
