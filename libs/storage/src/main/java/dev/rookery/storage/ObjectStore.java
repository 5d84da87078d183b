package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.FileStore;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.server.Checksum;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.logging.Logger;

/** The objects directly under one prefix of a bucket, as a folder of files. Closing it withdraws unfinished uploads. */
final class ObjectStore implements FileStore {
    private static final Logger LOG = Logger.getLogger(ObjectStore.class.getName());
    private static final int MOST_NAMES = 2_000_000;

    private final Bucket bucket;
    private final String prefix;
    private final String shown;
    private final Path progressRoot;
    private final Map<String, ObjectWriter> drafts = new ConcurrentHashMap<>();
    /** From listings and uploads, which saves a request for each file of a dump. */
    private final Map<String, Long> sizes = new ConcurrentHashMap<>();
    /** What the bucket could not delete, until it is written anew. */
    private final Set<String> undeleted = ConcurrentHashMap.newKeySet();

    /** @param prefix empty, or ends in a slash */
    ObjectStore(Bucket bucket, String prefix, String shown, Path progressRoot) {
        this.bucket = bucket;
        this.prefix = prefix;
        this.shown = shown;
        this.progressRoot = progressRoot;
    }

    /** A prefix needs no making. One that holds files by now is this dump's own, from an attempt that died. */
    @Override
    public void prepare() {
        if (!sizes.isEmpty()) {
            try {
                bucket.abortUploads(prefix);
            } catch (IOException e) {
                LOG.warning("Unfinished uploads may remain in " + shown + ": " + e.getMessage());
            }
        }
    }

    @Override
    public Set<String> list() {
        Map<String, Long> found = new HashMap<>();
        Set<String> tokens = new HashSet<>();
        try {
            for (String token = ""; tokens.add(token); ) {
                Bucket.Page page = bucket.list(prefix, token);
                page.sizes().forEach((key, size) -> {
                    // The prefix itself is the marker that consoles make for a folder.
                    if (key.startsWith(prefix) && !key.equals(prefix)) {
                        found.put(key.substring(prefix.length()), size);
                    }
                });
                token = page.next();
                if (token.isEmpty()) {
                    sizes.putAll(found);
                    found.keySet().removeAll(undeleted);
                    return Set.copyOf(found.keySet());
                }
                if (found.size() > MOST_NAMES) {
                    throw new IOException("it holds more than 2 million objects");
                }
            }
            throw new IOException("the server's pages go round in a circle");
        } catch (IOException e) {
            throw failure("list", "", e);
        }
    }

    @Override
    public InputStream open(String name) {
        try {
            return new Download(bucket.http, headers -> bucket.get(key(name), headers), e -> failure("read", name, e));
        } catch (IOException e) {
            throw failure("read", name, e);
        }
    }

    @Override
    public OutputStream draft(String name) {
        ObjectWriter writer = new ObjectWriter(bucket, key(name));
        drafts.put(name, writer);
        return writer;
    }

    @Override
    public void publish(String name) throws IOException {
        if (name.equals(FileNames.DONE) && !undeleted.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "An earlier attempt left %s in %s, which do not belong to the dump, and a pre-authenticated URL cannot delete."
                            .formatted(Names.list(undeleted), shown),
                    "Dump to a new prefix.");
        }
        sizes.put(name, requireNonNull(drafts.get(name)).publish(true));
        drafts.remove(name);
        undeleted.remove(name);
    }

    @Override
    public void mark(String name) {
        write(name + FolderStorage.DRAFT_SUFFIX, new byte[0]);
    }

    @Override
    public boolean exists(String name) {
        try {
            bucket.size(key(name));
            return true;
        } catch (IOException e) {
            // Who may only write is told nothing. The upload itself then refuses to replace an object.
            if (e instanceof Refusal refusal && (refusal.status() == 404 || refusal.status() == 403)) {
                return false;
            }
            throw failure("look for", name, e);
        }
    }

    @Override
    public Staged stage(String name, String owner) {
        ObjectWriter writer = new ObjectWriter(bucket, key(name));
        return new Staged() {
            @Override
            public OutputStream output() {
                return writer;
            }

            @Override
            public void publish(boolean overwrite) throws IOException {
                writer.publish(overwrite);
            }

            @Override
            public void close() throws IOException {
                writer.discard();
            }
        };
    }

    @Override
    public long size(String name) {
        try {
            Long known = sizes.get(name);
            return known == null ? bucket.size(key(name)) : known;
        } catch (IOException e) {
            throw failure("read", name, e);
        }
    }

    @Override
    public void delete(String name) {
        sizes.remove(name);
        if (!bucket.canDelete()) {
            undeleted.add(name);
            return;
        }
        try {
            bucket.http.send(bucket.object("DELETE", key(name)));
        } catch (IOException e) {
            if (!(e instanceof Refusal refusal && refusal.status() == 404)) {
                throw failure("delete", name, e);
            }
        }
    }

    /** In the home, with a folder for each dump that has been at this place. */
    @Override
    public Optional<Path> localFolder() {
        Path folder = progressRoot.resolve(
                Checksum.fingerprint((shown + Checksum.fingerprint(read(FileNames.DONE))).getBytes(UTF_8)));
        try {
            return Optional.of(Files.createDirectories(folder));
        } catch (IOException e) {
            throw RookeryException.io("create", folder, e);
        }
    }

    @Override
    public RookeryException failure(String verb, String name, IOException cause) {
        return new RookeryException(
                ErrorCode.IO_FAILED,
                "Cannot %s %s/%s: %s.".formatted(verb, shown, name, cause.getMessage()),
                cause instanceof Refusal refusal
                        ? refusal.advice()
                        : "Check the address and the network, then start the task again.",
                cause);
    }

    @Override
    public void close() {
        drafts.forEach((name, writer) -> {
            try {
                writer.discard();
            } catch (IOException | RookeryException e) {
                LOG.warning("The unfinished upload of " + shown + "/" + name + " remains: " + e.getMessage());
            }
        });
    }

    @Override
    public String toString() {
        return shown;
    }

    /** A dump's files name each other, and must not lead out of the prefix. */
    private String key(String name) {
        if (name.contains("/") || name.matches("\\.{0,2}")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "\"%s\" is not the name of a file in %s.".formatted(name, shown),
                    "Name one.");
        }
        return prefix + name;
    }
}
