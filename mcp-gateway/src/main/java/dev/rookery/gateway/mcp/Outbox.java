package dev.rookery.gateway.mcp;

import dev.rookery.contracts.Json;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.ObjectWriter;

/** Where the messages for one request go. Sending to a client that has left does nothing. Thread-safe. */
public interface Outbox {
    /** Leaves closing and flushing to the transport, so that a message goes out in as few writes as can be. */
    ObjectWriter WRITER = Json.MAPPER
            .writer()
            .withoutFeatures(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.FLUSH_PASSED_TO_STREAM);

    void send(Object message);
}
