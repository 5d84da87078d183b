package dev.rookery.gateway.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SecretBox;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.Json;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** One gateway whose profiles are masked, and the tables with planted values that it is tried on. */
final class MaskedGateway {
    static final MaskRules RULES =
            MaskRules.of(List.of("email", "phone", "*token*", "people.surname", "avatar"), false);
    static final Path HOME = Engine.newFile();
    static final StdioClient GATEWAY = TestingRookery.in(HOME).stdio();

    /** Two sets of values, of which the masked forms are the same. Each value holds its set's mark. */
    static final List<String> MARKS = List.of("qzjxkv", "7wvbnpylm");

    private static final Set<Engine> PLANTED = EnumSet.noneOf(Engine.class);
    private static final Map<String, String> PROFILES = new LinkedHashMap<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(GATEWAY::close));
    }

    private MaskedGateway() {}

    record Session(String id) implements AutoCloseable {
        ToolReply call(String tool, Object... arguments) {
            return GATEWAY.call(
                    tool,
                    Stream.concat(Stream.of("connection_id", id), Stream.of(arguments))
                            .toArray());
        }

        ToolReply query(String sql) {
            return call("db.query", "sql", sql, "output_format", "json", "limit", 5_000);
        }

        ToolReply execute(String sql) {
            return call("db.execute_sql", "sql", sql);
        }

        @Override
        public void close() {
            call("db.close").ok();
        }
    }

    static Session connect(Engine engine, MaskRules rules) {
        return connect(engine.store().uri(TestingServer.USER), rules);
    }

    /** Each set of rules gets a profile of its own, which takes writes. */
    static Session connect(String uri, MaskRules rules) {
        String name = "p" + Integer.toHexString((uri + rules).hashCode());
        Home home = new Home(HOME);
        PROFILES.computeIfAbsent(
                name,
                key -> Json.MAPPER.writeValueAsString(Map.of(
                        "name",
                        name,
                        "url",
                        uri,
                        "read_only",
                        uri.startsWith("clickhouse") || uri.startsWith("redash"),
                        "password",
                        new SecretBox(home).seal(new Secret(uri.startsWith("sqlite") ? "" : TestingServer.PASSWORD)),
                        "mask",
                        Map.of("columns", rules.columns(), "patterns", rules.patterns(), "strict", rules.strict()))));
        home.write("connections.yaml", ("connections: " + PROFILES.values()).getBytes(UTF_8));
        return new Session(GATEWAY.connect(name));
    }

    static void plant(Engine engine) {
        if (!PLANTED.add(engine)) {
            return;
        }
        SqlStore store = engine.sql();
        String blob = engine == Engine.POSTGRESQL || engine == Engine.PGBOUNCER ? "bytea" : "BLOB";
        store.execute("""
                CREATE TABLE people (id INT PRIMARY KEY, city VARCHAR(80), nick VARCHAR(80), email VARCHAR(80) UNIQUE,
                  phone BIGINT, api_token VARCHAR(80), surname VARCHAR(80), avatar %s,
                  shout VARCHAR(80) GENERATED ALWAYS AS (UPPER(email)) STORED)""".formatted(blob));
        store.execute(
                "CREATE TABLE sales (id INT PRIMARY KEY, person INT, item VARCHAR(80), email VARCHAR(80), surname VARCHAR(80))");
        store.execute("CREATE TABLE notes (id INT PRIMARY KEY, body VARCHAR(200))");
        store.execute(
                "CREATE VIEW contacts AS SELECT id, email AS who, city AS town FROM people WHERE email LIKE '%@%' OR city <> ''");
        store.execute(
                "CREATE VIEW cards AS SELECT id, who AS whom, UPPER(town) AS place, LOWER(who) AS low FROM contacts");
        store.execute(
                "INSERT INTO people (id, city, nick) VALUES (1, 'Oslo', 'al'), (2, 'Lima', 'bo'), (3, 'Oslo', 'cy')");
        store.execute("INSERT INTO sales VALUES (1, 1, 'tea', NULL, 'Smith'), (2, 2, 'jam', NULL, 'Jones')");
        fill(engine, 0);
    }

    /** The third person keeps NULLs. */
    static void fill(Engine engine, int set) {
        String mark = MARKS.get(set);
        for (int id = 1; id <= 2; id++) {
            String email = "'%s%s@example.com'".formatted(id == 1 ? "a" : "b", mark);
            engine.sql()
                    .execute(
                            "UPDATE people SET email = %s, phone = %d, api_token = 't%3$s%4$d', surname = 'S%3$s%4$d', avatar = '%3$s' WHERE id = %4$d"
                                    .formatted(email, phone(set) + id, mark, id));
            engine.sql().execute("UPDATE sales SET email = %s WHERE id = %d".formatted(email, id));
        }
    }

    static void assertNothingPlanted(String text, Object context) {
        List<String> forms = new ArrayList<>();
        for (int set = 0; set < MARKS.size(); set++) {
            String mark = MARKS.get(set);
            forms.add(Long.toString(phone(set) / 10));
            for (String plain : List.of(
                    mark,
                    mark.toUpperCase(Locale.ROOT),
                    new StringBuilder(mark).reverse().toString())) {
                forms.add(plain);
                forms.add(HexFormat.of().formatHex(plain.getBytes(UTF_8)));
                forms.add(Base64.getEncoder()
                        .encodeToString(("a" + plain).getBytes(UTF_8))
                        .substring(0, 8));
            }
        }
        assertThat(text).as("%s", context).doesNotContainIgnoringCase(forms.toArray(String[]::new));
    }

    private static long phone(int set) {
        return set == 0 ? 55_598_765_430L : 5_014_142_135_620L;
    }
}
