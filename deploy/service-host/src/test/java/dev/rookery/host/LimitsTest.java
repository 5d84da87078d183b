package dev.rookery.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The manual's limits, at and past their values, with 256 MB for the gateway and 512 MB for the service host. */
@Timeout(120)
class LimitsTest {
    private static final int MIB = 1 << 20;

    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);

    @AutoClose
    private static Desk desk;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        desk = Desk.in(folder, SERVER.uri());
    }

    @Test
    void aMessage() throws InterruptedException {
        int room = 64 * MIB - ping("").length;

        assertThat(answer(" ".repeat(room - 1) + "1").has("result")).isTrue();
        assertThat(refusal(" ".repeat(room) + "1")).contains("larger than 64 MiB");
        assertThat(refusal("\"日" + "x".repeat(room - 5) + "\"")).contains("more memory", "-Xmx");
        assertThat(answer("[".repeat(498) + "]".repeat(498)).has("result")).isTrue();
        assertThat(refusal("[".repeat(499) + "]".repeat(499))).contains("depth (501)");
        assertThat(answer("[" + "{},".repeat(499_990) + "0]").has("result")).isTrue();
        assertThat(refusal("[" + "{},".repeat(500_000) + "0]")).contains("Token count");
    }

    @Test
    void aResult() {
        assertThat(rows(10_000, 830)).hasSizeGreaterThan(10_000 * 830).doesNotContain("truncated");
        assertThat(rows(10_001, 1)).contains("cap of 10000 rows");
        assertThat(rows(10_000, 840)).contains("cap of " + 8 * MIB + " bytes");
    }

    @Test
    void aScript() throws IOException {
        Path unclosed = sparse("unclosed.sql", "SELECT 1;\nSELECT '", 140 * MIB);
        Path huge = sparse("huge.sql", "", 256 * MIB + 1);

        assertThat(script("file_path", unclosed).error()).contains("more memory", "1 statement took effect");
        assertThat(script("sql_script", "SOURCE '" + huge + "';").error()).contains("larger than 256 MiB");
    }

    /** With the JVM's own limit, a quarter of the machine's memory, which must come to 3 GB. */
    @Test
    @EnabledIfSystemProperty(named = "rookery.large", matches = "true")
    void aStatement() throws IOException {
        TestingRookery capped = desk.services().rookery();
        List<String> uncapped = capped.command().stream()
                .filter(word -> !word.startsWith("-Xmx"))
                .toList();
        SERVER.execute("SET GLOBAL max_allowed_packet = " + 1024 * MIB);
        Path largest = sparse("largest.sql", "SELECT LENGTH('", 1024 * MIB - 1024);
        Files.writeString(largest, "') AS n;", StandardOpenOption.APPEND);
        Path larger = sparse("larger.sql", "SELECT '", 1024 * MIB + 1);

        try (StdioClient agent = new TestingRookery(uncapped, capped.home(), capped.environment()).stdio()) {
            assertThat(agent.call("db.execute_sql_script", "connection_id", "db", "file_path", largest)
                            .text())
                    .contains("\"n\":" + (1024 * MIB - 1024 - "SELECT LENGTH('".length()));
            assertThat(agent.call("db.execute_sql_script", "connection_id", "db", "file_path", larger)
                            .error())
                    .contains("larger than 1 GiB");
        }
    }

    @Test
    void theSqlTools() {
        String largest = "DO 12345;\n".repeat(MIB);

        assertThat(check(largest).ok().get("statements").asInt()).isEqualTo(MIB);
        assertThat(check(largest + " ").error()).contains("10 MiB");
        assertThat(check(nested(390)).ok().get("valid").asBoolean()).isTrue();
        assertThat(check(nested(1_000_000)).text()).contains("more than 400 levels");
        assertThat(outline(table(4_096)).text()).contains("c4095");
        assertThat(outline(table(4_097)).error()).contains("more than 4096");
        assertThat(outline(table(1).repeat(100_000)).ok().at("/statements/ddl").asInt())
                .isEqualTo(100_000);
        assertThat(outline(table(1).repeat(100_001)).error()).contains("100000 CREATE");
        assertThat(outline(table(10).repeat(25_000) + table(1)).error()).contains("250000 column");
        String copies = table(1_000) + "CREATE TABLE u LIKE t; DROP TABLE u;".repeat(249);
        assertThat(outline(copies).text()).contains("c999");
        assertThat(outline(copies + "CREATE TABLE u LIKE t").error()).contains("250000 columns", "LIKE");
    }

    private static byte[] ping(String value) {
        return ("{\"jsonrpc\":\"2.0\",\"id\":\"p\",\"method\":\"ping\",\"params\":{\"a\":" + value + "}}")
                .getBytes(UTF_8);
    }

    private static JsonNode answer(String value) throws InterruptedException {
        desk.agent().sendLine(ping(value));
        return desk.agent().nextUnasked();
    }

    private static String refusal(String value) throws InterruptedException {
        return answer(value).at("/error/message").asString("");
    }

    private static String rows(int count, int bytesEach) {
        String sql =
                "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) SELECT '%s' AS v FROM n"
                        .formatted(count, "x".repeat(bytesEach));
        return desk.agent()
                .call("db.query", "connection_id", "demo", "sql", sql, "limit", count)
                .text();
    }

    private static Path sparse(String name, String start, int size) throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(desk.files().resolve(name).toFile(), "rw")) {
            file.writeBytes(start);
            file.setLength(size);
        }
        return desk.files().resolve(name);
    }

    private static ToolReply script(String argument, Object value) {
        return desk.agent().call("db.execute_sql_script", "connection_id", "demo", argument, value);
    }

    private static ToolReply check(String sql) {
        return desk.agent().call("sql.check", "sql", sql);
    }

    private static ToolReply outline(String sql) {
        return desk.agent().call("sql.outline", "sql", sql);
    }

    private static String nested(int depth) {
        return "SELECT " + "(".repeat(depth) + "1" + ")".repeat(depth);
    }

    private static String table(int columns) {
        return IntStream.range(0, columns)
                .mapToObj(i -> "c" + i + " INT")
                .collect(Collectors.joining(",", "CREATE TABLE t (", ");"));
    }
}
