package dev.rookery.gateway.db;

import static dev.rookery.gateway.db.DatabaseTest.addProfile;
import static dev.rookery.gateway.db.DatabaseTest.json;
import static dev.rookery.gateway.db.DatabaseTest.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class SqliteTest {
    @TempDir
    static Path folder;

    static StdioClient gateway;

    String id;
    Path file;

    @BeforeAll
    static void start() {
        gateway = TestingRookery.in(folder.resolve("home")).stdio("--demo");
    }

    @AfterAll
    static void stop() {
        gateway.close();
    }

    @BeforeEach
    void openAnEmptyFile() throws IOException {
        file = Files.createTempFile(folder, "a b?é", ".db");
        addProfile(folder.resolve("home"), null, "sqlite://(" + file + ")", false);
        id = gateway.connect("sqlite://(" + file + ")");
    }

    private ToolReply sql(String sql, Object... more) {
        return gateway.call(
                "db.execute_sql",
                Stream.concat(Stream.of("connection_id", id, "sql", sql), Stream.of(more))
                        .toArray());
    }

    private JsonNode details(String name, String type) {
        return gateway.call(
                        "db.get_object_details",
                        "connection_id",
                        id,
                        "schema_name",
                        "main",
                        "object_name",
                        name,
                        "object_type",
                        type)
                .ok();
    }

    @Test
    void theDemoIsThereToQueryButNotToChange() {
        id = gateway.connect("demo");

        assertThat(gateway.call("db.list_schemas", "connection_id", id)
                        .ok()
                        .at("/result/0/schema_name")
                        .asString())
                .isEqualTo("main");
        assertThat(texts(
                        gateway.call("db.list_objects", "connection_id", id, "schema_name", "main")
                                .ok()
                                .get("result"),
                        "name"))
                .containsExactly("sightings", "sites", "species");
        assertThat(sql("SELECT sum(sightings) AS n FROM species_totals")
                        .ok()
                        .at("/result_sets/0/rows/0/n")
                        .asInt())
                .isEqualTo(600);
        assertThat(sql("DELETE FROM sightings").error()).contains("read-only");
    }

    @Test
    void eachValueKeepsItsOwnType() {
        JsonNode row = sql(
                        "SELECT 9007199254740993 AS a, 0.1 AS b, ? AS c, x'00ff' AS d, NULL AS e, '' AS f, x'' AS g, 9e999 AS h",
                        "params",
                        List.of("é\0😀"))
                .ok()
                .at("/result_sets/0/rows/0");

        assertThat(row)
                .isEqualTo(
                        json(
                                "{'a': '9007199254740993', 'b': 0.1, 'c': 'é\\u0000😀', 'd': '00ff', 'e': null, 'f': '', 'g': '', 'h': 'Infinity'}"));
    }

    @Test
    void textIsReadInAnyEncodingAndDamageIsReported() {
        assertThat(sql("SELECT CAST(x'61ff' AS TEXT) AS s")
                        .ok()
                        .at("/result_sets/0/note")
                        .asString())
                .contains("not valid UTF-8");

        sql("PRAGMA encoding = 'UTF-16'").ok();
        sql("CREATE TABLE t AS SELECT 'é😀' AS s").ok();
        assertThat(sql("SELECT s FROM t").ok().at("/result_sets/0/rows/0/s").asString())
                .isEqualTo("é😀");
    }

    @Test
    void aScriptBuildsASchemaThatCanBeBrowsed() {
        JsonNode result = gateway.call("db.execute_sql_script", "connection_id", id, "sql_script", """
                CREATE TABLE parent (id INTEGER PRIMARY KEY, code TEXT UNIQUE, twice INT AS (id * 2));
                CREATE TABLE child (name TEXT, parent_id INT REFERENCES PARENT);
                CREATE TRIGGER "delete on" AFTER INSERT ON parent BEGIN INSERT INTO child VALUES ('a;', NEW.id); SELECT 1; END;
                INSERT INTO parent (code) VALUES ('x'), ('y');
                CREATE INDEX by_name ON child (name)""")
                .ok();

        assertThat(texts(result.get("result"), "affected_items_count")).containsExactly("0", "0", "0", "2", "0");
        JsonNode parent = details("parent", "table");
        assertThat(texts(parent.get("columns"), "is_generated")).containsExactly("false", "false", "true");
        assertThat(parent.at("/columns/0/id_generation").asString()).isEqualTo("auto_inc");
        assertThat(parent.at("/columns/1/is_unique").asBoolean()).isTrue();
        assertThat(parent.at("/references/0/reference_mapping/column_mapping"))
                .isEqualTo(json("[{'base': 'id', 'ref': 'parent_id'}]"));
        assertThat(details("child", "table").at("/references/0/position").asInt())
                .isEqualTo(102);
        JsonNode trigger = details("delete on", "trigger").get("details");
        assertThat(trigger.get("action_timing").asString() + " "
                        + trigger.get("event_manipulation").asString())
                .isEqualTo("AFTER INSERT");
    }

    @Test
    void noOtherFileIsReachedAndNoStatementIsDropped() {
        Path other = folder.resolve("other.db");
        sql("CREATE TABLE t (n)").ok();

        sql("VACUUM").ok();
        for (String escape :
                List.of("ATTACH '" + other + "' AS o", "VACUUM INTO '" + other + "'", "backup to " + other)) {
            sql(escape).error();
        }
        assertThat(sql("SELECT \"FTS3_tokenizer\"('simple')").error()).contains("outside the database");
        assertThat(sql("INSERT INTO t VALUES (1); INSERT INTO t VALUES (2)").error())
                .contains("more than one statement");

        assertThat(other).doesNotExist();
        assertThat(sql("SELECT * FROM t").ok().at("/result_sets/0/rows")).isEmpty();
    }

    @Test
    void anEndlessQueryIsCutOrTimedOut() {
        String endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT ";

        assertThat(sql(endless + "i FROM n").ok().at("/result_sets/0/truncated").asBoolean())
                .isTrue();
        assertThat(sql(endless + "count(*) FROM n", "timeout", 1).error()).contains("timeout of 1 s");
        assertThat(sql(endless + "i FROM n", "limit", 1, "offset", 4).ok().at("/result_sets/0/rows"))
                .isEqualTo(json("[{'i': 5}]"));
    }

    @Test
    void aMissingFileIsNotCreatedAndAnotherKindIsRefused() throws IOException {
        Files.delete(file);
        assertThat(gateway.call("db.connect", "uri", "sqlite://(" + file + ")").error())
                .contains("there is no file");
        assertThat(file).doesNotExist();

        Files.writeString(file, "a text file that is long enough to be read as a header".repeat(9));
        assertThat(gateway.call("db.connect", "uri", "sqlite://(" + file + ")").error())
                .contains("not a database");
    }
}
