package dev.rookery.transfer.format;

import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;

/** A flat set of named files that holds a dump. Thread-safe. {@code toString} says where it is, with no secret. */
public interface Storage {
    /** Makes the place if it is absent. Its parent must exist. */
    void prepare();

    /** Empty if the place is absent. */
    Set<String> list();

    InputStream open(String name) throws IOException;

    /** The file has its name only once {@link #publish} follows the stream's close. */
    OutputStream draft(String name) throws IOException;

    void publish(String name) throws IOException;

    /** Leaves an empty draft that {@link #list} shows, with the suffix of drafts. */
    default void mark(String name) throws IOException {
        draft(name).close();
    }

    long size(String name);

    void delete(String name);

    /** Where a load keeps its progress unless told otherwise; empty where files cannot be appended to. */
    Optional<Path> localFolder();

    default byte[] read(String name) {
        try (InputStream input = open(name)) {
            return input.readAllBytes();
        } catch (IOException e) {
            throw failure("read", name, e);
        }
    }

    default void write(String name, byte[] content) {
        try {
            try (OutputStream output = draft(name)) {
                output.write(content);
            }
            publish(name);
        } catch (IOException e) {
            throw failure("write", name, e);
        }
    }

    /** Writes a new file that nobody reads until the dump is complete, so that it needs no draft. */
    default void create(String name, byte[] content) {
        write(name, content);
    }

    /** Makes these files, and the names of all, outlast a loss of power. */
    default void sync(Collection<String> names) {}

    default RookeryException failure(String verb, String name, IOException cause) {
        return RookeryException.io(verb, this + "/" + name, cause);
    }
}
