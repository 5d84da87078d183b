package dev.rookery.transfer.format;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Holds the definitions and metadata of a copy, whose rows never become files. */
public final class MemoryStorage implements Storage {
    private final Map<String, ByteArrayOutputStream> drafts = new ConcurrentHashMap<>();
    private final Map<String, byte[]> files = new ConcurrentHashMap<>();

    @Override
    public void prepare() {}

    @Override
    public Set<String> list() {
        return Set.copyOf(files.keySet());
    }

    @Override
    public InputStream open(String name) throws IOException {
        byte[] content = files.get(name);
        if (content == null) {
            throw new NoSuchFileException(name);
        }
        return new ByteArrayInputStream(content);
    }

    @Override
    public OutputStream draft(String name) {
        return drafts.computeIfAbsent(name, key -> new ByteArrayOutputStream());
    }

    @Override
    public void publish(String name) {
        files.put(name, requireNonNull(drafts.remove(name)).toByteArray());
    }

    @Override
    public long size(String name) {
        return read(name).length;
    }

    @Override
    public void delete(String name) {
        files.remove(name);
    }

    @Override
    public Optional<Path> localFolder() {
        return Optional.empty();
    }

    @Override
    public String toString() {
        return "the source";
    }
}
