package dev.rookery.client;

import dev.rookery.access.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpRetryException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Single HTTP exchanges with one service process. Each has a socket of its own, so a refusal proves that nothing was
 * sent. HttpURLConnection starts several times faster than java.net.http, which a first call would feel.
 */
record ServiceConnection(URI address, Secret token) {
    /** How long a service may leave a question unanswered before it counts as frozen. */
    static final Duration PATIENCE = Duration.ofSeconds(10);

    private static final int CONNECT_MILLIS = 2_000;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Reply(int status, byte[] body) {
        boolean succeeded() {
            return status / 100 == 2;
        }
    }

    /** The request did not reach the service. */
    static final class NotSent extends IOException {
        NotSent(IOException cause) {
            super(cause instanceof UnknownHostException ? "unknown host" : cause.getMessage(), cause);
        }
    }

    /** Waits for as long as the service takes. Interrupting a virtual thread ends the wait. */
    Reply post(String path, Map<String, String> headers, byte[] body) throws IOException {
        HttpURLConnection http = open("POST", path);
        headers.forEach(http::setRequestProperty);
        return exchange(http, body);
    }

    Reply ask(String method, String path, Duration limit) throws IOException {
        return ask(method, path, limit, method.equals("POST") ? new byte[0] : null);
    }

    Reply ask(String method, String path, Duration limit, byte @Nullable [] body) throws IOException {
        HttpURLConnection http = open(method, path);
        http.setReadTimeout((int) limit.toMillis());
        return exchange(http, body);
    }

    private HttpURLConnection open(String method, String path) throws IOException {
        HttpURLConnection http =
                (HttpURLConnection) address.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
        http.setRequestMethod(method);
        http.setInstanceFollowRedirects(false);
        http.setConnectTimeout(CONNECT_MILLIS);
        http.setRequestProperty("Connection", "close");
        http.setRequestProperty("Accept", "application/json");
        http.setRequestProperty("Authorization", "Bearer " + token.reveal());
        return http;
    }

    private static Reply exchange(HttpURLConnection http, byte @Nullable [] body) throws IOException {
        if (body != null) {
            http.setDoOutput(true);
            http.setRequestProperty("Content-Type", "application/json");
            // Without a fixed length, the JDK sends a failed POST a second time.
            http.setFixedLengthStreamingMode(body.length);
        }
        try {
            http.connect();
        } catch (IOException e) {
            throw new NotSent(e);
        }
        try {
            if (body != null) {
                try (OutputStream out = http.getOutputStream()) {
                    out.write(body);
                }
            }
            int status = http.getResponseCode();
            try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
                byte[] reply = in == null ? new byte[0] : in.readAllBytes();
                if (in != null && reply.length < http.getContentLengthLong()) {
                    throw new IOException("its answer was cut short");
                }
                return new Reply(status, reply);
            }
        } catch (HttpRetryException unauthorised) {
            return new Reply(unauthorised.responseCode(), new byte[0]);
        } finally {
            http.disconnect();
        }
    }
}
