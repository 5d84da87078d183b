package dev.rookery.access;

import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file's parsed content, parsed again when the file changes. Asking costs one stat. Thread-safe. */
public final class WatchedFile<T> {
    private record Stamp(@Nullable Object identity, FileTime modified, long size) {}

    private record Parsed<T>(Stamp stamp, T value) {}

    private final Path file;
    private final T whenMissing;
    private final Function<byte[], T> parser;
    private volatile @Nullable Parsed<T> last;

    public WatchedFile(Path file, T whenMissing, Function<byte[], T> parser) {
        this.file = file;
        this.whenMissing = whenMissing;
        this.parser = parser;
    }

    public T get() {
        // Asked first because a missing file is common and its exception is slow.
        if (last == null && Files.notExists(file)) {
            return whenMissing;
        }
        try {
            BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
            Stamp stamp = new Stamp(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size());
            Parsed<T> parsed = last;
            if (parsed == null || !parsed.stamp().equals(stamp)) {
                parsed = new Parsed<>(stamp, parser.apply(Files.readAllBytes(file)));
                last = parsed;
            }
            return parsed.value();
        } catch (NoSuchFileException removed) {
            last = null;
            return whenMissing;
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }
}
