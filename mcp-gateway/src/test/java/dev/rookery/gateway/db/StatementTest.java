package dev.rookery.gateway.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.contracts.Json;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class StatementTest extends DatabaseTest {
    @Test
    void aResultIsStructuredAndTheSameAsText() {
        ToolReply reply = sql("SELECT 1 AS id, 2 AS id, 3 AS id_2;");

        assertThat(reply.ok()).isEqualTo(json("""
                {'affected_items_count': 0, 'warnings_count': 0,
                 'result_sets': [{'columns': ['id', 'id_2', 'id_2_2'], 'rows': [{'id': 1, 'id_2': 2, 'id_2_2': 3}]}]}"""));
        assertThat(Json.MAPPER.readTree(reply.text())).isEqualTo(reply.json());
    }

    @Test
    void writesCountChangedRowsAndShowWarnings() {
        given("CREATE TABLE t (id INT PRIMARY KEY AUTO_INCREMENT, n INT)", "INSERT INTO t VALUES (1, 1), (2, 2)");

        assertThat(sql("UPDATE t SET n = 2").ok())
                .isEqualTo(json("{'affected_items_count': 1, 'result_sets': [], 'warnings_count': 0}"));
        assertThat(value("SELECT ROW_COUNT()").asInt()).isEqualTo(1);
        JsonNode ignored = sql("INSERT IGNORE INTO t VALUES (?, 0), (NULL, 3)", "params", List.of(1))
                .ok();
        assertThat(ignored.get("warnings_count").asInt()).isEqualTo(1);
        assertThat(ignored.at("/warnings/0/code").asInt()).isEqualTo(1062);
        assertThat(value("SELECT LAST_INSERT_ID()").asInt()).isEqualTo(3);
        assertThat(sql("SELECT CAST('x' AS SIGNED) FROM t").ok().get("warnings"))
                .isNotEmpty();
        assertThat(sql("SELECT 1").ok().has("warnings")).isFalse();
    }

    @Test
    void theRowCountOutlivesTheReadingOfWarnings() {
        given("CREATE TABLE t (id INT PRIMARY KEY)", "INSERT INTO t VALUES (1)");

        sql("INSERT IGNORE INTO t VALUES (1), (2), (3)").ok();
        assertThat(sql("SELECT row_count(), ROW_COUNT( ) + ? AS more, 'ROW_COUNT()' AS word", "params", List.of(5))
                        .ok()
                        .at("/result_sets/0/rows/0"))
                .isEqualTo(json("{'row_count()': 2, 'more': 7, 'word': 'ROW_COUNT()'}"));
        assertThat(value("SELECT ROW_COUNT()").asInt()).isEqualTo(-1);

        sql("INSERT IGNORE INTO t VALUES (1), (4)").ok();
        assertThat(sql("GET DIAGNOSTICS @n = ROW_COUNT").error()).contains("changed 1 rows", "SET @n");
        sql("SET @n = ROW_COUNT()").ok();
        assertThat(value("SELECT @n").asInt()).isEqualTo(1);

        sql("INSERT IGNORE INTO t VALUES (1), (5)").ok();
        sql("CREATE PROCEDURE p() BEGIN DELETE FROM t; SELECT ROW_COUNT() AS n; END")
                .ok();
        assertThat(value("CALL p()").asInt()).isEqualTo(5);
    }

    @Test
    void aTransactionSpansCallsAndClosingRollsItBack() {
        given("CREATE TABLE t (n INT)");
        sql("BEGIN").ok();
        sql("INSERT INTO t VALUES (1)").ok();
        assertThat(value("SELECT COUNT(*) FROM t").asInt()).isEqualTo(1);

        assertThat(call("db.close").ok()).isEqualTo(json("{'result': null}"));
        assertThat(server.value("SELECT COUNT(*) FROM " + schema + ".t FOR UPDATE"))
                .isEqualTo("0");
        id = gateway.connect(vendor.name());
    }

    @Test
    void aProcedureGivesEachOfItsResultSets() {
        given(
                "CREATE PROCEDURE p(n INT, OUT twice INT) BEGIN SELECT n AS a; SELECT 'x' AS b FROM DUAL WHERE FALSE; SET twice = 2 * n; END");

        assertThat(sql("CALL p(?, @twice)", "params", List.of(4)).ok().get("result_sets"))
                .isEqualTo(json("[{'columns': ['a'], 'rows': [{'a': 4}]}, {'columns': ['b'], 'rows': []}]"));
        assertThat(value("SELECT @twice").asInt()).isEqualTo(8);
    }

    @Test
    void pagesSayWhetherThereAreMore() {
        String query = "SELECT i FROM " + numbers(1) + " ORDER BY i -- digits";

        assertThat(set(query, "limit", 2, "offset", 7))
                .isEqualTo(json("{'columns': ['i'], 'rows': [{'i': 7}, {'i': 8}], 'has_more_pages': true}"));
        assertThat(set(query, "limit", 2, "offset", 8).get("has_more_pages").asBoolean())
                .isFalse();
        assertThat(set(query, "limit", 0)).isEqualTo(json("{'columns': ['i'], 'rows': [], 'has_more_pages': true}"));
    }

    @Test
    void aStatementWithItsOwnLimitRunsAsWrittenAndSaysSo() {
        JsonNode result = sql("SELECT i FROM " + numbers(1) + " LIMIT 5", "limit", 2, "offset", 1)
                .ok();

        assertThat(result.at("/result_sets/0/rows")).hasSize(5);
        assertThat(result.at("/result_sets/0").has("has_more_pages")).isFalse();
        assertThat(result.get("note").asString()).contains("ran as written");
    }

    @Test
    void exactlyTheCapIsWholeAndOneMoreIsCut() {
        assertThat(set("SELECT i FROM " + numbers(3)).has("truncated")).isFalse();

        JsonNode cut = set("SELECT i FROM " + numbers(3) + " UNION ALL SELECT 1");
        assertThat(cut.get("rows")).hasSize(1_000);
        assertThat(cut.get("truncated").asBoolean()).isTrue();
        assertThat(cut.get("note").asString()).contains("1000 rows", "limit");

        assertThat(set("SELECT i FROM " + numbers(4), "limit", 50_000).has("truncated"))
                .isFalse();
        JsonNode capped = set("SELECT i FROM " + numbers(5), "limit", 50_000);
        assertThat(capped.get("rows")).hasSize(10_000);
        assertThat(capped.get("truncated").asBoolean()
                        && capped.get("has_more_pages").asBoolean())
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "table", "markdown", "csv"})
    void wideRowsAreCutBySize(String format) {
        JsonNode cut = set("SELECT REPEAT('é', 500) AS s FROM " + numbers(3), "output_format", format);

        String rows = format.equals("json")
                ? cut.get("rows").toString()
                : cut.get("table").asString();
        assertThat(rows.getBytes(UTF_8).length).isBetween(63_000, 65_537);
        assertThat(cut.get("note").asString()).contains("65536 bytes");
    }

    @Test
    void aRowTooLargeToShowIsLeftOutAndTheNextCallWorks() {
        JsonNode cut = set("SELECT REPEAT('a', 9000000) AS a, REPEAT('b', 9000000) AS b", "limit", 1);

        assertThat(cut.get("rows")).isEmpty();
        assertThat(cut.get("truncated").asBoolean()).isTrue();
        assertThat(value("SELECT REPEAT('a', 5000000)", "limit", 1).asString()).hasSize(5_000_000);
    }

    @Test
    void aCutDoesNotUndoWhatAStoredFunctionWrites() {
        given(
                "CREATE TABLE t (i INT PRIMARY KEY) SELECT i FROM " + numbers(2),
                "CREATE TABLE seen (i INT)",
                "CREATE FUNCTION notes(i INT) RETURNS TEXT DETERMINISTIC BEGIN INSERT INTO seen VALUES (i); DO SLEEP(0.005); RETURN REPEAT('x', 30000); END");

        assertThat(set("SELECT notes(i) FROM t").get("truncated").asBoolean()).isTrue();

        assertThat(value("SELECT COUNT(*) FROM seen").asInt()).isEqualTo(100);
    }

    @Test
    void aWrongNumberOfParametersRunsNothing() {
        given("CREATE TABLE t (a INT, b INT)");

        sql("INSERT INTO t VALUES (?, ?)", "params", List.of(1)).error();
        sql("INSERT INTO t VALUES (?, 2)", "params", List.of(1, 2)).error();

        assertThat(value("SELECT COUNT(*) FROM t").asInt()).isZero();
    }

    @Test
    void anEndlessResultIsCutAndStopped() {
        given("CREATE TABLE t (i INT PRIMARY KEY) SELECT i FROM " + numbers(3));
        sql("SET @kept = 1").ok();

        JsonNode result = sql("SELECT a.i FROM t a, t b, t c", "timeout", 60).ok();

        assertThat(result.at("/result_sets/0/truncated").asBoolean()).isTrue();
        assertThat(result.get("note").asString()).contains("stopped on the server");
        // MySQL may heed nothing short of a hang-up.
        JsonNode next = sql("SELECT @kept AS kept").ok();
        boolean hungUp = result.get("note").asString().contains("ending the session");
        assertThat(hungUp && isMariaDb()).isFalse();
        assertThat(next.has("session_restarted"))
                .isEqualTo(hungUp)
                .isEqualTo(next.at("/result_sets/0/rows/0/kept").isNull());
        await().until(() -> server.column(
                        "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT a.i FROM%'")
                .isEmpty());
    }

    @Test
    void aProcedureRunsToItsEndThoughItsRowsAreCut() {
        given(
                "CREATE TABLE t (n INT)",
                "CREATE PROCEDURE p() BEGIN SELECT i FROM " + numbers(6) + "; INSERT INTO t VALUES (1); END");

        assertThat(set("CALL p()").get("truncated").asBoolean()).isTrue();
        assertThat(value("SELECT COUNT(*) FROM t").asInt()).isEqualTo(1);
    }

    @Test
    void columnMetadataNamesTypesAndFlags() {
        given(
                "CREATE TABLE t (a INT UNSIGNED PRIMARY KEY AUTO_INCREMENT, b BLOB, c JSON, d ENUM('x'), e TIMESTAMP NULL, f TEXT, g SET('x'), h BIT)");

        JsonNode metadata =
                set("SELECT *, NULL FROM t", "column_metadata", true).get("column_metadata");

        assertThat(texts(metadata, "type"))
                .containsExactly("INT", "BYTES", "JSON", "ENUM", "DATETIME", "STRING", "SET", "BIT", "NULL");
        assertThat(metadata.at("/0/flags"))
                .isEqualTo(json("['NOT_NULL', 'UNSIGNED', 'AUTO_INCREMENT', 'NUM', 'PRI_KEY']"));
    }

    @Test
    void textFormatsKeepValuesAsText() {
        given(
                "CREATE TABLE t (n DECIMAL(4,1), s TEXT, b BIT(9), x BLOB)",
                "INSERT INTO t VALUES (-1.5, '=日|\\n\"', 5, x'AB'), (100, '', NULL, NULL)");

        assertThat(set("SELECT * FROM t", "output_format", "table").get("table").asString())
                .isEqualTo("""
                +-------+---------+--------+------+
                | n     | s       | b      | x    |
                +-------+---------+--------+------+
                |  -1.5 | =日|\\n" | 0x0005 | 0xAB |
                | 100.0 |         | NULL   | NULL |
                +-------+---------+--------+------+""");
        assertThat(set("SELECT * FROM t", "output_format", "MD").get("table").asString())
                .isEqualTo("""
                |n|s|b|x|
                |---|---|---|---|
                |-1.5|=日\\|<br>"|0x0005|0xAB|
                |100.0||NULL|NULL|
                """);
        assertThat(set("SELECT * FROM t", "output_format", "csv").get("table").asString())
                .isEqualTo("n,s,b,x\r\n-1.5,\"'=日|\n\"\"\",0x0005,0xAB\r\n100.0,\"\",,\r\n");
        assertThat(set("SELECT n, n FROM t WHERE FALSE", "output_format", "table"))
                .isEqualTo(json("{'table': '+---+---+\\n| n | n |\\n+---+---+', 'row_count': 0}"));
    }

    @Test
    void aFailedStatementGivesTheServersCodeAndTheNextStep() {
        ToolReply reply = sql("SELECT * FROM nowhere");

        assertThat(reply.error()).contains("1146", "nowhere", "db_list_objects");
        assertThat(reply.json().get("error_code").asInt()).isEqualTo(1146);
        assertThat(reply.json().get("sql_state").asString()).isEqualTo("42S02");
        assertThat(value("SELECT 1").asInt()).isEqualTo(1);
    }

    @Test
    void aFailureAfterSomeRowsIsAFailure() {
        given("CREATE TABLE t (i INT PRIMARY KEY) SELECT i FROM " + numbers(2));

        assertThat(sql("SELECT (SELECT 1 UNION ALL SELECT 2 FROM DUAL WHERE i > 50) FROM t")
                        .error())
                .contains("1242");
    }

    @Test
    void badCallsRunNothing() throws IOException {
        given("CREATE TABLE t (n INT)");
        Path local = Files.writeString(files.resolve("rows.txt"), "1\n");

        assertThat(sql("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)").error())
                .contains("db_execute_sql_script");
        assertThat(sql("INSERT INTO t VALUES (?)").error()).contains("1 placeholders", "0 values");
        assertThat(sql("INSERT INTO t VALUES (?)", "params", List.of(1, 2)).error())
                .contains("1 placeholders", "2 values");
        assertThat(sql("SELECT ?, ?", "params", List.of("one")).error()).contains("2 placeholders", "1 values");
        assertThat(sql("INSERT INTO t VALUES (1)", "offset", 1).error()).contains("`offset` needs `limit`");
        assertThat(sql(
                                "INSERT INTO t VALUES (1)",
                                "limit",
                                -1,
                                "output_format",
                                "pdf",
                                "parms",
                                1,
                                "params",
                                List.of(List.of()))
                        .error())
                .contains(
                        "`limit` must be",
                        "json, table, markdown, csv",
                        "`parms` is not an argument",
                        "`params` must be");
        assertThat(sql(" -- nothing").error()).contains("no statement");
        assertThat(sql("LOAD DATA LOCAL INFILE '" + local + "' INTO TABLE t").error())
                .contains("LOAD DATA LOCAL off");
        assertThat(value("SELECT COUNT(*) FROM t").asInt()).isZero();
    }

    @Test
    void preparedStatementsDoNotPileUpOnTheServer() {
        int before = Integer.parseInt(preparedCount());
        for (int i = 0; i < 30; i++) {
            sql("SELECT ?", "params", List.of(i)).ok();
            sql("SELECT nothing").error();
            sql("DO ?", "params", List.of(i, i)).error();
        }

        assertThat(Integer.parseInt(preparedCount())).isLessThanOrEqualTo(before + 1);
    }

    private String preparedCount() {
        return set("SHOW GLOBAL STATUS LIKE 'Prepared_stmt_count'")
                .at("/rows/0/Value")
                .asString();
    }
}
