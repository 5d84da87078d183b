package dev.rookery.transfer;

import dev.rookery.contracts.Cancellation;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Holds one stream of bytes to a rate, and ends it at a cancel. One thread uses it. */
public final class Throttle {
    private final long bytesPerSecond;
    private final Cancellation cancellation;
    private final long started = System.nanoTime();
    private long bytes;

    /** @param bytesPerSecond 0 for no limit */
    public Throttle(long bytesPerSecond, Cancellation cancellation) {
        this.bytesPerSecond = bytesPerSecond;
        this.cancellation = cancellation;
    }

    public void pass(int count) {
        bytes += count;
        cancellation.throwIfCancelled();
        while (bytesPerSecond > 0 && bytes > (System.nanoTime() - started) / 1e9 * bytesPerSecond) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
            cancellation.throwIfCancelled();
        }
    }
}
