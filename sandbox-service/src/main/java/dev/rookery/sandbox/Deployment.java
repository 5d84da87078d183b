package dev.rookery.sandbox;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sandbox.SandboxApi.Deployed;
import dev.rookery.contracts.sandbox.SandboxApi.Status;
import dev.rookery.contracts.sandbox.SandboxTools.Deploy;
import dev.rookery.processes.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** One deploy, from an empty folder to a registered connection. If a step fails, the earlier ones are undone. */
final class Deployment {
    private static final Logger LOG = Logger.getLogger(Deployment.class.getName());

    /** A request that has passed every check. */
    record Plan(
            Deploy request,
            Instance instance,
            Network network,
            CustomOptions options,
            RootAccounts accounts,
            @Nullable Owner owner) {}

    private final Plan plan;
    private final Instance instance;
    private final Servers.Choice server;
    private final Confinement confinement;
    private final Cancellation cancellation;
    private final Deadline deadline;
    private final Deque<Path> createdFolders = new ArrayDeque<>();
    private boolean claimed;
    private @Nullable ServerProcess process;

    Deployment(Plan plan, Servers.Choice server, Confinement confinement, Cancellation cancellation) {
        this.plan = plan;
        instance = plan.instance();
        this.server = server;
        this.confinement = confinement;
        this.cancellation = cancellation;
        deadline = new Deadline(Duration.ofSeconds(plan.request().timeout()));
    }

    Deployed run(DataFolders dataFolders, ProfileStore profiles) {
        ConnectionUri uri = plan.network().rootUri(instance.port());
        boolean done = false;
        try {
            claimFolder();
            writeFiles();
            dataFolders.create(instance, server.binary(), plan.options().layoutArguments(), deadline, cancellation);
            startAndProve(new Endpoint(uri, plan.accounts().password(), false));
            cancellation.throwIfCancelled();
            profiles.putSandbox(uri, plan.accounts().password(), instance.path());
            Files.delete(instance.firstStartScript());
            Deployed result = result(uri);
            done = true;
            return result;
        } catch (IOException e) {
            throw RookeryException.io("deploy into", instance.path(), e);
        } catch (RookeryException e) {
            Failure failure = e.failure();
            throw new RookeryException(new Failure(
                    failure.code(),
                    plan.accounts().withoutPassword(failure.problem()),
                    failure.advice(),
                    failure.serverError(),
                    failure.directory()));
        } finally {
            if (!done) {
                undo(profiles);
            }
        }
    }

    /** my.cnf comes first: it keeps other processes out, and lets sandbox.delete remove what a crash leaves. */
    private void claimFolder() throws IOException {
        for (Path folder = instance.path(); !Files.exists(folder); folder = requireNonNull(folder.getParent())) {
            createdFolders.add(folder);
        }
        Files.createDirectories(instance.path());
        Files.createFile(instance.folder().optionFile());
        claimed = true;
        Folders.restrict(instance.path(), "rwx------");
    }

    private void writeFiles() throws IOException {
        if (plan.owner() != null) {
            plan.owner().mark(instance);
        }
        Folders.writePrivate(instance.firstStartScript(), plan.accounts().script());
        Files.writeString(
                instance.folder().optionFile(),
                OptionFile.text(instance, server.binary(), plan.network(), plan.request(), plan.options()));
        // A server ignores an option file that anyone may write, and would then listen everywhere.
        Folders.restrict(instance.folder().optionFile(), "rw-------");
        instance.record(server.binary());
        Files.createDirectory(instance.exchangeFolder());
        Files.createDirectory(instance.temporaryFolder());
        if (plan.request().ssl()) {
            Certificates.write(instance.path(), plan.network());
        }
    }

    private void startAndProve(Endpoint root) throws IOException {
        ServerProcess started = ServerProcess.launch(
                instance, server.binary(), List.of("--init-file=" + instance.firstStartScript()), confinement);
        process = started;
        String reason = "its accounts were not made";
        try (Connection connection = started.awaitLogin(root, deadline, cancellation)) {
            if (plan.accounts().areInPlace(connection)) {
                return;
            }
        } catch (SQLException e) {
            reason = String.valueOf(e.getMessage());
        } catch (RookeryException e) {
            if (e.failure().serverError() == null) {
                throw e;
            }
            reason = e.failure().problem();
        }
        throw started.failure(
                ErrorCode.CONNECTION_FAILED,
                "does not admit root (" + reason + ")",
                "Check the password and mariadbd_options against the log.");
    }

    private Deployed result(ConnectionUri uri) throws IOException {
        String warning = plan.options()
                        .widerBinding(plan.network())
                        .map(address -> " Warning: it listens on " + address + ", where other machines may reach it.")
                        .orElse("")
                + confinement.warning();
        return new Deployed(
                instance.port(),
                Status.RUNNING,
                "%s is running. Pass the uri to db.connect.%s".formatted(server.binary(), warning),
                uri.toString(),
                server.binary().vendor().toString(),
                server.binary().version().toString(),
                server.source(),
                String.valueOf(instance.path().getParent()),
                server.binary().path().toString(),
                plan.request().ssl());
    }

    private void undo(ProfileStore profiles) {
        try {
            if (process != null) {
                process.kill();
            }
            if (claimed) {
                instance.removeContent();
            }
            for (Path folder : createdFolders) {
                if (Folders.children(folder).isEmpty()) {
                    Files.deleteIfExists(folder);
                }
            }
            if (process != null) {
                profiles.removeSandbox(instance.path());
            }
        } catch (IOException | RookeryException e) {
            LOG.warning("Cannot undo the deploy into " + instance.path() + ": " + e);
        }
    }
}
