package dev.rookery.access;

import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** What {@link Files} cannot do to a path. The caller has checked it against the allowed paths. */
public final class Disk {
    private Disk() {}

    /** Removes a file or a whole folder, if it is there. Links are removed, not followed. */
    public static void delete(Path path) {
        if (Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
            return;
        }
        try (Stream<Path> entries = Files.walk(path)) {
            for (Path entry : entries.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(entry);
            }
        } catch (IOException e) {
            throw RookeryException.io("delete", path, e);
        } catch (UncheckedIOException e) {
            throw RookeryException.io("delete", path, new IOException(e.getMessage(), e));
        }
    }
}
