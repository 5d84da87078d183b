package dev.rookery.gateway.http;

import dev.rookery.access.Secret;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the HTTP transport listens and whom it admits. */
public record HttpSettings(
        String host,
        int port,
        Access access,
        List<String> allowedHosts,
        List<String> trustedProxies,
        @Nullable Path certificateFile,
        @Nullable Path keyFile) {
    public static final String DEFAULT_HOST = "127.0.0.1";
    public static final int DEFAULT_PORT = 8080;
    public static final String PATH = "/mcp";
    /** The file in the home that holds the bearer token. */
    public static final String TOKEN_FILE = "http.token";
    /** The one for a token that reads the metrics and nothing else. */
    public static final String METRICS_TOKEN_FILE = "metrics.token";

    public sealed interface Access {
        record Anybody() implements Access {}

        record Token(Secret token) implements Access {}

        /** @param publicUrl in place of the stored one */
        record Tenants(@Nullable String publicUrl) implements Access {}
    }
}
