package dev.rookery.client;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.client.ServiceConnection.Reply;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Progress;
import dev.rookery.contracts.service.Wire;
import dev.rookery.processes.Deadline;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One call in flight. While its answer is out, the caller asks for its progress, which is also the sign that the
 * service is alive. So a call may take as long as it needs, and still never hangs on a frozen service.
 */
final class WatchedCall {
    private static final Duration TICK = Duration.ofMillis(200);
    private static final Duration CANCEL_WAIT = Duration.ofSeconds(2);
    private static final Duration QUESTION_LIMIT = Duration.ofSeconds(2);

    private final ServiceConnection connection;
    private final Call call;
    private final String id = Call.newId();
    private Deadline silence = new Deadline(ServiceConnection.PATIENCE);
    private @Nullable Deadline cancelling;
    private @Nullable Progress reported;

    WatchedCall(ServiceConnection connection, Call call) {
        this.connection = connection;
        this.call = call;
    }

    /** @throws SocketTimeoutException when the service is frozen */
    Reply send(String path, Map<String, String> extraHeaders, byte[] body) throws IOException {
        Map<String, String> headers = new HashMap<>(extraHeaders);
        headers.put(Wire.REQUEST_ID, call.requestId());
        headers.put(Wire.CALL_ID, id);
        FutureTask<Reply> answer = new FutureTask<>(() -> connection.post(path, headers, body));
        Thread.startVirtualThread(answer);
        try {
            while (true) {
                try {
                    return answer.get(TICK.toMillis(), TimeUnit.MILLISECONDS);
                } catch (TimeoutException stillRunning) {
                    watch(answer);
                }
            }
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (InterruptedException e) {
            ask("DELETE");
            Thread.currentThread().interrupt();
            throw Cancellation.failure();
        } finally {
            answer.cancel(true);
        }
    }

    private void watch(Future<Reply> answer) throws SocketTimeoutException {
        if (call.cancellation().isCancelled()) {
            cancelling = requireNonNullElse(cancelling, new Deadline(CANCEL_WAIT));
            // Sent on every tick, since the first may overtake the call itself.
            ask("DELETE");
            if (cancelling.hasPassed() && !answer.isDone()) {
                throw Cancellation.failure();
            }
            return;
        }
        ask("GET").filter(Reply::succeeded).ifPresent(this::report);
        if (silence.hasPassed() && !answer.isDone()) {
            throw new SocketTimeoutException("it has not answered for " + silence.seconds() + " s");
        }
    }

    private Optional<Reply> ask(String method) {
        try {
            Reply reply = connection.ask(method, Wire.CALLS + id, QUESTION_LIMIT);
            // A service that answers, yet never takes up the call, is as good as frozen.
            if (reply.succeeded()) {
                silence = new Deadline(ServiceConnection.PATIENCE);
            }
            return Optional.of(reply);
        } catch (IOException silent) {
            return Optional.empty();
        }
    }

    private void report(Reply reply) {
        Progress progress = Wire.MAPPER.readValue(reply.body(), Progress.class);
        if (progress != null && (reported == null || progress.done() > reported.done())) {
            reported = progress;
            call.progress().accept(progress);
        }
    }
}
