package dev.rookery.access;

import dev.rookery.access.users.OAuthSettings;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The content of settings.json.
 *
 * @param allowedPaths absolute folders
 * @param allowedHosts origins, and {@code allowedBuckets} buckets, as {@link RemoteGuard} writes them
 * @param toolNameSeparator what stands between group and verb in listed tool names
 * @param publicUrl where clients reach the gateway, and the audience of its OAuth tokens
 * @param sandboxIndex a file that replaces the shipped index of downloadable servers
 */
public record Settings(
        int version,
        List<String> allowedPaths,
        List<String> allowedHosts,
        List<String> allowedBuckets,
        String toolNameSeparator,
        boolean multiTenant,
        Limits limits,
        @Nullable String sandboxIndex,
        Tasks tasks,
        @Nullable String publicUrl,
        @Nullable OAuthSettings oauth,
        Audit audit) {
    public static final List<String> SEPARATORS = List.of("_", ".", "-");

    static final int VERSION = 1;
    static final Settings DEFAULTS = new Settings(
            VERSION,
            List.of(),
            List.of(),
            List.of(),
            "_",
            false,
            Limits.DEFAULT,
            null,
            new Tasks(4, null, 0),
            null,
            null,
            Audit.DEFAULT);

    /**
     * Caps on replies and sessions.
     *
     * @param rows per result set, in a call without {@code limit}
     * @param bytes of rows per call without {@code limit}
     */
    public record Limits(
            int rows,
            int bytes,
            int rowsWithLimit,
            int bytesWithLimit,
            int sessionIdleSeconds,
            int connectionLifetimeSeconds) {
        private static final int MOST_BYTES = 256 * 1024 * 1024;

        public static final Limits DEFAULT = new Limits(1_000, 64 * 1024, 10_000, 8 * 1024 * 1024, 1_800, 43_200);

        public Limits {
            if (IntStream.of(rows, bytes, rowsWithLimit, bytesWithLimit, sessionIdleSeconds, connectionLifetimeSeconds)
                    .anyMatch(limit -> limit < 1)) {
                throw new IllegalArgumentException("every limit must be 1 or more");
            }
            if (Math.max(bytes, bytesWithLimit) > MOST_BYTES) {
                throw new IllegalArgumentException("a limit in bytes can be " + MOST_BYTES + " at most");
            }
        }
    }

    /**
     * Dumps, loads and copies.
     *
     * @param limit how many may be unfinished at once
     * @param store the URI of a MariaDB schema that holds them, in place of a file in the home
     * @param dashboardPort 0 for any free one
     */
    public record Tasks(int limit, @Nullable String store, int dashboardPort) {
        public static final int MOST = 64;

        public Tasks {
            if (limit < 1 || limit > MOST || dashboardPort < 0 || dashboardPort > 65_535) {
                throw new IllegalArgumentException(
                        "tasks.limit must be from 1 to " + MOST + ", and tasks.dashboardPort from 0 to 65535");
            }
        }
    }

    /**
     * The audit log.
     *
     * @param required calls are refused while it cannot be written; always so for tenants
     * @param fileBytes the size at which the next file is begun
     * @param files how many are kept, and as many again of each tenant
     * @param tenantDays how long a tenant's lines are kept at least
     */
    public record Audit(boolean enabled, boolean required, long fileBytes, int files, int tenantDays) {
        public static final Audit DEFAULT = new Audit(true, false, 16 * 1024 * 1024, 16, 7);

        public Audit {
            if (fileBytes < 4096 || files < 2) {
                throw new IllegalArgumentException("audit.fileBytes must be 4096 or more, and audit.files 2 or more");
            }
            if (tenantDays < 0) {
                throw new IllegalArgumentException("audit.tenantDays must be 0 or more");
            }
            if (required && !enabled) {
                throw new IllegalArgumentException("audit.required needs audit.enabled");
            }
        }
    }

    public Settings {
        allowedPaths = List.copyOf(allowedPaths);
        allowedHosts = List.copyOf(allowedHosts);
        allowedBuckets = List.copyOf(allowedBuckets);
        if (version != VERSION) {
            throw new IllegalArgumentException(
                    "it has version %d, and this Rookery reads version %d".formatted(version, VERSION));
        }
        if (!SEPARATORS.contains(toolNameSeparator)) {
            throw new IllegalArgumentException("toolNameSeparator must be one of " + String.join(" ", SEPARATORS));
        }
        if (oauth != null && publicUrl == null) {
            throw new IllegalArgumentException("oauth needs publicUrl");
        }
        if (publicUrl != null) {
            OAuthSettings.requireSafe("publicUrl", publicUrl);
        }
    }
}
