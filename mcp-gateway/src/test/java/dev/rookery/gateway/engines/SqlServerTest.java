package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Microsoft's driver against a fake of the protocol. No SQL of ours is judged here. */
class SqlServerTest {
    @AutoClose
    private final FakeSqlServer server = new FakeSqlServer();

    private final String uri = "mssql://tester@127.0.0.1:" + server.port() + "/shop";

    SqlServerTest() throws IOException {}

    @Test
    void valuesAreExactAndAReadIsRolledBack() {
        try (Engine.Link link = Engine.connect(uri + "?encrypt=false", true)) {
            String row = link.text("db.query", "sql", "SELECT * FROM exact")
                    .lines()
                    .toList()
                    .getLast();

            assertThat(row)
                    .isEqualToIgnoringCase(
                            "|" + String.join("|", EngineContractTest.EXACT) + "|2024-02-29 23:59:59.9999999|");
            assertThat(server.heard().getLast()).contains("ROLLBACK TRAN");
        }
    }

    @Test
    void aReadIsCutByACancelAndNotByRowCountWhichWouldReachIntoFunctions() {
        try (Engine.Link link = Engine.connect(uri + "?encrypt=false", true)) {
            assertThat(link.text("db.query", "sql", "SELECT * FROM endless", "limit", 3))
                    .contains("Cut at the cap of 3 rows", "stopped on the server");
            assertThat(link.text("db.query", "sql", "SELECT * FROM exact")).contains("2024-02-29");
            assertThat(server.heard()).contains(FakeSqlServer.CANCEL).noneMatch(batch -> batch.contains("ROWCOUNT"));
        }
    }

    @Test
    void aWriteNeverReachesTheServer() {
        try (Engine.Link link = Engine.connect(uri + "?encrypt=false", true)) {
            assertThat(link.call("db.execute_sql", "sql", "SELECT 1 DELETE FROM orders")
                            .error())
                    .contains("read-only");
            assertThat(server.heard()).isNotEmpty().noneMatch(batch -> batch.contains("orders"));
        }
    }

    @Test
    void aTimeoutCancelsOnTheServer() {
        try (Engine.Link link = Engine.connect(uri + "?encrypt=false", true)) {
            assertThat(link.call("db.query", "sql", "SELECT * FROM slow", "timeout", 1)
                            .error())
                    .contains("1 s");
            await().until(() -> server.heard().contains(FakeSqlServer.CANCEL));
            assertThat(link.text("db.query", "sql", "SELECT * FROM exact")).contains("2024-02-29");
        }
    }

    @Test
    void aServerWithoutEncryptionIsRefusedByDefault() {
        assertThatThrownBy(() -> Engine.connect(uri, true)).hasMessageContaining("SSL");
    }
}
