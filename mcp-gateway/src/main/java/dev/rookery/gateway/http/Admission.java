package dev.rookery.gateway.http;

import dev.rookery.access.Secret;
import dev.rookery.contracts.RookeryException;
import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import io.helidon.webserver.http.ServerRequest;
import io.modelcontextprotocol.server.transport.HeaderAccessor;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import io.modelcontextprotocol.server.transport.ServerTransportSecurityException;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The checks on every request: Host, Origin, then the bearer token. */
final class Admission {
    private static final String BEARER = "Bearer ";

    private final ServerHttpHeaderValidator hosts;
    private final Door door;
    private final Secret metricsToken;

    Admission(ServerHttpHeaderValidator hosts, Door door, Secret metricsToken) {
        this.hosts = hosts;
        this.door = door;
        this.metricsToken = metricsToken;
    }

    /** Every value of a header, as sent. */
    static List<String> values(ServerRequest request, String header) {
        return request.headers().all(HeaderNames.create(header), List::of);
    }

    Door.Entrant admit(ServerRequest request, String address) {
        checkHost(request);
        return whileConfigured(() -> door.admit(token(request), address));
    }

    void admitToMetrics(ServerRequest request) {
        checkHost(request);
        String token = token(request);
        if (!door.showsMetricsTo(token) && (token == null || !metricsToken.matches(token))) {
            throw HttpRefusal.unauthorized(
                    "The metrics need the bearer token in the home's " + HttpSettings.METRICS_TOKEN_FILE + ".");
        }
    }

    /** It tells a client where to get a token, so it takes none. */
    Record resourceMetadata(ServerRequest request) {
        checkHost(request);
        return whileConfigured(door::resourceMetadata)
                .orElseThrow(() -> new HttpRefusal(Status.NOT_FOUND_404, "This server takes no OAuth tokens."));
    }

    private void checkHost(ServerRequest request) {
        try {
            hosts.validate(new HeaderAccessor() {
                @Override
                public List<String> getHeader(String name) {
                    return values(request, name).stream()
                            .map(value -> value.toLowerCase(Locale.ROOT))
                            .toList();
                }

                @Override
                public List<String> getHeaderNames() {
                    return request.headers().stream()
                            .map(header -> header.name())
                            .toList();
                }
            });
        } catch (ServerTransportSecurityException e) {
            throw new HttpRefusal(
                    Status.create(e.getStatusCode()),
                    e.getMessage() + ". To accept another host name, start the server with --allowedHosts.");
        }
    }

    private static @Nullable String token(ServerRequest request) {
        String authorization =
                request.headers().first(HeaderNames.AUTHORIZATION).orElse("");
        return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                ? authorization.substring(BEARER.length()).strip()
                : null;
    }

    /** A file of the home that cannot be read refuses everybody, and only the log names it. */
    private static <T> T whileConfigured(Supplier<T> question) {
        try {
            return question.get();
        } catch (RookeryException e) {
            throw new HttpRefusal(
                            Status.SERVICE_UNAVAILABLE_503,
                            "The server's configuration cannot be read. Ask the administrator.")
                    .because(e.failure().problem());
        }
    }
}
