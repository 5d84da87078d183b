package dev.rookery.transfer;

import dev.rookery.transfer.format.JsonLines;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * How an export or import ended. It is kept in the task's state folder, where it also tells a later attempt that the
 * work is done.
 *
 * @param skipped of an import, as is {@code deleted}
 * @param importOptions of an export
 */
public record Summary(
        int version,
        Totals totals,
        @Nullable Long skipped,
        @Nullable Long deleted,
        @Nullable ObjectNode importOptions) {
    private static final int VERSION = 1;
    private static final String FILE = "summary.jsonl";

    public static Summary ofExport(Totals totals, ObjectNode importOptions) {
        return new Summary(VERSION, totals, null, null, importOptions);
    }

    public static Summary ofImport(Totals totals, long skipped, long deleted) {
        return new Summary(VERSION, totals, skipped, deleted, null);
    }

    public static Optional<Summary> read(Path stateFolder) {
        List<Summary> saved = JsonLines.read(stateFolder.resolve(FILE), Summary.class);
        return saved.stream().filter(summary -> summary.version() == VERSION).findFirst();
    }

    public void save(Path stateFolder) {
        try (JsonLines file = new JsonLines(stateFolder.resolve(FILE), true)) {
            file.append(this);
        }
    }
}
