package dev.rookery.contracts;

import java.util.ArrayList;
import java.util.List;

/** A caller's wish to stop one call. Thread-safe. */
public final class Cancellation {
    private final List<Runnable> actions = new ArrayList<>(1);
    private volatile boolean cancelled;

    /** Ends a registration made by {@link #onCancel}. */
    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    public void cancel() {
        List<Runnable> due;
        synchronized (actions) {
            cancelled = true;
            due = List.copyOf(actions);
            actions.clear();
        }
        due.forEach(Runnable::run);
    }

    public boolean isCancelled() {
        return cancelled;
    }

    public void throwIfCancelled() {
        if (cancelled) {
            throw failure();
        }
    }

    public static RookeryException failure() {
        return new RookeryException(
                ErrorCode.CANCELLED, "The call was cancelled.", "Call again if it is still needed.");
    }

    /** Runs {@code action} on the cancelling thread, or at once if that has happened. It must not block. */
    public Registration onCancel(Runnable action) {
        synchronized (actions) {
            actions.add(action);
        }
        if (cancelled) {
            cancel();
        }
        return () -> {
            synchronized (actions) {
                actions.remove(action);
            }
        };
    }
}
