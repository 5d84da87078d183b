package dev.rookery.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.testing.HttpGateway;
import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.ToolReply;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.McpJsonDefaults;
import io.modelcontextprotocol.modern.client.transport.HttpClientMcpTransport;
import io.modelcontextprotocol.modern.client.transport.StdioMcpClientTransport;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Other people's MCP clients, each on the launcher, behind one face. */
record RealClient(BiFunction<String, Map<String, Object>, Object> caller, List<AutoCloseable> parts)
        implements AutoCloseable {
    enum Kind {
        SDK_STDIO,
        SDK_HTTP,
        STATELESS_SDK_STDIO,
        STATELESS_SDK_HTTP,
        INSPECTOR_STDIO,
        INSPECTOR_HTTP
    }

    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** {@code user} answers whether to trust a folder, given the question. The Inspector asks nobody. */
    static RealClient of(Kind kind, TestingRookery rookery, Predicate<String> user) {
        return switch (kind) {
            case SDK_STDIO ->
                legacy(
                        new StdioClientTransport(
                                ServerParameters.builder(rookery.command().getFirst())
                                        .args("start-server", "--transport=stdio")
                                        .addEnvVar(
                                                "ROOKERY_HOME", rookery.home().toString())
                                        .build(),
                                McpJsonDefaults.getMapper()),
                        user,
                        () -> {});
            case SDK_HTTP -> {
                HttpGateway gateway = rookery.http();
                yield legacy(
                        HttpClientStreamableHttpTransport.builder(
                                        gateway.url().resolve("/").toString())
                                .requestBuilder(
                                        HttpRequest.newBuilder().header("Authorization", gateway.authorization()))
                                .build(),
                        user,
                        gateway);
            }
            case STATELESS_SDK_STDIO -> {
                RunningProgram gateway = new RunningProgram(rookery.process("start-server", "--transport=stdio"));
                yield modern(
                        StdioMcpClientTransport.builder(
                                        gateway.process().getInputStream(),
                                        gateway.process().getOutputStream())
                                .start(),
                        user,
                        gateway);
            }
            case STATELESS_SDK_HTTP -> {
                HttpGateway gateway = rookery.http();
                yield modern(
                        HttpClientMcpTransport.builder(gateway.url())
                                .requestCustomizer(
                                        (request, headers, context) -> reactor.core.publisher.Mono.fromRunnable(
                                                () -> headers.set("Authorization", gateway.authorization())))
                                .build(),
                        user,
                        gateway);
            }
            case INSPECTOR_STDIO ->
                inspector(rookery, rookery.succeed("client-config", "claude-code", "--transport=stdio"), () -> {});
            case INSPECTOR_HTTP -> {
                HttpGateway gateway = rookery.http();
                yield inspector(
                        rookery, rookery.succeed("client-config", "claude-code", "--url=" + gateway.url()), gateway);
            }
        };
    }

    /** Runs one of the installed Node programs. */
    static TestingRookery.Finished node(Path folder, String program, String... arguments) {
        Path node = TestPrograms.installed("node-24/bin/node");
        List<String> command = new ArrayList<>(List.of(
                node.toString(),
                TestPrograms.installed("mcp-clients/node_modules/.bin/" + program)
                        .toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder process = new ProcessBuilder(command).directory(folder.toFile());
        process.environment().put("HOME", folder.toString());
        process.environment().put("PATH", node.getParent() + File.pathSeparator + System.getenv("PATH"));
        return TestingRookery.finish(process, "");
    }

    ToolReply call(String tool, Object... arguments) {
        JsonNode result = Json.MAPPER.valueToTree(caller.apply(tool, StdioClient.object(arguments)));
        return ToolReply.of(Json.MAPPER.createObjectNode().set("result", result));
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable part : parts) {
            part.close();
        }
    }

    private static RealClient legacy(McpClientTransport transport, Predicate<String> user, AutoCloseable gateway) {
        McpSyncClient client = McpClient.sync(transport)
                .requestTimeout(PATIENCE)
                .initializationTimeout(PATIENCE)
                .capabilities(
                        McpSchema.ClientCapabilities.builder().elicitation().build())
                .elicitation(question -> new McpSchema.ElicitResult(
                        McpSchema.ElicitResult.Action.ACCEPT, Map.of("trust", user.test(question.message()))))
                .build();
        client.initialize();
        assertThat(client.listTools().tools()).extracting(McpSchema.Tool::name).contains("db_connect");
        return new RealClient(
                (tool, arguments) -> client.callTool(new McpSchema.CallToolRequest(tool, arguments)),
                List.of(client, gateway));
    }

    private static RealClient modern(
            io.modelcontextprotocol.modern.client.transport.McpClientTransport transport,
            Predicate<String> user,
            AutoCloseable gateway) {
        var client = io.modelcontextprotocol.modern.client.McpClient.sync(transport)
                .clientInfo(io.modelcontextprotocol.modern.McpSchema.Implementation.builder("test", "1")
                        .build())
                .roundTimeout(PATIENCE)
                .formElicitation(question -> io.modelcontextprotocol.modern.McpSchema.ElicitResult.accept(
                        Map.of("trust", user.test(question.message()))))
                .build();
        assertThat(client.discover().instructions()).contains("db_connect");
        return new RealClient(
                (tool, arguments) -> client.tool(tool).arguments(arguments).call(), List.of(gateway));
    }

    /** The Inspector reads the configuration that {@code rookery client-config} printed. */
    private static RealClient inspector(TestingRookery rookery, String configuration, AutoCloseable gateway) {
        Path file = rookery.home().resolveSibling("mcp.json");
        try {
            Files.writeString(file, configuration);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new RealClient(
                (tool, arguments) -> {
                    List<String> flags = new ArrayList<>(List.of(
                            "--cli",
                            "--config",
                            file.toString(),
                            "--server",
                            "rookery",
                            "--method",
                            "tools/call",
                            "--tool-name",
                            tool));
                    arguments.forEach((name, value) -> flags.addAll(List.of("--tool-arg", name + "=" + value)));
                    TestingRookery.Finished finished =
                            node(file.getParent(), "mcp-inspector", flags.toArray(String[]::new));
                    assertThat(finished.out()).as(finished.err()).isNotBlank();
                    return Json.MAPPER.readTree(finished.out());
                },
                List.of(gateway));
    }
}
