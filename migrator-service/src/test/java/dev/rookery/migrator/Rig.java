package dev.rookery.migrator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Json;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.testing.TestingServices;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;

/** The servers, the home and the agent that all tests share, since each takes seconds to start. Tests keep apart by schema. */
final class Rig {
    /** Another release, such as 8.0 or 9.6, must be in the tools folder as mysql-RELEASE. */
    static final String RELEASE = System.getProperty("rookery.mysql", "8.4");
    /** MySQL 9 has no mysql_native_password, the only plugin that MariaDB 10.11 shares with it. */
    static final boolean HAS_NATIVE_PASSWORDS = RELEASE.startsWith("8");

    static final TestingServer MYSQL;
    static final TestingServer MYSQL_57;
    static final TestingServer MARIADB;
    static final TestingServices SERVICES;
    static final Path FILES;
    /** The server option with which MariaDB 10.11 knows the id of MySQL's default collation. */
    static final String FOR_REPLICAS;

    private static final StdioClient AGENT;
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    static {
        Path folder = temporaryFolder();
        FILES = folder.resolve("files");
        SERVICES = new TestingServices(folder);
        MYSQL_57 = TestingServer.startMySql("5.7");
        FOR_REPLICAS = "--character-sets-dir=" + charsets(folder);
        MARIADB = TestingServer.start(Vendor.MARIADB, FOR_REPLICAS);
        MYSQL = TestingServer.startMySql(
                RELEASE,
                "--log-bin=binlog",
                "--sync-binlog=0",
                "--binlog-ignore-db=unlogged",
                "--log-replica-updates=OFF",
                "--loose-mysql-native-password=ON");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            SERVICES.close();
            List.of(MYSQL, MYSQL_57, MARIADB).forEach(TestingServer::close);
            TestPrograms.deleteTree(folder);
        }));
        List.of(MYSQL, MYSQL_57, MARIADB).forEach(Rig::allow);
        SERVICES.rookery().succeed("setup", "--installMigrator", "--addPaths=" + FILES);
        AGENT = SERVICES.rookery().stdio();
    }

    private Rig() {}

    static StdioClient agent() {
        return AGENT;
    }

    static List<TestingServer> sources() {
        return List.of(MYSQL, MYSQL_57);
    }

    static void allow(TestingServer server) {
        allow(server, TestingServer.USER, TestingServer.PASSWORD);
    }

    static void allow(TestingServer server, String user, String password) {
        allow("mariadb://%s@127.0.0.1:%d".formatted(user, server.port()), password);
    }

    static void allow(String uri, String password) {
        new ProfileStore(new Home(SERVICES.rookery().home()))
                .put(new ProfileChange(ConnectionUri.parse(uri), new Secret(password), null, null, false));
    }

    /** A new schema, made by a script in which statements end at a semicolon at the end of a line. */
    static String schema(TestingServer server, String script) {
        String name = "app_" + SCHEMAS.incrementAndGet();
        MariaDbClient.run(
                server,
                "SET NAMES utf8mb4; CREATE DATABASE %1$s CHARSET utf8mb4; USE %1$s;\nDELIMITER $$\n%2$s"
                        .formatted(name, (script + "\n").replace(";\n", "$$\n").replace("$SCHEMA", name)));
        return name;
    }

    /** The keys for a migration to {@link #MARIADB}, and then these names and values. */
    static Map<String, Object> env(TestingServer source, String schemas, Object... more) {
        Map<String, Object> env = new HashMap<>(Map.of(
                "SRC_HOST",
                "127.0.0.1",
                "SRC_PORT",
                source.port(),
                "SRC_ADMIN_USER",
                TestingServer.USER,
                "SRC_DBS",
                schemas,
                "TGT_HOST",
                "127.0.0.1",
                "TGT_PORT",
                MARIADB.port(),
                "TGT_ADMIN_USER",
                TestingServer.USER,
                "COPY_THREADS",
                2));
        env.putAll(StdioClient.object(more));
        return env;
    }

    static void configure(Map<String, Object> env) {
        AGENT.call("migrator_set_config", "mode", "one_step", "env", env).ok();
    }

    static JsonNode plan(String mode, Map<String, Object> env) {
        configure(env);
        return AGENT.call("migrator_plan", "mode", mode).ok();
    }

    static JsonNode run(String mode, Map<String, Object> env) {
        configure(env);
        return AGENT.call("migrator_run", "mode", mode).ok();
    }

    static JsonNode resume(JsonNode earlier) {
        return AGENT.call(
                        "migrator_resume",
                        "mode",
                        earlier.get("mode").asString(),
                        "out",
                        earlier.get("out_dir").asString())
                .ok();
    }

    static JsonNode succeeded(JsonNode result) {
        assertThat(result.get("succeeded").asBoolean())
                .as(() -> result.at("/report/message") + "\n"
                        + findings(result).stream()
                                .filter(finding ->
                                        finding.get("severity").asString().equals("HIGH"))
                                .toList()
                        + "\n" + result.get("stderr").asString() + "\n"
                        + SERVICES.log()
                                .lines()
                                .filter(line -> line.matches("(\\s+at dev|\\S+(Exception|Error)).*"))
                                .limit(12)
                                .toList())
                .isTrue();
        assertThat(result.get("status").asString()).isEqualTo("completed");
        assertThat(result.get("exit_code").asInt()).isZero();
        return result;
    }

    /** Returns what it wrote to stderr. */
    static String failed(JsonNode result, int exitCode) {
        assertThat(result.get("status").asString())
                .as(result.get("stdout").asString())
                .isEqualTo("failed");
        assertThat(result.get("succeeded").asBoolean()).isFalse();
        assertThat(result.get("exit_code").asInt())
                .as(result.get("stderr").asString())
                .isEqualTo(exitCode);
        return result.get("stderr").asString();
    }

    static List<String> failedGates(JsonNode result) {
        failed(result, 2);
        return result.at("/report/gates")
                .valueStream()
                .filter(gate -> gate.get("status").asString().equals("FAIL"))
                .map(gate -> gate.get("name").asString())
                .toList();
    }

    /** From the file, which has them all. */
    static List<JsonNode> findings(JsonNode result) {
        return Json.MAPPER
                .readTree(read(result, "report.json"))
                .at("/load_failures/findings")
                .valueStream()
                .toList();
    }

    static String read(JsonNode result, String file) {
        try {
            return Files.readString(Path.of(result.get("out_dir").asString(), file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static List<String> schemas(TestingServer server) {
        return server.column("SHOW DATABASES");
    }

    static List<String> answer(TestingServer server, String schema, String sql) {
        return answer(server, TestingServer.USER, TestingServer.PASSWORD, schema, sql);
    }

    /** Each row of each result, or "refused". */
    static List<String> answer(TestingServer server, String user, String password, String schema, String sql) {
        String url = "jdbc:mariadb://127.0.0.1:%d/%s?sslMode=disable&allowPublicKeyRetrieval=true"
                .formatted(server.port(), schema);
        try (Connection connection = DriverManager.getConnection(url, user, password);
                Statement statement = connection.createStatement()) {
            List<String> rows = new ArrayList<>();
            for (boolean more = statement.execute(sql); more; more = statement.getMoreResults()) {
                ResultSet result = statement.getResultSet();
                while (result.next()) {
                    List<String> values = new ArrayList<>();
                    for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                        values.add(result.getString(column));
                    }
                    rows.add(String.join("|", values));
                }
            }
            return rows;
        } catch (SQLException e) {
            return List.of("refused");
        }
    }

    /** Holds the manual's own example. */
    private static Path charsets(Path folder) {
        try {
            String manual = Files.readString(TestPrograms.projectRoot().resolve("docs/migrator.md"));
            String collation = manual.substring(manual.indexOf("<charset "), manual.indexOf("</charset>"));
            Files.writeString(folder.resolve("Index.xml"), "<charsets>" + collation + "</charset></charsets>");
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path temporaryFolder() {
        try {
            Path folder = Files.createTempDirectory("rookery-migrator").toRealPath();
            Files.createDirectory(folder.resolve("files"));
            return folder;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
