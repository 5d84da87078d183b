package dev.rookery.masking.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.sql.Dialect;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The functions of a dialect that are known to read no table. */
final class BuiltIns {
    private static final Map<String, Set<String>> LISTS = new ConcurrentHashMap<>();

    private BuiltIns() {}

    static boolean has(Dialect dialect, String name) {
        String list = dialect.isMySqlFamily() ? "mariadb" : "postgresql";
        String key = name.toLowerCase(Locale.ROOT);
        return LISTS.computeIfAbsent(list, BuiltIns::read).contains(key) || key.matches("st_\\w+");
    }

    /** What a dialect's syntax alone tells. */
    static Definitions.Behaviour behaviour(Dialect dialect, String name, boolean asTable) {
        String key = name.toLowerCase(Locale.ROOT);
        boolean plain = switch (dialect) {
            case MARIADB, MYSQL, POSTGRESQL, CLICKHOUSE -> has(dialect, key.replaceFirst("^pg_catalog\\.", ""));
            // SQLite has no stored functions.
            case SQLITE ->
                asTable
                        ? key.matches("(main\\.)?(jsonb?_(each|tree)|generate_series|pragma_(?!foreign_key_check)\\w+)")
                        : !key.matches("readfile|load_extension|sqlite_offset");
            // There a stored scalar function needs its schema.
            case SQLSERVER ->
                asTable
                        ? key.matches("openjson|string_split|generate_series")
                        : !key.matches(".*\\..*|session_context|context_info|error_message");
        };
        return plain ? Definitions.Behaviour.PLAIN : Definitions.Behaviour.UNSEEN;
    }

    private static Set<String> read(String list) {
        try (InputStream file = requireNonNull(BuiltIns.class.getResourceAsStream(list + ".functions"))) {
            return Set.copyOf(List.of(new String(file.readAllBytes(), UTF_8).split("\\s+")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
