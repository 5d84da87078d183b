package dev.rookery.gateway.cli;

import dev.rookery.contracts.Json;
import dev.rookery.gateway.mcp.ServerIdentity;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The agents that Rookery can write a configuration for, each in its own documented form. */
enum McpClientApp {
    CLAUDE_CODE(".mcp.json in the project"),
    CLAUDE_DESKTOP("claude_desktop_config.json (Settings > Developer > Edit Config)"),
    CURSOR("~/.cursor/mcp.json"),
    VSCODE("the mcp.json that the command \"MCP: Open User Configuration\" opens"),
    CODEX("~/.codex/config.toml"),
    OPENCODE("~/.config/opencode/opencode.json");

    /** How the client is to reach the gateway. */
    sealed interface Route {
        record Spawn(String command, List<String> arguments, Map<String, String> environment) implements Route {}

        record Http(String url, Map<String, String> headers) implements Route {}
    }

    private final String file;

    McpClientApp(String file) {
        this.file = file;
    }

    String file() {
        return file;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    String configuration(Route route) {
        ObjectNode root = Json.MAPPER.createObjectNode();
        return switch (this) {
            case CLAUDE_CODE -> json(root, "mcpServers", server(route, "stdio", "http"));
            case CLAUDE_DESKTOP, CURSOR ->
                json(root, "mcpServers", server(route, "stdio", "http").without("type"));
            case VSCODE -> json(root, "servers", server(route, "stdio", "http"));
            case OPENCODE -> json(root, "mcp", openCode(route));
            case CODEX -> codex(route);
        };
    }

    private static String json(ObjectNode root, String section, JsonNode server) {
        root.putObject(section).set(ServerIdentity.NAME, server);
        return root.toPrettyString();
    }

    private static ObjectNode server(Route route, String spawnType, String httpType) {
        ObjectNode server = Json.MAPPER.createObjectNode();
        return switch (route) {
            case Route.Spawn spawn ->
                server.put("type", spawnType)
                        .put("command", spawn.command())
                        .putPOJO("args", spawn.arguments())
                        .putPOJO("env", spawn.environment());
            case Route.Http http ->
                server.put("type", httpType).put("url", http.url()).putPOJO("headers", http.headers());
        };
    }

    private static ObjectNode openCode(Route route) {
        ObjectNode server = server(route, "local", "remote").put("enabled", true);
        if (route instanceof Route.Spawn spawn) {
            spawn.arguments()
                    .forEach(server.without(List.of("args", "env"))
                            .putArray("command")
                            .add(spawn.command())::add);
            server.putPOJO("environment", spawn.environment());
        }
        return server;
    }

    // JSON strings and arrays of them are valid TOML.
    private static String codex(Route route) {
        return "[mcp_servers." + ServerIdentity.NAME + "]\n"
                + switch (route) {
                    case Route.Spawn spawn ->
                        "command = %s\nargs = %s\nenv = %s"
                                .formatted(
                                        quote(spawn.command()),
                                        quote(spawn.arguments()),
                                        inlineTable(spawn.environment()));
                    case Route.Http http ->
                        "url = %s\nhttp_headers = %s".formatted(quote(http.url()), inlineTable(http.headers()));
                };
    }

    private static String inlineTable(Map<String, String> entries) {
        return entries.entrySet().stream()
                .map(entry -> entry.getKey() + " = " + quote(entry.getValue()))
                .collect(Collectors.joining(", ", "{ ", " }"));
    }

    private static String quote(Object value) {
        return Json.MAPPER.writeValueAsString(value);
    }
}
