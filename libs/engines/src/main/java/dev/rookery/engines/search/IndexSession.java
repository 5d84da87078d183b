package dev.rookery.engines.search;

import dev.rookery.engines.JsonItems;
import dev.rookery.engines.JsonSession;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The reads of a session on a search server. */
public interface IndexSession extends JsonSession {
    ObjectNode search(String index, @Nullable JsonNode body, JsonItems hits);
}
