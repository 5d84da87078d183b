package dev.rookery.gateway.http;

import dev.rookery.access.users.User;
import dev.rookery.gateway.tenant.Denial;
import dev.rookery.gateway.tenant.Logins;
import dev.rookery.gateway.tenant.Tenants;
import dev.rookery.tools.Caller;
import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Multi-tenant mode: API keys and an issuer's tokens, in the terms of RFC 6750 and RFC 9728. */
final class TenantDoor implements Door {
    private static final int MOST_SESSIONS_PER_USER = 1_000;
    private static final int MOST_REQUESTS_PER_USER = 100;

    private final Logins logins;
    private final Tenants tenants;
    // Apart, so that no user's sessions can push out another's.
    private final Map<UUID, HttpSessions> sessions = new ConcurrentHashMap<>();
    private final Map<UUID, Workload> workloads = new ConcurrentHashMap<>();

    private record Metadata(
            String resource,
            List<String> authorizationServers,
            List<String> scopesSupported,
            List<String> bearerMethodsSupported,
            String resourceName) {}

    TenantDoor(Logins logins, Tenants tenants) {
        this.logins = logins;
        this.tenants = tenants;
    }

    @Override
    public Entrant admit(@Nullable String token, String address) {
        try {
            Logins.SignedIn signedIn = logins.check(token, address);
            User user = signedIn.user();
            return new Entrant(
                    new Caller.Login(signedIn.via(), user.id(), user.toString()),
                    tenants.routerOf(user),
                    sessions.computeIfAbsent(user.id(), id -> new HttpSessions(MOST_SESSIONS_PER_USER)),
                    workloads.computeIfAbsent(user.id(), id -> new Workload(MOST_REQUESTS_PER_USER)));
        } catch (Denial denial) {
            throw refusal(denial);
        }
    }

    /** They count every user's calls. */
    @Override
    public boolean showsMetricsTo(@Nullable String token) {
        return false;
    }

    @Override
    public Optional<Record> resourceMetadata() {
        return logins.resource()
                .map(resource -> new Metadata(
                        resource.url(),
                        List.of(resource.oauth().issuer()),
                        List.of(User.DB_SCOPE),
                        List.of("header"),
                        "Rookery"));
    }

    private HttpRefusal refusal(Denial denial) {
        Status status = switch (denial.kind()) {
            case NO_TOKEN, BAD_TOKEN -> Status.UNAUTHORIZED_401;
            case NO_SUCH_USER, NO_SCOPE -> Status.FORBIDDEN_403;
            case TOO_MANY_BAD_TOKENS -> Status.TOO_MANY_REQUESTS_429;
            case UNAVAILABLE -> Status.SERVICE_UNAVAILABLE_503;
        };
        HttpRefusal refusal = new HttpRefusal(status, String.valueOf(denial.getMessage())).because(denial.detail());
        return switch (denial.kind()) {
            case NO_TOKEN -> refusal.with(HeaderNames.WWW_AUTHENTICATE, challenge(""));
            case BAD_TOKEN -> refusal.with(HeaderNames.WWW_AUTHENTICATE, challenge(", error=\"invalid_token\""));
            case NO_SCOPE -> refusal.with(HeaderNames.WWW_AUTHENTICATE, challenge(", error=\"insufficient_scope\""));
            case TOO_MANY_BAD_TOKENS ->
                refusal.with(HeaderNames.RETRY_AFTER, Long.toString(Logins.RETRY_AFTER.toSeconds()));
            case NO_SUCH_USER, UNAVAILABLE -> refusal;
        };
    }

    private String challenge(String error) {
        String metadata = logins.resource()
                .map(resource -> URI.create(URI.create(resource.url()).toASCIIString()))
                .map(url -> ", resource_metadata=\"%s://%s%s%s\""
                        .formatted(
                                url.getScheme(),
                                url.getRawAuthority(),
                                McpEndpoint.RESOURCE_METADATA,
                                url.getRawPath().replaceFirst("/$", "")))
                .orElse("");
        return "%s%s, scope=\"%s\"%s".formatted(HttpRefusal.CHALLENGE, error, User.DB_SCOPE, metadata);
    }
}
