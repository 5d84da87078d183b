package dev.rookery.engines.redis;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Redis's databases and keys. Keys are found by SCAN, which unlike KEYS never blocks the server. */
final class RedisCatalog implements Catalog {
    private static final Map<String, String> LENGTH_COMMANDS = Map.of(
            "string", "STRLEN", "hash", "HLEN", "list", "LLEN", "set", "SCARD", "zset", "ZCARD", "stream", "XLEN");

    private final RedisSession session;
    private final String home;

    RedisCatalog(RedisSession session, String home) {
        this.session = session;
        this.home = home;
    }

    static @Nullable Long length(RedisSession session, String database, String key, String type) {
        String command = LENGTH_COMMANDS.get(type);
        return command == null ? null : (Long) session.send(database, command, key);
    }

    @Override
    public List<SchemaInfo> schemas() {
        Map<String, String> databases = new HashMap<>(Map.of("db" + home, "keys=0"));
        databases.putAll(session.info("keyspace"));
        return databases.entrySet().stream()
                .map(entry -> new SchemaInfo(
                        entry.getKey().substring(2),
                        SchemaInfo.Kind.USER,
                        entry.getValue().split(",")[0]))
                .toList();
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.of(home);
    }

    @Override
    public List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern) {
        if (type != ObjectType.TABLE || !schema.matches("\\d+")) {
            return List.of();
        }
        Set<String> keys = new LinkedHashSet<>();
        String cursor = "0";
        do {
            List<?> page =
                    RedisReply.list(session.send(schema, "SCAN", cursor, "MATCH", caseBlind(pattern), "COUNT", "500"));
            cursor = RedisReply.text(page.getFirst());
            RedisReply.list(page.getLast()).stream()
                    .map(RedisReply::text)
                    .filter(pattern::matches)
                    .forEach(keys::add);
        } while (!cursor.equals("0") && keys.size() <= MOST_LISTED);
        return keys.stream().map(key -> new ObjectSummary(key, null, null)).toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String key, ObjectType type) {
        String kind = type == ObjectType.TABLE ? RedisReply.text(session.send(schema, "TYPE", key)) : "none";
        if (kind.equals("none")) {
            return Optional.empty();
        }
        return Optional.of(new ObjectDetails.Key(
                new ObjectDetails.Basic(schema, key, type, null),
                new ObjectDetails.KeyFacts(
                        kind,
                        (Long) requireNonNull(session.send(schema, "TTL", key)),
                        length(session, schema, key, kind),
                        unlessDenied(schema, "OBJECT", "ENCODING", key)
                                .map(RedisReply::text)
                                .orElse(null),
                        unlessDenied(schema, "MEMORY", "USAGE", key)
                                .map(Long.class::cast)
                                .orElse(null))));
    }

    @Override
    public List<TableOutline> outlines(String schema, Glob pattern) {
        throw StatementFailure.unsupported("Redis has no tables or columns.", "db.list_objects shows the keys.");
    }

    private Optional<Object> unlessDenied(String schema, String... words) {
        try {
            return Optional.ofNullable(session.send(schema, words));
        } catch (RookeryException e) {
            if (e.code() == ErrorCode.STATEMENT_FAILED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Redis matches bytes and minds case, so this is wider than the pattern wherever those differ. */
    private static String caseBlind(Glob pattern) {
        StringBuilder match = new StringBuilder();
        for (char letter : pattern.text().toCharArray()) {
            if (letter == '*' || letter == '?' || letter > 0x7F) {
                match.append('*');
            } else if (Character.isLetter(letter)) {
                match.append('[')
                        .append(Character.toLowerCase(letter))
                        .append(Character.toUpperCase(letter))
                        .append(']');
            } else {
                match.append('\\').append(letter);
            }
        }
        return match.toString();
    }
}
