package dev.rookery.bench;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.io.File;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An MCP server that can run SQL on the benchmark's database, started as its own manual says. */
record Contender(String name, ProcessBuilder process, String tool, boolean ours) {
    private static final String PROFILE = "db";

    /** Adds the database to a new home. */
    static TestingRookery setUp(Database database, Path home, boolean readOnly) {
        TestingRookery rookery = TestingRookery.launcher(home);
        rookery.succeed(
                "setup",
                "--addConnection=" + database.uri(USER),
                "--connectionName=" + PROFILE,
                "--password=" + PASSWORD,
                "--readOnly=" + readOnly);
        return rookery;
    }

    static Contender rookery(String name, TestingRookery rookery, String tool) {
        return new Contender(name, rookery.process("start-server", "--transport=stdio"), tool, true);
    }

    /** db.query and db.execute_sql, each in a gateway of its own. */
    static List<Contender> bothTools(TestingRookery rookery) {
        return List.of(rookery("db.query", rookery, "db_query"), rookery("db.execute_sql", rookery, "db_execute_sql"));
    }

    static List<Contender> peers(Database database, Path scratch) {
        boolean mariaDb = database.engine() == Database.Engine.MARIADB;
        String node = TestPrograms.installed("node-24/bin/node").toString();
        Path packages = TestPrograms.installed("peers/node_modules");
        // The binary itself, without the npm wrapper that would add Node's start to Toolbox's.
        File toolbox =
                packages.resolve("@toolbox-sdk/server-linux-x64/bin/toolbox").toFile();
        toolbox.setExecutable(true);
        List<Contender> peers = new ArrayList<>();
        peers.add(peer(
                "Toolbox",
                "execute_sql",
                toolbox.toString(),
                mariaDb ? "--prebuilt=mysql" : "--prebuilt=postgres",
                "--stdio",
                "--disable-version-check"));
        peers.add(peer(
                "DBHub",
                "execute_sql",
                node,
                packages.resolve("@bytebase/dbhub/dist/index.js").toString(),
                "--transport=stdio",
                "--dsn=" + database.uri(USER + ":" + URLEncoder.encode(PASSWORD, UTF_8))));
        if (mariaDb) {
            Path script = packages.resolve("@benborla29/mcp-server-mysql/dist/index.js");
            peers.add(peer("benborla", "mysql_query", node, script.toString()));
        }
        Map<String, String> login = Map.of(
                "HOST",
                "127.0.0.1",
                "PORT",
                Integer.toString(database.port()),
                "USER",
                USER,
                "PASSWORD",
                PASSWORD,
                "PASS",
                PASSWORD,
                "DATABASE",
                Database.NAME,
                "DB",
                Database.NAME);
        for (Contender peer : peers) {
            Map<String, String> environment =
                    peer.process().directory(scratch.toFile()).environment();
            login.forEach((name, value) -> environment.put((mariaDb ? "MYSQL_" : "POSTGRES_") + name, value));
        }
        return peers;
    }

    private static Contender peer(String name, String tool, String... command) {
        return new Contender(name, new ProcessBuilder(command), tool, false);
    }

    Session start() throws IOException {
        WireClient client = new WireClient(process);
        client.open();
        return connect(client);
    }

    /** The peers log in unasked. */
    Session connect(WireClient opened) throws IOException {
        if (!ours) {
            return new Session(this, opened, null);
        }
        opened.call("db_connect", Map.of("uri", PROFILE));
        return new Session(
                this,
                opened,
                opened.reply().at("/result/structuredContent/result").asString());
    }

    record Session(
            Contender contender,
            WireClient client,
            @Nullable String connectionId) implements AutoCloseable {
        /** A {@code limit} raises Rookery's caps on size, which the peers do not have. */
        long query(String sql, @Nullable Integer limit) throws IOException {
            return call(
                    contender.tool(),
                    limit != null && contender.ours() ? Map.of("sql", sql, "limit", limit) : Map.of("sql", sql));
        }

        long call(String tool, Map<String, ?> arguments) throws IOException {
            Map<String, Object> all = new HashMap<>(arguments);
            if (connectionId != null) {
                all.put("connection_id", connectionId);
            }
            return client.call(tool, all);
        }

        @Override
        public void close() {
            client.close();
        }
    }
}
