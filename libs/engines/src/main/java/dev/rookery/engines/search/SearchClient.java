package dev.rookery.engines.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Backstop;
import dev.rookery.engines.HttpLink;
import dev.rookery.engines.StatementFailure;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The REST interface of Elasticsearch and OpenSearch. These four requests are all that it can send, and all only read. */
final class SearchClient {
    private static final int MOST_REPLY_BYTES = 64 * 1024 * 1024;

    private final ConnectionUri uri;
    private final HttpLink http;
    private final @Nullable String authorization;
    private Duration timeout;

    SearchClient(Endpoint endpoint) {
        uri = endpoint.uri();
        timeout = uri.connectTimeout();
        http = new HttpLink(uri);
        String secret = endpoint.password().reveal();
        if (uri.user().isEmpty()) {
            authorization = secret.isEmpty() ? null : "ApiKey " + secret.strip();
        } else {
            authorization = HttpLink.basicLogin(uri.user(), secret);
        }
    }

    void timeout(Duration limit) {
        timeout = Backstop.after(limit);
    }

    JsonNode root() {
        return send(request("/").GET());
    }

    JsonNode indices() {
        return send(request("/_cat/indices?format=json&h=index,docs.count&expand_wildcards=all")
                .GET());
    }

    JsonNode mapping(String index) {
        return send(request("/" + path(index) + "/_mapping").GET());
    }

    // Otherwise a failed shard or a timeout would give some of the hits as if they were all.
    JsonNode search(String index, JsonNode body) {
        return send(request("/" + path(index) + "/_search?allow_partial_search_results=false")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body))));
    }

    /** Hangs up, on which the server cancels the search. */
    void abort() {
        http.abort();
    }

    boolean isOpen() {
        return http.isOpen();
    }

    void close() {
        http.close();
    }

    private static String path(String index) {
        if (index.isEmpty() || index.equals(".") || index.contains("..") || index.startsWith("_")) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "`%.128s` cannot name an index.".formatted(index),
                    "db.list_objects shows the indices.");
        }
        return URLEncoder.encode(index, UTF_8).replace("+", "%20");
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = http.request(path);
        return authorization == null ? request : request.header("Authorization", authorization);
    }

    private JsonNode send(HttpRequest.Builder request) {
        try {
            return http.exchange(request, timeout, reply -> {
                byte[] bytes = reply.body().readNBytes(MOST_REPLY_BYTES + 1);
                if (bytes.length > MOST_REPLY_BYTES) {
                    throw new RookeryException(
                            ErrorCode.LIMIT_REACHED,
                            "The reply is larger than %d MiB.".formatted(MOST_REPLY_BYTES >> 20),
                            "Ask for fewer hits, fields or buckets.");
                }
                return parse(reply.statusCode(), bytes);
            });
        } catch (HttpLink.Aborted e) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED, "The search was stopped.", "Call again if it is still needed.", e);
        } catch (IOException e) {
            throw StatementFailure.lostLink(uri, StatementFailure.rootMessage(e), false, e);
        }
    }

    private static JsonNode parse(int status, byte[] body) {
        JsonNode json;
        try {
            json = Json.MAPPER.readTree(body);
        } catch (JacksonException e) {
            throw StatementFailure.of(
                    "The server's answer is not JSON.", status, null, "Check the URI and the login.", e);
        }
        if (status == 200) {
            return json;
        }
        JsonNode error =
                json.at("/error/root_cause/0").isMissingNode() ? json.path("error") : json.at("/error/root_cause/0");
        String reason = error.isObject()
                ? error.path("type").asString("") + ": " + error.path("reason").asString("")
                : error.asString("refused");
        throw StatementFailure.of(
                reason,
                status,
                null,
                status == 404 ? "db.list_objects shows the indices." : "Remove the cause, then call again.",
                null);
    }
}
