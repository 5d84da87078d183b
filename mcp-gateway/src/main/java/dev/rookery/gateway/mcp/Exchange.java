package dev.rookery.gateway.mcp;

import dev.rookery.contracts.Cancellation;
import dev.rookery.tools.Caller;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One request in progress. */
public record Exchange(
        Message.Request request, ClientSession session, Caller caller, Cancellation cancellation, Outbox outbox) {
    /** What the client calls itself. Nothing vouches for it. */
    @Nullable
    String clientName() {
        String declared = nameIn(request.meta().get("io.modelcontextprotocol/clientInfo"));
        return declared == null ? session.clientName() : declared;
    }

    static @Nullable String nameIn(@Nullable Object clientInfo) {
        return clientInfo instanceof Map<?, ?> info && info.get("name") instanceof String name
                ? name.substring(0, Math.min(name.length(), 64))
                : null;
    }
}
