package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.engines.Engines;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.testing.TestingServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class PostgresTest {
    private final SqlStore store = Engine.POSTGRESQL.sql();
    private final String table = Engine.newName();

    @AutoClose
    private final Engine.Link link = Engine.POSTGRESQL.connect(false);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "COPY %s (id) FROM stdin;\n7\n\\.\n",
                "copy %s to STDOUT;",
                "-- dump\n\\restrict abc\n\nDELETE FROM %s;"
            })
    void whatOnlyPsqlRunsIsNamedAsSuch(String script) {
        store.create(table, 2);

        assertThat(link.call("db.execute_sql_script", "sql_script", script.formatted(table))
                        .text())
                .contains("pg_dump --inserts");
        assertThat(link.text("db.execute_sql", "sql", "SELECT 70 + COUNT(*) FROM " + table))
                .contains("72");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            true                                      | true
            (-9223372036854775808)::int8              | "-9223372036854775808"
            (-32768)::int2                            | -32768
            NULL::int                                 | null
            0.1::float4                               | 0.1
            0.1::float8 + 0.2::float8                 | 0.30000000000000004
            ''::bytea                                 | ""
            'NaN'::float8                             | "NaN"
            'NaN'::numeric                            | "NaN"
            1.50::money                               | "$1.50"
            '\\xdead'::bytea                          | "dead"
            B'101'                                    | "101"
            '2024-03-31 02:30:00.123456'::timestamp   | "2024-03-31 02:30:00.123456"
            '2024-03-31 02:30+02'::timestamptz        | "2024-03-31 00:30:00+00"
            'infinity'::date                          | "infinity"
            '0044-03-15 BC'::date                     | "0044-03-15 BC"
            '24:00'::time                             | "24:00:00"
            '1 mon 2 sec'::interval                   | "1 mon 00:00:02"
            ARRAY[9007199254740993, NULL]             | "{9007199254740993,NULL}"
            '{"a": 1}'::jsonb ? 'a'                   | true
            percentile_cont(0.9) WITHIN GROUP (ORDER BY 1) | 1.0
            $tag$it's; DROP$tag$                      | "it's; DROP"
            """)
    void valuesAreAsTheServerPrintsThem(String expression, String json) {
        for (String tool : List.of("db.query", "db.execute_sql")) {
            assertThat(link.call(tool, "sql", "SELECT " + expression + " AS v", "output_format", "json")
                            .ok()
                            .at("/result_sets/0/rows/0/v"))
                    .hasToString(json);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void floatsAreExactWhateverTheRoleSays(boolean readOnly) {
        store.execute("CREATE ROLE %1$s LOGIN PASSWORD '%2$s'; ALTER ROLE %1$s SET extra_float_digits = 0"
                .formatted(table, TestingServer.PASSWORD));
        Endpoint endpoint =
                new Endpoint(ConnectionUri.parse(store.uri(table)), new Secret(TestingServer.PASSWORD), readOnly);

        try (SqlSession session = (SqlSession) Engines.open(endpoint)) {
            assertThat(TextRow.query(session, "SELECT 0.1::float8 + 0.2::float8 AS v")
                            .getFirst()
                            .text("v"))
                    .isEqualTo("0.30000000000000004");
        }
    }

    @Test
    void detailsHaveKeysInBothDirections() {
        store.execute("""
                CREATE SCHEMA "Shop";
                CREATE TABLE "Shop".customers (id int PRIMARY KEY, name text NOT NULL DEFAULT 'x');
                CREATE TABLE "Shop".orders (id int PRIMARY KEY, customer int REFERENCES "Shop".customers);
                COMMENT ON COLUMN "Shop".customers.name IS 'as printed';
                CREATE FUNCTION "Shop".twice(n int) RETURNS int LANGUAGE sql RETURN 2 * n""");

        assertThat(link.text("db.get_schema", "schema_name", "Shop")).isEqualTo("""
                customers(id integer PK, name text NOT NULL "as printed")
                orders(id integer PK, customer integer -> customers.id)
                """);
        assertThat(link.text("db.get_object_details", "object_name", "Shop.customers"))
                .contains("orders_customer_fkey", "as printed");
        assertThat(link.text(
                        "db.get_object_details",
                        "schema_name",
                        "Shop",
                        "object_name",
                        "twice",
                        "object_type",
                        "function"))
                .contains("integer");
        assertThat(link.text("db.search_objects", "pattern", "orders_p*", "object_type", "index"))
                .contains("orders_pkey");
        assertThat(link.text(
                        "db.query", "schema_name", "Shop", "sql", "EXPLAIN (ANALYZE, BUFFERS) SELECT * FROM orders"))
                .contains("actual time");
    }

    @Test
    void aCommitOfAnAbortedTransactionIsNoSuccess() {
        store.create(table, 1);
        link.call("db.execute_sql", "sql", "BEGIN").ok();
        link.call("db.execute_sql", "sql", "DELETE FROM " + table).ok();
        assertThat(link.call("db.execute_sql", "sql", "SELECT 1 / 0").error()).contains("ROLLBACK");

        assertThat(link.call("db.execute_sql", "sql", "COMMIT").error()).contains("rolled back");
        assertThat(store.column("SELECT n FROM " + table)).hasSize(1);
    }

    @Test
    void aPageOfAQueryThatWritesIsCommitted() {
        store.create(table, 3);
        store.execute(
                "CREATE FUNCTION %1$s() RETURNS int LANGUAGE sql AS 'DELETE FROM %1$s RETURNING 7'".formatted(table));

        assertThat(link.text("db.execute_sql", "sql", "SELECT " + table + "()", "limit", 5))
                .contains(":7");
        assertThat(store.column("SELECT n FROM " + table)).isEmpty();
    }

    @Test
    void aCutReplyDoesNotCutTheWrite() {
        store.create(table, 5_000);

        JsonNode reply = link.call("db.execute_sql", "sql", "UPDATE " + table + " SET n = -1 RETURNING n")
                .ok();

        assertThat(reply.findValue("truncated").asBoolean()).isTrue();
        assertThat(store.column("SELECT DISTINCT n FROM " + table)).containsExactly("-1");
    }

    @ParameterizedTest
    @EnumSource(
            value = Engine.class,
            names = {"POSTGRESQL", "PGBOUNCER", "CLICKHOUSE"})
    void withOurGuardOffTheServerRefusesWrites(Engine engine) {
        engine.sql().create(table, 1);
        List<String> writes = new ArrayList<>(List.of("INSERT INTO " + table + " VALUES (1)", "DROP TABLE " + table));
        if (engine != Engine.CLICKHOUSE) {
            engine.sql()
                    .execute("CREATE FUNCTION %1$s() RETURNS int LANGUAGE sql AS 'DELETE FROM %1$s RETURNING n'"
                            .formatted(table));
            writes.add("SELECT " + table + "()");
        }
        Endpoint endpoint = new Endpoint(
                ConnectionUri.parse(engine.store().uri(TestingServer.USER)), new Secret(TestingServer.PASSWORD), true);

        try (SqlSession session = (SqlSession) Engines.open(endpoint)) {
            for (String write : writes) {
                assertThatThrownBy(() -> TextRow.query(session, write))
                        .message()
                        .containsPattern("read-?only (transaction|mode)");
            }
        }
        assertThat(engine.sql().column("SELECT n FROM " + table)).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT pg_sleep(30)", "SELECT pg_sleep(30), ';'"})
    void theServerEndsAReadThatNobodyStopsByEitherProtocol(String sql) {
        Endpoint endpoint = new Endpoint(
                ConnectionUri.parse(store.uri(TestingServer.USER)), new Secret(TestingServer.PASSWORD), true);

        try (SqlSession session = (SqlSession) Engines.open(endpoint)) {
            session.startCall(Duration.ZERO);

            assertThatThrownBy(() -> TextRow.query(session, sql)).hasMessageContaining("statement timeout");
            assertThat(TextRow.query(session, "SELECT FROM generate_series(1, 2)"))
                    .hasSize(2);
        }
    }

    @Test
    void doublesAreWrittenAsOnEveryEngine() {
        List<Double> values = List.of(-0.001, -0.00099, 9_999_999.5, 10_000_000.5, 1.5e-7, 1.5e300, 2.0, 0.1 + 0.2);

        assertThat(link.text("db.query", "sql", "SELECT unnest(ARRAY" + values + "::float8[])")
                        .lines()
                        .skip(2))
                .containsExactlyElementsOf(
                        values.stream().map(value -> "|" + value + "|").toList());
    }

    @Test
    void bytesAreTheSameInEachOfTheServersForms() {
        String query = "SELECT '\\x5c7809af'::bytea AS b, NULL::bytea AS n, 0.5::float8 AS d";
        String hex = link.text("db.execute_sql", "sql", query, "output_format", "csv");
        link.call("db.execute_sql", "sql", "SET bytea_output = escape").ok();

        assertThat(link.text("db.execute_sql", "sql", query, "output_format", "csv"))
                .isEqualTo(hex)
                .contains("0x5C7809AF,,0.5");
    }
}
