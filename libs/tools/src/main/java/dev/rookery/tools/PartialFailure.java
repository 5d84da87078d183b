package dev.rookery.tools;

import dev.rookery.contracts.Failure;
import org.jspecify.annotations.Nullable;

/** A result that is worth returning whole though the call may have failed, such as a script's. */
public interface PartialFailure {
    /** Null when all went well. */
    @Nullable
    Failure failure();
}
