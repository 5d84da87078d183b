package dev.rookery.gateway.mcp;

import dev.rookery.tools.Caller;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A batch in progress. Its requests run one after another, and are answered together. */
public final class BatchExchange {
    private final List<Exchange> exchanges = new ArrayList<>();
    private final List<Response> responses = new ArrayList<>();

    /** Takes in all but the requests, and registers those, so that a cancellation finds one that still waits. */
    public BatchExchange(Message.Batch batch, ClientSession session, Caller caller, Outbox outbox) {
        for (Message message : batch.messages()) {
            switch (message) {
                case Message.Request request -> exchanges.add(session.begin(request, caller, outbox));
                case Message.Notification notification -> session.accept(notification);
                case Message.Answer answer -> session.accept(answer);
                case Message.Malformed(Response response) -> responses.add(response);
                case Message.Batch nested -> throw new IllegalArgumentException("A batch in a batch");
            }
        }
    }

    /** The message itself, unless it is a batch and the session's version has none. */
    public static Message checked(Message message, ClientSession session) {
        return message instanceof Message.Batch && !session.takesBatches()
                ? new Message.Malformed(Response.error(
                        null,
                        McpSchema.ErrorCodes.INVALID_REQUEST,
                        "Invalid request: only a session of the protocol version 2025-03-26 takes batches"))
                : message;
    }

    public boolean wantsAnswer() {
        return !exchanges.isEmpty() || !responses.isEmpty();
    }

    /** Blocks while the requests run, and gives the responses to {@code reply}: none if there is nothing to answer. */
    public void answer(McpRouter router, Consumer<Optional<List<Response>>> reply) {
        for (Exchange exchange : exchanges) {
            if (router.isWithdrawn()) {
                responses.add(Response.error(
                        exchange.request().id(),
                        McpSchema.ErrorCodes.INTERNAL_ERROR,
                        "The administrator changed your access, so the call was not run."));
            } else if (!exchange.cancellation().isCancelled()) {
                router.answer(exchange).ifPresent(responses::add);
            }
        }
        reply.accept(responses.isEmpty() ? Optional.empty() : Optional.of(responses));
        // Only now, since a transport that is ending waits for the session's requests.
        exchanges.forEach(exchange -> exchange.session().end(exchange));
    }
}
