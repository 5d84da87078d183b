package dev.rookery.gateway.audit;

import dev.rookery.contracts.Json;
import dev.rookery.sql.Literals;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/** Requests to MongoDB, search servers and Redis, with {@code ?} in place of each value. */
final class StoreRequests {
    private static final List<String> DOCUMENTS = List.of("filter", "projection", "sort", "pipeline", "body");
    // These name a second collection that a pipeline reads.
    private static final Set<String> COLLECTIONS =
            Set.of("$lookup.from", "$graphLookup.from", "$unionWith.coll", ".$unionWith");
    private static final JsonNode VALUE = StringNode.valueOf("?");
    private static final Pattern COMMAND = Pattern.compile("[A-Za-z._]{1,32}(?!\\S)");
    private static final Pattern KEY_FAMILY = Pattern.compile("[A-Za-z_-]{1,32}:");
    private static final Set<String> WITHOUT_KEY = Set.of("ECHO", "PING");
    private static final int MOST_ARGUMENTS_SHOWN = 8;

    private StoreRequests() {}

    /** Field names and operators stay. */
    static @Nullable String ofDocuments(Map<?, ?> arguments) {
        ObjectNode request = Json.MAPPER.createObjectNode();
        if (arguments.get("field") instanceof String field) {
            request.put("field", field);
        }
        for (String name : DOCUMENTS) {
            if (arguments.get(name) != null) {
                request.set(name, shape(arguments.get(name), "", ""));
            }
        }
        String text = request.toString();
        return request.isEmpty()
                ? null
                : text.length() > Literals.LONGEST ? text.substring(0, Literals.LONGEST) + Literals.CUT : text;
    }

    static @Nullable String ofCommand(Map<?, ?> arguments, boolean failed) {
        if (!(arguments.get("command") instanceof String typed)) {
            return null;
        }
        Matcher word = COMMAND.matcher(typed.strip());
        String command = word.lookingAt() ? word.group().toUpperCase(Locale.ROOT) : "?";
        if (!(arguments.get("args") instanceof List<?> args) || args.isEmpty()) {
            return command;
        }
        // What a refused command, such as AUTH, has in first place need not be a key.
        String first = failed || WITHOUT_KEY.contains(command) ? "?" : ofKey(String.valueOf(args.getFirst()));
        return command + " " + first + " ?".repeat(Math.min(args.size(), MOST_ARGUMENTS_SHOWN) - 1)
                + (args.size() > MOST_ARGUMENTS_SHOWN ? " …" : "");
    }

    /** A key mostly ends in an id or a token, so {@code session:7f3a} is logged as {@code session:?}. */
    static String ofKey(String key) {
        Matcher family = KEY_FAMILY.matcher(key);
        return family.lookingAt() ? family.group() + "?" : "?";
    }

    private static JsonNode shape(@Nullable Object value, String outerKey, String key) {
        return switch (value) {
            case Map<?, ?> fields -> {
                ObjectNode shape = Json.MAPPER.createObjectNode();
                fields.forEach((name, inner) -> shape.set(name.toString(), shape(inner, key, name.toString())));
                yield shape;
            }
            case List<?> items -> {
                // Equal neighbours are kept once, which makes a long $in list one ?.
                ArrayNode shapes = Json.MAPPER.createArrayNode();
                for (Object item : items) {
                    JsonNode shape = shape(item, "", "");
                    if (!shape.equals(shapes.get(shapes.size() - 1))) {
                        shapes.add(shape);
                    }
                }
                yield shapes;
            }
            case String name when COLLECTIONS.contains(outerKey + "." + key) -> StringNode.valueOf(name);
            case null, default -> VALUE;
        };
    }
}
