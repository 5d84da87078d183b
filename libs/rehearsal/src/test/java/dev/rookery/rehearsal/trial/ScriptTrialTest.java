package dev.rookery.rehearsal.trial;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.rehearsal.Scripts;
import dev.rookery.testing.TestingServer;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScriptTrialTest {
    private static final Duration AMPLE = Duration.ofMinutes(2);

    @ParameterizedTest
    @EnumSource(TestingServer.Vendor.class)
    void theServerTellsHowItAltersAndTheFirstErrorStops(TestingServer.Vendor vendor) {
        TestingServer server = TestingServer.shared(vendor);
        Scripts.create(
                server,
                "trial",
                "CREATE TABLE t (id INT PRIMARY KEY, a INT, b TEXT); INSERT INTO t VALUES (1, 1, 'x'), (2, 1, 'y'); CREATE TABLE blank (id INT, a INT)");
        List<StatementReport> reports = Scripts.report(server, """
                ALTER TABLE trial.t ADD c INT -- why
                ;
                USE trial;
                CREATE INDEX by_a ON t (a);
                ALTER TABLE t MODIFY a VARCHAR(9);
                ALTER TABLE t ADD FULLTEXT (b), ALGORITHM = DEFAULT, LOCK DEFAULT;
                ALTER TABLE t ADD KEY by_c (c), LOCK = SHARED;
                DROP INDEX by_c ON t;
                ALTER TABLE blank ADD d INT, ALGORITHM = COPY;
                ALTER TABLE blank PARTITION BY HASH (id) PARTITIONS 2;
                UPDATE IGNORE t SET a = 'far too long' WHERE id = 1;
                SELECT * FROM t;
                ALTER TABLE t ADD UNIQUE (c), MODIFY c INT NOT NULL DEFAULT 0;
                DROP TABLE t""", AMPLE);

        assertThat(reports)
                .extracting(report -> report.algorithm() + " " + report.blocksWrites())
                .containsExactly(
                        "INSTANT false",
                        "null null",
                        "IN_PLACE false",
                        "COPY true",
                        "IN_PLACE true",
                        "IN_PLACE true",
                        "IN_PLACE false",
                        "COPY true",
                        "COPY true",
                        "null null",
                        "null null",
                        "null null");
        assertThat(reports.get(3).rowsChanged()).isEqualTo(2);
        assertThat(reports.get(9).rowsChanged()).isEqualTo(1);
        assertThat(reports.get(9).warnings()).singleElement().asString().contains("truncated");
        assertThat(reports.getLast())
                .matches(report -> report.line() == 13 && report.outcome().equals("failed"));
        assertThat(server.column("SELECT a FROM trial.t ORDER BY id")).containsExactly("far too l", "1");
    }

    @Test
    void aStatementThatNeverEndsIsGivenUp() {
        assertThat(Scripts.report(
                        TestingServer.shared(TestingServer.Vendor.MARIADB),
                        "DO SLEEP(600); SELECT 1",
                        Duration.ofMillis(200)))
                .singleElement()
                .extracting(StatementReport::error)
                .asString()
                .contains("stopped after");
    }
}
