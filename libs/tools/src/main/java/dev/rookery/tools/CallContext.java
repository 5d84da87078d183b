package dev.rookery.tools;

import dev.rookery.contracts.Cancellation;
import org.jspecify.annotations.Nullable;

/** What a tool knows of the call that it answers. */
public record CallContext(Caller caller, Cancellation cancellation, Progress progress) {
    /** Tells a client that asked for it how far the call is. A report that does not rise is dropped. */
    public interface Progress {
        Progress NONE = (done, total, message) -> {};

        void report(long done, @Nullable Long total, String message);
    }
}
