package dev.rookery.gateway.mcp;

import dev.rookery.contracts.Cancellation;
import dev.rookery.gateway.audit.CallRecorder;
import dev.rookery.tools.ToolRegistry;
import io.modelcontextprotocol.spec.McpSchema;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers a request in the protocol era that it came in. Thread-safe. */
public final class McpRouter {
    private static final Logger LOG = Logger.getLogger(McpRouter.class.getName());
    private static final String STATELESS_VERSION = "2026-07-28";
    private static final int UNSUPPORTED_VERSION = -32_022;
    private static final String WITHDRAWN =
            "The administrator changed your access, so the call was stopped. Some or all of it may have taken effect.";

    private final McpTools tools;
    private final PathConsent consent;
    private final LegacyProtocol legacy;
    private final Set<Cancellation> running = ConcurrentHashMap.newKeySet();
    private @Nullable ModernProtocol modern;
    private volatile boolean withdrawn;

    /** @param allowFolder saves a folder that the user has agreed to */
    public McpRouter(ToolRegistry registry, CallRecorder recorder, Consumer<Path> allowFolder) {
        tools = new McpTools(registry, recorder);
        consent = new PathConsent(allowFolder);
        legacy = new LegacyProtocol(tools, consent);
    }

    public static boolean isLegacyVersion(String version) {
        return LegacyProtocol.VERSIONS.contains(version);
    }

    /** For a request whose transport names a version that is not a legacy one, and whose body names none. */
    public static Response versionNotInBody(Message.Request request, String version) {
        if (version.equals(STATELESS_VERSION)) {
            return Response.error(
                    request.id(),
                    McpSchema.ErrorCodes.INVALID_PARAMS,
                    "This protocol version needs " + Message.VERSION_KEY + " in params._meta");
        }
        List<String> supported = Stream.concat(
                        Stream.of(STATELESS_VERSION), LegacyProtocol.VERSIONS.reversed().stream())
                .toList();
        return Response.error(
                request.id(),
                new Response.Fault(
                        UNSUPPORTED_VERSION,
                        "Unsupported protocol version",
                        Map.of("supported", supported, "requested", version)));
    }

    /** Blocks while the request runs. Empty for a cancelled one, which gets no response. */
    public Optional<Response> answer(Exchange exchange) {
        running.add(exchange.cancellation());
        try {
            Response response = exchange.request().isModern() ? modern().answer(exchange) : legacy.answer(exchange);
            if (!exchange.cancellation().isCancelled()) {
                return Optional.of(response);
            }
            // The client did not ask for this stop, and would wait for ever.
            return withdrawn
                    ? Optional.of(
                            Response.error(exchange.request().id(), McpSchema.ErrorCodes.INTERNAL_ERROR, WITHDRAWN))
                    : Optional.empty();
        } catch (RuntimeException | Error e) {
            LOG.log(Level.SEVERE, "A request failed unexpectedly", e);
            return Optional.of(Response.error(
                    exchange.request().id(),
                    McpSchema.ErrorCodes.INTERNAL_ERROR,
                    "Internal error; see the gateway's log"));
        } finally {
            running.remove(exchange.cancellation());
        }
    }

    boolean isWithdrawn() {
        return withdrawn;
    }

    /** Tells a client that has listed the tools when others have become of use, as with a first MongoDB connection. */
    public void announceChanges(ClientSession session, Outbox outbox) {
        if (session.listIsStale(tools::listedNames)) {
            outbox.send(new McpSchema.JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_TOOLS_LIST_CHANGED));
        }
    }

    /** Cancels what is running and gives it a moment to stop, so that no query outlives the gateway. */
    public void cancelAll(Duration patience) {
        running.forEach(Cancellation::cancel);
        long deadline = System.nanoTime() + patience.toNanos();
        while (!running.isEmpty() && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    /** Stops the running calls of a tenant whose access has changed. Never blocks. */
    public void withdraw() {
        withdrawn = true;
        cancelAll(Duration.ZERO);
    }

    // Made on first use, so that other clients do not wait for Reactor to load.
    private synchronized ModernProtocol modern() {
        if (modern == null) {
            modern = new ModernProtocol(tools, consent);
        }
        return modern;
    }
}
