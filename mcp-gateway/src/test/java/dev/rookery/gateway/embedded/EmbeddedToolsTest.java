package dev.rookery.gateway.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.db.embedded.EmbeddedTools;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mariadb.jdbc.MariaDbPoolDataSource;
import org.sqlite.SQLiteDataSource;

class EmbeddedToolsTest {
    @TempDir
    Path folder;

    private final TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);

    @AutoClose
    private final EmbeddedTools<String> tools = new EmbeddedTools<>((caller, access) ->
            caller.equals("writer") || (caller.equals("reader") && access == EmbeddedTools.Access.READ));

    @Test
    void theManualsExampleServesAClient() throws IOException {
        String source = Files.readString(TestPrograms.projectRoot()
                .resolve("mcp-gateway/src/test/java/dev/rookery/gateway/embedded/ShopServer.java"));
        assertThat(TestPrograms.projectRoot().resolve("docs/embedding.md"))
                .content()
                .contains(source.substring(source.indexOf("/**")));
        List<String> command = List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                ShopServer.class.getName(),
                Files.createFile(folder.resolve("shop.db")).toString());

        try (StdioClient client = new TestingRookery(command, folder, Map.of()).stdio()) {
            assertThat(client.call("db_query", "sql", "SELECT 6 * 7 AS n").text())
                    .isEqualTo("|n|\n|---|\n|42|\n");
            assertThat(client.call("db_execute_sql", "sql", "CREATE TABLE t (n)")
                            .error())
                    .contains("read-only");
        }
    }

    @Test
    void theSourceMayComeLateAndBeSwappedWhileACallRuns() throws SQLException {
        List<EmbeddedTools.ToolInfo> listed = tools.tools();
        assertThat(tools.call("db_ping", Map.of(), "reader").text()).contains("no database configured");
        SQLiteDataSource other = new SQLiteDataSource();
        other.setUrl("jdbc:sqlite:" + folder.resolve("other.db"));

        try (MariaDbPoolDataSource pool = pool("swapped")) {
            tools.use(pool);
            CompletableFuture<EmbeddedTools.Reply> running =
                    CompletableFuture.supplyAsync(() -> sql("SELECT SLEEP(1), 'finished'", "writer"));
            await().pollInterval(Duration.ofMillis(10))
                    .until(() -> !server.column(
                                    "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND db = 'swapped'")
                            .isEmpty());
            tools.use(other);

            assertThat(tools.call("db_ping", Map.of(), "reader").text()).contains("sqlite");
            assertThat(running.join().isError()).isFalse();
        }
        tools.remove();
        assertThat(tools.call("db_ping", Map.of(), "reader").text()).contains("no database configured");
        assertThat(tools.tools()).isNotEmpty().isEqualTo(listed);
    }

    @Test
    void theHookDecidesAndThePooledConnectionComesBackAsItWas() throws SQLException {
        try (MariaDbPoolDataSource pool = pool("hooked")) {
            tools.use(pool);
            server.execute(
                    "CREATE TABLE hooked.t (n INT)",
                    "CREATE FUNCTION hooked.writes() RETURNS INT DETERMINISTIC BEGIN INSERT INTO t VALUES (0); RETURN 1; END");
            String before = sessionState(pool);

            assertThat(sql("SELECT 1", "stranger").text()).contains("not authorised");
            assertThat(sql("INSERT INTO t VALUES (1)", "reader").text()).contains("read-only");
            assertThat(sql("SELECT writes()", "reader").text()).contains("1792");
            assertThat(sql("SET sql_mode = ''", "writer").text()).contains("pooled connection");
            assertThat(tools.call("db_query", Map.of("sql", "SELECT DATABASE()", "schema_name", "mysql"), "reader")
                            .text())
                    .contains("|mysql|");

            assertThat(sessionState(pool)).isEqualTo(before);
            assertThat(sql("INSERT INTO t VALUES (2)", "writer").isError()).isFalse();
            assertThat(server.column("SELECT n FROM hooked.t")).containsExactly("2");
        }
    }

    private EmbeddedTools.Reply sql(String sql, String caller) {
        return tools.call("db_execute_sql", Map.of("sql", sql), caller);
    }

    private MariaDbPoolDataSource pool(String schema) throws SQLException {
        server.execute("CREATE DATABASE " + schema);
        return new MariaDbPoolDataSource(
                "jdbc:mariadb://127.0.0.1:%d/%s?sslMode=disable&maxPoolSize=1&user=%s&password=%s"
                        .formatted(server.port(), schema, TestingServer.USER, TestingServer.PASSWORD));
    }

    private static String sessionState(MariaDbPoolDataSource pool) throws SQLException {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement();
                ResultSet state = statement.executeQuery(
                        "SELECT CONCAT_WS('|', CONNECTION_ID(), DATABASE(), @@sql_mode, @@tx_read_only, @@max_statement_time, @@autocommit)")) {
            state.next();
            return state.getString(1);
        }
    }
}
