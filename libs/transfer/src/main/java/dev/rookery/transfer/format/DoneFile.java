package dev.rookery.transfer.format;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.transfer.Totals;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code @.done.json}. Sizes are uncompressed.
 *
 * @param chunkFileRows Rookery's own addition
 * @param chunkFileStoredBytes Rookery's own, and compressed: it shows a truncated file before a load changes anything
 * @param rookery absent from the dumps of other programs and of earlier releases
 */
public record DoneFile(
        @Nullable String end,
        long dataBytes,
        Map<String, Map<String, Long>> tableDataBytes,
        Map<String, Map<String, Long>> tableRows,
        Map<String, Long> chunkFileBytes,
        Map<String, Long> chunkFileRows,
        Map<String, Long> chunkFileStoredBytes,
        @Nullable Maker rookery) {
    /** The task that wrote the dump, and what a load of it would load. */
    public record Maker(String task, Totals totals) {}

    public DoneFile {
        tableDataBytes = requireNonNullElse(tableDataBytes, Map.of());
        tableRows = requireNonNullElse(tableRows, Map.of());
        chunkFileBytes = requireNonNullElse(chunkFileBytes, Map.of());
        chunkFileRows = requireNonNullElse(chunkFileRows, Map.of());
        chunkFileStoredBytes = requireNonNullElse(chunkFileStoredBytes, Map.of());
    }
}
