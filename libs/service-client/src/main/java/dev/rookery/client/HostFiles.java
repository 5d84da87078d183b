package dev.rookery.client;

import dev.rookery.access.Home;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Wire;
import dev.rookery.processes.Deadline;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The files through which a home's one service host is found. The host holds a lock for as long as it lives, and the
 * system drops that lock however it dies. So an address left by a crash is never trusted, and the token never goes to
 * whoever took over the port. Thread-safe.
 */
public final class HostFiles {
    private static final String ADDRESS = "service-host.json";
    private static final String LOCK = "service-host.lock";

    // A file lock belongs to the process, and closing any channel to the file drops it: the host must never probe.
    private static final Object PROBE = new Object();
    private static volatile @Nullable FileLock heldByThisProcess;

    private final Home home;

    public HostFiles(Home home) {
        this.home = home;
    }

    /** Makes this process the host until it exits. False if another is. */
    public boolean claim() {
        try {
            FileChannel channel = openLock();
            // A probe holds the lock for a moment too.
            boolean claimed = new Deadline(Duration.ofSeconds(2)).await(() -> tryClaim(channel));
            if (claimed) {
                withdraw();
            }
            return claimed;
        } catch (IOException e) {
            throw RookeryException.io("lock", home.file(LOCK), e);
        }
    }

    public void publish(int port, String build) {
        HostAddress address =
                new HostAddress(HostAddress.VERSION, ProcessHandle.current().pid(), port, build);
        home.write(ADDRESS, Wire.MAPPER.writeValueAsBytes(address));
    }

    /** The host that is alive and has begun to answer. */
    public Optional<HostAddress> published() {
        Path file = home.file(ADDRESS);
        if (!Files.exists(file) || !isClaimed()) {
            return Optional.empty();
        }
        try {
            HostAddress address = Wire.MAPPER.readValue(Files.readAllBytes(file), HostAddress.class);
            if (address.version() != HostAddress.VERSION) {
                throw new IOException("it has version " + address.version());
            }
            return Optional.of(address);
        } catch (NoSuchFileException withdrawn) {
            return Optional.empty();
        } catch (IOException | JacksonException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "%s cannot be read: %s".formatted(file, e.getMessage()),
                    "Delete it. The service host then ends, and the next call starts a new one.",
                    e);
        }
    }

    public void withdraw() {
        try {
            Files.deleteIfExists(home.file(ADDRESS));
        } catch (IOException e) {
            throw RookeryException.io("remove", home.file(ADDRESS), e);
        }
    }

    static boolean isThisProcess() {
        return heldByThisProcess != null;
    }

    boolean isClaimed() {
        if (isThisProcess()) {
            return true;
        }
        synchronized (PROBE) {
            if (!Files.exists(home.file(LOCK))) {
                return false;
            }
            try (FileChannel channel = openLock()) {
                return channel.tryLock(0, Long.MAX_VALUE, true) == null;
            } catch (IOException e) {
                throw RookeryException.io("lock", home.file(LOCK), e);
            }
        }
    }

    private boolean tryClaim(FileChannel channel) {
        try {
            heldByThisProcess = channel.tryLock();
            return isThisProcess();
        } catch (IOException e) {
            throw RookeryException.io("lock", home.file(LOCK), e);
        }
    }

    private FileChannel openLock() throws IOException {
        return FileChannel.open(
                home.file(LOCK), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }
}
