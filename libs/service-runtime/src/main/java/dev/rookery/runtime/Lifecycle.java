package dev.rookery.runtime;

import java.util.Optional;

/**
 * A CDI bean through which a service works outside its calls. All services share the host's start, so keep the
 * constructor empty of work, and let {@link #start} return at once when there is nothing to resume.
 */
public interface Lifecycle {
    /**
     * Runs once, on a thread of its own, when the process has begun to answer; calls may arrive meanwhile. The process
     * counts as busy until it returns, and as not ready if it throws.
     */
    default void start() {}

    /**
     * Work that outlives its call, in words, such as {@code 2 running tasks}. While there is any, the host neither
     * exits when idle nor gives way to another build. Asked every second, from any thread.
     */
    default Optional<String> busyWith() {
        return Optional.empty();
    }

    /** Runs once, after the last call. The process is halted 30 s after it began to end. */
    default void stop() {}
}
