package dev.rookery.bench;

import static dev.rookery.testing.StdioClient.object;

import dev.rookery.contracts.Json;
import dev.rookery.testing.HttpGateway;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One MCP session over HTTP. One thread uses it. */
final class HttpAgent implements Agent {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final URI url;
    private final String authorization;
    private @Nullable String session;
    private long id;

    HttpAgent(HttpGateway gateway) {
        url = gateway.url();
        authorization = gateway.authorization();
        session = post(
                        "initialize",
                        object(
                                "protocolVersion", "2025-06-18",
                                "capabilities", Map.of(),
                                "clientInfo", object("name", "bench", "version", "1")))
                .headers()
                .firstValue("Mcp-Session-Id")
                .orElseThrow();
    }

    /** Throws {@link UncheckedIOException} after {@link #PATIENCE}. */
    @Override
    public ToolReply call(String tool, Object... arguments) {
        String body = post("tools/call", object("name", tool, "arguments", object(arguments)))
                .body();
        // A slow call is answered by a stream of events, of which the result is the last.
        return ToolReply.of(Json.MAPPER.readTree(
                body.startsWith("{") ? body : body.substring(body.lastIndexOf("\ndata:") + "\ndata:".length())));
    }

    private HttpResponse<String> post(String method, Map<String, ?> params) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(PATIENCE)
                .header("Authorization", authorization)
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(
                        object("jsonrpc", "2.0", "id", ++id, "method", method, "params", params))));
        if (session != null) {
            request.header("Mcp-Session-Id", session);
        }
        try {
            return CLIENT.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                    .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            throw new UncheckedIOException(new IOException(method + " got no answer", e.getCause()));
        }
    }
}
