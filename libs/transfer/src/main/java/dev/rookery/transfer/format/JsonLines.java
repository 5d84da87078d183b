package dev.rookery.transfer.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.RookeryException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;

/** A file that only grows, by one JSON value a line, so that a crash can spoil no more than the last. Thread-safe. */
public final class JsonLines implements AutoCloseable {
    private final Path file;
    private final FileChannel channel;
    private final OutputStream output;

    /** @param fresh empties the file first */
    public JsonLines(Path file, boolean fresh) {
        this.file = file;
        try {
            channel = FileChannel.open(
                    file,
                    StandardOpenOption.WRITE,
                    StandardOpenOption.CREATE,
                    fresh ? StandardOpenOption.TRUNCATE_EXISTING : StandardOpenOption.APPEND,
                    LinkOption.NOFOLLOW_LINKS);
            output = Channels.newOutputStream(channel);
            if (!fresh) {
                output.write('\n');
            }
        } catch (IOException e) {
            throw RookeryException.io("write", file, e);
        }
    }

    /** The lines that are whole; none if there is no file. */
    public static <T> List<T> read(Path file, Class<T> type) {
        if (!Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            return List.of();
        }
        try (BufferedReader lines = new BufferedReader(
                new InputStreamReader(Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS), UTF_8))) {
            return lines.lines().flatMap(line -> parse(line, type)).toList();
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        } catch (UncheckedIOException e) {
            throw RookeryException.io("read", file, requireNonNull(e.getCause()));
        }
    }

    public synchronized void append(Object value) {
        try {
            output.write((DumpJson.MAPPER.writeValueAsString(value) + "\n").getBytes(UTF_8));
        } catch (IOException e) {
            throw RookeryException.io("write", file, e);
        }
    }

    public void sync() {
        try {
            channel.force(false);
        } catch (IOException e) {
            throw RookeryException.io("write", file, e);
        }
    }

    @Override
    public void close() {
        try {
            output.close();
        } catch (IOException e) {
            throw RookeryException.io("write", file, e);
        }
    }

    private static <T> Stream<T> parse(String line, Class<T> type) {
        try {
            return line.isBlank() ? Stream.empty() : Stream.ofNullable(DumpJson.MAPPER.readValue(line, type));
        } catch (JacksonException torn) {
            return Stream.empty();
        }
    }
}
