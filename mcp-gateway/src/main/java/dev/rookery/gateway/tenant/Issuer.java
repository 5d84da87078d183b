package dev.rookery.gateway.tenant;

import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.ResourceRetriever;
import dev.rookery.access.users.OAuthSettings;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Finds an OpenID Connect issuer's signing keys by discovery. */
public final class Issuer {
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int MOST_BYTES = 1024 * 1024;
    private static final ResourceRetriever WEB =
            new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MOST_BYTES) {
                @Override
                protected HttpURLConnection openHTTPConnection(URL url) throws IOException {
                    HttpURLConnection connection = super.openHTTPConnection(url);
                    // Only the addresses that were checked are ever asked.
                    connection.setInstanceFollowRedirects(false);
                    return connection;
                }
            };

    private Issuer() {}

    /** Fails unless they can be fetched now. */
    public static void requireKeys(String issuer) {
        keys(issuer);
    }

    static JWKSet keys(String issuer) {
        URI discovery = URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration");
        try {
            JsonNode configuration = Json.MAPPER.readTree(fetch(discovery));
            String named = configuration.path("issuer").asString("");
            if (!named.equals(issuer)) {
                throw new IOException("it calls itself `%.200s`, which must match exactly".formatted(named));
            }
            URI keys = URI.create(configuration.path("jwks_uri").asString(""));
            if (!OAuthSettings.isPrivate(keys)
                    || (OAuthSettings.isLoopback(keys) && !OAuthSettings.isLoopback(discovery))) {
                throw new IOException("its jwks_uri is missing, not https, or on this machine's loopback");
            }
            JWKSet set = JWKSet.parse(fetch(keys)).toPublicJWKSet();
            if (set.isEmpty()) {
                throw new IOException("it publishes no key");
            }
            return set;
        } catch (IOException | ParseException | JacksonException | IllegalArgumentException e) {
            String reason = switch (e) {
                case FileNotFoundException missing -> missing.getMessage() + " was not found";
                case JacksonException malformed -> "its discovery document is not JSON";
                default -> e.getClass().getSimpleName() + ": " + e.getMessage();
            };
            throw new RookeryException(
                    ErrorCode.UNAVAILABLE,
                    "The keys of the issuer %s cannot be fetched: %s"
                            .formatted(issuer, reason.replace("IOException: ", "")),
                    "Check that " + discovery + " answers.",
                    e);
        }
    }

    private static String fetch(URI url) throws IOException {
        return WEB.retrieveResource(url.toURL()).getContent();
    }
}
