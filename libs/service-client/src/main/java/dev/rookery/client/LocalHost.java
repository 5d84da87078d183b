package dev.rookery.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Wire;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.LogTail;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** Finds, starts, replaces and stops the service host of one home. Thread-safe. */
public final class LocalHost {
    /** The system property that names this build's folder, whose service-host.args gives the host's class path. */
    public static final String BUILD = "rookery.build";

    private static final String MAIN_CLASS = "dev.rookery.runtime.ServiceHost";
    private static final Logger LOG = Logger.getLogger(LocalHost.class.getName());
    private static final Duration START_LIMIT = Duration.ofSeconds(60);
    /** Longer than the host gives itself to end. */
    private static final Duration STOP_LIMIT = Duration.ofSeconds(35);

    private static final long MOST_LOG_BYTES = 4 * 1024 * 1024;
    // A file lock belongs to the process, so its threads take turns here first.
    private static final ReentrantLock STARTERS = new ReentrantLock();

    private final Home home;
    private final HostFiles files;
    private final String build;

    public LocalHost(Home home) {
        this.home = home;
        files = new HostFiles(home);
        build = System.getProperty(BUILD, "");
    }

    public Optional<HostAddress> running() {
        return files.published();
    }

    public boolean isOfThisBuild(HostAddress host) {
        return host.build().equals(build);
    }

    public Path log() {
        return home.file("service-host.log");
    }

    /** Ends the host, by force if it does not answer, and returns it. Its jobs resume in the next one. */
    public Optional<HostAddress> stop() {
        Deadline settled = new Deadline(START_LIMIT);
        if (!settled.await(() -> running().isPresent() || !files.isClaimed())) {
            throw stuck(settled);
        }
        Optional<HostAddress> found = running();
        found.ifPresent(host -> {
            // Taken while the lock vouches for the pid. A handle never signals a later process with the same number.
            Optional<ProcessHandle> process = ProcessHandle.of(host.pid());
            BooleanSupplier ended = () -> Processes.hasEnded(host.pid());
            if (!askToStop(host, Wire.STOP) || !new Deadline(STOP_LIMIT).await(ended)) {
                process.ifPresent(ProcessHandle::destroyForcibly);
            }
            Deadline killed = new Deadline(ServiceConnection.PATIENCE);
            if (!killed.await(ended)) {
                throw stuck(killed);
            }
        });
        return found;
    }

    /** The address of a host that answers: this build's, or another's for as long as that one is busy. */
    public URI ensureRunning(Cancellation cancellation) {
        Optional<HostAddress> found = running();
        if (found.isPresent()) {
            HostAddress host = found.get();
            if (isOfThisBuild(host) || !canStart() || !askToStop(host, Wire.STOP_IF_IDLE)) {
                return host.uri();
            }
            LOG.info("Replacing the service host of another build, pid " + host.pid());
            awaitDeparture(host.uri(), cancellation);
        }
        return startOnce(cancellation).uri();
    }

    /** Waits while a host that is ending still stands at this address. */
    void awaitDeparture(URI address, Cancellation cancellation) {
        new Deadline(Duration.ofSeconds(2))
                .await(
                        () -> running()
                                .filter(host -> host.uri().equals(address))
                                .isEmpty(),
                        cancellation);
    }

    private boolean canStart() {
        return !HostFiles.isThisProcess() && !build.isEmpty() && Files.isRegularFile(argumentFile());
    }

    private Path argumentFile() {
        return Path.of(build, "service-host.args");
    }

    private boolean askToStop(HostAddress host, String how) {
        try {
            ServiceConnection.Reply reply = new ServiceConnection(host.uri(), home.token(Wire.TOKEN_FILE))
                    .ask("POST", how, Duration.ofSeconds(5));
            return reply.succeeded() && new String(reply.body(), UTF_8).equals("true");
        } catch (IOException silent) {
            return false;
        }
    }

    /** Of all who ask at once, in any process, one starts the host and the others find it. */
    private HostAddress startOnce(Cancellation cancellation) {
        // Also makes the home, with its private mode.
        home.token(Wire.TOKEN_FILE);
        Deadline deadline = new Deadline(START_LIMIT);
        if (HostFiles.isThisProcess()) {
            return running()
                    .orElseThrow(() ->
                            new RookeryException(ErrorCode.UNAVAILABLE, "The service host is ending.", "Call again."));
        }
        if (!deadline.await(STARTERS::tryLock, cancellation)) {
            throw stuck(deadline);
        }
        Path turn = home.file("service-host.start.lock");
        try (FileChannel channel = FileChannel.open(turn, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (!deadline.await(
                    () -> running().isPresent() || (!files.isClaimed() && tryLock(channel)), cancellation)) {
                throw stuck(deadline);
            }
            Optional<HostAddress> found = running();
            return found.isPresent() ? found.get() : start(deadline, cancellation);
        } catch (IOException e) {
            throw RookeryException.io("start the service host in", home.folder(), e);
        } finally {
            STARTERS.unlock();
        }
    }

    private HostAddress start(Deadline deadline, Cancellation cancellation) throws IOException {
        if (!canStart()) {
            throw new RookeryException(
                    ErrorCode.UNAVAILABLE,
                    "This build has no service host" + (build.isEmpty() ? "." : ": " + argumentFile() + " is gone."),
                    "Start Rookery again with its `rookery` launcher.");
        }
        if (!files.isClaimed()) {
            files.withdraw();
        }
        if (log().toFile().length() > MOST_LOG_BYTES) {
            Files.move(log(), home.file("service-host.log.1"), StandardCopyOption.REPLACE_EXISTING);
        }
        LogTail output = LogTail.fromNow(log());
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> words = new ArrayList<>(List.of(java, "@" + argumentFile()));
        // The other options, such as a debugger's port, are for one process.
        Stream.of(System.getenv().getOrDefault("ROOKERY_JAVA_OPTS", "").split("\\s+"))
                .filter(option -> option.startsWith("-Xmx"))
                .forEach(words::add);
        words.addAll(List.of("-D" + BUILD + "=" + build, MAIN_CLASS));
        ProcessBuilder command = Processes.plain(words, home.folder());
        command.environment().put(Home.VARIABLE, home.folder().toString());
        long pid = Processes.startDetached(command, log());
        // A host whose starter died may have come first. Ours then exits, and that one serves.
        boolean settled = deadline.await(
                () -> running().isPresent() || (Processes.hasEnded(pid) && !files.isClaimed()), cancellation);
        return running()
                .orElseThrow(() -> settled
                        ? new RookeryException(
                                ErrorCode.UNAVAILABLE,
                                "The service host ended as it started. It wrote:\n" + output.read() + "\n",
                                "The whole log is " + log() + ".")
                        : stuck(deadline));
    }

    private boolean tryLock(FileChannel channel) {
        try {
            return channel.tryLock() != null;
        } catch (IOException e) {
            throw RookeryException.io("lock", home.folder(), e);
        }
    }

    private RookeryException stuck(Deadline deadline) {
        return new RookeryException(
                ErrorCode.TIMED_OUT,
                "The service host has neither answered nor ended in %d s.".formatted(deadline.seconds()),
                "See %s, which names its pid, and end that process.".formatted(log()));
    }
}
