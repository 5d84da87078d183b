package dev.rookery.processes;

import dev.rookery.contracts.Cancellation;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A time limit for waiting on another process. */
public final class Deadline {
    private static final Duration POLL = Duration.ofMillis(2);

    private final long start = System.nanoTime();
    private final Duration limit;

    public Deadline(Duration limit) {
        this.limit = limit;
    }

    public long seconds() {
        return limit.toSeconds();
    }

    public boolean hasPassed() {
        return System.nanoTime() - start > limit.toNanos();
    }

    /** Polls until the condition holds, and returns false if the time runs out first. */
    public boolean await(BooleanSupplier condition, Cancellation cancellation) {
        while (!condition.getAsBoolean()) {
            cancellation.throwIfCancelled();
            if (hasPassed()) {
                return false;
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
        return true;
    }

    public boolean await(BooleanSupplier condition) {
        return await(condition, new Cancellation());
    }
}
