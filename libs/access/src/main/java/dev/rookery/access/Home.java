package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The folder that holds all configuration, private to its owner. Several processes share it. Thread-safe. */
public final class Home {
    public static final String VARIABLE = "ROOKERY_HOME";

    private static final boolean POSIX =
            FileSystems.getDefault().supportedFileAttributeViews().contains("posix");
    // A file lock belongs to the process, so its threads take turns here first.
    private static final ReentrantLock WRITERS = new ReentrantLock();
    private static final Duration LOCK_WAIT = Duration.ofSeconds(20);

    private static final String PROFILES = "connections.yaml";

    private final Path folder;
    private final @Nullable UUID user;

    public Home(Path folder) {
        this(folder.toAbsolutePath(), null);
    }

    private Home(Path folder, @Nullable UUID user) {
        this.folder = folder;
        this.user = user;
    }

    /**
     * The home as one tenant has it: a store made from it holds that user's connections and allowed paths, and nobody
     * else's. The keys, the lock and the other settings are shared.
     */
    public Home ofUser(UUID id) {
        return new Home(folder, id);
    }

    /** The tenant whose view this is. */
    public Optional<UUID> user() {
        return Optional.ofNullable(user);
    }

    /** Where the profiles are kept. */
    public Path ownFolder() {
        return user == null ? folder : folder.resolve("users").resolve(user.toString());
    }

    public static Home fromEnvironment() {
        String configured = System.getenv(VARIABLE);
        return new Home(UserPaths.absolute(configured == null || configured.isBlank() ? "~/.rookery" : configured));
    }

    public Path folder() {
        return folder;
    }

    public Path file(String name) {
        return (name.equals(PROFILES) ? ownFolder() : folder).resolve(name);
    }

    /** A folder in the home. Both are made if they are missing. */
    public Path subfolder(String name) throws IOException {
        create();
        return Files.createDirectories(file(name));
    }

    /** Makes an empty file of mode 0600, unless it exists. */
    public static void touch(Path file) throws IOException {
        Set<StandardOpenOption> create = Set.of(StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        (POSIX
                        ? Files.newByteChannel(
                                file,
                                create,
                                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))
                        : Files.newByteChannel(file, create))
                .close();
    }

    /** Runs a read-modify-write with all other writers, of any process, kept out. Reentrant. */
    @SuppressWarnings("try")
    public <T> T locked(Supplier<T> change) {
        WRITERS.lock();
        try {
            if (WRITERS.getHoldCount() > 1) {
                return change.get();
            }
            create();
            try (FileChannel channel =
                            FileChannel.open(file(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    FileLock lock = awaitLock(channel)) {
                return change.get();
            }
        } catch (IOException e) {
            throw RookeryException.io("lock", folder, e);
        } finally {
            WRITERS.unlock();
        }
    }

    /** Replaces a file in one step, so that a reader or a crash sees the old content or the new. Mode 0600. */
    public void write(String name, byte[] content) {
        Path target = file(name);
        try {
            create();
            Files.createDirectories(target.getParent());
            Path draft = Files.createTempFile(folder, "." + target.getFileName(), ".tmp");
            try (FileChannel channel = FileChannel.open(draft, StandardOpenOption.WRITE)) {
                Files.write(draft, content);
                channel.force(true);
                Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw RookeryException.io("write", target, e);
        }
    }

    /** Deletes what a killed {@link #write} has left. Only for a file that is written under the lock, by its holder. */
    void deleteDrafts(String name) {
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(folder, "." + name + "*.tmp")) {
            for (Path draft : drafts) {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw RookeryException.io("clean", folder, e);
        }
    }

    /** The 256 random bits kept in the named file as base64url, made on first use. */
    public Secret token(String name) {
        Path file = file(name);
        if (!Files.exists(file)) {
            locked(() -> {
                if (!Files.exists(file)) {
                    write(name, (Secret.random().reveal() + "\n").getBytes(UTF_8));
                }
                return file;
            });
        }
        try {
            String token = Files.readString(file).strip();
            if (token.isEmpty()) {
                throw new RookeryException(
                        ErrorCode.BAD_CONFIGURATION,
                        file + " is empty.",
                        "Restore it, or delete it to have a new one made.");
            }
            return new Secret(token);
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }

    private void create() throws IOException {
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        if (POSIX
                && !PosixFilePermissions.toString(Files.getPosixFilePermissions(folder))
                        .endsWith("------")) {
            Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
        }
    }

    private static FileLock awaitLock(FileChannel channel) throws IOException {
        long deadline = System.nanoTime() + LOCK_WAIT.toNanos();
        while (System.nanoTime() - deadline < 0) {
            FileLock lock = channel.tryLock();
            if (lock != null) {
                return lock;
            }
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
        throw new IOException("another process has held it for " + LOCK_WAIT.toSeconds() + " s");
    }
}
