package dev.rookery.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.gateway.mcp.Outbox;
import dev.rookery.gateway.mcp.Response;
import io.helidon.http.HeaderNames;
import io.helidon.http.Status;
import io.helidon.webserver.http.ServerResponse;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The HTTP response to one request: plain JSON when the answer comes at once, else an event stream, whose keep-alive
 * comments also reveal a client that has left. Any thread may send; the request's own thread does the writing.
 */
final class HttpReply implements Outbox {
    private static final long KEEP_ALIVE_MILLIS = 500;
    private static final byte[] KEEP_ALIVE = ":\n\n".getBytes(UTF_8);
    private static final byte[] EVENT_START = "event: message\ndata: ".getBytes(UTF_8);
    private static final byte[] EVENT_END = "\n\n".getBytes(UTF_8);

    private record Last(Optional<?> response) {}

    private final BlockingQueue<Object> queue = new LinkedBlockingQueue<>();
    private volatile boolean clientLeft;

    static void json(ServerResponse http, Status status, Object response) {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        WRITER.writeValue(body, response);
        http.status(status).header(HeaderNames.CONTENT_TYPE, "application/json").send(body.toByteArray());
    }

    @Override
    public void send(Object message) {
        if (!clientLeft) {
            queue.add(message);
        }
    }

    /** With a response, or those of a batch. */
    void finish(Optional<?> response) {
        queue.add(new Last(response));
    }

    /** Writes until {@link #finish}. False if the client left before that. */
    boolean write(ServerResponse http, Function<Response, Status> status) throws InterruptedException {
        Object next = queue.poll(KEEP_ALIVE_MILLIS, TimeUnit.MILLISECONDS);
        if (next instanceof Last(Optional<?> response) && response.isPresent()) {
            json(
                    http,
                    response.get() instanceof Response single ? status.apply(single) : Status.OK_200,
                    response.get());
            return true;
        }
        http.header(HeaderNames.CONTENT_TYPE, "text/event-stream")
                .header(HeaderNames.CACHE_CONTROL, "no-cache, no-transform")
                .header("X-Accel-Buffering", "no");
        try (OutputStream events = new BufferedOutputStream(http.outputStream(), 64 * 1024)) {
            while (!(next instanceof Last last)) {
                event(events, next);
                next = queue.poll(KEEP_ALIVE_MILLIS, TimeUnit.MILLISECONDS);
            }
            event(events, last.response().orElse(null));
            return true;
        } catch (IOException | RuntimeException disconnected) {
            clientLeft = true;
            return false;
        }
    }

    private static void event(OutputStream events, @Nullable Object message) throws IOException {
        if (message == null) {
            events.write(KEEP_ALIVE);
        } else {
            events.write(EVENT_START);
            WRITER.writeValue(events, message);
            events.write(EVENT_END);
        }
        events.flush();
    }
}
