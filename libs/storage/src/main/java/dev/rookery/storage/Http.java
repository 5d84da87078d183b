package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;

/** Sends the requests of one task: signed, under a time limit, and again after a failure that may pass. Thread-safe. */
final class Http {
    static final int MOST_TRIES = 8;
    /** A silence counts as this many tries, having taken so long. */
    static final int SILENCE = 3;

    private static final int SLOWEST_BYTES_PER_MILLI = 50;
    /** After a cancel, so that an upload can still be withdrawn. */
    private static final int GRACE_SECONDS = 3;

    /** It follows no redirection, which could lead to a host that is not allowed. */
    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(15))
            .build();

    interface Signer {
        Signer NONE = request -> Map.of();

        /** The headers to add. It is asked for each try, as they hold the time. */
        Map<String, String> sign(Request request);
    }

    private interface Try<T> {
        T run() throws IOException;
    }

    private final Signer signer;
    private final Tuning tuning;
    private final Cancellation cancellation;

    Http(Signer signer, Tuning tuning, Cancellation cancellation) {
        this.signer = signer;
        this.tuning = tuning;
        this.cancellation = cancellation;
    }

    /** As a header states the time. */
    static String now() {
        return DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
                .format(ZonedDateTime.now(ZoneOffset.UTC));
    }

    Tuning tuning() {
        return tuning;
    }

    Cancellation cancellation() {
        return cancellation;
    }

    HttpResponse<byte[]> send(Request request) throws IOException {
        return repeat(() -> {
            HttpResponse<byte[]> response = exchange(request, HttpResponse.BodyHandlers.ofByteArray());
            // S3 may begin a success and then fail.
            if (response.statusCode() / 100 != 2
                    || (request.method().equals("POST") && new String(response.body(), UTF_8).contains("<Error>"))) {
                throw new Refusal(response.statusCode(), response.headers(), response.body());
            }
            return response;
        });
    }

    /** For an answer that is not worth a second try. It may have any status. */
    HttpResponse<Void> tryOnce(Request request) throws IOException {
        return exchange(request, HttpResponse.BodyHandlers.discarding());
    }

    /** The caller closes the body, and minds how long it takes. */
    HttpResponse<InputStream> open(Request request) throws IOException {
        return repeat(() -> {
            HttpResponse<InputStream> response = exchange(request, HttpResponse.BodyHandlers.ofInputStream());
            if (response.statusCode() != 200 && response.statusCode() != 206) {
                response.body().close();
                throw new Refusal(response.statusCode(), response.headers(), new byte[0]);
            }
            return response;
        });
    }

    /** Waits before a further try, or throws the failure if that was the last. */
    @SuppressWarnings("try")
    void pause(int tries, IOException failure) throws IOException {
        cancellation.throwIfCancelled();
        if (tries >= MOST_TRIES) {
            throw failure;
        }
        long millis = tuning.firstPause().toMillis() << (tries - 1);
        CompletableFuture<Boolean> over = new CompletableFuture<Boolean>()
                .completeOnTimeout(
                        true, millis + ThreadLocalRandom.current().nextLong(millis / 2 + 1), TimeUnit.MILLISECONDS);
        try (Cancellation.Registration early = cancellation.onCancel(() -> over.complete(false))) {
            over.join();
        }
        cancellation.throwIfCancelled();
    }

    private <T> T repeat(Try<T> attempt) throws IOException {
        int tries = 0;
        while (true) {
            try {
                return attempt.run();
            } catch (IOException e) {
                if ((e instanceof Refusal refusal && !refusal.isPassing()) || isUntrusted(e)) {
                    throw e;
                }
                tries += e instanceof HttpTimeoutException ? SILENCE : 1;
                pause(tries, e);
            }
        }
    }

    @SuppressWarnings({"try", "FutureReturnValueIgnored"}) // They are timers.
    private <T> HttpResponse<T> exchange(Request request, HttpResponse.BodyHandler<T> handler) throws IOException {
        Duration limit =
                tuning.patience().plus(request.work()).plusMillis(request.body().length / SLOWEST_BYTES_PER_MILLI);
        CompletableFuture<HttpResponse<T>> sent = CLIENT.sendAsync(build(request), handler);
        CompletableFuture<HttpResponse<T>> answer = sent.copy().orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS);
        try (Cancellation.Registration sooner =
                cancellation.onCancel(() -> answer.orTimeout(GRACE_SECONDS, TimeUnit.SECONDS))) {
            return answer.join();
        } catch (CompletionException e) {
            sent.cancel(true);
            throw switch (e.getCause()) {
                case TimeoutException late -> new HttpTimeoutException("no answer came in " + limit.toSeconds() + " s");
                case ConnectException closed ->
                    new IOException("there is no connection to " + request.uri().getHost(), closed);
                case IOException failure -> failure;
                case null, default -> throw e;
            };
        }
    }

    private HttpRequest build(Request request) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(request.headers());
        headers.putAll(signer.sign(request));
        // The client writes these two itself.
        headers.remove("host");
        headers.remove("content-length");
        HttpRequest.Builder builder = HttpRequest.newBuilder(request.uri());
        headers.forEach(builder::header);
        return builder.method(request.method(), HttpRequest.BodyPublishers.ofByteArray(request.body()))
                .build();
    }

    private static boolean isUntrusted(IOException failure) {
        return failure instanceof SSLHandshakeException
                && !String.valueOf(failure.getMessage()).contains("terminated");
    }
}
