package dev.rookery.sandbox;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.sandbox.SandboxApi.Deployed;
import dev.rookery.contracts.sandbox.SandboxApi.Listed;
import dev.rookery.contracts.sandbox.SandboxApi.Outcome;
import dev.rookery.contracts.sandbox.SandboxApi.Status;
import dev.rookery.contracts.sandbox.SandboxTools;
import dev.rookery.contracts.service.Call;
import dev.rookery.processes.Deadline;
import dev.rookery.processes.SandboxFolder;
import dev.rookery.transfer.server.ServerVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sandbox.* tools. Each checks its paths before any effect. Work on one port takes turns. Thread-safe. */
final class Sandboxes {
    /** The redo log, the data folder and its template. On a full disk a server waits for room instead of failing. */
    private static final long ROOM_FOR_A_SANDBOX = 500_000_000;

    private final Home home;
    private final PathGuard guard;
    private final ProfileStore profiles;
    private final Network network;
    private final Servers servers;
    private final Starter starter;
    private final DataFolders dataFolders = new DataFolders();
    private final Turns<Integer> ports = new Turns<>();

    private interface Work<T> {
        T run() throws IOException;
    }

    Sandboxes(Home home, SettingsStore settings, PathGuard guard, ProfileStore profiles, Network network) {
        this.home = home;
        this.guard = guard;
        this.profiles = profiles;
        this.network = network;
        servers = new Servers(home, settings, guard);
        starter = new Starter(servers, profiles, network, new Confinement(home.folder()));
    }

    Deployed deploy(SandboxTools.Deploy request, Call call) {
        return deploy(request, 0, null, call);
    }

    /** @param bytes the room that its data will need */
    Deployed deploy(SandboxTools.Deploy request, long bytes, @Nullable Owner owner, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        Deployment.Plan plan = new Deployment.Plan(
                request,
                instance,
                network,
                CustomOptions.check(requireNonNullElse(request.mariadbdOptions(), List.of()), network, guard),
                RootAccounts.of(network, request.allowRootFrom(), request.password()),
                owner);
        VersionRequest version = VersionRequest.parse(request.serverVersion());
        Optional<Path> named = permitted(request.mariadbdPath(), call);
        return ports.take(instance.port(), call.cancellation(), () -> {
            requireUsable(instance);
            Folders.requireRoom(
                    instance.path(),
                    ROOM_FOR_A_SANDBOX + bytes,
                    owner == null ? "give a sandbox_dir on another disk" : "clone less");
            Servers.Choice server =
                    named.map(binary -> servers.named(binary, call)).orElseGet(() -> servers.choose(version, call));
            return new Deployment(plan, server, starter.confinement(), call.cancellation()).run(dataFolders, profiles);
        });
    }

    Outcome start(SandboxTools.Start request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        Optional<Path> named = permitted(request.mariadbdPath(), call);
        return on(instance, call, () -> {
            if (Files.exists(instance.firstStartScript()) || !Files.isDirectory(instance.data())) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "The deploy of the sandbox on port %d was cut off.".formatted(instance.port()),
                        "Remove it with sandbox.kill and sandbox.delete, then deploy again.");
            }
            if (instance.isRunning()) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "The sandbox on port %d is already running.".formatted(instance.port()),
                        "Connect to " + network.rootUri(instance.port()) + ", or call sandbox.stop first.");
            }
            network.requireFree(instance.port());
            ServerBinary server = starter.serverFor(instance, named, call);
            starter.launch(instance, server, new Deadline(Duration.ofSeconds(request.timeout())), call);
            return new Outcome(instance.port(), Status.RUNNING, server + " is running, with its data.");
        });
    }

    Outcome stop(SandboxTools.Stop request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        return on(instance, call, () -> {
            Optional<ServerProcess> process = ServerProcess.of(instance);
            if (process.isEmpty()) {
                return alreadyStopped(instance);
            }
            process.get()
                    .stop(
                            () -> starter.root(instance, request.password()),
                            new Deadline(Duration.ofSeconds(request.timeout())),
                            call.cancellation());
            return new Outcome(instance.port(), Status.STOPPED, "The server has shut down. Its data is kept.");
        });
    }

    Outcome kill(SandboxTools.Kill request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        return on(instance, call, () -> {
            Optional<ServerProcess> process = ServerProcess.of(instance);
            if (process.isEmpty()) {
                return alreadyStopped(instance);
            }
            process.get().kill();
            return new Outcome(
                    instance.port(), Status.STOPPED, "The server was killed. It recovers at its next start.");
        });
    }

    Outcome delete(SandboxTools.Delete request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        return on(instance, call, () -> {
            if (instance.isRunning()) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "The sandbox on port %d is running.".formatted(instance.port()),
                        "Call sandbox.stop or sandbox.kill first.");
            }
            remove(instance);
            return new Outcome(instance.port(), Status.DELETED, "The sandbox, its data and its connection are gone.");
        });
    }

    Optional<String> vendor(SandboxTools.Vendor request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        Optional<Path> named = permitted(request.mariadbdPath(), call);
        return on(
                instance,
                call,
                () -> instance.vendor()
                        .or(() -> starter.askBinary(instance, named, call).map(ServerBinary::vendor))
                        .map(Vendor::toString));
    }

    Optional<String> version(SandboxTools.Version request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        Optional<Path> named = permitted(request.mariadbdPath(), call);
        return on(
                instance,
                call,
                () -> instance.version()
                        .or(() -> starter.askBinary(instance, named, call).map(ServerBinary::version))
                        .map(Version::toString));
    }

    SandboxApi.Restorable snapshot(SandboxTools.Snapshot request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        Snapshots snapshots = new Snapshots(instance);
        return on(instance, call, () -> {
            snapshots.requirePossible(request.name());
            Optional<ServerProcess> process = ServerProcess.of(instance);
            if (process.isEmpty()) {
                snapshots.take(request.name(), call.cancellation());
                return new SandboxApi.Restorable(
                        instance.port(), Status.STOPPED, "The snapshot is taken.", snapshots.names());
            }
            ServerBinary server = starter.serverFor(instance, Optional.empty(), call);
            Snapshots.requireNothingInMemory(starter.root(instance, null), call.cancellation());
            process.get()
                    .stop(() -> starter.root(instance, null), new Deadline(Starter.RESTART_LIMIT), new Cancellation());
            try {
                snapshots.take(request.name(), call.cancellation());
            } finally {
                starter.launch(instance, server, new Deadline(Starter.RESTART_LIMIT), Call.start());
            }
            return new SandboxApi.Restorable(
                    instance.port(),
                    Status.RUNNING,
                    "The snapshot is taken, and the server has restarted.",
                    snapshots.names());
        });
    }

    SandboxApi.Restorable restore(SandboxTools.Restore request, Call call) {
        Instance instance = Instance.in(base(request.sandboxDir()), request.port());
        Snapshots snapshots = new Snapshots(instance);
        return on(instance, call, () -> {
            try {
                snapshots.prepare(request.name(), call.cancellation());
                Optional<ServerProcess> process = ServerProcess.of(instance);
                if (process.isEmpty()) {
                    snapshots.swapIn();
                } else {
                    ServerBinary server = starter.serverFor(instance, Optional.empty(), call);
                    process.get().kill();
                    snapshots.swapIn();
                    starter.launchOrGoBack(instance, server, snapshots);
                }
                return new SandboxApi.Restorable(
                        instance.port(),
                        process.isEmpty() ? Status.STOPPED : Status.RUNNING,
                        "The data is as it was at " + request.name() + ".",
                        snapshots.names());
            } finally {
                snapshots.tidy();
            }
        });
    }

    /** The port asked for if a sandbox can have it, or with none asked for, any that it can. */
    int vacantPort(@Nullable Integer asked) {
        for (int tries = 1; ; tries++) {
            // Below the ports that systems give to outgoing connections.
            Instance instance = Instance.in(
                    base(null),
                    asked != null ? asked : ThreadLocalRandom.current().nextInt(20_000, 30_000));
            try {
                requireUsable(instance);
                return instance.port();
            } catch (RookeryException e) {
                if (asked != null || tries == 100) {
                    throw e;
                }
            }
        }
    }

    Path nearestServer(@Nullable ServerVersion wanted, Call call) {
        return servers.nearest(wanted, call).path();
    }

    /** Kills and deletes sandboxes that were made for a task or a call. */
    void removeOwned(Predicate<Owner> unwanted) {
        Predicate<Instance> applies =
                instance -> Owner.of(instance).filter(unwanted).isPresent();
        for (Instance instance : instances().filter(applies).toList()) {
            ports.take(instance.port(), new Cancellation(), () -> {
                try {
                    if (applies.test(instance)) {
                        Optional<ServerProcess> process = ServerProcess.of(instance);
                        if (process.isPresent()) {
                            process.get().kill();
                        }
                        remove(instance);
                    }
                    return instance;
                } catch (IOException e) {
                    throw RookeryException.io("remove", instance.path(), e);
                }
            });
        }
    }

    List<Listed> list(SandboxTools.ListInstances request) {
        return instances()
                .filter(instance -> request.port() == null || request.port() == instance.port())
                .sorted(Comparator.comparingInt(Instance::port))
                .map(instance -> new Listed(
                        instance.port(),
                        instance.version().map(Version::toString).orElse(null),
                        instance.isRunning() ? Status.RUNNING : Status.STOPPED))
                .toList();
    }

    private Stream<Instance> instances() {
        Path base = base(null);
        try {
            return Folders.children(base).stream()
                    .filter(folder -> folder.getFileName().toString().matches("[1-9]\\d{3,4}"))
                    .map(folder -> new Instance(new SandboxFolder(folder)))
                    .filter(instance -> instance.folder().holdsSandbox());
        } catch (IOException e) {
            throw RookeryException.io("list", base, e);
        }
    }

    List<String> availableVersions(SandboxTools.ListAvailableVersions request) {
        return servers.index().list(VersionRequest.parse(request.series())).stream()
                .map(Version::toString)
                .toList();
    }

    private Path base(@Nullable Path requested) {
        Path usual = PathGuard.realPath(home.file("sandboxes"));
        // A deploy reports the default folder too, and callers pass that back.
        return requested == null || PathGuard.realPath(requested).equals(usual) ? usual : guard.check(requested);
    }

    Optional<Path> permitted(@Nullable Path binary, Call call) {
        return Optional.ofNullable(binary).map(named -> servers.permitted(named, call));
    }

    /** Runs work on an existing sandbox, in its turn. */
    private <T> T on(Instance instance, Call call, Work<T> work) {
        return ports.take(instance.port(), call.cancellation(), () -> {
            if (!instance.folder().holdsSandbox()) {
                throw new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "There is no sandbox for port %d in %s."
                                .formatted(instance.port(), instance.path().getParent()),
                        "Give the sandbox_dir that it was deployed with; sandbox.list_instances shows the default one.");
            }
            try {
                OptionFile.requireKnownFormat(instance.folder().optionFile());
                new Snapshots(instance).recover();
                return work.run();
            } catch (IOException e) {
                throw RookeryException.io("change", instance.path(), e);
            }
        });
    }

    private void remove(Instance instance) throws IOException {
        profiles.removeSandbox(instance.path());
        instance.removeContent();
        Files.delete(instance.path());
    }

    private void requireUsable(Instance instance) {
        requireVacant(instance);
        profiles.requireFreeForSandbox(network.rootUri(instance.port()), instance.path());
        network.requireFree(instance.port());
    }

    private static void requireVacant(Instance instance) {
        Path folder = instance.path();
        if (instance.folder().holdsSandbox()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    folder + " holds a sandbox already.",
                    "Choose another port, run that one with sandbox.start, or remove it with sandbox.delete.");
        }
        try {
            if (Files.exists(folder, LinkOption.NOFOLLOW_LINKS)
                    && !(Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                            && Folders.children(folder).isEmpty())) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        folder + " exists and is not an empty folder.",
                        "Choose another port or sandbox_dir.");
            }
        } catch (IOException e) {
            throw RookeryException.io("list", folder, e);
        }
    }

    private static Outcome alreadyStopped(Instance instance) throws IOException {
        instance.removeRunFiles();
        return new Outcome(instance.port(), Status.STOPPED, "The sandbox was already stopped.");
    }
}
