package dev.rookery.sandbox;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.service.Call;
import dev.rookery.processes.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts a sandbox that exists, on a server that fits its data. The caller has the sandbox's turn. */
record Starter(Servers servers, ProfileStore profiles, Network network, Confinement confinement) {
    static final Duration RESTART_LIMIT = Duration.ofMinutes(10);

    /** The one that is named, or else the one that it last ran on. */
    ServerBinary serverFor(Instance instance, Optional<Path> named, Call call) {
        ServerBinary server = servers.ask(named.orElseGet(() -> recordedBinary(instance, call)), call);
        requireCompatible(instance, server);
        return server;
    }

    private Path recordedBinary(Instance instance, Call call) {
        Optional<Path> recorded = instance.binary();
        return recorded.or(() -> servers.onPath(call))
                .filter(Files::isExecutable)
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "The sandbox's server%s is gone."
                                .formatted(recorded.map(path -> " " + path).orElse("")),
                        "Name another with mariadbd_path."));
    }

    Optional<ServerBinary> askBinary(Instance instance, Optional<Path> named, Call call) {
        return named.or(instance::binary)
                .or(() -> servers.onPath(call))
                .filter(Files::isExecutable)
                .map(binary -> servers.ask(binary, call));
    }

    private static void requireCompatible(Instance instance, ServerBinary server) {
        Vendor vendor = instance.vendor().orElse(server.vendor());
        Version version = instance.version().orElse(server.version());
        if (vendor != server.vendor() || server.version().series().compareTo(version.series()) < 0) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "%s wrote this sandbox's data, and %s could damage it.".formatted(vendor + " " + version, server),
                    "Name a " + vendor + " server of the same series or a later one with mariadbd_path.");
        }
    }

    void launch(Instance instance, ServerBinary server, Deadline deadline, Call call) throws IOException {
        Endpoint root = root(instance, null);
        ServerProcess process = ServerProcess.launch(instance, server, List.of(), confinement);
        try {
            process.awaitAnswer(root, deadline, call.cancellation());
            if (!instance.isRecordOf(server)) {
                instance.record(server);
                OptionFile.setBasedir(instance.folder().optionFile(), server);
            }
        } catch (IOException | RuntimeException e) {
            process.kill();
            throw e;
        }
    }

    Endpoint root(Instance instance, @Nullable String password) {
        Secret secret = password != null
                ? new Secret(password)
                : profiles.allowList()
                        .ofSandbox(instance.path())
                        .map(profile -> profiles.endpoint(profile).password())
                        .orElse(Secret.EMPTY);
        return new Endpoint(network.rootUri(instance.port()), secret, false);
    }

    /** After a restore. */
    void launchOrGoBack(Instance instance, ServerBinary server, Snapshots snapshots) throws IOException {
        try {
            launch(instance, server, new Deadline(RESTART_LIMIT), Call.start());
        } catch (RookeryException e) {
            snapshots.swapBack();
            launch(instance, server, new Deadline(RESTART_LIMIT), Call.start());
            throw new RookeryException(
                    e.failure().at("The snapshot does not start, so the sandbox runs on with the data that it had"), e);
        }
    }
}
