package dev.rookery.engines.redash;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.RedashUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Backstop;
import dev.rookery.engines.HttpLink;
import dev.rookery.engines.StatementFailure;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.logging.Logger;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Requests to one Redash server, and the wait for its jobs. */
final class RedashApi {
    private static final Logger LOG = Logger.getLogger(RedashApi.class.getName());
    private static final long MOST_REPLY_BYTES = 256L * 1024 * 1024;
    private static final Duration LONGEST_JOB = Duration.ofMinutes(5);
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final long LONGEST_PAUSE_MILLIS = 500;
    private static final int DONE = 3;
    private static final int FAILED = 4;
    private static final int CANCELLED = 5;
    private static final JsonMapper REPLIES = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxDocumentLength(MOST_REPLY_BYTES)
                            .maxStringLength(Json.MAX_MESSAGE_BYTES)
                            .maxNumberLength(200_000)
                            .build())
                    // Python writes NaN and Infinity.
                    .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                    .build())
            .disable(tools.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final ConnectionUri uri;
    private final String authorization;
    private final HttpLink link;
    private Duration timeout;
    private volatile CompletableFuture<Boolean> stop = new CompletableFuture<>();

    RedashApi(Endpoint endpoint) {
        uri = endpoint.uri();
        String key = endpoint.password().reveal().strip();
        if (!key.matches("\\p{Graph}+")) {
            throw new RookeryException(
                    ErrorCode.CONNECTION_FAILED,
                    "The API key for %s is missing, or has a character that no key has.".formatted(uri),
                    "Store the one on your Redash profile page with `rookery connections edit <name> --passwordStdin`.");
        }
        authorization = "Key " + key;
        timeout = uri.connectTimeout();
        link = new HttpLink(uri);
    }

    void startCall(Duration limit) {
        timeout = Backstop.after(limit);
        stop = new CompletableFuture<>();
    }

    /** Has {@link #await} cancel its job. A request in flight is let finish, as only its answer names the job. */
    void interrupt() {
        stop.complete(true);
    }

    void close() {
        interrupt();
        link.close();
    }

    JsonNode get(String path) {
        return get(path, JsonParser::readValueAsTree);
    }

    <T> T get(String path, Function<JsonParser, T> reader) {
        return send(request(path).GET(), reader);
    }

    <T> T post(String path, Object body, Function<JsonParser, T> reader) {
        return send(
                request(path)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofByteArray(Json.MAPPER.writeValueAsBytes(body))),
                reader);
    }

    /** The job once it is done. One that is no longer waited for is cancelled. */
    JsonNode await(JsonNode started) {
        JsonNode job = started;
        String path = "/jobs/" + job.path("id").asString("");
        long deadline = System.nanoTime() + LONGEST_JOB.toNanos();
        for (long pause = FIRST_PAUSE_MILLIS; !isDone(job); pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            if (!path.matches("/jobs/[\\w-]+")) {
                throw notRedash();
            }
            try {
                if (stop.copy()
                        .completeOnTimeout(false, pause, TimeUnit.MILLISECONDS)
                        .join()) {
                    throw StatementFailure.of("The query was stopped.", 0, null, StatementFailure.TRY_AGAIN, null);
                }
                if (System.nanoTime() - deadline > 0) {
                    throw new RookeryException(
                            ErrorCode.TIMED_OUT,
                            "Redash has not finished the job in %d minutes.".formatted(LONGEST_JOB.toMinutes()),
                            "Narrow the query, or ask whether Redash's workers are running.");
                }
                job = get(path).path("job");
            } catch (RookeryException e) {
                cancel(path);
                throw e;
            }
        }
        return job;
    }

    static RookeryException refusal(JsonNode error, int status) {
        String text = error.isObject()
                ? (error.path("message").asString("") + " "
                                + error.path("details").asString(""))
                        .strip()
                : error.asString("");
        return StatementFailure.of(
                text.isEmpty() ? "Redash gave no reason." : text, status, null, StatementFailure.TRY_AGAIN, null);
    }

    static RookeryException notRedash() {
        return new RookeryException(
                ErrorCode.CONNECTION_FAILED,
                "The answer is not one of Redash's API.",
                "Check the address, and whether a login page stands before Redash.");
    }

    private static boolean isDone(JsonNode job) {
        int status = job.path("status").asInt(0);
        if (status == FAILED) {
            throw refusal(job.path("error"), 0);
        }
        if (status == CANCELLED) {
            throw StatementFailure.of("The job was cancelled in Redash.", 0, null, StatementFailure.TRY_AGAIN, null);
        }
        if (status == 0) {
            throw notRedash();
        }
        return status == DONE;
    }

    private void cancel(String job) {
        try {
            send(request(job).timeout(uri.connectTimeout()).DELETE(), ignored -> true);
        } catch (RookeryException e) {
            LOG.warning("A Redash job may still be running: " + e.failure().problem());
        }
    }

    private HttpRequest.Builder request(String path) {
        return link.request(uri.option(RedashUri.PATH).map("/"::concat).orElse("") + "/api" + path)
                .timeout(timeout)
                .header("Accept", "application/json")
                .header("Authorization", authorization);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private <T> T send(HttpRequest.Builder request, Function<JsonParser, T> reader) {
        // A request's own timeout ends with the headers.
        CompletableFuture<Boolean> late =
                new CompletableFuture<Boolean>().completeOnTimeout(true, timeout.toMillis(), TimeUnit.MILLISECONDS);
        try {
            HttpResponse<InputStream> response =
                    link.client().send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            late.thenRun(() -> hangUp(response.body()));
            try (InputStream body = response.body();
                    JsonParser json = REPLIES.createParser(body)) {
                if (response.statusCode() / 100 != 2) {
                    throw failure(response, json);
                }
                T value = reader.apply(json);
                if (value == null) {
                    throw notRedash();
                }
                return value;
            }
        } catch (IOException | InterruptedException | JacksonIOException e) {
            throw StatementFailure.lostLink(uri, StatementFailure.rootMessage(e), false, e);
        } catch (StreamConstraintsException e) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "Redash's reply is larger than %d MiB, or one value in it is too large."
                            .formatted(MOST_REPLY_BYTES >> 20),
                    "Ask for fewer rows or columns.");
        } catch (JacksonException quotesTheReply) {
            throw notRedash();
        } finally {
            late.cancel(false);
        }
    }

    private static void hangUp(InputStream body) {
        try {
            body.close();
        } catch (IOException e) {
            LOG.fine("The reply had ended");
        }
    }

    private static RookeryException failure(HttpResponse<InputStream> response, JsonParser json) {
        int status = response.statusCode();
        if (status / 100 == 3) {
            return new RookeryException(
                    ErrorCode.CONNECTION_FAILED,
                    "The server redirects to %s, and the API key is sent nowhere else."
                            .formatted(response.headers()
                                    .firstValue("Location")
                                    .orElse("")
                                    .replaceAll("[?#].*", "")),
                    "If Redash is there, give the profile that address.");
        }
        JsonNode reply;
        try {
            reply = REPLIES.readTree(json);
        } catch (JacksonException notJson) {
            reply = null;
        }
        return reply == null
                ? StatementFailure.of("The server's answer is not JSON.", status, null, "Check the address.", null)
                : refusal(reply.has("job") ? reply.at("/job/error") : reply.path("message"), status);
    }
}
