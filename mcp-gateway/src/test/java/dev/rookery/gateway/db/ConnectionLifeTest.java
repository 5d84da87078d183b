package dev.rookery.gateway.db;

import static dev.rookery.gateway.db.DatabaseTest.addProfile;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What happens to a connection id over time, each story with a gateway and a home of its own. */
class ConnectionLifeTest {
    private final TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);

    @TempDir
    Path home;

    private static ToolReply sql(StdioClient gateway, String id, String sql) {
        return gateway.call("db.execute_sql", "connection_id", id, "sql", sql, "timeout", 1);
    }

    private boolean isLoggedIn(ToolReply connectionIdQuery) {
        return !server.column("SELECT id FROM information_schema.processlist WHERE id = "
                        + connectionIdQuery.ok().at("/result_sets/0/rows/0/id"))
                .isEmpty();
    }

    @Test
    void onlyConfiguredConnectionsOpenAndChangesShowAtOnce() {
        try (StdioClient gateway = TestingRookery.in(home).stdio()) {
            assertThat(gateway.call("db.list_connections").ok().get("result")).isEmpty();
            String withPassword = "MYSQL://tester:hunter2@127.0.0.1:" + server.port() + "/";
            assertThat(gateway.call("db.connect", "uri", withPassword).error())
                    .contains("not a configured connection", "db_list_connections", "rookery setup")
                    .doesNotContain("hunter2");

            addProfile(home, "main", server.uri(), false);
            assertThat(gateway.call("db.list_connections").ok().get("result"))
                    .isEqualTo(DatabaseTest.json("""
                    [{'name': 'main', 'uri': '%s', 'engine': 'mariadb', 'env': 'development', 'read_only': false, 'masked': false, 'tunnelled': false}]""".formatted(server.uri())));
            String id = gateway.connect(withPassword);
            gateway.call("db.connect").ok();
            sql(gateway, id, "DO 1").ok();

            addProfile(home, "main", server.uri(), true);
            assertThat(sql(gateway, id, "DO 1").error()).contains("read-only");
            assertThat(sql(gateway, id, "SELECT @@tx_read_only AS n")
                            .ok()
                            .at("/result_sets/0/rows/0/n")
                            .asInt())
                    .isEqualTo(1);

            new ProfileStore(new Home(home)).remove("main");
            assertThat(sql(gateway, id, "SELECT 1").error())
                    .isEqualTo(sql(gateway, "never-issued", "SELECT 1").error())
                    .contains("db_connect");
            assertThat(gateway.log())
                    .contains("Opened " + server.uri(), "Refused")
                    .doesNotContain("hunter2", "DO 1", id);
        }
    }

    @Test
    void anIdleSessionIsClosedAndReopenedUntilTheIdExpires() throws IOException {
        addProfile(home, "main", server.uri(), false);
        Files.writeString(home.resolve("settings.json"), "{\"limits\": {\"sessionIdleSeconds\": 1}}");
        try (StdioClient gateway = TestingRookery.in(home).stdio()) {
            String id = gateway.connect("main");
            ToolReply session = gateway.call(
                    "db.execute_sql", "connection_id", id, "sql", "SELECT CONNECTION_ID() AS id, SLEEP(2), @a := 1");

            await().until(() -> !isLoggedIn(session));

            JsonNode reopened = sql(gateway, id, "SELECT @a AS a").ok();
            assertThat(reopened.get("session_restarted").asBoolean()).isTrue();
            assertThat(reopened.at("/result_sets/0/rows/0/a").isNull()).isTrue();

            Files.writeString(home.resolve("settings.json"), "{\"limits\": {\"connectionLifetimeSeconds\": 1}}");
            assertThat(sql(gateway, id, "SELECT 1").error()).contains("expired");
        }
    }

    @Test
    void theCapHoldsUnderARushAndFailedLoginsFreeTheirSlots() {
        addProfile(home, "main", server.uri(), false);
        addProfile(home, "wrong", server.uri() + "/no_such_schema", false);
        try (StdioClient gateway = TestingRookery.in(home).stdio()) {
            for (int i = 0; i < 20; i++) {
                assertThat(gateway.call("db.connect", "uri", "wrong").error()).contains("no_such_schema");
            }

            List<ToolReply> replies =
                    Stream.generate(() -> gateway.start("db.connect", "uri", "main")).limit(24).toList().stream()
                            .map(StdioClient.Pending::reply)
                            .toList();

            assertThat(replies)
                    .filteredOn(ToolReply::isError)
                    .hasSize(8)
                    .allSatisfy(refused -> assertThat(refused.text()).contains("16", "db_close"));
            String id = replies.stream()
                    .filter(reply -> !reply.isError())
                    .findFirst()
                    .orElseThrow()
                    .ok()
                    .get("result")
                    .asString();
            gateway.call("db.close", "connection_id", id).ok();
            assertThat(gateway.call("db.close", "connection_id", id).error()).contains("closed");
            gateway.connect("main");
        }
    }

    @Test
    void aDeadOrFrozenServerGivesPromptErrorsAndRecovers() throws Exception {
        try (TestingServer own = TestingServer.start(TestingServer.Vendor.MARIADB);
                StdioClient gateway = TestingRookery.in(home).stdio()) {
            addProfile(home, "tcp", own.uri() + "?connect-timeout=1500", false);
            addProfile(home, "socket", "tester@(" + own.socket() + ")?connect-timeout=1500", false);
            List<String> ids = List.of(gateway.connect("tcp"), gateway.connect("socket"));

            signal("STOP", own);
            List<StdioClient.Pending> calls = ids.stream()
                    .map(id -> gateway.start("db.execute_sql", "connection_id", id, "sql", "SELECT 1", "timeout", 1))
                    .toList();
            assertThat(gateway.call("db.connect", "uri", "tcp").error()).contains("Cannot connect");
            assertThat(gateway.call("db.connect", "uri", "socket").error()).contains("no answer in 1500 ms");
            assertThat(calls)
                    .allSatisfy(call -> assertThat(call.reply().error()).contains("timeout of 1 s", "did not confirm"));

            own.kill();
            assertThat(sql(gateway, ids.getFirst(), "SELECT 1").error())
                    .contains("Cannot connect", "Check that the server is running");

            own.restart();
            assertThat(ids)
                    .allSatisfy(id -> assertThat(sql(gateway, id, "SELECT 1")
                                    .ok()
                                    .get("session_restarted")
                                    .asBoolean())
                            .isTrue());
        }
    }

    private static void signal(String name, TestingServer server) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + server.pid())
                        .start()
                        .waitFor())
                .isZero();
    }
}
