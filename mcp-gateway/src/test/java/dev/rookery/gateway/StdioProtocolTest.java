package dev.rookery.gateway;

import static dev.rookery.testing.StdioClient.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class StdioProtocolTest {
    static final Map<String, Object> MODERN = object(
            "io.modelcontextprotocol/protocolVersion",
            "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities",
            Map.of());

    @TempDir
    Path home;

    @Test
    void toolsAreListedInAFormThatStrictClientsTake() {
        try (StdioClient client = TestingRookery.in(home).spawn()) {
            assertThat(client.initialize(Map.of()).get("instructions").asString())
                    .contains("db_connect")
                    .hasSizeLessThan(800);

            JsonNode tools = client.request("tools/list", Map.of()).await().at("/result/tools");

            assertThat(tools.toString().length()).isLessThan(30_000);
            assertThat(tools).hasSizeGreaterThanOrEqualTo(8).allSatisfy(tool -> {
                assertThat(tool.get("name").asString()).matches("[a-zA-Z0-9_-]{1,64}");
                assertThat(tool.get("annotations").propertyNames())
                        .containsExactlyInAnyOrder(
                                "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint");
                assertThat(tool.get("inputSchema").propertyNames()).isSubsetOf("type", "properties", "required");
                assertThat(tool.toString()).doesNotContain("$ref", "\"type\":[", "db.connect");
                assertThat(tool.at("/inputSchema/properties"))
                        .allSatisfy(property -> assertThat(property.has("items"))
                                .isEqualTo(property.get("type").asString().equals("array")));
            });
            assertThat(client.request("tools/list", object("_meta", MODERN))
                            .await()
                            .at("/result/tools"))
                    .isEqualTo(tools);
        }
    }

    @Test
    void aToolAnswersToEverySpellingAndIsListedInTheChosenOne() {
        try (StdioClient client = TestingRookery.in(home).stdio("--tool-name-separator=.", "--function_groups=db")) {
            assertThat(client.request("tools/list", Map.of()).await().at("/result/tools"))
                    .hasSize(15)
                    .allSatisfy(tool -> assertThat(tool.get("name").asString()).startsWith("db."));
            for (String name : List.of("db.connect", "db_connect", "db-connect")) {
                assertThat(client.call(name).error()).contains("db.list_connections");
            }
            JsonNode unknown = client.start("db.drop_everything").await().get("error");
            assertThat(unknown.get("code").asInt()).isEqualTo(-32_602);
            assertThat(unknown.get("message").asString()).contains("db.drop_everything");
        }
    }

    @Test
    void noMalformedLineEndsTheConnection() throws InterruptedException {
        Map<String, String> expectations = new LinkedHashMap<>();
        expectations.put("not json hunter2", "null -32700");
        expectations.put("{\"jsonrpc\":\"2.0\",\"id\":\"cut\",\"method\":", "\"cut\" -32700");
        expectations.put("[{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"ping\"}]", "null -32600");
        expectations.put("null", "null -32600");
        expectations.put("{\"id\":\"old\",\"method\":\"ping\"}", "\"old\" -32600");
        expectations.put("{\"jsonrpc\":\"2.0\",\"id\":null,\"method\":\"ping\"}", "null -32600");
        expectations.put("{\"jsonrpc\":\"2.0\",\"id\":\"p\",\"method\":\"tools/call\",\"params\":[]}", "\"p\" -32600");
        expectations.put("{\"jsonrpc\":\"2.0\",\"id\":\"m\",\"method\":\"nothing\"}", "\"m\" -32601");
        expectations.put("{\"jsonrpc\":\"2.0\",\"id\":\"deep\",\"params\":" + "[".repeat(100_000), "\"deep\" -32700");
        expectations.put("{\"jsonrpc\":\"2.0\",\"id\":\"two\",\"method\":\"ping\"} {}", "\"two\" -32700");
        expectations.put("{\"jsonrpc\":\"2.0\",\"id\":\"d\",\"method\":\"server/discover\"}", "\"d\" -32602");
        expectations.put("{\"id\":\"many\",\"params\":[" + "0,".repeat(1_100_000) + "0]}", "\"many\" -32700");
        expectations.put(
                "{\"params\":{\"a\":\"" + "x".repeat(Json.MAX_MESSAGE_BYTES) + "\"},\"id\":\"big\"}", "\"big\" -32600");
        try (StdioClient client = TestingRookery.in(home).stdio()) {
            client.sendLine("  \r".getBytes(UTF_8));
            for (Map.Entry<String, String> line : expectations.entrySet()) {
                client.sendLine(line.getKey().getBytes(UTF_8));
                JsonNode response = client.nextUnasked();
                assertThat(response.get("id") + " " + response.at("/error/code"))
                        .isEqualTo(line.getValue());
                assertThat(response.toString()).doesNotContain("hunter2", "\"id\":null");
            }
            client.sendLine(new byte[] {'"', (byte) 0xC3, '"'});
            assertThat(client.nextUnasked().at("/error/code").asInt()).isEqualTo(-32_700);

            assertThat(client.request("ping", Map.of()).await().get("result")).isEmpty();
        }
    }

    @Test
    void eachEraNegotiatesItsVersion() {
        try (StdioClient client = TestingRookery.in(home).spawn()) {
            assertThat(client.request("server/discover", object("_meta", MODERN))
                            .await()
                            .at("/result/supportedVersions/0")
                            .asString())
                    .isEqualTo("2026-07-28");
            Map<String, Object> future = object("io.modelcontextprotocol/protocolVersion", "2099-01-01");
            assertThat(client.request("tools/list", object("_meta", future))
                            .await()
                            .at("/error/code")
                            .asInt())
                    .isEqualTo(-32_022);
            Map.of("2024-11-05", "2024-11-05", "2025-06-18", "2025-06-18", "1999-01-01", "2025-11-25")
                    .forEach((asked, given) -> assertThat(client.request("initialize", object("protocolVersion", asked))
                                    .await()
                                    .at("/result/protocolVersion")
                                    .asString())
                            .isEqualTo(given));
        }
    }

    @Test
    void theOneVersionWithBatchesGetsThemAnswered() throws InterruptedException {
        try (StdioClient client = TestingRookery.in(home).spawn()) {
            client.request("initialize", object("protocolVersion", "2025-03-26"))
                    .await();
            client.sendLine("[{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}]".getBytes(UTF_8));
            client.sendLine("""
                    [{"jsonrpc":"2.0","id":"a","method":"ping"}, {"jsonrpc":"2.0","id":"b","method":"initialize"}, [],\
                     {"jsonrpc":"2.0","id":"c","method":"ping"}, {"jsonrpc":"2.0","id":"d","method":"nothing"},\
                     {"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"c"}}]""".getBytes(UTF_8));

            assertThat(client.nextUnasked())
                    .map(response -> response.get("id") + " " + response.at("/error/code"))
                    .containsExactlyInAnyOrder("\"a\" ", "\"b\" -32600", "null -32600", "\"d\" -32601");
        }
    }

    @Test
    void aQuestionIsWithdrawnWithItsCall(@TempDir Path folder) throws InterruptedException {
        try (StdioClient client = TestingRookery.in(home).spawn("--demo")) {
            client.initialize(object("elicitation", Map.of()));
            StdioClient.Pending call =
                    client.start("db_execute_sql_script", "connection_id", "demo", "file_path", folder + "/a.sql");
            JsonNode question = client.nextUnasked();

            client.cancel(call);

            assertThat(client.nextUnasked().at("/params/requestId")).isEqualTo(question.get("id"));
        }
    }

    @Test
    void aPipelineGetsItsAnswerAndTheProcessEnds() {
        TestingRookery.Finished finished = TestingRookery.finish(
                TestingRookery.in(home).process("start-server", "--transport", "stdio", "--demo"),
                "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"db_execute_sql\","
                        + "\"arguments\":{\"connection_id\":\"demo\",\"sql\":\"SELECT name FROM species WHERE id = 1\"}}}");

        assertThat(finished.exitCode()).isZero();
        assertThat(ToolReply.of(Json.MAPPER.readTree(finished.out())).text()).contains("Rook");
    }

    @Test
    void aSlowScriptReportsProgressToWhoAsks() throws InterruptedException {
        TestingRookery rookery = TestingRookery.in(home);
        rookery.succeed(
                "setup",
                "--addConnection="
                        + TestingServer.shared(TestingServer.Vendor.MARIADB).uri(),
                "--connectionName=db",
                "--password=" + TestingServer.PASSWORD);
        try (StdioClient client = rookery.stdio()) {
            client.request(
                            "tools/call",
                            object(
                                    "name", "db_execute_sql_script",
                                    "arguments", object("connection_id", "db", "sql_script", "DO SLEEP(1.1); DO 1"),
                                    "_meta", object("progressToken", "p")))
                    .reply()
                    .ok();

            assertThat(client.nextUnasked().get("params").toString())
                    .contains("\"progressToken\":\"p\"", "\"progress\":1");
        }
    }

    @Test
    void theReferencePageIsCurrent() {
        assertThat(TestPrograms.projectRoot().resolve("docs/tools.md"))
                .as("run ./rookery tools > docs/tools.md")
                .hasContent(TestingRookery.launcher(home).succeed("tools"));
    }
}
