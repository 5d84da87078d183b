package dev.rookery.sandbox;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.processes.Deadline;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Lets work on one key run one at a time. Waiting can be cancelled. Thread-safe. */
final class Turns<K> {
    /** Every holder has a limit of its own, a download's stall included. This one is the last resort. */
    private static final Duration LONGEST_WAIT = Duration.ofHours(1);

    private final Set<K> taken = ConcurrentHashMap.newKeySet();

    <T> T take(K key, Cancellation cancellation, Supplier<T> work) {
        if (!new Deadline(LONGEST_WAIT).await(() -> taken.add(key), cancellation)) {
            throw new RookeryException(
                    ErrorCode.TIMED_OUT,
                    "Another call has worked on " + key + " for an hour.",
                    "Cancel that call, or run `rookery stop`.");
        }
        try {
            return work.get();
        } finally {
            taken.remove(key);
        }
    }
}
