package dev.rookery.engines;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a statement did, beside its rows.
 *
 * @param warningCount may exceed the size of {@code warnings}, as servers keep only the first ones
 * @param note something the caller should know that the server did not say
 */
public record Outcome(
        long affectedRows,
        int warningCount,
        List<Warning> warnings,
        @Nullable String note) {
    public record Warning(String level, int code, String message) {}
}
