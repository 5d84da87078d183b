package dev.rookery.contracts.sql;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The objects that exist after a script's DDL has run. In each, {@code range} covers the definition and
 * {@code selectionRange} the name.
 *
 * @param file null for inline SQL
 * @param includes null without SOURCE directives
 */
public record Outline(
        int format,
        @Nullable String file,
        List<Schema> schemas,
        Rest rest,
        Counts statements,
        List<Note> notes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<IncludedFile> includes) {
    /** Something with a name and a place in the script. */
    public interface Defined {
        @Nullable
        String name();

        Span range();

        Span selectionRange();
    }

    public record Counts(int ddl, int applied) {}

    public record Note(String kind, boolean applied, Position start, String message) {}

    public record IncludedFile(String file, long line) {}

    public record Schema(
            @Nullable String name,
            boolean declared,
            SchemaOptions options,
            List<Table> tables,
            List<View> views,
            List<Routine> routines,
            List<Trigger> triggers,
            List<Event> events,
            List<Sequence> sequences,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Span range,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Span selectionRange) {}

    public record SchemaOptions(
            @Nullable String charset,
            @Nullable String collation,
            @Nullable String comment) {}

    public record Table(
            String name,
            boolean temporary,
            Map<String, String> options,
            List<Column> columns,
            List<Index> indexes,
            List<ForeignKey> foreignKeys,
            List<Check> checks,
            @Nullable String partitioning,
            boolean systemVersioning,
            List<Period> periods,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record Column(
            String name,
            String type,
            boolean nullable,
            @JsonProperty("default") @Nullable String defaultValue,
            boolean autoIncrement,
            @Nullable String comment,
            @Nullable String charset,
            @Nullable String collation,
            @Nullable String generated,
            @Nullable String generatedStorage,
            @Nullable String generatedRow,
            @Nullable String onUpdate,
            boolean invisible,
            @Nullable Boolean systemVersioning,
            Map<String, String> options,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record Index(
            @Nullable String name,
            String kind,
            List<String> columns,
            List<KeyPart> keyParts,
            @Nullable String using,
            @Nullable String comment,
            boolean ignored,
            boolean withoutOverlaps,
            Map<String, String> options,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record KeyPart(
            String column,
            @Nullable Integer length,
            @Nullable String order,
            @Nullable String expression) {}

    public record ForeignKey(
            @Nullable String name,
            @Nullable String indexName,
            List<String> columns,
            Referenced references,
            @Nullable String match,
            @Nullable String onDelete,
            @Nullable String onUpdate,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record Referenced(@Nullable String schema, String table, List<String> columns) {}

    public record Check(
            @Nullable String name,
            String expression,
            @Nullable String column,
            Span range,
            Span selectionRange) implements Defined {}

    public record Period(String name, String start, String end) {}

    public record View(
            String name,
            List<String> columns,
            String definition,
            @Nullable String algorithm,
            @Nullable String security,
            @Nullable String definer,
            @Nullable String checkOption,
            List<Read> reads,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record Read(String kind, @Nullable String schema, String name) {}

    public record Routine(
            String name,
            String kind,
            List<Parameter> parameters,
            @Nullable String returns,
            @Nullable String body,
            @Nullable Boolean deterministic,
            @Nullable String dataAccess,
            @Nullable String security,
            @Nullable String definer,
            @Nullable String comment,
            boolean aggregate,
            @Nullable String soname,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record Parameter(@Nullable String mode, String name, String type) {}

    public record Trigger(
            String name,
            String timing,
            String events,
            String table,
            List<String> updateColumns,
            String body,
            @Nullable TriggerOrder order,
            @Nullable String definer,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record TriggerOrder(String kind, String trigger) {}

    public record Event(
            String name,
            @Nullable String schedule,
            @Nullable Boolean onCompletionPreserve,
            @Nullable String status,
            @Nullable String comment,
            String body,
            @Nullable String definer,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record Sequence(
            String name,
            @Nullable String type,
            @Nullable String start,
            @Nullable String increment,
            @Nullable String minvalue,
            @Nullable String maxvalue,
            @Nullable String cache,
            @Nullable Boolean cycle,
            Map<String, String> options,
            Span range,
            Span selectionRange)
            implements Defined {}

    public record Rest(List<RestService> services, List<Named> authApps, List<Named> roles, List<Named> users) {}

    public record RestService(
            String path,
            boolean declared,
            List<RestSchema> schemas,
            List<Named> contentSets,
            List<Named> authApps,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Span range,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Span selectionRange) {}

    public record RestSchema(
            String path,
            @Nullable String schema,
            boolean declared,
            List<RestObject> objects,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Span range,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Span selectionRange) {}

    public record RestObject(String kind, String path, String object, Span range, Span selectionRange) {}

    public record Named(String name, Span range, Span selectionRange) implements Defined {}
}
