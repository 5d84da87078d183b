package dev.rookery.gateway.mcp;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.gateway.audit.CallRecorder;
import dev.rookery.gateway.audit.FinishedCall;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.EncodedJson;
import dev.rookery.tools.ToolDefinition;
import dev.rookery.tools.ToolRegistry;
import dev.rookery.tools.ToolResult;
import io.modelcontextprotocol.spec.McpSchema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The tool registry in MCP's terms, as far as the two eras agree. */
final class McpTools {
    private final ToolRegistry registry;
    private final CallRecorder recorder;

    record Listed(
            String name,
            String description,
            @JsonProperty("inputSchema") JsonNode inputSchema,
            Hints annotations) {}

    record Hints(
            @JsonProperty("readOnlyHint") boolean readOnly,
            @JsonProperty("destructiveHint") boolean destructive,
            @JsonProperty("idempotentHint") boolean idempotent,
            @JsonProperty("openWorldHint") boolean openWorld) {}

    /** The SDK's own result type would take the text as a String, which costs a large result two more copies. */
    record Called(
            List<TextBlock> content,

            @JsonProperty("structuredContent") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            EncodedJson structuredContent,

            @JsonProperty("isError") boolean isError) {
        static Called of(ToolResult result) {

            return new Called(
                    List.of(new TextBlock("text", result.text().asString())), result.json(), result.failure() != null);
        }
    }

    record TextBlock(String type, EncodedJson text) {}

    /** A call that names no tool is a protocol error, not a result. */
    static final class BadCall extends RuntimeException {
        BadCall(String message) {
            super(message);
        }
    }

    McpTools(ToolRegistry registry, CallRecorder recorder) {
        this.registry = registry;
        this.recorder = recorder;
    }

    McpSkills skills() {
        return new McpSkills(registry);
    }

    String instructions() {
        return registry.spell(ServerIdentity.INSTRUCTIONS);
    }

    List<Listed> list() {
        return registry.listed().stream().map(this::listed).toList();
    }

    List<String> listedNames() {
        return registry.listed().stream().map(ToolDefinition::name).toList();
    }

    ToolResult call(Exchange exchange) {
        Map<?, ?> params = exchange.request().params();
        String name = String.valueOf(params.get("name"));
        ToolDefinition<?> tool = registry.find(name)
                .orElseThrow(() -> new BadCall("Unknown tool: %.128s. tools/list shows the tools.".formatted(name)));
        if (!(requireNonNullElse(params.get("arguments"), Map.of()) instanceof Map<?, ?> arguments)) {
            throw new BadCall("arguments must be an object");
        }
        CallContext context = new CallContext(exchange.caller(), exchange.cancellation(), progress(exchange));
        try {
            return recorder.record(
                    new FinishedCall.Request(tool.name(), exchange.caller(), exchange.clientName(), arguments),
                    () -> registry.call(tool, arguments, context));
        } catch (RookeryException notLogged) {
            return failed(notLogged);
        }
    }

    ToolResult failed(RookeryException e) {
        return registry.failed(e.failure());
    }

    private Listed listed(ToolDefinition<?> tool) {
        Effect effect = tool.declaration().effect();
        return new Listed(
                registry.spell(tool.name()),
                registry.spell(tool.declaration().doc()),
                registry.inputSchema(tool),
                new Hints(effect.readOnly(), effect.destructive(), effect.idempotent(), effect.openWorld()));
    }

    private static CallContext.Progress progress(Exchange exchange) {
        Object token = exchange.request().meta().get("progressToken");
        if (token == null) {
            return CallContext.Progress.NONE;
        }
        AtomicLong highest = new AtomicLong(-1);
        return (done, total, message) -> {
            if (!exchange.cancellation().isCancelled() && highest.getAndAccumulate(done, Math::max) < done) {
                exchange.outbox()
                        .send(new McpSchema.JSONRPCNotification(
                                McpSchema.METHOD_NOTIFICATION_PROGRESS,
                                new McpSchema.ProgressNotification(
                                        token,
                                        (double) done,
                                        total == null ? null : total.doubleValue(),
                                        message,
                                        null)));
            }
        };
    }
}
