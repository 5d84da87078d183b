package dev.rookery.tools;

import dev.rookery.contracts.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A call's answer, ready for either protocol era.
 *
 * @param json always an object
 * @param errorText what the model reads in place of the JSON when the call failed
 */
public record ToolResult(
        EncodedJson json,
        @Nullable String errorText,
        @Nullable Failure failure) {}
