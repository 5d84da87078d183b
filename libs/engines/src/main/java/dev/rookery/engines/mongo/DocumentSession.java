package dev.rookery.engines.mongo;

import dev.rookery.engines.JsonItems;
import dev.rookery.engines.JsonSession;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The reads of a MongoDB session. Filters and pipelines are Extended JSON. */
public interface DocumentSession extends JsonSession {
    record Find(
            @Nullable JsonNode filter,
            @Nullable JsonNode projection,
            @Nullable JsonNode sort,
            int skip) {}

    ObjectNode find(String database, String collection, Find find, JsonItems items);

    ObjectNode aggregate(String database, String collection, JsonNode pipeline, JsonItems items);

    long count(String database, String collection, @Nullable JsonNode filter);

    ObjectNode distinct(String database, String collection, String field, @Nullable JsonNode filter, JsonItems items);

    /** The server reads a misspelt collection as an empty one. */
    void requireCollection(String database, String name);
}
