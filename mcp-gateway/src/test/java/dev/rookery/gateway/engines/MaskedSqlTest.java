package dev.rookery.gateway.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Each way out of a SQL database that masking closes, by example. */
class MaskedSqlTest {
    private static final Map<String, Engine> ENGINES = Map.of(
            "m", Engine.MARIADB, "y", Engine.MYSQL, "p", Engine.POSTGRESQL, "s", Engine.SQLITE, "c", Engine.CLICKHOUSE);

    /** Each line of the file is: engines | statement | the first row's values, or REFUSED, WITHHELD or OK. */
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL", "POSTGRESQL", "SQLITE", "CLICKHOUSE"})
    void statementsAreMaskedRefusedOrClear(Engine engine) throws IOException {
        List<String> faults = new ArrayList<>();
        if (engine != Engine.CLICKHOUSE) {
            MaskedGateway.plant(engine);
        }
        try (MaskedGateway.Session session = MaskedGateway.connect(engine, MaskedGateway.RULES);
                InputStream file = requireNonNull(getClass().getResourceAsStream("masking.cases"))) {
            for (String line : new String(file.readAllBytes(), UTF_8).lines().toList()) {
                String[] parts = line.split(" \\| ", -1);
                if (parts.length != 3
                        || Stream.of(parts[0].strip().split(""))
                                .map(ENGINES::get)
                                .noneMatch(engine::equals)) {
                    continue;
                }
                String sql = parts[1].replace("␍", "\r").replace("␊", "\n");
                if (parts[2].equals("BY ANOTHER CLIENT")) {
                    engine.sql().execute(sql);
                    continue;
                }
                ToolReply reply = session.execute(sql);
                MaskedGateway.assertNothingPlanted(reply.text(), sql);
                if (!summary(reply).equals(parts[2])) {
                    faults.add("%n%s%n   gave %.400s"
                            .formatted(
                                    line,
                                    reply.isError()
                                            ? reply.text()
                                            : summary(reply) + " "
                                                    + reply.json().path("note")));
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL", "POSTGRESQL", "SQLITE"})
    void everyToolAndFormatMasks(Engine engine) {
        MaskedGateway.plant(engine);
        try (MaskedGateway.Session session = MaskedGateway.connect(engine, MaskedGateway.RULES)) {
            for (String format : List.of("markdown", "csv", "table", "json")) {
                String sample = session.call("db.get_table_sample", "object_name", "people", "output_format", format)
                        .text();
                MaskedGateway.assertNothingPlanted(sample, format);
                assertThat(sample).contains("Oslo", "a***@example.com", "5***", "masked_columns");
            }
            JsonNode script = session.call(
                            "db.execute_sql_script", "sql_script", "SELECT 1; SELECT id, email AS e FROM people")
                    .ok();
            assertThat(script.findValue("masked_columns")).hasToString("[\"e\"]");
            assertThat(session.call(
                                    "db.query",
                                    "sql",
                                    "SELECT city FROM people WHERE email = ?",
                                    "params",
                                    List.of("bqzjxkv@example.com"))
                            .text())
                    .contains("Lima");
            assertThat(session.call("db.get_object_details", "object_name", "people")
                            .text())
                    .contains("email", "api_token");

            // The planner reads the row that the key picks out, and knows the join's other side as a constant.
            String join =
                    "SELECT s.id FROM people p JOIN sales s ON s.email = p.email OR s.email = p.surname WHERE p.id = 1";
            List<String> plans = new ArrayList<>(
                    List.of(session.call("db.explain", "sql", join).text()));
            if (engine == Engine.MARIADB || engine == Engine.MYSQL) {
                String json = "EXPLAIN FORMAT=JSON " + join;
                assertThat(engine.sql().column(json).getFirst()).contains(MaskedGateway.MARKS.getFirst());
                plans.add(session.query(json).text());
                plans.add(session.query(json.replace("p.surname", "p.phone")).text());
                plans.add(session.execute(
                                (engine == Engine.MARIADB ? "EXPLAIN EXTENDED " : "EXPLAIN FORMAT=TREE ") + join)
                        .text());
            }
            plans.forEach(plan -> MaskedGateway.assertNothingPlanted(plan, "a plan"));
            assertThat(plans).noneMatch(plan -> plan.contains("Refused") || plan.contains("Error"));
        }
    }

    @ParameterizedTest
    @CsvSource({"pg, POSTGRESQL", "mysql, MYSQL", "sqlite, SQLITE", "redshift, POSTGRESQL"})
    void redashAsksTheServerBehindIt(String type, Engine engine) throws IOException {
        MaskedGateway.plant(engine);
        boolean followed = !type.equals("redshift");
        try (FakeRedash redash = new FakeRedash(new FakeRedash.Source(type, (JdbcStore) engine.sql()));
                MaskedGateway.Session session = MaskedGateway.connect(
                        "redash://127.0.0.1:%d?data_source_id=1&path=org".formatted(redash.port()),
                        MaskedGateway.RULES)) {
            assertThat(summary(session.query("SELECT city, lower(email) AS l, email AS e FROM people WHERE id = 1")))
                    .isEqualTo("Oslo, ***, a***@example.com");
            assertThat(summary(session.query("SELECT whom, place FROM cards" + (followed ? " WHERE id = 1" : ""))))
                    .isEqualTo(followed ? "a***@example.com, OSLO" : "***, ***");
            assertThat(session.call("db.get_table_sample", "object_name", "sales")
                            .text())
                    .contains("|tea|a***@example.com|");
            if (followed) {
                assertThat(summary(session.query("SELECT shout FROM people"))).isEqualTo("***");
            }
            assertThat(session.query("SELECT id FROM people WHERE email LIKE 'a%'")
                            .error())
                    .contains("spell a value out");
            assertThat(session.query("SELECT 1 /* 2 */ FROM people").error()).contains("in another way");
            assertThat(session.query("SELECT email FROM people, broken").error())
                    .contains("is withheld");
        }
    }

    @Test
    void strictRulesRefuseGuesses() {
        MaskedGateway.plant(Engine.SQLITE);
        try (MaskedGateway.Session session =
                MaskedGateway.connect(Engine.SQLITE, MaskRules.of(List.of("email"), true))) {
            assertThat(Stream.of(
                            "SELECT id FROM people WHERE email = 'x'",
                            "SELECT id FROM people WHERE email IN ('x')",
                            "SELECT 'x' INTERSECT SELECT email FROM people"))
                    .allMatch(sql -> session.query(sql).error().contains("strict"));
            assertThat(
                            summary(
                                    session.query(
                                            "SELECT count(*) FROM people p JOIN sales s ON s.email = p.email WHERE p.email IS NOT NULL")))
                    .isEqualTo("2");
        }
    }

    @Test
    void aViewThatTheAccountMayNotReadIsMaskedWhole() {
        MaskedGateway.plant(Engine.MARIADB);
        Engine.MARIADB.sql().execute("CREATE USER narrow IDENTIFIED BY '" + TestingServer.PASSWORD + "'");
        Engine.MARIADB.sql().execute("GRANT SELECT ON contacts TO narrow");
        Engine.MARIADB.sql().execute("GRANT SELECT (id, city, shout) ON people TO narrow");
        try (MaskedGateway.Session session =
                MaskedGateway.connect(Engine.MARIADB.store().uri("narrow"), MaskedGateway.RULES)) {
            ToolReply view = session.query("SELECT * FROM contacts");

            assertThat(summary(view)).isEqualTo("***, ***, ***");
            assertThat(view.text()).contains("may not read its definition");
            assertThat(summary(session.query("SELECT city, shout FROM people WHERE id = 1")))
                    .isEqualTo("Oslo, ***");
        }
    }

    @Test
    void rulesFromSetupBindAConnectionThatIsAlreadyOpen(@TempDir Path home) {
        MaskedGateway.plant(Engine.SQLITE);
        TestingRookery rookery = TestingRookery.in(home);
        String uri = Engine.SQLITE.store().uri("");
        new ProfileStore(new Home(home))
                .put(new ProfileChange(ConnectionUri.parse(uri), Secret.EMPTY, null, null, null));
        try (StdioClient gateway = rookery.stdio()) {
            Object[] call = {"connection_id", gateway.connect(uri), "sql", "SELECT email AS e FROM people WHERE id = 1"
            };
            assertThat(gateway.call("db.query", call).text()).contains(MaskedGateway.MARKS.getFirst());

            assertThat(rookery.succeed("setup", "--addConnection=" + uri, "--mask"))
                    .contains("production, read-only, masked");

            assertThat(gateway.call("db.query", call).text()).contains("|a***@example.com|", "masked_columns: e");
            assertThat(gateway.call("db.list_connections")
                            .ok()
                            .findValue("masked")
                            .asBoolean())
                    .isTrue();
        }
    }

    private static String summary(ToolReply reply) {
        if (reply.isError()) {
            return reply.text().contains("Refused on a masked")
                    ? "REFUSED"
                    : reply.text().contains("is withheld") ? "WITHHELD" : "ERROR";
        }
        JsonNode row = reply.json().at("/result_sets/0/rows/0");
        return row.isMissingNode()
                ? "OK"
                : row.valueStream()
                        .map(value -> value.isNull() ? "NULL" : value.asString())
                        .collect(Collectors.joining(", "));
    }
}
