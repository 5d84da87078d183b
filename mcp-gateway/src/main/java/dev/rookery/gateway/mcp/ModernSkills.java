package dev.rookery.gateway.mcp;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import java.util.Set;
import reactor.core.publisher.Mono;

/** {@link McpSkills} as a feature of the stateless protocol. */
final class ModernSkills implements McpFeature {
    private final McpSkills skills;

    private record Completed(
            @JsonProperty("resultType") String resultType,
            @JsonUnwrapped Object answer,
            @JsonProperty("ttlMs") long ttlMs,
            @JsonProperty("cacheScope") McpSchema.CacheScope cacheScope)
            implements ModernProtocol.Plain {}

    ModernSkills(McpSkills skills) {
        this.skills = skills;
    }

    @Override
    public Set<String> methods() {
        return McpSkills.METHODS;
    }

    @Override
    public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
        capabilities.prompts(false).resources(false, false);
    }

    @Override
    public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext context, Object params) {
        Exchange exchange = (Exchange) context.transportContext().get(ModernProtocol.EXCHANGE);
        try {
            return Mono.just(McpAsyncResponse.result(new Completed(
                    ModernProtocol.COMPLETE, skills.answer(exchange.request()), 0, McpSchema.CacheScope.PRIVATE)));
        } catch (McpTools.BadCall e) {
            return Mono.error(McpException.invalidParams(String.valueOf(e.getMessage())));
        }
    }
}
