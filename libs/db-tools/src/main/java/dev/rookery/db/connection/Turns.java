package dev.rookery.db.connection;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** Lets calls onto one connection one at a time, in the order in which they came. */
final class Turns {
    private static final long POLL_MILLIS = 50;

    private final Deque<Thread> queue = new ArrayDeque<>();

    synchronized void await(Cancellation cancellation, Duration patience) {
        Thread caller = Thread.currentThread();
        queue.add(caller);
        long deadline = System.nanoTime() + patience.toNanos();
        try {
            while (!caller.equals(queue.peek())) {
                cancellation.throwIfCancelled();
                if (System.nanoTime() - deadline > 0) {
                    throw new RookeryException(
                            ErrorCode.TIMED_OUT,
                            "An earlier call has kept this connection busy for %d s, so this one did not start."
                                    .formatted(patience.toSeconds()),
                            "Wait for that call or cancel it, or open a second connection with db.connect.");
                }
                wait(POLL_MILLIS);
            }
        } catch (InterruptedException e) {
            leave();
            Thread.currentThread().interrupt();
            throw new RookeryException(
                    ErrorCode.CANCELLED, "The call was interrupted.", "Call again if it is still needed.", e);
        } catch (RookeryException e) {
            leave();
            throw e;
        }
    }

    /** Takes the turn only if nobody has it or waits for it. */
    synchronized boolean takeIfFree() {
        return queue.isEmpty() && queue.add(Thread.currentThread());
    }

    synchronized void leave() {
        queue.remove(Thread.currentThread());
        if (!queue.isEmpty()) {
            notifyAll();
        }
    }
}
