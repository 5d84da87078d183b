package dev.rookery.engines.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** A catalogue query that is too long to stand in the code. */
public final class SqlResource {
    private SqlResource() {}

    /** The file {@code name.sql} beside the class. */
    public static String read(Class<?> owner, String name) {
        try (InputStream file = requireNonNull(owner.getResourceAsStream(name + ".sql"), name)) {
            return new String(file.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
