package dev.rookery.gateway.mcp;

import dev.rookery.contracts.RookeryException;
import dev.rookery.tools.ToolResult;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.ProtocolVersions;
import java.util.List;
import java.util.Map;

/**
 * The protocol versions that open with {@code initialize}, on the SDK's message types. The SDK's server for them is of
 * no use here: it ignores cancellation, hangs up on a malformed line, and calls a tool by its listed name only.
 */
final class LegacyProtocol {
    static final List<String> VERSIONS = List.of(
            ProtocolVersions.MCP_2024_11_05,
            ProtocolVersions.MCP_2025_03_26,
            ProtocolVersions.MCP_2025_06_18,
            ProtocolVersions.MCP_2025_11_25);

    private final McpTools tools;
    private final PathConsent consent;

    private record ToolList(List<McpTools.Listed> tools) {}

    LegacyProtocol(McpTools tools, PathConsent consent) {
        this.tools = tools;
        this.consent = consent;
    }

    Response answer(Exchange exchange) {
        Message.Request request = exchange.request();
        try {
            return switch (request.method()) {
                case McpSchema.METHOD_TOOLS_CALL -> Response.result(request.id(), McpTools.Called.of(call(exchange)));
                case McpSchema.METHOD_TOOLS_LIST -> {
                    exchange.session().listed(tools.listedNames());
                    yield Response.result(request.id(), new ToolList(tools.list()));
                }
                case McpSchema.METHOD_INITIALIZE -> Response.result(request.id(), initialize(exchange));
                case McpSkills.PROMPTS_LIST,
                        McpSkills.PROMPTS_GET,
                        McpSkills.RESOURCES_LIST,
                        McpSkills.RESOURCES_READ,
                        McpSkills.TEMPLATES_LIST ->
                    Response.result(request.id(), tools.skills().answer(request));
                case McpSchema.METHOD_PING -> Response.result(request.id(), Map.of());
                default ->
                    Response.error(
                            request.id(),
                            McpSchema.ErrorCodes.METHOD_NOT_FOUND,
                            "Method not found: %.128s".formatted(request.method()));
            };
        } catch (McpTools.BadCall e) {
            return Response.error(request.id(), McpSchema.ErrorCodes.INVALID_PARAMS, String.valueOf(e.getMessage()));
        }
    }

    private McpSchema.InitializeResult initialize(Exchange exchange) {
        Map<?, ?> params = exchange.request().params();
        exchange.session().takesForms(PathConsent.takesForms(params.get("capabilities")));
        exchange.session().clientName(Exchange.nameIn(params.get("clientInfo")));
        String version = params.get("protocolVersion") instanceof String asked && VERSIONS.contains(asked)
                ? asked
                : VERSIONS.getLast();
        exchange.session().takesBatches(version.equals(ProtocolVersions.MCP_2025_03_26));
        return McpSchema.InitializeResult.builder(
                        version,
                        McpSchema.ServerCapabilities.builder()
                                .tools(exchange.caller().sole())
                                .prompts(false)
                                .resources(false, false)
                                .build(),
                        McpSchema.Implementation.builder(ServerIdentity.NAME, ServerIdentity.VERSION)
                                .build())
                .instructions(tools.instructions())
                .build();
    }

    private ToolResult call(Exchange exchange) {
        ToolResult result = tools.call(exchange);
        try {
            while (exchange.session().takesForms() && userAllowsFolder(exchange, result)) {
                result = tools.call(exchange);
            }
            return result;
        } catch (RookeryException folderNotSaved) {
            return tools.failed(folderNotSaved);
        }
    }

    private boolean userAllowsFolder(Exchange exchange, ToolResult refused) {
        return PathConsent.folderToOffer(refused)
                .filter(folder -> consent.apply(
                        folder,
                        exchange.session()
                                .ask(exchange, PathConsent.METHOD, PathConsent.question(folder), PathConsent.PATIENCE)))
                .isPresent();
    }
}
