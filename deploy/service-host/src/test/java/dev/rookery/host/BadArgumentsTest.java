package dev.rookery.host;

import static dev.rookery.testing.StdioClient.object;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Every listed tool is called wrongly in each way that its schema suggests, so a new tool is covered at once. */
class BadArgumentsTest {
    private static final List<String> ODD = List.of("a`b'c\"d\\; -- %s{0}$1", "😀\0\n../é", " ", "");
    private static final String HUGE = "x".repeat(40_000);
    private static final Set<String> LONG_TEXTS = Set.of("sql", "sql_script", "sql_content", "license", "args");

    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);

    @AutoClose
    private static Desk desk;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        SERVER.execute("CREATE DATABASE plain", "CREATE TABLE plain.plain (id INT PRIMARY KEY)");
        desk = Desk.in(folder, SERVER.uri() + "/plain");
    }

    @TestFactory
    Stream<DynamicTest> eachMistakeIsNamed() {
        JsonNode tools = desk.agent().request("tools/list", Map.of()).await().at("/result/tools");
        assertThat(tools.toString().length()).as("tools/list").isLessThan(30_000);
        return tools.valueStream()
                .map(tool -> DynamicTest.dynamicTest(
                        tool.get("name").asString(),
                        () -> SoftAssertions.assertSoftly(softly -> new Trial(tool, softly).run())));
    }

    private record Trial(JsonNode tool, SoftAssertions softly) {
        void run() {
            refuses("no_such_argument", 1);
            tool.at("/inputSchema/required").forEach(name -> refuses(name.asString(), null));
            tool.at("/inputSchema/properties").forEachEntry(this::tryArgument);
        }

        private void tryArgument(String name, JsonNode schema) {
            switch (schema.get("type").asString()) {
                case "integer" -> List.of("many", 1.5, 1e30, List.of(1)).forEach(value -> refuses(name, value));
                case "boolean" -> List.of("perhaps", 2).forEach(value -> refuses(name, value));
                case "object" -> {
                    refuses(name, List.of(1));
                    ODD.forEach(odd -> survives(name, Map.of(odd, odd)));
                    survives(name, Map.of(HUGE, HUGE));
                }
                case "array" -> {
                    refuses(name, true);
                    refuses(name, Collections.nCopies(100_001, "a"));
                    ODD.forEach(odd -> survives(name, List.of(odd)));
                }
                default -> {
                    List.of(true, Map.of("a", 1)).forEach(value -> refuses(name, value));
                    if (LONG_TEXTS.contains(name)) {
                        survives(name, HUGE);
                    } else {
                        refuses(name, HUGE);
                    }
                    ODD.forEach(odd -> survives(name, isPath(name) ? desk.files() + "/" + odd : odd));
                }
            }
        }

        private void refuses(String name, Object value) {
            ToolReply reply = survives(name, value);
            softly.assertThat(reply.isError() && reply.text().contains("`" + name + "`"))
                    .as("%s = %.40s is refused by name: %.300s", name, value, reply.text())
                    .isTrue();
        }

        private ToolReply survives(String name, Object value) {
            Map<String, Object> arguments = new HashMap<>();
            tool.at("/inputSchema/required")
                    .forEach(required -> arguments.put(required.asString(), plausible(required.asString())));
            arguments.put(name, value);
            ToolReply reply = desk.agent()
                    .request("tools/call", object("name", tool.get("name"), "arguments", arguments))
                    .reply();
            String error = reply.isError() ? reply.text() : errorOfTask(reply.json());
            softly.assertThat(error.length() < 10_000 && !error.matches("(?s).*(unexpectedly|Exception|\\tat ).*"))
                    .as("%s = %.40s fails clearly, if at all: %.300s", name, value, error)
                    .isTrue();
            return reply;
        }

        private Object plausible(String name) {
            JsonNode schema = tool.at("/inputSchema/properties/" + name);
            if (name.endsWith("connection_id")) {
                return "db";
            }
            return switch (schema.get("type").asString()) {
                // A port that is taken, so that no sandbox starts.
                case "integer" -> SERVER.port();
                case "boolean" -> false;
                case "object" -> Map.of();
                case "array" -> List.of(schema.at("/items/type").asString().equals("object") ? Map.of() : "plain");
                default ->
                    switch (name) {
                        case "sql" -> "SELECT 1";
                        case "version" -> "1.0.0";
                        default ->
                            schema.has("enum")
                                    ? schema.at("/enum/0")
                                    : isPath(name) ? desk.files() + "/" + System.nanoTime() : "plain";
                    };
            };
        }
    }

    private static boolean isPath(String argument) {
        return argument.matches(".*(path|dir|directory|urls?)");
    }

    private static String errorOfTask(JsonNode started) {
        Agent agent = desk.agent()::call;
        return started.has("task_id")
                ? agent.finished(started.get("task_id").asString())
                        .path("error")
                        .asString("")
                : "";
    }
}
