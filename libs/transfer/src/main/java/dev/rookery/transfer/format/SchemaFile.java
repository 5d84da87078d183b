package dev.rookery.transfer.format;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The content of a schema's JSON file. */
public record SchemaFile(
        @Nullable String schema,
        Boolean includesDdl,
        Boolean includesViewsDdl,
        Boolean includesData,
        boolean multifileDdl,
        List<String> tables,
        List<String> views,
        List<String> events,
        List<String> functions,
        List<String> procedures,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> sequences,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> packages,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> packageBodies,
        Map<String, String> basenames) {

    public SchemaFile {
        includesDdl = requireNonNullElse(includesDdl, true);
        includesViewsDdl = requireNonNullElse(includesViewsDdl, includesDdl);
        includesData = requireNonNullElse(includesData, true);
        tables = requireNonNullElse(tables, List.of());
        views = requireNonNullElse(views, List.of());
        events = requireNonNullElse(events, List.of());
        functions = requireNonNullElse(functions, List.of());
        procedures = requireNonNullElse(procedures, List.of());
        sequences = requireNonNullElse(sequences, List.of());
        packages = requireNonNullElse(packages, List.of());
        packageBodies = requireNonNullElse(packageBodies, List.of());
        basenames = requireNonNullElse(basenames, Map.of());
    }

    public List<String> names(ObjectKind kind) {
        return switch (kind) {
            case TABLE -> tables;
            case VIEW -> views;
            case SEQUENCE -> sequences;
            case PACKAGE -> packages;
            case FUNCTION -> functions;
            case PROCEDURE -> procedures;
            case PACKAGE_BODY -> packageBodies;
            case EVENT -> events;
            case TRIGGER -> List.of();
        };
    }
}
