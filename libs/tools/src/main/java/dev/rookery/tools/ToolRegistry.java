package dev.rookery.tools;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.access.Settings;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools that this gateway serves, and the one way in which they are called. Thread-safe. */
public final class ToolRegistry {
    private static final Logger LOG = Logger.getLogger(ToolRegistry.class.getName());
    private static final Pattern DOTTED_NAME = Pattern.compile("\\b[a-z]+\\.[a-z_]+\\b");

    private final List<ToolDefinition<?>> tools;
    private final Map<String, ToolDefinition<?>> bySpelling = new HashMap<>();
    private final String separator;

    private record Wrapped(@Nullable Object result) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    private record ErrorBody(
            String error,
            ErrorCode code,
            @Nullable Integer errorCode,
            @Nullable String sqlState) {}

    /** Several clients drop a server whose names hold a dot, so listings use {@code separator}; calls may use any. */
    public ToolRegistry(List<ToolDefinition<?>> tools, String separator) {
        this.tools = List.copyOf(tools);
        this.separator = separator;
        for (ToolDefinition<?> tool : tools) {
            Settings.SEPARATORS.forEach(each -> bySpelling.put(tool.name().replace(".", each), tool));
        }
    }

    public List<ToolDefinition<?>> tools() {
        return tools;
    }

    /** Those that are of use now. */
    public List<ToolDefinition<?>> listed() {
        return tools.stream().filter(ToolDefinition::isListed).toList();
    }

    public ObjectNode inputSchema(ToolDefinition<?> tool) {
        ObjectNode schema = tool.inputSchema();
        for (JsonNode property : schema.get("properties")) {
            if (property.has("description")) {
                property.asObject()
                        .put("description", spell(property.get("description").asString()));
            }
        }
        return schema;
    }

    public Optional<ToolDefinition<?>> find(String name) {
        return Optional.ofNullable(bySpelling.get(name));
    }

    /** Our own prose, with each tool's name spelt as it is listed. */
    public String spell(String text) {
        return DOTTED_NAME
                .matcher(text)
                .replaceAll(name ->
                        bySpelling.containsKey(name.group()) ? name.group().replace(".", separator) : name.group());
    }

    /** Never throws: a failure is a result. */
    public ToolResult call(ToolDefinition<?> tool, Map<?, ?> arguments, CallContext context) {
        try {
            Object value = tool.call(arguments, context);
            if (value instanceof PlainText(EncodedJson text)) {
                return new ToolResult(text, null, null);
            }
            boolean isObject = value instanceof Record || value instanceof Map || value instanceof ObjectNode;
            byte[] bytes = Json.MAPPER.writeValueAsBytes(isObject ? value : new Wrapped(value));
            EncodedJson json = new EncodedJson(bytes, bytes.length);
            Failure failure = value instanceof PartialFailure partial ? partial.failure() : null;
            return new ToolResult(
                    failure == null
                            ? json
                            : PlainText.of(message(failure) + "\n" + json).utf8(),
                    json,
                    failure);
        } catch (RookeryException e) {
            return failed(e.failure());
        } catch (OutOfMemoryError e) {
            return failed(new Failure(
                    ErrorCode.LIMIT_REACHED,
                    "The call needs more memory than the gateway has.",
                    "Ask for less, or raise -Xmx in ROOKERY_JAVA_OPTS."));
        } catch (RuntimeException | StackOverflowError e) {
            // The message stays out of the log, as it may quote SQL or data.
            LOG.severe(() -> "%s failed: %s at %s"
                    .formatted(
                            tool.name(),
                            e.getClass().getName(),
                            Stream.of(e.getStackTrace()).limit(12).toList()));
            return failed(new Failure(
                    ErrorCode.INTERNAL,
                    "Rookery failed unexpectedly (" + e.getClass().getSimpleName() + ").",
                    "Check whether the call took effect before repeating it, and report the gateway's log."));
        }
    }

    public ToolResult failed(Failure failure) {
        Failure.ServerError server = failure.serverError();
        String message = message(failure);
        byte[] bytes = Json.MAPPER.writeValueAsBytes(new ErrorBody(
                message,
                failure.code(),
                server == null ? null : server.errorCode(),
                server == null ? null : server.sqlState()));
        return new ToolResult(PlainText.of(message).utf8(), new EncodedJson(bytes, bytes.length), failure);
    }

    // The cause is left alone: it may quote the user's SQL, in which db.close is a table.
    private String message(Failure failure) {
        return new Failure(failure.code(), failure.problem(), spell(failure.advice())).message();
    }
}
