package dev.rookery.masking.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.masking.Masking;
import dev.rookery.testing.TestingServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The checks that a masked session sends between the caller's statements: what they hide, and what they catch. */
class OwnStatementsTest {
    private static final String[] PEOPLE = {
        "CREATE TABLE people (id INT, city VARCHAR(80), email VARCHAR(80))",
        "INSERT INTO people VALUES (1, 'Oslo', 'a@example.com'), (2, 'Rome', 'b@example.com'), (3, 'Bern', NULL)",
        "CREATE TABLE log (v VARCHAR(80))",
        "CREATE VIEW beneath AS SELECT city AS v FROM people"
    };
    private static final String CHANGE_THREE = "UPDATE people SET id = id + 10";
    private static final String FIND_THREE = "SELECT SQL_CALC_FOUND_ROWS id FROM people LIMIT 1";

    @ParameterizedTest
    @EnumSource(TestingServer.Vendor.class)
    void aCountIsTheCallersOwnOrIsRefused(TestingServer.Vendor vendor) {
        TestingServer server = TestingServer.shared(vendor);
        try (SqlSession session = masked(server, "counts")) {
            server.execute("USE counts", "CREATE VIEW counted AS SELECT ROW_COUNT() AS a, FOUND_ROWS() AS b");
            for (String count : List.of("ROW_COUNT()", "FOUND_ROWS()")) {
                String before = count.startsWith("ROW") ? CHANGE_THREE : FIND_THREE;
                for (String alone : List.of("SELECT %s AS n", "SELECT %s AS n FROM DUAL", "SELECT %s AS n")) {
                    run(session, before);
                    assertThat(n(session, alone.formatted(count))).as(alone).isEqualTo("3");
                }
                run(session, before, "CREATE TABLE kept AS SELECT " + count + " AS n");
                assertThat(n(session, "SELECT n FROM kept")).isEqualTo("3");
                run(session, "DROP TABLE kept");

                for (String beside : List.of(
                        "SELECT %s FROM people",
                        "SELECT %s, (SELECT 1 FROM DUAL) FROM people",
                        "INSERT INTO log SELECT %s FROM DUAL",
                        "UPDATE log SET v = %s",
                        "SET @n = (SELECT %s FROM people LIMIT 1)",
                        "CREATE TABLE kept AS SELECT %s AS n FROM people",
                        "SELECT %s, ST_X(POINT(1, 2))",
                        "SELECT * FROM counted",
                        "PREPARE s FROM 'INSERT INTO log VALUES (%s)'",
                        "PREPARE s FROM 'SELECT %s INTO @n'")) {
                    // The second may rest on a remembered verdict.
                    for (int call = 0; call < 2; call++) {
                        assertThatThrownBy(
                                        () -> run(session, before, beside.formatted(count)),
                                        beside.replace("%s", count))
                                .hasMessageContaining("Rookery's own check");
                    }
                }
            }
            assertThatThrownBy(() -> run(session, FIND_THREE, "INSERT INTO log VALUES (1)", "SELECT FOUND_ROWS()"))
                    .hasMessageContaining("Rookery's own check");
        }
    }

    @ParameterizedTest
    @EnumSource(TestingServer.Vendor.class)
    void warningsThatACheckHasClearedAreNotShownAsNone(TestingServer.Vendor vendor) {
        try (SqlSession session = masked(TestingServer.shared(vendor), "warned")) {
            run(session, "SELECT SLEEP(0.03), CAST(city AS SIGNED) FROM people LIMIT 1");
            for (String report : List.of("SHOW WARNINGS", "SHOW COUNT(*) WARNINGS", "SELECT @@warning_count")) {
                assertThatThrownBy(() -> run(session, report), report).hasMessageContaining("has cleared");
            }

            run(session, "SELECT SLEEP(0.03), CAST(email AS SIGNED) FROM people LIMIT 1 FOR UPDATE");
            assertThat(TextRow.texts(TextRow.query(session, "SHOW WARNINGS"), "Code"))
                    .containsExactly("1292");
        }
    }

    @Test
    void aRememberedWriteMeetsANewTrigger() {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        try (SqlSession session = masked(server, "größe")) {
            String write = "INSERT INTO log VALUES ('x')";
            run(session, write, write);
            server.execute("USE `größe`", """
                    CREATE TRIGGER tells BEFORE INSERT ON log FOR EACH ROW BEGIN
                      SET @m = (SELECT MIN(email) FROM people); SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = @m;
                    END""");

            assertThatThrownBy(() -> run(session, write))
                    .hasMessageContaining("withheld")
                    .hasMessageNotContaining("example.com");
        }
    }

    @Test
    void aNewTableThatWaitsForAnothersDdlTakesNothingProtected() throws Exception {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        String waiting = "SELECT id FROM information_schema.processlist WHERE state LIKE '%metadata lock'";
        try (SqlSession session = masked(server, "queued");
                Connection reader = server.connect();
                Statement holding = reader.createStatement()) {
            reader.setAutoCommit(false);
            holding.execute("SELECT * FROM queued.beneath");
            Thread.startVirtualThread(() ->
                    server.execute("USE queued", "CREATE OR REPLACE VIEW beneath AS SELECT email AS v FROM people"));
            await().until(() -> server.column(waiting).size() == 1);
            CompletableFuture<Void> copy =
                    CompletableFuture.runAsync(() -> run(session, "CREATE TABLE kept AS SELECT v FROM beneath"));
            await().until(() -> server.column(waiting).size() == 2);
            reader.commit();

            assertThatThrownBy(copy::join).hasMessageContaining("would copy a value");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"INSERT INTO log SELECT v FROM beneath", "CREATE TABLE kept AS SELECT v FROM beneath"})
    void aSqliteWriteThatWaitsForAnothersDdlTakesNothingProtected(String write, @TempDir Path folder) throws Exception {
        Endpoint file = new Endpoint(
                ConnectionUri.parse("sqlite://" + Files.createFile(folder.resolve("a.db"))), Secret.EMPTY, false);
        try (SqlSession other = (SqlSession) Masking.open(file);
                SqlSession session = (SqlSession) Masking.open(file.withMask(MaskRules.DEFAULT))) {
            run(other, "PRAGMA journal_mode = WAL");
            run(other, PEOPLE);
            run(session, "BEGIN", write, "ROLLBACK");
            run(other, "BEGIN", "DROP VIEW beneath", "CREATE VIEW beneath AS SELECT email AS v FROM people");
            assertThat(n(session, "SELECT min(v) AS n FROM beneath")).isEqualTo("Bern");

            FutureTask<Void> copy = new FutureTask<>(() -> run(session, write), null);
            Thread writer = Thread.ofPlatform().start(copy);
            // No query shows who waits for SQLite's lock, but only a statement that waits stays in the library.
            await().during(Duration.ofMillis(200))
                    .until(() -> Stream.of(writer.getStackTrace())
                            .anyMatch(frame -> frame.getMethodName().equals("step")));
            run(other, "COMMIT");

            assertThatThrownBy(copy::get).hasMessageContaining("would copy a value");
            assertThat(n(other, "SELECT count(*) AS n FROM log")).isEqualTo("0");
        }
    }

    private static SqlSession masked(TestingServer server, String schema) {
        server.execute(
                Stream.concat(Stream.of("CREATE DATABASE `" + schema + "`", "USE `" + schema + "`"), Stream.of(PEOPLE))
                        .toArray(String[]::new));
        return (SqlSession) Masking.open(new Endpoint(
                ConnectionUri.parse(server.uri()).withSchema(schema),
                new Secret(TestingServer.PASSWORD),
                false,
                MaskRules.DEFAULT));
    }

    private static void run(SqlSession session, String... statements) {
        Stream.of(statements).forEach(sql -> TextRow.query(session, sql));
    }

    private static String n(SqlSession session, String sql) {
        return TextRow.query(session, sql).getFirst().text("n");
    }
}
