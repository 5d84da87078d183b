package dev.rookery.gateway.mcp;

import dev.rookery.contracts.Cancellation;
import dev.rookery.tools.Caller;

/** One request in progress. */
public record Exchange(
        Message.Request request, ClientSession session, Caller caller, Cancellation cancellation, Outbox outbox) {}
