package dev.rookery.gateway.db;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ScriptTest extends DatabaseTest {
    private ToolReply script(String text, Object... more) {
        return call(
                "db.execute_sql_script",
                Stream.concat(Stream.of("sql_script", text), Stream.of(more)).toArray());
    }

    private ToolReply scriptFile(Path file) {
        return call("db.execute_sql_script", "file_path", file);
    }

    @Test
    void statementsShareASessionAndRoutinesTakeADelimiter() {
        JsonNode result = script("""
                SET @a = 'x;y';
                -- a comment uses an index
                delimiter //
                CREATE PROCEDURE p() BEGIN SELECT @a AS a; END//
                DELIMITER ;
                CALL p()""").ok();

        assertThat(result.get("success").asBoolean()).isTrue();
        assertThat(result.get("statements_run").asInt()).isEqualTo(3);
        assertThat(texts(result.get("result"), "statement_index")).containsExactly("0", "2", "3");
        assertThat(result.at("/result/2/result_sets/0/rows")).isEqualTo(json("[{'a': 'x;y'}]"));
        assertThat(result.at("/result/2/execution_time").asDouble()).isPositive();
    }

    @Test
    void aFailureIsAnErrorThatSaysWhatTookEffect() {
        String text =
                "CREATE TABLE t (n INT PRIMARY KEY);\nINSERT INTO t VALUES (1);\nINSERT INTO t VALUES (1);\nINSERT INTO t VALUES (2);";

        ToolReply stopped = script(text);

        assertThat(stopped.error())
                .startsWith("Statement 2 (line 3) failed: Error 1062")
                .contains("2 statements took effect");
        assertThat(stopped.json().asObject().deepCopy().without(List.of("result", "error")))
                .isEqualTo(
                        json("{'success': false, 'statements_run': 2, 'statements_failed': 1, 'stopped_early': true}"));
        assertThat(stopped.json().get("error").asString()).startsWith("Statement 2 (line 3) failed: Error 1062");
        assertThat(stopped.json().at("/result/2").propertyNames())
                .containsExactlyInAnyOrder(
                        "statement_index", "execution_time", "statement", "error", "error_code", "sql_state");

        ToolReply all = script(text, "stop_on_error", false);
        assertThat(all.isError()).isTrue();
        assertThat(all.json().get("statements_failed").asInt()).isEqualTo(3);
        assertThat(server.column("SELECT n FROM " + schema + ".t")).containsExactly("1", "2");
    }

    @Test
    void aLostConnectionEndsTheScriptAndTheNextSaysSo() {
        ToolReply lost = script("KILL CONNECTION_ID(); SELECT 1; SELECT 2; SELECT 3", "stop_on_error", false);

        assertThat(lost.isError() && lost.json().get("stopped_early").asBoolean())
                .isTrue();
        JsonNode next = script("SELECT nothing; SELECT 1", "stop_on_error", false)
                .json()
                .get("result");
        assertThat(next.get(0).get("session_restarted").asBoolean()).isTrue();
        assertThat(next.get(1).has("session_restarted")).isFalse();
    }

    @Test
    void splittingFollowsTheSessionsMode() {
        JsonNode entries = script(
                        "SET sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI_QUOTES'; SELECT 'a\\' AS \"b;\"; SELECT 2",
                        "report_sql_mode",
                        true)
                .ok()
                .get("result");

        assertThat(entries.at("/1/result_sets/0/rows/0/b;").asString()).isEqualTo("a\\");
        assertThat(entries.at("/2/ansi_quotes").asBoolean()).isTrue();
        assertThat(entries.at("/2/sql_mode").asString()).isEqualTo("ANSI_QUOTES,NO_BACKSLASH_ESCAPES");
    }

    @Test
    void includesAreReadFromAllowedFoldersAndNamedInTheirEntries() throws IOException {
        Path part = Files.writeString(files.resolve("part.sql"), "SELECT 1;\nSELECT 2 AS two;\nSELECT 3;\n");
        Path main = Files.writeString(
                files.resolve("main.sql"), "\uFEFFSELECT 'a\r\nb' AS s;\r\nSOURCE 'part.sql'[ln2:ln2];\r\n");

        JsonNode entries = scriptFile(main).ok().get("result");

        assertThat(entries).hasSize(2);
        assertThat(entries.at("/0/result_sets/0/rows/0/s").asString()).isEqualTo("a\r\nb");
        assertThat(entries.at("/1/source")).isEqualTo(json("{'file': '" + part + "', 'line': 2}"));
        assertThat(script("SOURCE 'part.sql';", "source_dir", files)
                        .ok()
                        .get("statements_run")
                        .asInt())
                .isEqualTo(3);
    }

    @Test
    void aRefusedPathOrArgumentRunsNothing(@TempDir Path elsewhere) throws IOException {
        Path outside = Files.writeString(elsewhere.resolve("outside.sql"), "CREATE TABLE t (n INT);");
        Files.createSymbolicLink(files.resolve("link.sql"), outside);

        assertThat(scriptFile(outside).error()).contains(outside.toString(), "rookery setup --addPaths=" + elsewhere);
        assertThat(scriptFile(files.resolve("link.sql")).error()).contains("not under an allowed path");
        assertThat(script("CREATE TABLE t (n INT);\nSOURCE '" + outside + "';").error())
                .contains("line 2", "not under an allowed path");
        assertThat(scriptFile(files.resolve("missing.sql")).error()).contains("does not exist");
        assertThat(scriptFile(files).error()).contains(files.toString());
        assertThat(script("SELECT 1", "file_path", outside).error()).contains("Exactly one");
        assertThat(call("db.execute_sql_script").error()).contains("Exactly one");
        assertThat(call("db.execute_sql_script", "file_path", outside, "source_dir", files)
                        .error())
                .contains("source_dir");
        assertThat(server.column("SHOW TABLES FROM " + schema)).isEmpty();
    }

    @Test
    void aLongScriptCountsItsQuietStatementsAndKeepsTheRest() {
        JsonNode result = script("DO 1;".repeat(500) + "SELECT 1; DO 2;").ok();

        assertThat(result.get("statements_run").asInt()).isEqualTo(502);
        assertThat(result.get("result")).hasSize(201);
        assertThat(result.at("/result/200/statement_index").asInt()).isEqualTo(500);
        assertThat(result.get("entries_omitted").asInt()).isEqualTo(301);
    }

    @Test
    void aFileLargerThanTheGatewaysHeapRuns() throws IOException {
        Path file = files.resolve("large.sql");
        try (Writer script = Files.newBufferedWriter(file)) {
            for (int i = 0; i < 300; i++) {
                script.write("SET @total = IFNULL(@total, 0) + LENGTH('" + "x;".repeat(500_000) + "');\n");
            }
        }

        scriptFile(file).ok();

        Files.delete(file);
        assertThat(value("SELECT @total").asDouble()).isEqualTo(300e6);
    }

    @ParameterizedTest
    @ValueSource(strings = {"utf8mb4", "latin1"})
    void aRealDumpWithRawBlobsLoadsByteForByte(String charset) throws Exception {
        TestingServer source = TestingServer.shared(TestingServer.Vendor.MARIADB);
        String original = schema + "_source";
        byte[] noise = new byte[4_000];
        new Random(3).nextBytes(noise);
        source.execute(
                "CREATE DATABASE " + original,
                "USE " + original,
                "CREATE TABLE t (b BLOB, s TEXT)",
                "INSERT INTO t VALUES (x'" + HexFormat.of().formatHex(noise) + "', 'señor\\r\\n')");
        Path dump = files.resolve("dump.sql");
        Process dumper = new ProcessBuilder(
                        "mariadb-dump",
                        "--no-defaults",
                        "-h127.0.0.1",
                        "-P" + source.port(),
                        "-u" + TestingServer.USER,
                        "-p" + TestingServer.PASSWORD,
                        "--default-character-set=" + charset,
                        original)
                .redirectOutput(dump.toFile())
                .start();
        assertThat(dumper.waitFor()).isZero();

        scriptFile(dump).ok();

        JsonNode row = set("SELECT * FROM t WHERE s LIKE 'señor%'").at("/rows/0");
        assertThat(row.get("b").asString()).isEqualTo(HexFormat.of().formatHex(noise));
        assertThat(row.get("s").asString()).isEqualTo("señor\r\n");
    }

    @Test
    void aStatementThatTimesOutEndsTheScript() {
        ToolReply reply = script("DO 1; SELECT SLEEP(60); CREATE TABLE t (n INT)", "timeout", 1);

        assertThat(reply.error()).contains("Statement 1", "timeout of 1 s");
        assertThat(server.column("SHOW TABLES FROM " + schema)).isEmpty();
    }
}
