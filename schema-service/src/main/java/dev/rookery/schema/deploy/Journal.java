package dev.rookery.schema.deploy;

import dev.rookery.access.Disk;
import dev.rookery.access.Home;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A note in the home of the deployment that is under way on one schema. If it breaks off, the next call can say what it was. */
record Journal(Home home, String file) {
    private static final int FORMAT = 1;

    /**
     * @param from null for a creation
     * @param backup the folder of a complete dump
     * @param restoring the schema's objects are being dropped and loaded
     * @param tablesAt the release that the tables are known to have reached
     */
    record Entry(
            int formatVersion,
            @Nullable String from,
            String to,
            String began,
            @Nullable String backup,
            boolean restoring,
            @Nullable String tablesAt) {
        Entry(@Nullable String from, String to, String began, @Nullable String backup) {
            this(FORMAT, from, to, began, backup, false, null);
        }

        Entry whileRestoring() {
            return new Entry(formatVersion, from, to, began, backup, true, null);
        }

        Entry withTablesDone() {
            return new Entry(formatVersion, from, to, began, backup, restoring, to);
        }

        boolean hasBackup() {
            return backup != null && Files.isDirectory(Path.of(backup));
        }

        @Override
        public String toString() {
            return (from == null ? "Its creation at " + to : "Its upgrade from " + from + " to " + to) + " began at "
                    + began;
        }
    }

    Optional<Entry> read() {
        Path path = home.file(file);
        try {
            return Files.exists(path)
                    ? Optional.of(Json.MAPPER.readValue(Files.readAllBytes(path), Entry.class))
                    : Optional.empty();
        } catch (IOException e) {
            throw RookeryException.io("read", path, e);
        } catch (JacksonException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    path + ", the note of an earlier deployment, is damaged.",
                    "Nothing was deployed. Delete the file, then deploy again.",
                    e);
        }
    }

    void write(Entry entry) {
        home.write(file, Json.MAPPER.writeValueAsBytes(entry));
    }

    void clear() {
        Disk.delete(home.file(file));
    }
}
