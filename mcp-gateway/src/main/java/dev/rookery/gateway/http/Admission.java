package dev.rookery.gateway.http;

import dev.rookery.access.Secret;
import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import io.helidon.webserver.http.ServerRequest;
import io.modelcontextprotocol.server.transport.HeaderAccessor;
import io.modelcontextprotocol.server.transport.ServerHttpHeaderValidator;
import io.modelcontextprotocol.server.transport.ServerTransportSecurityException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The checks on every request: Host, Origin, then the bearer token. */
final class Admission {
    private static final String BEARER = "Bearer ";

    private final ServerHttpHeaderValidator hosts;
    private final @Nullable Secret token;

    Admission(ServerHttpHeaderValidator hosts, @Nullable Secret token) {
        this.hosts = hosts;
        this.token = token;
    }

    /** Every value of a header, as sent. */
    static List<String> values(ServerRequest request, String header) {
        return request.headers().all(HeaderNames.create(header), List::of);
    }

    void check(ServerRequest request) {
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
        String authorization =
                request.headers().first(HeaderNames.AUTHORIZATION).orElse("");
        boolean isBearer = authorization.regionMatches(true, 0, BEARER, 0, BEARER.length());
        if (token != null
                && !(isBearer
                        && token.matches(
                                authorization.substring(BEARER.length()).strip()))) {
            throw new HttpRefusal(
                    Status.UNAUTHORIZED_401,
                    "The bearer token is missing or wrong. `rookery client-config <client>` prints a configuration that holds it.");
        }
    }
}
