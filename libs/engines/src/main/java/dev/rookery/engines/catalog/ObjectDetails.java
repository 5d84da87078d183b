package dev.rookery.engines.catalog;

import dev.rookery.engines.ExactInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The definition of one object. */
public sealed interface ObjectDetails {
    record Basic(
            String schema,
            String name,
            ObjectType type,
            @Nullable String comment) {}

    record Table(
            Basic basic,
            List<TableColumn> columns,
            List<Constraint> constraints,
            List<Reference> references,
            List<Index> indexes)
            implements ObjectDetails {}

    record View(Basic basic, List<TableColumn> columns) implements ObjectDetails {}

    record Routine(
            Basic basic,
            List<RoutineParameter> parameters,
            @Nullable String returns) implements ObjectDetails {}

    /** Routines that share a name. */
    record Overloads(Basic basic, List<Signature> overloads) implements ObjectDetails {}

    record Signature(
            List<RoutineParameter> parameters, @Nullable String returns) {}

    /** A ClickHouse table. {@code indexes} is null when the account may not see them. */
    record ColumnStore(
            Basic basic,
            List<TableColumn> columns,
            StorageFacts details,
            @Nullable List<Index> indexes) implements ObjectDetails {}

    record StorageFacts(String engine, String partitionKey, String sortingKey, String primaryKey, String samplingKey) {}

    /** A MongoDB collection, as a sample of its documents shows it. */
    record DocumentCollection(
            Basic basic,
            int sampled,
            List<SampledField> fields,
            @Nullable JsonNode validator,
            List<JsonNode> indexes) implements ObjectDetails {}

    record SampledField(String name, List<String> types, int percentPresent) {}

    record Key(Basic basic, KeyFacts details) implements ObjectDetails {}

    /** {@code ttl} is in seconds, and -1 for a key that does not expire. */
    record KeyFacts(
            String type,
            long ttl,
            @Nullable Long length,
            @Nullable String encoding,
            @Nullable Long memory) {}

    /** A table or view of which only the columns are known, as through Redash. */
    record Listed(Basic basic, List<ListedColumn> columns) implements ObjectDetails {}

    record ListedColumn(String name, String datatype) {}

    record SearchIndex(Basic basic, JsonNode mapping) implements ObjectDetails {}

    record Sequence(Basic basic, SequenceFacts details) implements ObjectDetails {}

    record Trigger(Basic basic, TriggerFacts details) implements ObjectDetails {}

    record Event(Basic basic, EventFacts details) implements ObjectDetails {}

    record TableColumn(
            String name,
            String datatype,
            boolean notNull,
            boolean isPrimary,
            boolean isUnique,
            boolean isGenerated,
            @Nullable String idGeneration,
            String comment,
            @Nullable String columnDefault,
            @Nullable String charset,
            @Nullable String collation) {}

    record Constraint(
            String constraintName,
            String constraintType,
            @Nullable String columnName) {}

    /** A part that is an expression has no column, and is null. */
    record Index(String name, boolean unique, String type, List<@Nullable String> columns) {}

    record RoutineParameter(
            String name,
            String mode,
            String datatype,
            @Nullable String parameterDefault) {}

    record SequenceFacts(String dataType, ExactInteger startValue, ExactInteger increment) {}

    record TriggerFacts(
            String eventManipulation,
            String actionTiming,
            String actionOrientation,
            @Nullable Integer actionOrder,
            String tableSchema,
            String tableName,
            @Nullable String actionCondition,
            @Nullable String actionStatement,
            @Nullable String definer,
            @Nullable String created,
            @Nullable String sqlMode) {}

    record EventFacts(
            String eventType,
            @Nullable String eventDefinition,
            @Nullable String executeAt,
            @Nullable String intervalValue,
            @Nullable String intervalField,
            @Nullable String starts,
            @Nullable String ends,
            String status,
            String onCompletion,
            @Nullable String lastExecuted,
            String definer,
            String timeZone) {}
}
