package dev.rookery.gateway.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.tools.ToolResult;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.jackson3.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The stateless protocol of 2026-07-28, served by the SDK with our tools and skills as its features. */
final class ModernProtocol implements McpFeature {
    static final String EXCHANGE = "exchange";
    private static final String QUESTION = "folder";
    static final String COMPLETE = "complete";
    private static final String TOOLS_CALL = "tools/call";

    private final McpTools tools;
    private final PathConsent consent;
    private final McpServer server;

    /** A result of ours, which has no {@code _meta} until the SDK adds one. */
    interface Plain extends McpSchema.Result {
        @Override
        default @Nullable Map<String, Object> meta() {
            return null;
        }
    }

    private record ToolList(
            @JsonProperty("resultType") String resultType,
            List<McpTools.Listed> tools,
            @JsonProperty("ttlMs") long ttlMs,
            @JsonProperty("cacheScope") McpSchema.CacheScope cacheScope)
            implements Plain {}

    private record Completed(
            @JsonProperty("resultType") String resultType,
            @JsonUnwrapped McpTools.Called called) implements Plain {}

    ModernProtocol(McpTools tools, PathConsent consent) {
        this.tools = tools;
        this.consent = consent;
        server = McpServer.builder()
                .serverInfo(McpSchema.Implementation.builder(ServerIdentity.NAME, ServerIdentity.VERSION)
                        .build())
                .instructions(tools.instructions())
                .jsonMapper(new JacksonMcpJsonMapper(Json.MAPPER))
                .feature(this)
                .feature(new ModernSkills(tools.skills()))
                .build();
    }

    Response answer(Exchange exchange) {
        Message.Request request = exchange.request();
        McpTransportResponse handled = server.handleBlocking(
                        McpTransportContext.create(Map.of(EXCHANGE, exchange)),
                        new JsonRpc.JSONRPCRequest(request.method(), request.id(), request.params()))
                .block();
        return switch (requireNonNull(handled)) {
            case McpTransportResponse.Result result ->
                Response.result(request.id(), result.response().result());
            case McpTransportResponse.Error failed -> {
                JsonRpc.JSONRPCResponse.JSONRPCError error = failed.response().error();
                yield Response.error(request.id(), new Response.Fault(error.code(), error.message(), error.data()));
            }
            default -> throw new IllegalStateException("No feature streams: progress goes straight to the outbox");
        };
    }

    @Override
    public Set<String> methods() {
        return Set.of("tools/list", TOOLS_CALL);
    }

    @Override
    public Set<String> inputRequiredMethods() {
        return Set.of(TOOLS_CALL);
    }

    @Override
    public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
        capabilities.tools(false);
    }

    @Override
    public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext context, Object params) {
        if (!context.method().equals(TOOLS_CALL)) {
            return Mono.just(
                    McpAsyncResponse.result(new ToolList(COMPLETE, tools.list(), 0, McpSchema.CacheScope.PRIVATE)));
        }
        try {
            return Mono.just(McpAsyncResponse.result(
                    call((Exchange) context.transportContext().get(EXCHANGE), (Map<?, ?>) params)));
        } catch (McpTools.BadCall e) {
            return Mono.error(McpException.invalidParams(String.valueOf(e.getMessage())));
        } catch (RookeryException folderNotSaved) {
            return Mono.just(
                    McpAsyncResponse.result(new Completed(COMPLETE, McpTools.Called.of(tools.failed(folderNotSaved)))));
        }
    }

    private McpSchema.Result call(Exchange exchange, Map<?, ?> params) {
        boolean mayAsk =
                PathConsent.takesForms(exchange.request().meta().get("io.modelcontextprotocol/clientCapabilities"));
        // The SDK has checked the state's seal, so the folder is the one that we asked about.
        if (params.get("requestState") instanceof String folder) {
            mayAsk &= consent.apply(
                    folder, params.get("inputResponses") instanceof Map<?, ?> answers ? answers.get(QUESTION) : null);
        }
        ToolResult result = tools.call(exchange);
        Optional<String> folder = PathConsent.folderToOffer(result);
        if (mayAsk && folder.isPresent()) {
            McpSchema.InputRequest question = McpSchema.InputRequest.elicit(
                    Json.MAPPER.convertValue(PathConsent.question(folder.get()), McpSchema.ElicitFormRequest.class));
            return new McpSchema.InputRequiredResult(Map.of(QUESTION, question), folder.get(), "input_required", null);
        }
        return new Completed(COMPLETE, McpTools.Called.of(result));
    }
}
