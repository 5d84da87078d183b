package dev.rookery.engines.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.ExactInteger;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Turns one reply into JSON, up to a size. */
final class RedisReply {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    // Quotes and a comma.
    private static final int FRAMING_BYTES = 3;

    private final int mostBytes;
    private long bytesLeft;
    private boolean cut;

    RedisReply(int mostBytes) {
        this.mostBytes = mostBytes;
        bytesLeft = mostBytes;
    }

    static String text(@Nullable Object reply) {
        return reply instanceof byte[] bytes ? new String(bytes, UTF_8) : String.valueOf(reply);
    }

    static List<?> list(@Nullable Object reply) {
        return reply instanceof List<?> items ? items : List.of();
    }

    /** Adds the reply under {@code key}, and says if it was cut. */
    ObjectNode into(ObjectNode result, String key, @Nullable Object reply) {
        result.set(key, json(reply));
        return cut
                ? result.put("truncated", true)
                        .put(
                                "note",
                                "Cut at the cap of " + mostBytes
                                        + " bytes. Ask for a range, or scan with a smaller COUNT.")
                : result;
    }

    JsonNode json(@Nullable Object reply) {
        bytesLeft -= FRAMING_BYTES;
        return switch (reply) {
            case null -> NODES.nullNode();
            case Long number ->
                ExactInteger.isSafe(number) ? NODES.numberNode(number) : NODES.stringNode(number.toString());
            case byte[] bytes -> string(bytes);
            case List<?> items -> array(items);
            case Exception error -> NODES.objectNode().put("error", error.getMessage());
            default -> NODES.stringNode(reply.toString());
        };
    }

    private JsonNode array(List<?> items) {
        ArrayNode array = NODES.arrayNode();
        for (Object item : items) {
            // An item is left out whole, so that no half of a key passes for one.
            cut |= bytesLeft < (item instanceof byte[] bytes ? bytes.length : 1);
            if (cut) {
                break;
            }
            array.add(json(item));
        }
        return array;
    }

    private JsonNode string(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        boolean isText = Arrays.equals(text.getBytes(UTF_8), bytes);
        int kept = Math.clamp(bytesLeft, 0, bytes.length);
        cut |= kept < bytes.length;
        bytesLeft -= isText ? kept : 2L * kept;
        if (!isText) {
            return NODES.objectNode().put("hex", HexFormat.of().formatHex(bytes, 0, kept));
        }
        return NODES.stringNode(
                kept == bytes.length ? text : new String(bytes, 0, wholeCharacters(bytes, kept), UTF_8));
    }

    /** The greatest length up to {@code most} that does not end inside a character. */
    static int wholeCharacters(byte[] utf8, int most) {
        int end = most;
        while (end > 0 && end > most - 3 && end < utf8.length && (utf8[end] & 0xC0) == 0x80) {
            end--;
        }
        return end;
    }
}
