package dev.rookery.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.testing.TestingServices;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** A home with two servers, named source and target, an allowed folder, and an agent's gateway. */
final class Workbench implements AutoCloseable {
    static final TestingServer SOURCE = TestingServer.shared(Vendor.MARIADB);
    static final TestingServer TARGET = TestingServer.start(Vendor.MARIADB);

    /** About 5 MB, in tables that resume in each of the ways there are. */
    private static final String SHOP = """
            CREATE TABLE keyed (id INT PRIMARY KEY, code INT UNIQUE, pad TEXT, KEY (pad(9)));
            INSERT INTO keyed SELECT seq, seq, REPEAT(MD5(seq), 6) FROM seq_1_to_12000;
            CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY, keyed INT REFERENCES keyed (id), pad TEXT);
            INSERT INTO counted SELECT NULL, id, pad FROM keyed WHERE id <= 5000;
            CREATE TABLE keyless (a INT, pad TEXT);
            INSERT INTO keyless SELECT seq % 9, REPEAT('same', 50) FROM seq_1_to_5000;
            CREATE TABLE versioned (id INT PRIMARY KEY, pad TEXT) WITH SYSTEM VERSIONING;
            INSERT INTO versioned SELECT id, pad FROM keyed WHERE id <= 2000; UPDATE versioned SET pad = 'new' WHERE id % 5 = 0;
            CREATE TRIGGER stamp BEFORE INSERT ON keyed FOR EACH ROW SET NEW.pad = 'fired';
            CREATE VIEW v AS SELECT id FROM keyed; CREATE FUNCTION f() RETURNS INT RETURN 1;
            ANALYZE TABLE keyed, counted, keyless, versioned""";

    static final int SHOP_ROWS = 24_400;

    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(TARGET::close));
    }

    final TestingServices services;
    final Path files;
    /** Set in the environment of each gateway that starts from now on. */
    final Map<String, String> environment = new HashMap<>();

    private final Map<String, String> connections = new HashMap<>();
    private StdioClient agent;

    Workbench(Path folder) throws IOException {
        services = new TestingServices(folder);
        files = Files.createDirectory(folder.resolve("files")).toRealPath();
        Home home = new Home(home());
        new SettingsStore(home).allowPath(files);
        connection(home, "source", SOURCE.uri(), true);
        connection(home, "target", TARGET.uri(), false);
    }

    static String shop() {
        String name = "shop" + SCHEMAS.incrementAndGet();
        MariaDbClient.run(SOURCE, "CREATE DATABASE %1$s; USE %1$s; %2$s".formatted(name, SHOP));
        return name;
    }

    static void assertSame(String schema) {
        assertThat(SchemaImage.of(TARGET, schema)).isEqualTo(SchemaImage.of(SOURCE, schema));
    }

    Path home() {
        return services.rookery().home();
    }

    StdioClient agent() {
        if (agent == null) {
            agent = new TestingRookery(services.rookery().command(), home(), variables()).stdio();
        }
        return agent;
    }

    /** Ends the gateway; the next use starts another. */
    void endAgent() {
        if (agent != null) {
            agent.close();
        }
        agent = null;
        connections.clear();
    }

    String connect(String name) {
        return connections.computeIfAbsent(name, agent()::connect);
    }

    String start(String tool, String connection, Object... arguments) {
        return call(tool, connection, arguments).ok().get("task_id").asString();
    }

    ToolReply call(String tool, String connection, Object... arguments) {
        return agent().call(
                        "util_" + tool,
                        Stream.concat(Stream.of("connection_id", connect(connection)), Stream.of(arguments))
                                .toArray());
    }

    /** A dump that takes about a minute unless it is stopped. */
    String startSlowDump(String schema, String folder) {
        return start(
                "dump_schemas",
                "source",
                "schemas",
                List.of(schema),
                "output_url",
                files.resolve(folder).toString(),
                "options",
                Map.of("maxRate", "100k", "threads", 1, "bytesPerChunk", "128k"));
    }

    JsonNode task(String id) {
        return agent().call("util_get_task", "task_id", id).ok();
    }

    JsonNode awaitTask(String id, Predicate<JsonNode> condition) {
        return await().atMost(Duration.ofMinutes(2))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(50))
                .until(
                        () -> task(id),
                        task -> condition.test(task) || !task.get("finished_at").isNull());
    }

    JsonNode awaitRows(String id) {
        JsonNode task = awaitTask(
                id,
                state -> state.at("/progress/items").isString()
                        && state.at("/progress/current").asLong() > 0);
        assertThat(task.get("status").asString()).as(task.toString()).isEqualTo("running");
        return task;
    }

    JsonNode awaitEnd(String id, String status) {
        JsonNode task = awaitTask(id, state -> false);
        assertThat(task.get("status").asString())
                .as(task + "\n" + services.log())
                .isEqualTo(status);
        return task;
    }

    @Override
    public void close() {
        endAgent();
        services.close();
    }

    private Map<String, String> variables() {
        Map<String, String> all = new HashMap<>(services.rookery().environment());
        all.putAll(environment);
        return all;
    }

    private static void connection(Home home, String name, String uri, boolean readOnly) {
        new ProfileStore(home)
                .put(new ProfileChange(
                        ConnectionUri.parse(uri), new Secret(TestingServer.PASSWORD), name, null, readOnly));
    }
}
