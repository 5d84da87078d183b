package dev.rookery.gateway.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Timeouts, cancels, lost links and read-only connections, each judged by what the server then shows. */
class InterruptionTest extends DatabaseTest {
    private String endless() {
        given("CREATE TABLE t SELECT i FROM " + numbers(3));
        return "SELECT SUM(a.i * b.i + c.i * d.i) AS " + schema + " FROM t a, t b, t c, t d";
    }

    private int running() {
        return server.column(
                        "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT SUM%" + schema + " %'")
                .size();
    }

    @Test
    void aTimeoutStopsTheQueryOnTheServerAndKeepsTheSession() {
        sql("SET @kept = 1").ok();

        assertThat(sql(endless(), "timeout", 1).error()).contains("timeout of 1 s", "stopped on the server");

        assertThat(running()).isZero();
        assertThat(value("SELECT @kept").asInt()).isEqualTo(1);
    }

    @Test
    void anInterruptedSleepIsNotASuccess() {
        assertThat(sql("SELECT SLEEP(60)", "timeout", 1).error()).contains("timeout of 1 s");
    }

    @Test
    void aCancelStopsTheQueryWhileOtherCallsGoOn() {
        StdioClient.Pending slow = start("db.execute_sql", "sql", endless());
        await().until(() -> running() == 1);
        StdioClient.Pending queued = start("db.execute_sql", "sql", "SELECT 7 AS n");
        gateway.call("db.list_connections").ok();
        assertThat(queued.response()).isNotDone();

        gateway.cancel(slow);

        assertThat(queued.reply().ok().at("/result_sets/0/rows/0/n").asInt()).isEqualTo(7);
        assertThat(running()).isZero();
        assertThat(slow.response()).isNotDone();
    }

    @Test
    void aQueryDoesNotOutliveItsGateway() throws IOException {
        try (StdioClient leaving = TestingRookery.in(home()).stdio()) {
            String query = endless()
                    .replace(
                            "FROM t a, t b, t c, t d", "FROM %1$s.t a, %1$s.t b, %1$s.t c, %1$s.t d".formatted(schema));
            leaving.start("db.execute_sql", "connection_id", vendor.name(), "sql", query);
            await().until(() -> running() == 1);

            leaving.process().getOutputStream().close();

            assertThat(leaving.process().onExit().join().exitValue()).isZero();
            assertThat(running()).isZero();
        }
    }

    @Test
    void aLostLinkFailsOnceAndTheNextResultSaysTheSessionRestarted() {
        server.execute("KILL " + value("SELECT CONNECTION_ID()").asLong());

        assertThat(sql("SELECT 1").error()).contains("was lost", "next call opens a new session");
        call("db.list_schemas").ok();
        assertThat(sql("SELECT * FROM t").error()).contains("session was restarted");
        assertThat(sql("SELECT 1").ok().get("session_restarted").asBoolean()).isTrue();
        assertThat(sql("SELECT 1").ok().has("session_restarted")).isFalse();
    }

    @Test
    void aReadOnlyConnectionReadsAndChangesNothing() {
        given(
                "CREATE TABLE t (n INT)",
                "CREATE FUNCTION writes() RETURNS INT DETERMINISTIC BEGIN INSERT INTO t VALUES (1); RETURN 1; END");
        call("db.close").ok();
        id = gateway.connect(vendor + "-read-only");
        String table = schema + ".t";

        for (String write : List.of(
                "INSERT INTO " + table + " VALUES (1)",
                "DROP TABLE " + table,
                "SET SESSION TRANSACTION READ WRITE",
                "SELECT 1 /*! INTO @a */")) {
            assertThat(sql(write).error()).as(write).contains("read-only");
            assertThat(call("db.execute_sql_script", "sql_script", "SELECT 1;" + write)
                            .error())
                    .as(write)
                    .contains("read-only");
        }
        assertThat(sql("SELECT " + schema + ".writes()")
                        .json()
                        .get("error_code")
                        .asInt())
                .isEqualTo(1792);
        assertThat(value("SELECT COUNT(*) FROM " + table, "limit", 5).asInt()).isZero();
        given("INSERT INTO t VALUES (2)");
        assertThat(value("SELECT REPLACE(n, '2', 'delete') FROM " + table).asString())
                .isEqualTo("delete");
    }
}
