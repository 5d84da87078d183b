package dev.rookery.masking.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.Json;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.redis.KeySession;
import dev.rookery.masking.value.MaskedSession;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Shapes;
import dev.rookery.masking.value.Taint;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A Redis session that masks by the name of a key, of a hash or stream field, and of a field in a JSON value. */
public final class MaskedKeys extends MaskedSession<KeySession> implements KeySession {
    private static final Set<String> NO_VALUES = words("""
            EXISTS TYPE TTL PTTL EXPIRETIME PEXPIRETIME SCAN RANDOMKEY DBSIZE HKEYS HLEN HEXISTS HTTL HPTTL LLEN SCARD ZCARD
            XLEN XPENDING OBJECT MEMORY INFO TIME PING ECHO FT.INFO FT._LIST TS.INFO""");
    private static final Set<String> WHOLE_VALUES = words("""
            GET LRANGE LINDEX SMEMBERS SRANDMEMBER SSCAN ZSCAN ZRANGE ZREVRANGE ZRANDMEMBER XRANGE XREVRANGE HGETALL HSCAN
            HRANDFIELD""");
    private static final Set<String> MEMBER_TESTS = words("SISMEMBER SMISMEMBER LPOS");
    /** Allowed while none of their arguments is a protected name. */
    private static final Set<String> ON_CLEAR_KEYS = words("""
            STRLEN HSTRLEN SINTER SINTERCARD SUNION SDIFF ZRANGEBYSCORE ZREVRANGEBYSCORE ZSCORE ZMSCORE ZRANK ZREVRANK ZCOUNT
            ZINTER ZINTERCARD ZUNION ZDIFF GEOPOS GEODIST GEOHASH GEOSEARCH GEORADIUS_RO GEORADIUSBYMEMBER_RO XINFO TS.GET
            TS.RANGE TS.REVRANGE""");

    private static final Pattern MEMBER_NAME = Pattern.compile("[\"']\\s*:");
    private static final Pattern PLAIN_JSON_PATH = Pattern.compile("[$\\w.\\[\\]-]*");

    public MaskedKeys(KeySession clear, MaskRules rules) {
        super(clear, rules);
    }

    @Override
    public ObjectNode command(String database, List<String> words, int mostBytes) {
        String command = words.getFirst().toUpperCase(Locale.ROOT);
        List<String> arguments = words.subList(1, words.size());
        if (NO_VALUES.contains(command) || arguments.isEmpty()) {
            return clear.command(database, words, mostBytes);
        }
        Reply reply = new Reply();
        check(command, arguments, reply);
        // HVALS does not say which field each value belongs to.
        boolean unnamed = command.equals("HVALS") && arguments.size() == 1;
        ObjectNode result =
                clear.command(database, unnamed ? List.of("HGETALL", arguments.getFirst()) : words, mostBytes);
        result.set("result", reply.of(command, arguments, result.get("result")));
        return FieldNames.listing(result, reply.masked);
    }

    @Override
    public Optional<ObjectNode> sample(String schema, String key, JsonItems items) {
        return clear.sample(schema, key, items).map(result -> {
            Reply reply = new Reply();
            boolean named = Set.of("hash", "stream").contains(result.get("type").asString());
            result.set(
                    "value", named ? reply.fields(result.get("value"), key) : reply.values(result.get("value"), key));
            return FieldNames.listing(result, reply.masked);
        });
    }

    private void check(String command, List<String> arguments, Reply reply) {
        Taint key = reply.taint(arguments.getFirst());
        Taint any = arguments.stream().map(reply::taint).reduce(Taint.CLEAR, Taint::or);
        Set<String> options = arguments.stream()
                .skip(1)
                .map(word -> word.toUpperCase(Locale.ROOT))
                .collect(Collectors.toSet());
        boolean followed = WHOLE_VALUES.contains(command)
                || Set.of("MGET", "HGET", "HMGET", "HVALS").contains(command);
        if (MEMBER_TESTS.contains(command) && key.isProtected() && rules.strict()) {
            throw Refusals.guess(key);
        }
        if ((ON_CLEAR_KEYS.contains(command) && any.isProtected())
                || (options.contains("BYSCORE") && key.isProtected())) {
            throw Refusals.spelling(command, any);
        }
        if (command.startsWith("JSON.")) {
            List<String> paths =
                    command.equals("JSON.MGET") ? List.of(arguments.getLast()) : arguments.subList(1, arguments.size());
            followed = paths.stream()
                            .allMatch(path -> PLAIN_JSON_PATH.matcher(path).matches() && !path.contains(".."))
                    && (command.endsWith("GET") || any.isClear());
        }
        // Any member may be JSON with a protected field in it, which a pattern or a range of text would spell out.
        boolean searches = options.contains("BYLEX") || (options.contains("MATCH") && !command.equals("HSCAN"));
        if (searches || !(followed || MEMBER_TESTS.contains(command) || ON_CLEAR_KEYS.contains(command))) {
            throw Refusals.of(
                    "values cannot be followed through this use of %.40s".formatted(command),
                    "Read whole values, as GET, HGETALL, LRANGE, SMEMBERS, ZRANGE, XRANGE and JSON.GET with a plain path do.");
        }
    }

    private static Set<String> words(String list) {
        return Set.of(list.split("\\s+"));
    }

    private final class Reply {
        private final FieldNames names = new FieldNames(rules, "", "");
        private final Set<String> masked = new TreeSet<>();

        /** A rule matches a whole name, or any of its parts, as in user:7:email. */
        Taint taint(String name) {
            return rules.protects("", "", name) ? Taint.bare(name) : names.path(name.replaceAll("[:/\\[\\]{}]", "."));
        }

        JsonNode of(String command, List<String> arguments, JsonNode reply) {
            String key = arguments.getFirst();
            return switch (command) {
                case "MGET" -> each(reply, index -> List.of(arguments.get(index)));
                case "HGET", "JSON.GET" -> values(reply, arguments);
                case "HMGET" -> each(reply, index -> List.of(key, arguments.get(index + 1)));
                case "JSON.MGET" -> each(reply, index -> List.of(arguments.get(index), arguments.getLast()));
                case "HVALS" -> {
                    JsonNode pairs = fields(reply, key);
                    ArrayNode values = JsonNodeFactory.instance.arrayNode();
                    IntStream.range(0, pairs.size() / 2).forEach(index -> values.add(pairs.get(2 * index + 1)));
                    yield values;
                }
                case "HRANDFIELD" -> arguments.size() > 2 ? fields(reply, key) : reply;
                case "HSCAN", "SSCAN", "ZSCAN" -> {
                    if (reply instanceof ArrayNode page && page.size() == 2) {
                        page.set(1, command.equals("HSCAN") ? fields(page.get(1), key) : values(page.get(1), key));
                    }
                    yield reply;
                }
                case "HGETALL", "XRANGE", "XREVRANGE", "XINFO" -> fields(reply, key);
                default -> MEMBER_TESTS.contains(command) ? reply : values(reply, key);
            };
        }

        /** In a list of names and values, at any depth. A stream's entry is such a pair: its id, then its fields. */
        JsonNode fields(JsonNode reply, String key) {
            if (reply instanceof ArrayNode list) {
                for (int i = 0; i < list.size(); i++) {
                    if (list.get(i).isArray()) {
                        fields(list.get(i), key);
                    } else if (i % 2 == 1) {
                        String field = list.get(i - 1).asString("");
                        list.set(
                                i,
                                values(list.get(i), taint(key).isProtected() ? List.of(key, field) : List.of(field)));
                    }
                }
            }
            return reply;
        }

        JsonNode values(JsonNode reply, String key) {
            return values(reply, List.of(key));
        }

        /** @param place a key, a field or both. A rule may match one of them whole, or what they make together */
        private JsonNode values(JsonNode reply, List<String> place) {
            if (reply.isArray()) {
                return each(reply, index -> place);
            }
            String name = String.join(":", place);
            Taint taint = place.stream().anyMatch(part -> taint(part).isProtected()) ? Taint.bare(name) : taint(name);
            if (taint.isProtected()) {
                masked.add(name);
                return Shapes.of(reply, taint);
            }
            // JSON that is not in UTF-8 comes as hex. Without its zero bytes, UTF-16 shows its names too.
            JsonNode text = reply.has("hex")
                    ? JsonNodeFactory.instance.stringNode(
                            new String(HexFormat.of().parseHex(reply.get("hex").asString()), ISO_8859_1)
                                    .replaceAll("^(\u00FF\u00FE|\u00FE\u00FF)|\0", ""))
                    : reply;
            JsonNode shown = text.isString() && Shapes.looksLikeJson(text.asString()) ? json(text, name) : text;
            return shown.equals(text)
                    ? reply
                    : reply.isString() ? shown : JsonNodeFactory.instance.stringNode(Shapes.FULL);
        }

        private JsonNode each(JsonNode reply, Function<Integer, List<String>> names) {
            for (int i = 0; i < reply.size(); i++) {
                ((ArrayNode) reply).set(i, values(reply.get(i), names.apply(i)));
            }
            return reply;
        }

        private JsonNode json(JsonNode text, String name) {
            Set<String> found = new HashSet<>();
            JsonNode document;
            try {
                document = names.mask(Json.MAPPER.readTree(text.asString()), "", found);
            } catch (JacksonException cutOrNoJson) {
                if (!MEMBER_NAME.matcher(text.asString()).find()) {
                    return text;
                }
                masked.add(name);
                return JsonNodeFactory.instance.stringNode(Shapes.FULL);
            }
            masked.addAll(found);
            return found.isEmpty() ? text : JsonNodeFactory.instance.stringNode(document.toString());
        }
    }
}
