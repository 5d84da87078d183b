package dev.rookery.gateway.mcp;

import dev.rookery.contracts.Cancellation;
import dev.rookery.tools.Caller;
import io.modelcontextprotocol.spec.McpSchema;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What spans a client's requests: those still running, our questions to it, and what it said it can do. Thread-safe. */
public final class ClientSession {
    private static final String CANCELLED = "notifications/cancelled";

    private final Map<String, Cancellation> running = new ConcurrentHashMap<>();
    private final Map<Object, CompletableFuture<Map<?, ?>>> questions = new ConcurrentHashMap<>();
    private final AtomicLong questionCount = new AtomicLong();
    private volatile boolean takesForms;
    private volatile boolean takesBatches;
    private volatile boolean ended;
    private volatile @Nullable List<String> toolsListed;
    private volatile @Nullable String clientName;

    /** Registers a request before it runs, so that a cancellation right behind it finds it. */
    public Exchange begin(Message.Request request, Caller caller, Outbox outbox) {
        Cancellation cancellation = new Cancellation();
        running.put(request.id().toString(), cancellation);
        return new Exchange(request, this, caller, cancellation, outbox);
    }

    public void end(Exchange exchange) {
        running.remove(exchange.request().id().toString(), exchange.cancellation());
    }

    public void accept(Message.Notification notification) {
        if (notification.method().equals(CANCELLED)) {
            Cancellation cancellation =
                    running.get(String.valueOf(notification.params().get("requestId")));
            if (cancellation != null) {
                cancellation.cancel();
            }
        }
    }

    public void accept(Message.Answer answer) {
        CompletableFuture<Map<?, ?>> question = questions.get(answer.id());
        if (question != null) {
            question.complete(answer.result());
        }
    }

    public boolean isIdle() {
        return running.isEmpty();
    }

    public boolean isPresent() {
        return !ended;
    }

    /** The client has left. */
    public void end() {
        ended = true;
        running.values().forEach(Cancellation::cancel);
    }

    void listed(List<String> tools) {
        toolsListed = tools;
    }

    /** True once for each change after the client has listed the tools. */
    boolean listIsStale(Supplier<List<String>> current) {
        List<String> known = toolsListed;
        if (known == null || known.equals(current.get())) {
            return false;
        }
        toolsListed = null;
        return true;
    }

    @Nullable
    String clientName() {
        return clientName;
    }

    void clientName(@Nullable String declared) {
        clientName = declared;
    }

    boolean takesBatches() {
        return takesBatches;
    }

    void takesBatches(boolean agreed) {
        takesBatches = agreed;
    }

    boolean takesForms() {
        return takesForms;
    }

    void takesForms(boolean declared) {
        takesForms = declared;
    }

    /** Sends the client a request. Silence, an error and a cancelled call all give an empty result. */
    @SuppressWarnings("try")
    Map<?, ?> ask(Exchange exchange, String method, Object params, Duration patience) {
        String id = "rookery-" + questionCount.incrementAndGet();
        CompletableFuture<Map<?, ?>> answer = new CompletableFuture<>();
        questions.put(id, answer);
        try (Cancellation.Registration stop = exchange.cancellation().onCancel(() -> answer.cancel(false))) {
            exchange.outbox().send(new McpSchema.JSONRPCRequest(method, id, params));
            return answer.orTimeout(patience.toMillis(), TimeUnit.MILLISECONDS).join();
        } catch (CompletionException | CancellationException unanswered) {
            // Or the client would go on showing a question whose answer counts for nothing.
            exchange.outbox().send(new McpSchema.JSONRPCNotification(CANCELLED, Map.of("requestId", id)));
            return Map.of();
        } finally {
            questions.remove(id);
        }
    }
}
