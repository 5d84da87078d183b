package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.Json;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.JsonNode;

/** An MCP client on the bare wire, so that a test can also cancel, overlap and garble its messages. */
public final class StdioClient extends RunningProgram {
    private static final long PATIENCE_SECONDS = 240;

    private final Map<Long, CompletableFuture<JsonNode>> waiting = new ConcurrentHashMap<>();
    private final BlockingQueue<JsonNode> unasked = new LinkedBlockingQueue<>();
    private final AtomicLong ids = new AtomicLong();

    /** A request that has been sent. */
    public record Pending(long id, CompletableFuture<JsonNode> response) {
        public JsonNode await() {
            return response.orTimeout(PATIENCE_SECONDS, TimeUnit.SECONDS).join();
        }

        public ToolReply reply() {
            return ToolReply.of(await());
        }
    }

    StdioClient(ProcessBuilder program) {
        super(program);
        Thread.ofPlatform().daemon().start(this::readAll);
    }

    /** A JSON object from names and values in turn. */
    public static Map<String, Object> object(Object... namesAndValues) {
        Map<String, Object> object = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            object.put(
                    (String) namesAndValues[i],
                    namesAndValues[i + 1] instanceof Path path ? path.toString() : namesAndValues[i + 1]);
        }
        return object;
    }

    /** A JSON-RPC request, for any transport. */
    public static Map<String, Object> message(long id, String method, Map<String, ?> params) {
        return object("jsonrpc", "2.0", "id", id, "method", method, "params", params);
    }

    public JsonNode initialize(Map<String, ?> capabilities) {
        JsonNode response = request(
                        "initialize",
                        object(
                                "protocolVersion",
                                "2025-11-25",
                                "capabilities",
                                capabilities,
                                "clientInfo",
                                object("name", "test", "version", "1")))
                .await();
        send(object("jsonrpc", "2.0", "method", "notifications/initialized"));
        return response.get("result");
    }

    /** The arguments are names and values in turn. */
    public ToolReply call(String tool, Object... arguments) {
        return start(tool, arguments).reply();
    }

    public Pending start(String tool, Object... arguments) {
        return request("tools/call", object("name", tool, "arguments", object(arguments)));
    }

    /** Returns the connection id. */
    public String connect(String nameOrUri) {
        return call("db.connect", "uri", nameOrUri).ok().get("result").asString();
    }

    public Pending request(String method, Map<String, ?> params) {
        Pending pending = new Pending(ids.incrementAndGet(), new CompletableFuture<>());
        waiting.put(pending.id(), pending.response());
        send(message(pending.id(), method, params));
        return pending;
    }

    public void cancel(Pending pending) {
        send(object(
                "jsonrpc", "2.0", "method", "notifications/cancelled", "params", object("requestId", pending.id())));
    }

    public void send(Map<String, ?> message) {
        sendLine(Json.MAPPER.writeValueAsBytes(message));
    }

    public synchronized void sendLine(byte[] line) {
        try {
            process().getOutputStream().write(line);
            process().getOutputStream().write('\n');
            process().getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException("The gateway has gone: " + log(), e);
        }
    }

    /** The next message that answers no request of this client's: a notification, a question or a stray error. */
    public JsonNode nextUnasked() throws InterruptedException {
        return requireNonNull(unasked.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "The gateway sent nothing");
    }

    private void readAll() {
        Throwable end;
        // A strict decoder, as any byte that is not UTF-8 would end a real client's connection.
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(process().getInputStream(), UTF_8.newDecoder()))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                JsonNode message = Json.MAPPER.readTree(line);
                CompletableFuture<JsonNode> caller = message.has("method")
                        ? null
                        : waiting.remove(message.path("id").asLong(0));
                if (caller == null) {
                    unasked.add(message);
                } else {
                    caller.complete(message);
                }
            }
            end = new AssertionError("The gateway ended: " + log());
        } catch (IOException | RuntimeException e) {
            end = e;
        }
        for (CompletableFuture<JsonNode> caller : waiting.values()) {
            caller.completeExceptionally(end);
        }
    }
}
