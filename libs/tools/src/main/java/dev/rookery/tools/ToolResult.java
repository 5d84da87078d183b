package dev.rookery.tools;

import dev.rookery.contracts.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A call's answer, ready for either protocol era.
 *
 * @param text what the model reads
 * @param json always an object; null when the tool answers in text alone
 */
public record ToolResult(
        EncodedJson text,
        @Nullable EncodedJson json,
        @Nullable Failure failure) {}
