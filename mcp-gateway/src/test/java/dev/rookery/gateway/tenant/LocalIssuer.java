package dev.rookery.gateway.tenant;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.sun.net.httpserver.HttpServer;
import dev.rookery.contracts.Json;
import dev.rookery.testing.StdioClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** An OpenID Connect issuer on loopback: discovery, keys, and tokens in Keycloak's layout. */
final class LocalIssuer implements AutoCloseable {
    static final String AUDIENCE = "https://rookery.example/mcp";

    final List<JWK> keys = new CopyOnWriteArrayList<>(List.of(newKey()));
    final AtomicInteger keyFetches = new AtomicInteger();
    private final HttpServer server;

    LocalIssuer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
        serve(
                "/realm/.well-known/openid-configuration",
                () -> Json.MAPPER.writeValueAsString(Map.of("issuer", url(), "jwks_uri", url() + "/keys")));
        serve("/realm/keys", () -> {
            keyFetches.incrementAndGet();
            return new JWKSet(keys).toString();
        });
        server.start();
    }

    static JWK newKey() {
        try {
            return new ECKeyGenerator(Curve.P_256)
                    .keyID(UUID.randomUUID().toString())
                    .generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/realm";
    }

    /** A valid token but for these claims. Null takes one out. */
    String token(String subject, Object... claims) {
        return signed(keys.getFirst(), JWSAlgorithm.ES256, subject, claims);
    }

    String signed(JWK key, JWSAlgorithm algorithm, String subject, Object... changes) {
        long now = Instant.now().getEpochSecond();
        Map<String, Object> claims = new HashMap<>(Map.of(
                "iss",
                url(),
                "sub",
                subject,
                "aud",
                List.of("account", AUDIENCE),
                "iat",
                now,
                "exp",
                now + 600,
                "typ",
                "Bearer",
                "azp",
                "agent",
                "scope",
                "openid mcp:db"));
        claims.putAll(StdioClient.object(changes));
        claims.values().removeIf(Objects::isNull);
        JWSObject token = new JWSObject(
                new JWSHeader.Builder(algorithm).keyID(key.getKeyID()).build(), new Payload(claims));
        try {
            token.sign(new DefaultJWSSignerFactory().createJWSSigner(key, algorithm));
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
        return token.serialize();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(String path, Supplier<String> document) {
        server.createContext(path, exchange -> {
            try (exchange) {
                byte[] body = document.get().getBytes(UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }
}
