package dev.rookery.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An MCP server that can run SQL on the benchmark's database, started as its own manual says. */
record Contender(
        String name,
        ProcessBuilder process,
        String tool,
        @Nullable String connection) {
    private static final String SCHEMA = "bench";

    static Contender rookery(String name, TestingServer server, Path home, boolean readOnly) {
        TestingRookery rookery = TestingRookery.launcher(home);
        rookery.succeed(
                "setup",
                "--addConnection=" + server.uri() + "/" + SCHEMA,
                "--connectionName=db",
                "--password=" + TestingServer.PASSWORD,
                "--readOnly=" + readOnly);
        return new Contender(name, rookery.process("start-server", "--transport=stdio"), "db_execute_sql", "db");
    }

    static List<Contender> peers(TestingServer server, Path scratch) throws IOException {
        String node = TestPrograms.installed("node-24/bin/node").toString();
        Path packages = TestPrograms.installed("peers/node_modules");
        // The binary itself, without the npm wrapper that would add Node's start to Toolbox's.
        File toolbox =
                packages.resolve("@toolbox-sdk/server-linux-x64/bin/toolbox").toFile();
        toolbox.setExecutable(true);
        String dsn = "mariadb://%s:%s@127.0.0.1:%d/%s"
                .formatted(TestingServer.USER, URLEncoder.encode(TestingServer.PASSWORD, UTF_8), server.port(), SCHEMA);
        List<Contender> peers = List.of(
                peer(
                        "Toolbox",
                        "execute_sql",
                        toolbox.toString(),
                        "--prebuilt=mysql",
                        "--stdio",
                        "--disable-version-check"),
                peer(
                        "DBHub",
                        "execute_sql",
                        node,
                        packages.resolve("@bytebase/dbhub/dist/index.js").toString(),
                        "--transport=stdio",
                        "--dsn=" + dsn),
                peer(
                        "benborla",
                        "mysql_query",
                        node,
                        packages.resolve("@benborla29/mcp-server-mysql/dist/index.js")
                                .toString()));
        for (Contender peer : peers) {
            peer.process()
                    .directory(scratch.toFile())
                    .environment()
                    .putAll(Map.of(
                            "MYSQL_HOST",
                            "127.0.0.1",
                            "MYSQL_PORT",
                            Integer.toString(server.port()),
                            "MYSQL_USER",
                            TestingServer.USER,
                            "MYSQL_PASSWORD",
                            TestingServer.PASSWORD,
                            "MYSQL_PASS",
                            TestingServer.PASSWORD,
                            "MYSQL_DATABASE",
                            SCHEMA,
                            "MYSQL_DB",
                            SCHEMA));
        }
        return peers;
    }

    private static Contender peer(String name, String tool, String... command) {
        return new Contender(name, new ProcessBuilder(command), tool, null);
    }

    Session start() throws IOException {
        WireClient client = new WireClient(process);
        client.open();
        Map<String, Object> fixed = new HashMap<>();
        if (connection != null) {
            client.call("db_connect", Map.of("uri", connection));
            fixed.put(
                    "connection_id",
                    client.reply().at("/result/structuredContent/result").asString());
            // Lifts the caps on size, which the peers do not have.
            fixed.put("limit", 1_000_000);
        }
        return new Session(client, tool, fixed);
    }

    record Session(WireClient client, String tool, Map<String, Object> fixedArguments) implements AutoCloseable {
        long query(String sql) throws IOException {
            Map<String, Object> arguments = new HashMap<>(fixedArguments);
            arguments.put("sql", sql);
            return client.call(tool, arguments);
        }

        @Override
        public void close() {
            client.close();
        }
    }
}
