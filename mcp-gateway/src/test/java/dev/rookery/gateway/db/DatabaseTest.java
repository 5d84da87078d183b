package dev.rookery.gateway.db;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Json;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** Runs a suite on real MariaDB and MySQL servers through one gateway process, with a new schema and connection per test. */
@ParameterizedClass
@EnumSource(Vendor.class)
abstract class DatabaseTest {
    private static final AtomicInteger SCHEMAS = new AtomicInteger();
    private static Shared shared;

    private record Shared(StdioClient gateway, Path allowed) {}

    @org.junit.jupiter.params.Parameter
    Vendor vendor;

    TestingServer server;
    StdioClient gateway;
    /** A folder of this test's own under an allowed path. */
    Path files;

    String schema;
    String id;

    static void addProfile(Path home, String name, String uri, boolean readOnly) {
        new ProfileStore(new Home(home))
                .put(new ProfileChange(
                        ConnectionUri.parse(uri), new Secret(TestingServer.PASSWORD), name, null, readOnly));
    }

    private static synchronized Shared shared() throws IOException {
        if (shared == null) {
            Path top = Files.createTempDirectory("rookery-gateway").toRealPath();
            Path home = top.resolve("home");
            Path allowed = Files.createDirectory(top.resolve("allowed"));
            new SettingsStore(new Home(home)).allowPath(allowed);
            for (Vendor each : Vendor.values()) {
                addProfile(home, each.name(), TestingServer.shared(each).uri(), false);
                addProfile(home, each + "-read-only", TestingServer.shared(each).uri() + "?connect-timeout=9999", true);
            }
            StdioClient gateway = TestingRookery.in(home).stdio();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                gateway.close();
                TestPrograms.deleteTree(top);
            }));
            shared = new Shared(gateway, allowed);
        }
        return shared;
    }

    @BeforeEach
    void connect() throws IOException {
        server = TestingServer.shared(vendor);
        gateway = shared().gateway();
        schema = "story_" + SCHEMAS.incrementAndGet();
        files = Files.createDirectory(shared().allowed().resolve(schema));
        server.execute("CREATE DATABASE " + schema);
        id = gateway.connect(vendor.name());
        sql("USE " + schema).ok();
    }

    @AfterEach
    void disconnect() {
        gateway.call("db.close", "connection_id", id).ok();
        assertThat(gateway.log()).doesNotContain(TestingServer.PASSWORD, id, "SEVERE");
    }

    Path home() {
        return shared.allowed().resolveSibling("home");
    }

    boolean isMariaDb() {
        return vendor == Vendor.MARIADB;
    }

    /** Sets the scene behind the gateway's back. */
    void given(String... statements) {
        server.execute(
                Stream.concat(Stream.of("USE " + schema), Stream.of(statements)).toArray(String[]::new));
    }

    StdioClient.Pending start(String tool, Object... arguments) {
        return gateway.start(
                tool,
                Stream.concat(Stream.of("connection_id", id), Stream.of(arguments))
                        .toArray());
    }

    ToolReply call(String tool, Object... arguments) {
        return start(tool, arguments).reply();
    }

    ToolReply sql(String sql, Object... more) {
        return call(
                "db.execute_sql",
                Stream.concat(Stream.of("sql", sql), Stream.of(more)).toArray());
    }

    JsonNode set(String sql, Object... more) {
        return sql(sql, more).ok().at("/result_sets/0");
    }

    JsonNode value(String sql, Object... more) {
        return set(sql, more).at("/rows/0").values().iterator().next();
    }

    /** A derived table {@code n} whose column {@code i} counts from 0. */
    static String numbers(int digits) {
        String digit = "(SELECT 0 d UNION ALL "
                + IntStream.range(1, 10).mapToObj(d -> "SELECT " + d).collect(Collectors.joining(" UNION ALL ")) + ")";
        return "(SELECT %s AS i FROM %s) n"
                .formatted(
                        IntStream.range(0, digits)
                                .mapToObj(p -> "d" + p + ".d * 1" + "0".repeat(p))
                                .collect(Collectors.joining(" + ")),
                        IntStream.range(0, digits)
                                .mapToObj(p -> digit + " d" + p)
                                .collect(Collectors.joining(", ")));
    }

    /** JSON, with single quotes for double ones. */
    static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }

    static List<String> texts(JsonNode array, String key) {
        return array.valueStream().map(item -> item.at("/" + key).asString()).toList();
    }
}
