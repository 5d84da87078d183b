package dev.rookery.lsp;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.lex.Vocabulary;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The client's initialization options. */
record ServerOptions(
        ScriptSettings settings,
        Style style,
        int debounceMillis,
        int maxDiagnostics,
        List<Path> catalogFiles,
        @Nullable String connection) {
    static final ServerOptions DEFAULT = of(Json.MAPPER.createObjectNode(), Path.of(""));

    /** Relative catalog files start at {@code root}. */
    static ServerOptions of(JsonNode json, Path root) {
        String version = json.path("serverVersion").asString("13.1.0");
        Matcher release = Pattern.compile("\\d{1,2}\\.\\d{1,2}(\\.\\d{1,2})?").matcher(version);
        if (!release.lookingAt()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "serverVersion " + version + " is not a version.",
                    "Write one such as 10.11.19.");
        }
        return new ServerOptions(
                ScriptSettings.of(
                        json.path("sqlMode").asString(""),
                        json.path("delimiter").asString(";"),
                        Vocabulary.versionId(release.group())),
                Style.of(
                        json.path("lineWidth").asInt(80),
                        json.path("keywordCase").asString("upper"),
                        json.path("indentation").asString("2")),
                json.path("debounceMs").asInt(150),
                json.path("maxDiagnostics").asInt(1000),
                json.path("catalogFiles")
                        .valueStream()
                        .map(file -> root.resolve(file.asString()))
                        .toList(),
                json.hasNonNull("connection") ? json.get("connection").asString() : null);
    }
}
