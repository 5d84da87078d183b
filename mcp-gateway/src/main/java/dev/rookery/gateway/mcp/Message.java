package dev.rookery.gateway.mcp;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.Json;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.ObjectReader;

/** A JSON-RPC message from a client of either era. */
public sealed interface Message {
    String VERSION_KEY = "io.modelcontextprotocol/protocolVersion";
    ObjectReader READER = Json.MAPPER.readerFor(Object.class);
    /** A value of two bytes takes some sixty as an object, so a message's size alone does not bound its memory. */
    JsonFactory PARSERS = Json.MAPPER
            .tokenStreamFactory()
            .rebuild()
            .streamReadConstraints(Json.MAPPER
                    .tokenStreamFactory()
                    .streamReadConstraints()
                    .rebuild()
                    .maxTokenCount(1_000_000)
                    .build())
            .build();

    record Request(Object id, String method, Map<?, ?> params) implements Message {
        public Map<?, ?> meta() {
            return params.get("_meta") instanceof Map<?, ?> meta ? meta : Map.of();
        }

        /** A request of the stateless era carries its own protocol version, or is told that it must. */
        public boolean isModern() {
            return meta().containsKey(VERSION_KEY) || method.equals("server/discover");
        }

        /** Whether it belongs to no earlier session. */
        public boolean opensAfresh() {
            return isModern() || method.equals(McpSchema.METHOD_INITIALIZE);
        }
    }

    record Notification(String method, Map<?, ?> params) implements Message {}

    /** The client's answer to a request of ours. An error counts as an empty result. */
    record Answer(Object id, Map<?, ?> result) implements Message {}

    record Malformed(Response response) implements Message {}

    /** Several messages in one array, which only the version 2025-03-26 has. None of them is a batch. */
    record Batch(List<Message> messages) implements Message {
        // Their answers are held until the last is ready.
        static final int MOST_MESSAGES = 64;
    }

    static Message parse(byte[] bytes, int offset, int length) {
        Object json;
        try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), bytes, offset, length)) {
            json = READER.readValue(parser);
        } catch (JacksonException e) {
            // Only a broken limit is quoted: other messages show the text, which may hold a secret.
            String reason = e instanceof StreamConstraintsException
                    ? e.getOriginalMessage()
                    : "the message is not valid JSON in UTF-8";
            Object id = salvageId(new ByteArrayInputStream(bytes, offset, length));
            return new Malformed(Response.error(id, McpSchema.ErrorCodes.PARSE_ERROR, "Parse error: " + reason));
        } catch (OutOfMemoryError e) {
            return beyondMemory(new ByteArrayInputStream(bytes, offset, length));
        }
        return json instanceof List<?> items ? batch(items) : classify(json);
    }

    /** Reads a message that is too large to keep, for its id alone. */
    static Malformed tooLarge(InputStream message) {
        return invalid(
                salvageId(message),
                "it is larger than %d MiB; pass large SQL as a file".formatted(Json.MAX_MESSAGE_BYTES >> 20));
    }

    /** The same for one that a small heap cannot hold. */
    static Malformed beyondMemory(InputStream message) {
        return invalid(
                salvageId(message),
                "it needs more memory than the gateway has; pass large SQL as a file, or raise -Xmx in ROOKERY_JAVA_OPTS");
    }

    private static Message batch(List<?> items) {
        if (items.isEmpty() || items.size() > Batch.MOST_MESSAGES) {
            return invalid(null, "a batch holds 1 to " + Batch.MOST_MESSAGES + " messages");
        }
        return new Batch(items.stream()
                .map(Message::classify)
                .map(message -> message instanceof Request request && request.opensAfresh()
                        ? invalid(request.id(), "this request cannot be part of a batch")
                        : message)
                .toList());
    }

    private static Message classify(@Nullable Object json) {
        if (!(json instanceof Map<?, ?> fields)) {
            return invalid(null, "a message is a JSON object");
        }
        Object id = isId(fields.get("id")) ? fields.get("id") : null;
        if (!"2.0".equals(fields.get("jsonrpc"))) {
            return invalid(id, "jsonrpc must be \"2.0\"");
        }
        if (!(fields.get("method") instanceof String method)) {
            return fields.containsKey("result") || fields.containsKey("error")
                    ? new Answer(
                            requireNonNullElse(id, ""),
                            fields.get("result") instanceof Map<?, ?> result ? result : Map.of())
                    : invalid(id, "method must be a string");
        }
        if (!(requireNonNullElse(fields.get("params"), Map.of()) instanceof Map<?, ?> params)) {
            return invalid(id, "params must be an object");
        }
        if (id != null) {
            return new Request(id, method, params);
        }
        return fields.containsKey("id")
                ? invalid(null, "id must be a string or an integer")
                : new Notification(method, params);
    }

    private static boolean isId(@Nullable Object id) {
        return id instanceof String || id instanceof Integer || id instanceof Long;
    }

    private static Malformed invalid(@Nullable Object id, String reason) {
        return new Malformed(Response.error(id, McpSchema.ErrorCodes.INVALID_REQUEST, "Invalid request: " + reason));
    }

    /** With its id, an error ends the client's wait; without, the client would wait out its own timeout. */
    private static @Nullable Object salvageId(InputStream message) {
        try (JsonParser parser = Json.MAPPER.createParser(message)) {
            parser.nextToken();
            for (String name = parser.nextName(); name != null; name = parser.nextName()) {
                JsonToken value = parser.nextToken();
                if (name.equals("id")) {
                    return value == JsonToken.VALUE_NUMBER_INT
                            ? (Object) parser.getLongValue()
                            : value == JsonToken.VALUE_STRING ? parser.getString() : null;
                }
                parser.skipChildren();
            }
            return null;
        } catch (JacksonException beyondRepair) {
            return null;
        }
    }
}
