package dev.rookery.gateway.mcp;

import dev.rookery.contracts.Cancellation;
import dev.rookery.gateway.tool.Caller;

/** One request in progress. */
public record Exchange(
        Message.Request request, ClientSession session, Caller caller, Cancellation cancellation, Outbox outbox) {}
