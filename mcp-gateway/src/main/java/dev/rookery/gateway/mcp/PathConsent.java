package dev.rookery.gateway.mcp;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.Json;
import dev.rookery.tools.ToolResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Asks the user to allow a folder that a call was refused. Tools check paths before any effect, so the call can be repeated. */
final class PathConsent {
    static final String METHOD = "elicitation/create";
    static final Duration PATIENCE = Duration.ofMinutes(1);

    private static final String FIELD = "trust";

    private final Consumer<Path> allow;

    record Question(
            String message, @JsonProperty("requestedSchema") JsonNode requestedSchema) {}

    PathConsent(Consumer<Path> allow) {
        this.allow = allow;
    }

    /** A bare {@code elicitation: {}} means forms. */
    static boolean takesForms(@Nullable Object capabilities) {
        return capabilities instanceof Map<?, ?> declared
                && declared.get("elicitation") instanceof Map<?, ?> modes
                && (modes.containsKey("form") || !modes.containsKey("url"));
    }

    static Optional<String> folderToOffer(ToolResult result) {
        return Optional.ofNullable(result.failure()).map(Failure::directory);
    }

    static Question question(String folder) {
        ObjectNode form = Json.MAPPER.createObjectNode().put("type", "object");
        form.putObject("properties")
                .putObject(FIELD)
                .put("type", "boolean")
                .put("title", "Trust this folder")
                .put("default", false);
        form.putArray("required").add(FIELD);
        return new Question(
                "Allow Rookery's tools to read and write files under %s from now on?".formatted(folder), form);
    }

    /** Saves the folder if the answer is a plain yes. */
    boolean apply(String folder, @Nullable Object answer) {
        boolean yes = answer instanceof Map<?, ?> result
                && "accept".equals(result.get("action"))
                && result.get("content") instanceof Map<?, ?> content
                && content.get(FIELD) instanceof Boolean trusted
                && trusted;
        if (yes) {
            allow.accept(Path.of(folder));
        }
        return yes;
    }
}
