package dev.rookery.worker;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Location;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.transfer.Summary;
import dev.rookery.transfer.Totals;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a task is to do, as it is stored. It names connections and holds no secret.
 *
 * @param target of a copy
 * @param location of a dump, load or export
 * @param inputs of an import
 * @param keys of a task that uses remote storage
 */
record TaskSpec(
        Kind kind,
        Party connection,
        @Nullable Party target,
        List<String> schemas,
        List<String> tables,
        @Nullable Location location,
        @Nullable ObjectNode options,
        List<Location> inputs,
        @Nullable TaskKeys keys) {
    private static final int MOST_NAMED = 5;

    TaskSpec {
        inputs = requireNonNullElse(inputs, List.of());
    }

    TaskSpec(
            Kind kind,
            Party connection,
            @Nullable Party target,
            List<String> schemas,
            List<String> tables,
            @Nullable Location location,
            @Nullable ObjectNode options) {
        this(kind, connection, target, schemas, tables, location, options, List.of(), null);
    }

    enum Kind {
        DUMP_INSTANCE,
        DUMP_SCHEMAS,
        DUMP_TABLES,
        LOAD_DUMP,
        COPY_INSTANCE,
        COPY_SCHEMAS,
        COPY_TABLES,
        EXPORT_TABLE,
        IMPORT_TABLE,
        /** Its options hold what {@link ServiceTask} needs. */
        SERVICE_STEPS
    }

    /** @param uri where the profile led when the task was made; a resumed task must not go elsewhere */
    record Party(ConnectionRef ref, String uri) {}

    List<Location> locations() {
        return location == null ? inputs : List.of(location);
    }

    String kindName() {
        return kind == Kind.SERVICE_STEPS
                ? ServiceTask.planOf(this).kind()
                : kind.name().toLowerCase(Locale.ROOT);
    }

    String title() {
        String named = some(schemas);
        String place = location == null ? "" : location.text();
        return switch (kind) {
            case DUMP_INSTANCE -> "Dump the instance to " + place;
            case DUMP_SCHEMAS -> "Dump " + named + " to " + place;
            case DUMP_TABLES -> "Dump tables of " + named + " to " + place;
            case LOAD_DUMP -> "Load the dump in " + place;
            case COPY_INSTANCE -> "Copy the instance";
            case COPY_SCHEMAS -> "Copy " + named;
            case COPY_TABLES -> "Copy tables of " + named;
            case EXPORT_TABLE -> "Export " + some(tables) + " to " + place;
            case IMPORT_TABLE -> "Import " + some(urls());
            case SERVICE_STEPS -> ServiceTask.planOf(this).title();
        };
    }

    /** @param summary of an export or import */
    TaskState.Result result(Totals totals, @Nullable Summary summary, int warnings, BigDecimal seconds) {
        String place = location == null ? null : location.text();
        boolean loads = kind == Kind.LOAD_DUMP;
        return new TaskState.Result(
                loads ? null : place,
                loads ? place : null,
                inputs.isEmpty() ? null : urls(),
                target == null ? null : target.ref().id(),
                totals.rows(),
                totals.bytes(),
                warnings,
                seconds,
                summary == null ? null : summary.skipped(),
                summary == null ? null : summary.deleted(),
                summary == null ? null : summary.importOptions(),
                null);
    }

    private List<String> urls() {
        return inputs.stream().map(Location::text).toList();
    }

    private static String some(List<String> names) {
        return String.join(", ", names.subList(0, Math.min(MOST_NAMED, names.size())))
                + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
    }
}
