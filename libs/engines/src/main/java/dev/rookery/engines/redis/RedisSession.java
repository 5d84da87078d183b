package dev.rookery.engines.redis;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.catalog.Catalog;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** A session on Redis, Valkey or KeyDB. Its schemas are the numbered databases, and its objects the keys. */
public final class RedisSession implements KeySession {
    private static final int STRING_HEAD_BYTES = 4_096;

    private final RedisLink link;
    private final String home;
    private final Set<String> confirmedReads = new HashSet<>();
    private String selected;

    private RedisSession(Endpoint endpoint) {
        link = new RedisLink(endpoint);
        home = endpoint.uri().schema().isEmpty() ? "0" : endpoint.uri().schema();
        selected = home;
    }

    public static DatabaseSession open(Endpoint endpoint) {
        return new RedisSession(endpoint);
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.REDIS;
    }

    @Override
    public ObjectNode command(String database, List<String> words, int mostBytes) {
        confirmRead(RedisGuard.check(words));
        return new RedisReply(mostBytes).into(Json.MAPPER.createObjectNode(), "result", send(database, words));
    }

    @Override
    public Optional<ObjectNode> sample(String schema, String key, JsonItems items) {
        String type = RedisReply.text(send(schema, "TYPE", key));
        if (type.equals("none")) {
            return Optional.empty();
        }
        String count = Integer.toString(items.most());
        String last = Integer.toString(items.most() - 1);
        Long length = RedisCatalog.length(this, schema, key, type);
        Object head = switch (type) {
            case "string" -> stringHead(schema, key);
            case "hash" -> send(schema, "HRANDFIELD", key, count, "WITHVALUES");
            case "list" -> send(schema, "LRANGE", key, "0", last);
            case "set" -> send(schema, "SRANDMEMBER", key, count);
            case "zset" -> send(schema, "ZRANGE", key, "0", last, "WITHSCORES");
            case "stream" -> send(schema, "XRANGE", key, "-", "+", "COUNT", count);
            case "ReJSON-RL" -> send(schema, "JSON.GET", key);
            default ->
                throw StatementFailure.unsupported(
                        "A key of the type " + type + " has no sample.", "Read it with redis.command.");
        };
        ObjectNode result = Json.MAPPER.createObjectNode().put("type", type).put("length", length);
        new RedisReply(items.mostBytes())
                .into(result, "value", type.equals("hash") || type.equals("zset") ? pairs(head) : head);
        return Optional.of(
                head instanceof byte[] bytes && length != null && length > bytes.length
                        ? result.put("truncated", true)
                        : result);
    }

    @Override
    public Product product() {
        Map<String, String> info = info("server");
        String engine = info.containsKey("valkey_version") ? "valkey" : "redis";
        return new Product(engine, info.getOrDefault(engine + "_version", ""));
    }

    @Override
    public Catalog catalog() {
        return new RedisCatalog(this, home);
    }

    /** Redis cannot stop a command, but none that is allowed waits. Hanging up ends the reply. */
    @Override
    public void interrupt() {
        link.close();
    }

    @Override
    public boolean isOpen() {
        return link.isOpen();
    }

    @Override
    public void close() {
        link.close();
    }

    Map<String, String> info(String section) {
        return RedisReply.text(link.send(List.of("INFO", section)))
                .lines()
                .map(line -> line.split(":", 2))
                .filter(pair -> pair.length == 2)
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (first, second) -> first));
    }

    @Nullable
    Object send(String database, String... words) {
        return send(database, List.of(words));
    }

    /** The second layer: the server's own flags for the command. */
    void confirmRead(String name) {
        if (confirmedReads.contains(name)) {
            return;
        }
        // Before Redis 7 only the container of a subcommand has flags.
        List<String> flags = flags(name).or(() -> flags(name.split("\\|")[0])).orElse(List.of());
        if (flags.isEmpty()
                || flags.contains("write")
                || !(flags.contains("readonly") || RedisGuard.KEYLESS.contains(name))) {
            throw StatementFailure.notARead(
                    "The server does not know " + name + " as a command that only reads.", "Use another command.");
        }
        confirmedReads.add(name);
    }

    private Optional<List<String>> flags(String name) {
        try {
            List<?> entry = RedisReply.list(
                    RedisReply.list(link.send(List.of("COMMAND", "INFO", name))).getFirst());
            return entry.isEmpty()
                    ? Optional.empty()
                    : Optional.of(RedisReply.list(entry.get(2)).stream()
                            .map(RedisReply::text)
                            .toList());
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.STATEMENT_FAILED) {
                throw e;
            }
            throw StatementFailure.notARead(
                    "The server cannot be asked whether the command only reads: "
                            + e.failure().problem(),
                    "Grant the account +command|info.");
        }
    }

    private @Nullable Object send(String database, List<String> words) {
        if (!database.equals(selected)) {
            link.send(List.of("SELECT", database));
            selected = database;
        }
        return link.send(words);
    }

    private byte[] stringHead(String database, String key) {
        // One byte more shows whether the head ends inside a character.
        byte[] bytes =
                (byte[]) requireNonNull(send(database, "GETRANGE", key, "0", Integer.toString(STRING_HEAD_BYTES)));
        return Arrays.copyOf(bytes, RedisReply.wholeCharacters(bytes, Math.min(bytes.length, STRING_HEAD_BYTES)));
    }

    private static List<?> pairs(@Nullable Object flat) {
        List<?> items = RedisReply.list(flat);
        return IntStream.range(0, items.size() / 2)
                .mapToObj(i -> items.subList(2 * i, 2 * i + 2))
                .toList();
    }
}
