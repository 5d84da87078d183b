package dev.rookery.contracts.sandbox;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.rehearsal.Data;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments of the sandbox.* tools. */
public final class SandboxTools {
    static final int FIRST_PORT = 1024;
    static final int LAST_PORT = 65_535;
    static final int MOST_SECONDS = 3_600;
    static final String PORT = "The sandbox's port.";
    static final String BASE = "As given to sandbox.deploy.";
    static final String TIMEOUT = "Seconds.";
    static final String BINARY_TO_ASK = "Server to ask if the sandbox has no record.";

    private SandboxTools() {}

    /** A call after which no earlier session on the sandbox is left. */
    public interface Restarting {
        int port();
    }

    @Tool(
            name = "sandbox.deploy",
            effect = Effect.ADDITIVE_OPEN_WORLD,
            doc =
                    "Creates and starts a throwaway MariaDB or MySQL server on loopback and registers its root"
                            + " connection: pass the returned uri to db.connect. Uses the server on PATH, else downloads MariaDB.")
    public record Deploy(
            @Doc("A free TCP port, which also names the sandbox.") @Range(min = FIRST_PORT, max = LAST_PORT)
            int port,

            @Doc("Root password. Omit to have one generated and stored.") @Nullable
            String password,

            @Doc(value = "Base folder, under an allowed path. Omit for the default.", listed = false) @Nullable
            Path sandboxDir,

            @Doc(value = "Host pattern for one more root account, such as %.", listed = false) @Nullable
            String allowRootFrom,

            @Doc(value = "For replication.", listed = false) @Range(min = 0, max = 4_294_967_295L) @Nullable
            Long serverId,

            @Doc(value = "Make certificates and offer TLS.", listed = false) @Default("false")
            boolean ssl,

            @Doc("Such as 11, 11.8 or 11.8.10.") @Nullable String serverVersion,

            @Doc("A server binary or installation folder, instead of server_version.") @Nullable
            Path mariadbdPath,

            @Doc("Server options, each name=value or name.") @Nullable
            List<String> mariadbdOptions,

            @Doc("Ignored.") @Nullable String opensslPath,

            @Doc(TIMEOUT) @Default("60") @Range(min = 1, max = MOST_SECONDS)
            int timeout) {

        public Deploy {
            serverVersion = serverVersion == null || serverVersion.isBlank() ? null : serverVersion;
            if (serverVersion != null && mariadbdPath != null) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "server_version and mariadbd_path both choose the server.",
                        "Give one of them.");
            }
        }

        @Override
        public String toString() {
            return "sandbox.deploy on port " + port;
        }
    }

    @Tool(name = "sandbox.start", effect = Effect.IDEMPOTENT, doc = "Starts a stopped sandbox, with its data.")
    public record Start(
            @Doc(value = PORT, listed = false) @Range(min = FIRST_PORT, max = LAST_PORT)
            int port,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir,

            @Doc(value = "Server to use from now on.", listed = false) @Nullable
            Path mariadbdPath,

            @Doc(TIMEOUT) @Default("60") @Range(min = 1, max = MOST_SECONDS)
            int timeout) {}

    @Tool(name = "sandbox.stop", effect = Effect.IDEMPOTENT, doc = "Shuts a sandbox down cleanly. Its data stays.")
    public record Stop(
            @Doc(value = PORT, listed = false) @Range(min = FIRST_PORT, max = LAST_PORT)
            int port,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir,

            @Doc(value = "Windows only: the root password, if it was changed.", listed = false) @Nullable
            String password,

            @Doc(TIMEOUT) @Default("60") @Range(min = 1, max = MOST_SECONDS)
            int timeout) {

        @Override
        public String toString() {
            return "sandbox.stop on port " + port;
        }
    }

    @Tool(
            name = "sandbox.kill",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc = "Ends a sandbox's server by force, as a crash would. Prefer sandbox.stop.")
    public record Kill(
            @Doc(value = PORT, listed = false) @Range(min = FIRST_PORT, max = LAST_PORT)
            int port,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir) {}

    @Tool(
            name = "sandbox.delete",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc = "Removes a stopped sandbox, with its data and its connection.")
    public record Delete(
            @Doc(value = PORT, listed = false) @Range(min = FIRST_PORT, max = LAST_PORT)
            int port,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir) {}

    @Tool(name = "sandbox.vendor", effect = Effect.READ_ONLY, doc = "A sandbox's vendor: MariaDB, MySQL or null.")
    public record Vendor(
            @Doc(value = PORT, listed = false) @Range(min = FIRST_PORT, max = LAST_PORT)
            int port,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir,

            @Doc(value = BINARY_TO_ASK, listed = false) @Nullable
            Path mariadbdPath) {}

    @Tool(name = "sandbox.version", effect = Effect.READ_ONLY, doc = "A sandbox's server version, or null.")
    public record Version(
            @Doc(value = PORT, listed = false) @Range(min = FIRST_PORT, max = LAST_PORT)
            int port,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir,

            @Doc(value = BINARY_TO_ASK, listed = false) @Nullable
            Path mariadbdPath) {}

    @Tool(
            name = "sandbox.list_instances",
            effect = Effect.READ_ONLY,
            doc = "Lists the sandboxes in the default folder, with version and status.")
    public record ListInstances(
            @Doc(value = "Only this one.", listed = false) @Range(min = FIRST_PORT, max = LAST_PORT) @Nullable
            Integer port) {}

    @Tool(
            name = "sandbox.list_available_versions",
            effect = Effect.READ_ONLY,
            doc = "Lists the MariaDB versions that sandbox.deploy can download: the latest of each series.")
    public record ListAvailableVersions(
            @Doc("Such as 11 or 11.8: lists all of its releases.") @Nullable
            String series) {}

    @Tool(
            name = "sandbox.clone",
            effect = Effect.ADDITIVE,
            doc = "Task: copies schemas into a new sandbox, with stand-ins for masked columns.")
    public record Clone(
            @Doc(value = "Is only read.", listed = false) ConnectionRef connectionId,

            @Doc(value = "Default: the connection's own, or else all.", listed = false) @Nullable
            List<String> schemas,

            @Doc(value = "Which rows.", listed = false) @Default("all")
            Data data,

            @Doc(value = "Of each table, for a sample. The rows that they refer to come too.", listed = false)
            @Default("1000")
            @Range(min = 1, max = 100_000)
            int sampleRows,

            @Doc(value = "Default: a free one.", listed = false) @Range(min = FIRST_PORT, max = LAST_PORT) @Nullable
            Integer port,

            @Doc(value = "The server to use. Default: the nearest to the original's.", listed = false) @Nullable
            Path mariadbdPath) {}

    @Tool(name = "sandbox.snapshot", effect = Effect.ADDITIVE, doc = "Saves a restore point. Restarts the server.")
    public record Snapshot(
            @Doc(value = PORT, listed = false) int port,

            @Doc(value = "Up to 64 letters, digits and _ . -", listed = false)
            String name,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir)
            implements Restarting {
        public Snapshot {
            requireSnapshotName(name);
        }
    }

    @Tool(name = "sandbox.restore", effect = Effect.DESTRUCTIVE_IDEMPOTENT, doc = "Goes back to a snapshot.")
    public record Restore(
            @Doc(value = PORT, listed = false) int port,

            @Doc(value = "As given to sandbox.snapshot.", listed = false)
            String name,

            @Doc(value = BASE, listed = false) @Nullable Path sandboxDir)
            implements Restarting {
        public Restore {
            requireSnapshotName(name);
        }
    }

    private static void requireSnapshotName(String name) {
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "That is no name for a snapshot.",
                    "Use up to 64 letters, digits and _ . -, as in before-upgrade.");
        }
    }
}
