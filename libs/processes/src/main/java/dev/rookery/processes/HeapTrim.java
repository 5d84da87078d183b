package dev.rookery.processes;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps a long-lived process near the memory that it uses. The serial collector looks at old objects only once the heap
 * is at its maximum, a quarter of the machine, and every large reply leaves some. A low {@code -Xmx} would instead
 * fail the rare call that needs more.
 */
public final class HeapTrim {
    private static final long LOOK_NANOS = Duration.ofMillis(100).toNanos();
    // Halves the allowance in half a minute, so that what a large call held is given back after it.
    private static final double DECAY = 0.9977;

    private HeapTrim() {}

    /** Collects whenever the heap holds more than this, and more than twice what last survived. */
    public static void above(int mebibytes) {
        Thread.ofPlatform().daemon().name("heap-trim").start(() -> watch(mebibytes * 1024.0 * 1024));
    }

    private static void watch(double floor) {
        double allowance = 0;
        while (!Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(LOOK_NANOS);
            allowance *= DECAY;
            if (used() > Math.max(floor, allowance)) {
                System.gc();
                allowance = 2 * used();
            }
        }
    }

    private static double used() {
        return (double)
                (Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory());
    }
}
