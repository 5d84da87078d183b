package dev.rookery.gateway.http;

import dev.rookery.gateway.mcp.McpRouter;
import dev.rookery.tools.Caller;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Whom a bearer token lets in, and to which tools. Thread-safe. */
interface Door {
    record Entrant(Caller.Login login, McpRouter router, HttpSessions sessions, Workload workload) {}

    /** @throws HttpRefusal for anybody else */
    Entrant admit(@Nullable String token, String address);

    /** Whether this token may read the metrics, besides the one that is meant for them. */
    boolean showsMetricsTo(@Nullable String token);

    /** The document of RFC 9728, where an issuer's tokens are taken. */
    default Optional<Record> resourceMetadata() {
        return Optional.empty();
    }
}
