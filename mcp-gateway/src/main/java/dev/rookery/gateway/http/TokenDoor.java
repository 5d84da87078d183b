package dev.rookery.gateway.http;

import dev.rookery.access.Secret;
import dev.rookery.gateway.mcp.McpRouter;
import dev.rookery.tools.Caller;
import org.jspecify.annotations.Nullable;

/** Single-tenant mode: all who hold the home's token are one caller. */
final class TokenDoor implements Door {
    private static final int MOST_SESSIONS = 10_000;
    private static final int MOST_REQUESTS = 1_024;

    private final @Nullable Secret expected;
    private final Entrant holder;

    /** @param expected null when no token is asked for */
    TokenDoor(@Nullable Secret expected, McpRouter router) {
        this.expected = expected;
        holder = new Entrant(
                new Caller.Login(expected == null ? "no-auth" : "token", null, null),
                router,
                new HttpSessions(MOST_SESSIONS),
                new Workload(MOST_REQUESTS));
    }

    @Override
    public Entrant admit(@Nullable String token, String address) {
        if (!opens(token)) {
            throw HttpRefusal.unauthorized(
                    "The bearer token is missing or wrong. `rookery client-config <client>` prints a configuration that holds it.");
        }
        return holder;
    }

    @Override
    public boolean showsMetricsTo(@Nullable String token) {
        return opens(token);
    }

    private boolean opens(@Nullable String token) {
        return expected == null || (token != null && expected.matches(token));
    }
}
