package dev.rookery.engines.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ByteScan;
import dev.rookery.contracts.Json;
import dev.rookery.engines.ExactInteger;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Turns one reply into JSON, up to a size of that JSON. */
final class RedisReply {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;
    private static final int BRACKETS_AND_COMMA = 3;

    private final int mostBytes;
    private long bytesLeft;
    private boolean cut;
    private boolean cutByOneValue;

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
        result.set(
                key,
                switch (reply) {
                    case List<?> items -> array(items);
                    case byte[] bytes -> head(bytes);
                    case null, default -> value(reply);
                });
        if (!cut) {
            return result;
        }
        String advice = cutByOneValue
                ? "The next value alone is larger. Read its start with GET, HGET or LINDEX, and ask for what follows it apart: a cursor here leads past it all."
                : "Ask for a range, or scan again with a smaller COUNT: a cursor here leads past what was left out.";
        return result.put("truncated", true).put("note", "Cut at the cap of " + mostBytes + " bytes. " + advice);
    }

    /** A value is left out whole, so that no half of a key passes for one. */
    private ArrayNode array(List<?> items) {
        ArrayNode array = NODES.arrayNode();
        bytesLeft -= BRACKETS_AND_COMMA;
        for (Object item : items) {
            if (item instanceof List<?> inner) {
                ArrayNode nested = array(inner);
                if (!cut || !nested.isEmpty()) {
                    array.add(nested);
                }
            } else if (item instanceof byte[] bytes && bytes.length > bytesLeft) {
                cut = true;
                cutByOneValue = bytes.length > mostBytes;
            } else {
                JsonNode value = value(item);
                int size = size(value);
                bytesLeft -= size + 1;
                cut = bytesLeft < 0;
                cutByOneValue = size > mostBytes;
                if (!cut) {
                    array.add(value);
                }
            }
            if (cut) {
                return array;
            }
        }
        cut = bytesLeft < 0;
        return array;
    }

    /** Escapes and hexadecimal make a string up to six times as long. */
    private JsonNode head(byte[] bytes) {
        boolean isText = isText(bytes);
        int kept = Math.min(bytes.length, mostBytes);
        while (true) {
            JsonNode head = string(bytes, isText ? wholeCharacters(bytes, kept) : kept, isText);
            int size = size(head);
            if (size <= mostBytes || kept == 0) {
                cut = kept < bytes.length;
                return head;
            }
            kept = (int) ((long) kept * mostBytes / size);
        }
    }

    private static JsonNode value(@Nullable Object reply) {
        return switch (reply) {
            case null -> NODES.nullNode();
            case Long number ->
                ExactInteger.isSafe(number) ? NODES.numberNode(number) : NODES.stringNode(number.toString());
            case byte[] bytes -> string(bytes, bytes.length, isText(bytes));
            case Exception error -> NODES.objectNode().put("error", error.getMessage());
            default -> NODES.stringNode(reply.toString());
        };
    }

    private static JsonNode string(byte[] bytes, int length, boolean isText) {
        return isText
                ? NODES.stringNode(new String(bytes, 0, length, UTF_8))
                : NODES.objectNode().put("hex", HexFormat.of().formatHex(bytes, 0, length));
    }

    private static boolean isText(byte[] bytes) {
        return ByteScan.isUtf8(bytes, 0, bytes.length);
    }

    private static int size(JsonNode value) {
        return Json.MAPPER.writeValueAsBytes(value).length;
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
