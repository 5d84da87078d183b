package dev.rookery.db.connection;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A statement or a catalogue look-up in progress, which a watchdog stops on the server when it is late or cancelled. */
final class RunningWork {
    // A stop can arrive between two statements and be lost, so it is repeated.
    private static final long REPEAT_NANOS = Duration.ofMillis(250).toNanos();
    private static final Duration GRACE = Duration.ofSeconds(3);

    private final DatabaseSession session;
    private final Cancellation cancellation;
    private final Duration timeout;
    private final long deadline;
    private boolean finished;
    private boolean stopping;
    private long stoppingSince;
    private long lastStop;
    private @Nullable Thread stopper;

    RunningWork(DatabaseSession session, Cancellation cancellation, Duration timeout) {
        this.session = session;
        this.cancellation = cancellation;
        this.timeout = timeout;
        deadline = System.nanoTime() + timeout.toNanos();
    }

    /** The watchdog's look at it. Never blocks. */
    synchronized void check(long now) {
        if (finished || !(stopping || cancellation.isCancelled() || now - deadline > 0)) {
            return;
        }
        if (!stopping) {
            stopping = true;
            stoppingSince = now;
        }
        if (now - stoppingSince > GRACE.toNanos()) {
            session.sever();
        } else if (stopper == null || (!stopper.isAlive() && now - lastStop > REPEAT_NANOS)) {
            lastStop = now;
            stopper = Thread.ofPlatform().daemon().name("stopper").start(session::interrupt);
        }
    }

    /** Returns whether the work was told to stop. Afterwards no stop can hit a later statement. */
    boolean finish() {
        Thread pending;
        synchronized (this) {
            finished = true;
            pending = stopper;
        }
        if (pending == null) {
            return false;
        }
        try {
            if (session.isOpen() && !pending.join(GRACE)) {
                session.sever();
            }
        } catch (InterruptedException e) {
            session.sever();
            Thread.currentThread().interrupt();
        }
        return true;
    }

    /** {@code cause} is null when the server reported no error: a stopped SLEEP() does that, and so does a photo finish. */
    RookeryException stopped(@Nullable RookeryException cause) {
        String reason =
                cancellation.isCancelled() ? "was cancelled" : "ran past its timeout of " + timeout.toSeconds() + " s";
        String outcome;
        if (cause == null) {
            outcome = "It ended without an error as it was being stopped, so any change it makes has been made.";
        } else if (cause.code() == ErrorCode.CONNECTION_FAILED) {
            outcome =
                    "The server did not confirm the stop, so the session was dropped. A statement that writes may still take effect.";
        } else if (cause.code() == ErrorCode.CANCELLED) {
            outcome = "It was stopped on the server. " + cause.failure().advice();
        } else {
            outcome = "It was stopped on the server.";
        }
        return new RookeryException(
                new Failure(
                        cancellation.isCancelled() ? ErrorCode.CANCELLED : ErrorCode.TIMED_OUT,
                        "The statement " + reason + ". " + outcome,
                        "Make it cheaper, or pass a longer timeout.",
                        cause == null ? null : cause.failure().serverError(),
                        null),
                cause);
    }
}
