package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.format.MemoryStorage;
import dev.rookery.transfer.format.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** A dump with some of its files replaced in memory. The dump itself is only read. */
public final class Overlay implements Storage {
    private final Storage dump;
    private final Storage replacements = new MemoryStorage();
    private final Set<String> replaced = ConcurrentHashMap.newKeySet();

    Overlay(Storage dump) {
        this.dump = dump;
    }

    @Override
    public void prepare() {}

    @Override
    public Set<String> list() {
        Set<String> names = new HashSet<>(dump.list());
        names.addAll(replaced);
        return names;
    }

    @Override
    public InputStream open(String name) throws IOException {
        return holder(name).open(name);
    }

    @Override
    public OutputStream draft(String name) throws IOException {
        return replacements.draft(name);
    }

    @Override
    public void publish(String name) throws IOException {
        replacements.publish(name);
        replaced.add(name);
    }

    @Override
    public long size(String name) {
        return holder(name).size(name);
    }

    @Override
    public void delete(String name) {
        replaced.remove(name);
    }

    /** So a load keeps its progress in its own state folder. */
    @Override
    public Optional<Path> localFolder() {
        return Optional.empty();
    }

    @Override
    public String toString() {
        return dump.toString();
    }

    private Storage holder(String name) {
        return replaced.contains(name) ? replacements : dump;
    }
}
