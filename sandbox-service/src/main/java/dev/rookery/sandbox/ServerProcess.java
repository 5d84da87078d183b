package dev.rookery.sandbox;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.mariadb.MariaDbConnector;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.LogTail;
import dev.rookery.processes.Processes;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The running server of a sandbox. Only a process that was started with the sandbox's my.cnf is ever signalled. */
final class ServerProcess {
    private static final Duration KILL_LIMIT = Duration.ofSeconds(10);

    private final Instance instance;
    private final long pid;
    private final Optional<ProcessHandle> handle;
    private final LogTail log;

    private ServerProcess(Instance instance, long pid, Optional<ProcessHandle> handle, LogTail log) {
        this.instance = instance;
        this.pid = pid;
        this.handle = handle;
        this.log = log;
    }

    static Optional<ServerProcess> of(Instance instance) {
        return instance.folder()
                .server()
                .map(server -> new ServerProcess(
                        instance, server.pid(), Optional.of(server), LogTail.fromNow(instance.errorLog())));
    }

    static ServerProcess launch(Instance instance, ServerBinary server, List<String> arguments, Confinement confinement)
            throws IOException {
        instance.prepareRun();
        List<String> command = new ArrayList<>(List.of(
                server.path().toString(), instance.folder().optionFileArgument(), "--basedir=" + server.basedir()));
        // An older my.cnf may name another.
        instance.socket().ifPresent(socket -> command.add("--socket=" + socket));
        command.addAll(ServerBinary.userArguments());
        command.addAll(arguments);
        LogTail log = LogTail.fromNow(instance.errorLog());
        ProcessBuilder builder = Processes.plain(confinement.around(command, instance), instance.path());
        // For a my.cnf without tmpdir.
        builder.environment().put("TMPDIR", ".");
        long pid = Processes.startDetached(builder, instance.errorLog());
        ServerProcess process = new ServerProcess(instance, pid, ProcessHandle.of(pid), log);
        try {
            // The server writes this too, but late: one that is still recovering must be found, to be killed.
            Instance.replace(instance.folder().pidFile(), pid + "\n");
        } catch (IOException e) {
            process.kill();
            throw e;
        }
        return process;
    }

    /**
     * Waits until the server answers a login over TCP.
     *
     * @throws RookeryException with a server error if it answered by refusing
     */
    Connection awaitLogin(Endpoint root, Deadline deadline, Cancellation cancellation) {
        AtomicReference<@Nullable Connection> session = new AtomicReference<>();
        // Its socket appears after it has bound the port, so whoever answers there is this server.
        BooleanSupplier loggedIn = () -> instance.socket().map(Files::exists).orElse(true) && tryLogin(root, session);
        boolean settled = deadline.await(() -> Processes.hasEnded(pid) || loggedIn.getAsBoolean(), cancellation);
        Connection connection = session.get();
        if (connection != null) {
            return connection;
        }
        throw settled
                ? failure(ErrorCode.IO_FAILED, "ended as it started", "Correct what the log reports.")
                : failure(
                        ErrorCode.TIMED_OUT,
                        "took no login within " + deadline.seconds() + " s",
                        "Try again with a longer timeout.");
    }

    /** A refusal counts as an answer, since the user may have changed root's password. */
    void awaitAnswer(Endpoint root, Deadline deadline, Cancellation cancellation) {
        try {
            awaitLogin(root, deadline, cancellation).close();
        } catch (SQLException e) {
            throw failure(ErrorCode.CONNECTION_FAILED, "dropped its first session", "Correct what the log reports.");
        } catch (RookeryException e) {
            if (e.failure().serverError() == null) {
                throw e;
            }
        }
    }

    /** Asks for a clean shutdown. Windows has no signal for it, so there it takes a login. */
    void stop(Supplier<Endpoint> root, Deadline deadline, Cancellation cancellation) throws IOException {
        if (Processes.WINDOWS) {
            try (Connection connection = MariaDbConnector.connect(root.get());
                    Statement statement = connection.createStatement()) {
                statement.execute("SHUTDOWN");
            } catch (SQLException e) {
                throw failure(ErrorCode.STATEMENT_FAILED, "refused SHUTDOWN: " + e.getMessage(), "Use sandbox.kill.");
            }
        } else {
            handle.ifPresent(ProcessHandle::destroy);
        }
        try {
            if (!deadline.await(() -> Processes.hasEnded(pid), cancellation)) {
                throw failure(
                        ErrorCode.TIMED_OUT,
                        "has not stopped within " + deadline.seconds() + " s",
                        "Call sandbox.stop again to wait longer, or end it with sandbox.kill.");
            }
        } catch (RookeryException e) {
            // The server removes its pid file before it is gone, and must not pass for stopped meanwhile.
            Instance.replace(instance.folder().pidFile(), pid + "\n");
            throw e;
        }
        instance.removeRunFiles();
    }

    void kill() throws IOException {
        handle.ifPresent(ProcessHandle::destroyForcibly);
        if (!new Deadline(KILL_LIMIT).await(() -> Processes.hasEnded(pid))) {
            throw failure(
                    ErrorCode.TIMED_OUT,
                    "(pid %d) is still there %d s after it was killed".formatted(pid, KILL_LIMIT.toSeconds()),
                    "Check its disk, then call sandbox.kill again.");
        }
        instance.removeRunFiles();
    }

    RookeryException failure(ErrorCode code, String what, String advice) {
        return new RookeryException(
                code,
                "The server on port %d %s. Its log ends:\n%s\n".formatted(instance.port(), what, log.read()),
                advice);
    }

    private static boolean tryLogin(Endpoint root, AtomicReference<@Nullable Connection> session) {
        try {
            // Short, because a server that listens but is not ready would keep the caller from its deadline.
            session.set(MariaDbConnector.connect(root, Map.of("connectTimeout", "2000", "socketTimeout", "10000")));
            return true;
        } catch (RookeryException e) {
            if (e.failure().serverError() != null) {
                throw e;
            }
            return false;
        }
    }
}
