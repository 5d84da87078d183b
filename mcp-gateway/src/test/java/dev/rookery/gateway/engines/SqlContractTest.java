package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What holds on every engine that speaks SQL. */
@ParameterizedClass
@EnumSource(
        value = Engine.class,
        names = {"MARIADB", "MYSQL", "POSTGRESQL", "PGBOUNCER", "SQLITE", "CLICKHOUSE"})
class SqlContractTest {
    private final Engine engine;
    private final String table = Engine.newName();
    private Engine.Link link;

    SqlContractTest(Engine engine) {
        this.engine = engine;
    }

    @BeforeEach
    void connect() {
        engine.sql().create(table, 3);
        link = engine.connect(false);
    }

    @AfterEach
    void disconnect() {
        link.close();
    }

    @Test
    void honestReadsRun() {
        assertThat(query("WITH c AS (SELECT replace('tea', 't', 's') AS w) SELECT w FROM c WHERE w LIKE '%ea%';"))
                .isEqualTo("|w|\n|---|\n|sea|\n");
        assertThat(query("/* DELETE */ SELECT 'DROP TABLE t; INTO' AS w -- UPDATE"))
                .contains("|DROP TABLE t; INTO|");
    }

    @Test
    void parametersStayValues() {
        String text = "'); DROP TABLE x; -- \\ é?";

        JsonNode rows = link.call(
                        SqlStore.query("SELECT n, ? AS s, '?' AS q FROM " + table + " WHERE n = ?"),
                        "params",
                        List.of(text, 2))
                .ok()
                .at("/result_sets/0/rows");

        assertThat(rows.valueStream().flatMap(JsonNode::valueStream).map(JsonNode::asString))
                .containsExactly("2", text, "?");
    }

    @Test
    void anyTextComesBackAsItWasSent() {
        Random random = new Random(8);
        int[] letters = "\t\n\r\\N'\"`$?;-/* a0é😀".codePoints().toArray();
        for (int i = 0; i < 50; i++) {
            int[] picked = random.ints(random.nextInt(8), 0, letters.length)
                    .map(at -> letters[at])
                    .toArray();
            String text = new String(picked, 0, picked.length);

            JsonNode reply = link.call(SqlStore.query("SELECT ? AS s"), "params", List.of(text))
                    .ok();

            assertThat(reply.at("/result_sets/0/rows/0/s").stringValue()).isEqualTo(text);
        }
    }

    @Test
    void noToolWritesThroughAReadOnlyConnection() {
        List<String> writes = List.of(
                "INSERT INTO %s VALUES (9)",
                "SELECT 1; DROP TABLE %s",
                "WITH gone AS (DELETE FROM %s RETURNING n) SELECT * FROM gone",
                "EXPLAIN ANALYZE DELETE FROM %s");
        try (Engine.Link readOnly = engine.connect(true)) {
            for (String write : writes) {
                String sql = write.replace("%s", table);
                link.call("db.query", "sql", sql).error();
                readOnly.call("db.execute_sql", "sql", sql).error();
                readOnly.call("db.execute_sql_script", "sql_script", sql).error();
                readOnly.call("db.explain", "sql", sql, "analyze", true).error();
            }
        }
        assertThat(count()).isEqualTo("3");
    }

    @Test
    void writesAndScriptsTakeEffect() {
        link.call("db.execute_sql", "sql", "INSERT INTO " + table + " VALUES (?)", "params", List.of(7))
                .ok();
        link.call(
                        "db.execute_sql_script",
                        "sql_script",
                        "INSERT INTO %1$s VALUES (8); -- a;\nINSERT INTO %1$s VALUES (9)".formatted(table))
                .ok();

        assertThat(count()).isEqualTo("6");
        assertThat(link.call("db.execute_sql", "sql", "INSERT INTO nowhere VALUES (1)")
                        .error())
                .contains("nowhere", "db_list_objects");
    }

    @Test
    void aReadStaysOutsideTheCallersTransaction() {
        assumeTrue(engine != Engine.CLICKHOUSE, "ClickHouse has no transactions");
        link.call("db.execute_sql", "sql", "BEGIN").ok();
        link.call("db.execute_sql", "sql", "INSERT INTO " + table + " VALUES (7)")
                .ok();

        assertThat(query("SELECT COUNT(*) AS n FROM " + table)).endsWith("|3|\n");

        link.call("db.execute_sql", "sql", "COMMIT").ok();
        assertThat(count()).isEqualTo("4");
    }

    @Test
    void aLimitRaisesTheCap() {
        String many = Engine.newName();
        engine.sql().create(many, 2_500);

        assertThat(link.text("db.query", "sql", "SELECT n FROM " + many, "limit", 2_500, "output_format", "csv")
                        .lines())
                .hasSize(2_501);
        assertThat(link.text("db.query", "sql", "SELECT n FROM " + many, "limit", 2_499))
                .contains("truncated");
    }

    @Test
    void thePlanAndTheOutlineNameTheTable() {
        assertThat(link.text("db.explain", "sql", "SELECT n FROM " + table + " WHERE n > 1"))
                .contains(table);
        assertThat(link.text("db.get_schema", "pattern", table))
                .matches("(?i)" + table + "\\(n int\\w*(\\(11\\))? NOT NULL\\)\n");
        assertThat(link.call("db.get_schema", "schema_name", "nowhere").error()).contains("nowhere");
    }

    private String query(String sql) {
        return link.text("db.query", "sql", sql);
    }

    private String count() {
        return engine.sql().column("SELECT COUNT(*) FROM " + table).getFirst();
    }
}
