package dev.rookery.sandbox;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Disk;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Folders that appear whole or not at all, and files that only their owner reads. */
final class Folders {
    private static final Logger LOG = Logger.getLogger(Folders.class.getName());
    private static final String DRAFT = ".rookery-draft-";
    private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

    interface Builder {
        /** Fills the empty {@code draft} and returns the folder in it that is to be published. */
        Path build(Path draft) throws IOException;
    }

    private Folders() {}

    /** Builds a folder in a hidden draft beside {@code target}, then renames it. A failure leaves nothing. */
    static void publish(Path target, Builder builder) throws IOException {
        Path parent = Files.createDirectories(requireNonNull(target.getParent()));
        removeAbandonedDrafts(parent);
        Path draft = Files.createTempDirectory(parent, DRAFT);
        try {
            Path built = builder.build(draft);
            try {
                Files.move(built, target, StandardCopyOption.ATOMIC_MOVE);
            } catch (IOException e) {
                // Another process may have published the same thing first.
                if (!Files.isDirectory(target)) {
                    throw e;
                }
            }
        } finally {
            removeQuietly(draft);
        }
    }

    /** For cleaning up, where an earlier error is the one to report. */
    static void removeQuietly(Path path) {
        try {
            Disk.delete(path);
        } catch (RookeryException e) {
            LOG.warning(e.failure().problem());
        }
    }

    /** Nothing if the folder does not exist. */
    static List<Path> children(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> children = Files.list(folder)) {
            return children.toList();
        }
    }

    /** The folder need not exist yet. */
    static void requireRoom(Path folder, long bytes, String otherwise) {
        Path existing = folder;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        long free = existing.toFile().getUsableSpace();
        if (free < bytes) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The disk of %s is too full: %d MB are free, and %d MB are needed."
                            .formatted(existing, free / 1_000_000, bytes / 1_000_000),
                    "Free some space, or " + otherwise + ".");
        }
    }

    static void writePrivate(Path file, String content) throws IOException {
        restrict(Files.createFile(file), "rw-------");
        Files.writeString(file, content);
    }

    static void restrict(Path path, String permissions) throws IOException {
        if (!Processes.WINDOWS) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
        }
    }

    private static void removeAbandonedDrafts(Path parent) throws IOException {
        long limit = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
        for (Path child : children(parent)) {
            if (child.getFileName().toString().startsWith(DRAFT)
                    && child.toFile().lastModified() < limit) {
                removeQuietly(child);
            }
        }
    }
}
