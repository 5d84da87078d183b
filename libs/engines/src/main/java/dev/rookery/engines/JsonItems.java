package dev.rookery.engines;

import dev.rookery.contracts.Json;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Documents, hits or values for a reply, for as long as they fit its caps. Each is kept whole or not at all. */
public final class JsonItems {
    private final int most;
    private final int mostBytes;
    private final ArrayNode items = Json.MAPPER.createArrayNode();
    private long bytes;
    private UnaryOperator<JsonNode> filter = UnaryOperator.identity();
    private @Nullable String cut;

    public JsonItems(int most, int mostBytes) {
        this.most = most;
        this.mostBytes = mostBytes;
    }

    /** Fetch one more than this, which tells whether there are more. */
    public int most() {
        return most;
    }

    public int mostBytes() {
        return mostBytes;
    }

    /** Has each item changed before it is measured, so that the cut tells nothing of what was taken out. */
    public JsonItems through(UnaryOperator<JsonNode> change) {
        filter = change;
        return this;
    }

    /** False, from then on, for an item that does not fit. */
    public boolean add(JsonNode found) {
        if (cut == null && items.size() == most) {
            cut = "Cut at " + most + " items. Narrow the request, or page.";
        }
        if (cut == null) {
            JsonNode item = filter.apply(found);
            bytes += Json.MAPPER.writeValueAsBytes(item).length;
            if (bytes > mostBytes) {
                cut = "Cut at the cap of " + mostBytes + " bytes. Ask for fewer fields or items.";
            } else {
                items.add(item);
            }
        }
        return cut == null;
    }

    /** Puts the items into {@code result}, with {@code truncated} and a note if any were left out. */
    public ObjectNode into(ObjectNode result, String key) {
        result.set(key, items);
        return cut == null ? result : result.put("truncated", true).put("note", cut);
    }

    public ObjectNode as(String key) {
        return into(Json.MAPPER.createObjectNode(), key);
    }
}
