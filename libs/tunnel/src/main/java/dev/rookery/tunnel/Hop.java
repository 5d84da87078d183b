package dev.rookery.tunnel;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One SSH host on the way, with its configuration resolved.
 *
 * @param identityFiles empty for the default keys
 * @param identitiesOnly the agent may offer no other keys than those
 * @param agent the agent's socket; null for that of the environment
 * @param hostKeyAlias the name under which known_hosts lists it, if not its own
 * @param knownHosts a newly accepted key goes into the first
 */
record Hop(
        String host,
        int port,
        String user,
        List<Path> identityFiles,
        boolean identitiesOnly,
        @Nullable String agent,
        @Nullable String hostKeyAlias,
        List<Path> knownHosts) {
    static final int DEFAULT_PORT = 22;

    @Override
    public String toString() {
        return user + "@" + host + (port == DEFAULT_PORT ? "" : " port " + port);
    }
}
