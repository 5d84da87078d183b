package dev.rookery.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Json;
import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An empty home and an agent's view of it. Its server index is local, so that no test can reach the real downloads. */
final class Workbench implements AutoCloseable {
    static final Path MARIADB = TestPrograms.onPath("mariadbd");
    static final Path MYSQL = TestPrograms.installed("mysql-8.4/bin/mysqld");

    final TestingServices services;
    final Path home;
    final Path allowed;
    final Path index;
    private final List<StdioClient> agents = new ArrayList<>();

    Workbench(Path folder) throws IOException {
        Path real = Files.createDirectories(folder).toRealPath();
        services = new TestingServices(real);
        home = Files.createDirectories(services.rookery().home());
        allowed = Files.createDirectory(real.resolve("allowed"));
        index = Files.writeString(
                real.resolve("index.json"), "{\"sandboxServerIndexVersion\": 1, \"serverVersions\": []}");
        Files.write(
                home.resolve("settings.json"),
                Json.MAPPER.writeValueAsBytes(Map.of(
                        "version", 1, "allowedPaths", List.of(allowed.toString()), "sandboxIndex", index.toString())));
    }

    /** A PATH with these servers' folders and nothing else. */
    static String searchPath(Path... servers) {
        return Stream.of(servers).map(server -> server.getParent().toString()).collect(Collectors.joining(":"));
    }

    RunningProgram runSeparately(String... variables) {
        Map<String, String> environment = new HashMap<>(Map.of("PATH", searchPath(MARIADB, MYSQL)));
        StdioClient.object((Object[]) variables).forEach((name, value) -> environment.put(name, value.toString()));
        return services.runSeparately("sandbox-service", SandboxMain.class, environment);
    }

    StdioClient agent(Path... serversOnPath) {
        StdioClient agent = services.rookery()
                .withVariable("PATH", searchPath(serversOnPath))
                .stdio("--demo");
        agents.add(agent);
        return agent;
    }

    Path sandbox(int port) {
        return home.resolve("sandboxes").resolve(Integer.toString(port));
    }

    /** No process, folder or connection is left of the sandbox in this folder. */
    void assertNothingLeft(Path sandbox) {
        assertThat(sandbox).doesNotExist();
        assertThat(services.sandboxServers())
                .noneMatch(server -> server.info().commandLine().orElse("").contains(sandbox + "/"));
        assertThat(new ProfileStore(new Home(home)).allowList().ofSandbox(sandbox))
                .isEmpty();
    }

    /** Below the range from which the system gives ports to clients, so that none takes it before the server does. */
    static int freePort() {
        while (true) {
            int port = java.util.concurrent.ThreadLocalRandom.current().nextInt(10_000, 32_000);
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                continue;
            }
        }
    }

    static Connection login(String address, String password, String options) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mariadb://" + address + "/?allowPublicKeyRetrieval=true&" + options, "root", password);
    }

    /** The first column of a query, asked by a client that is not Rookery. */
    static List<String> column(int port, String password, String sql) throws SQLException {
        try (Connection connection = login("127.0.0.1:" + port, password, "sslMode=disable");
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            if (statement.execute(sql)) {
                for (ResultSet rows = statement.getResultSet(); rows.next(); ) {
                    values.add(rows.getString(1));
                }
            }
            return values;
        }
    }

    /** One value, asked through the gateway. */
    static String value(StdioClient agent, String connection, String sql) {
        return agent.call("db.execute_sql", "connection_id", connection, "sql", sql)
                .ok()
                .findValue("rows")
                .get(0)
                .valueStream()
                .findFirst()
                .orElseThrow()
                .asString();
    }

    @Override
    public void close() {
        agents.forEach(StdioClient::close);
        services.close();
    }
}
