package dev.rookery.host;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** What a new user's agent does first, on either transport. */
interface Agent {
    ToolReply call(String tool, Object... arguments);

    static Agent overHttp(URI endpoint, String token) {
        return (tool, arguments) -> {
            Map<String, ?> request = StdioClient.message(
                    1,
                    "tools/call",
                    Map.of("name", tool, "arguments", StdioClient.object(arguments), "_meta", stateless()));
            return ToolReply.of(send(HttpRequest.newBuilder(endpoint)
                    .header("Authorization", "Bearer " + token)
                    .header("Content-Type", "application/json")
                    .header("Accept", "application/json, text/event-stream")
                    .header("MCP-Protocol-Version", "2026-07-28")
                    .header("Mcp-Method", "tools/call")
                    .header("Mcp-Name", tool)
                    .POST(HttpRequest.BodyPublishers.ofString(Json.MAPPER.writeValueAsString(request)))));
        };
    }

    /** The {@code _meta} of a request in the stateless era. */
    static Map<String, ?> stateless() {
        return Map.of(
                "io.modelcontextprotocol/protocolVersion",
                "2026-07-28",
                "io.modelcontextprotocol/clientCapabilities",
                Map.of());
    }

    /** What the dashboard's pages read. */
    static JsonNode dashboard(URI address, String password, String path) {
        String login = Base64.getEncoder().encodeToString(("operator:" + password).getBytes(UTF_8));
        return send(HttpRequest.newBuilder(address.resolve(path)).header("Authorization", "Basic " + login));
    }

    default String connect(String nameOrUri) {
        return call("db.connect", "uri", nameOrUri).ok().get("result").asString();
    }

    /** Returns a connection to it. */
    default String deploySandbox(int port) {
        return connect(call("sandbox.deploy", "port", port).ok().get("uri").asString());
    }

    default String query(String connection, String sql) {
        ToolReply reply = call("db.query", "connection_id", connection, "sql", sql);
        assertThat(reply.isError()).as(reply.text()).isFalse();
        return reply.text();
    }

    /** Starts a task, sees it complete, and returns its id. */
    default String complete(String tool, Object... arguments) {
        String id = call(tool, arguments).ok().get("task_id").asString();
        JsonNode task = finished(id);
        assertThat(task.get("status").asString()).as("%s", task).isEqualTo("completed");
        return id;
    }

    /** Waits for a task to end, however it does. */
    default JsonNode finished(String id) {
        JsonNode task = call("util.get_task", "task_id", id).ok();
        while (Set.of("pending", "running").contains(task.get("status").asString())) {
            task = call("util.get_task", "task_id", id, "since", task.get("next_since"), "wait_ms", 5000)
                    .ok();
        }
        return task;
    }

    private static JsonNode send(HttpRequest.Builder request) {
        try (HttpClient http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build()) {
            HttpResponse<String> response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
            return Json.MAPPER.readTree(response.body().replaceFirst("(?s)^.*(^|\n)data:", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
