package dev.rookery.db;

import static dev.rookery.contracts.tool.Effect.READ_ONLY;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Settings;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.LongText;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.db.connection.Databases;
import dev.rookery.db.connection.Purpose;
import dev.rookery.db.output.OutputFormat;
import dev.rookery.db.output.ReplyCaps;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.JsonSession;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.ToolDefinition;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tools that read rows on any connection, and can change nothing. */
final class QueryTools {
    private static final int USUAL_ROWS = 100;
    private static final Duration SAMPLE_TIMEOUT = Duration.ofSeconds(30);

    @Tool(
            name = "db.query",
            effect = READ_ONLY,
            doc = "Runs one SQL read, outside any transaction of yours. Prefer it to db.execute_sql for reading.")
    record Query(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = "One statement.", listed = false) @LongText
            String sql,

            @Doc(Docs.PARAMS) @Nullable List<Object> params,

            @Doc(value = Docs.SCHEMA, listed = false) @Nullable
            String schemaName,

            @Doc("Most rows. Default: 100.") @Range(min = 0) @Nullable
            Long limit,

            @Doc(value = Docs.FORMAT, listed = false) @Default("markdown")
            OutputFormat outputFormat,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    @Tool(
            name = "db.get_table_sample",
            effect = READ_ONLY,
            doc = "Shows the first rows, documents, hits or members of an object.")
    record GetTableSample(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = Docs.SCHEMA, listed = false) @Nullable
            String schemaName,

            @Doc(value = "From db.list_objects.", listed = false)
            String objectName,

            @Doc(value = "How many.", listed = false) @Range(min = 1, max = 50) @Default("5")
            int limit,

            @Doc(value = Docs.FORMAT, listed = false) @Default("markdown")
            OutputFormat outputFormat,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    @Tool(name = "db.explain", effect = READ_ONLY, doc = "Shows a statement's plan.")
    record Explain(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc("One statement, without EXPLAIN.") @LongText
            String sql,

            @Doc("Run it, to measure. Only for a read.") @Default("false")
            boolean analyze,

            @Doc(Docs.PARAMS) @Nullable List<Object> params,

            @Doc(value = Docs.SCHEMA, listed = false) @Nullable
            String schemaName,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout,

            @Doc(value = Docs.DATABASE, listed = false) @Nullable
            String database) {}

    private final Databases databases;
    private final Supplier<Settings.Limits> limits;

    QueryTools(Databases databases, Supplier<Settings.Limits> limits) {
        this.databases = databases;
        this.limits = limits;
    }

    List<ToolDefinition<?>> definitions() {
        return List.of(
                new ToolDefinition<>(Query.class, this::query),
                new ToolDefinition<>(GetTableSample.class, this::sample),
                new ToolDefinition<>(Explain.class, this::explain));
    }

    private Object query(Query call, CallContext context) {
        ReplyCaps caps = ReplyCaps.forRead(
                limits.get(), requireNonNullElse(call.limit(), (long) USUAL_ROWS), call.limit() != null);
        Purpose purpose = Purpose.reading(call.database(), call.schemaName());
        return databases.use(call.connectionId(), purpose, context, Duration.ofSeconds(call.timeout()), lease -> {
            StatementRunner runner = new StatementRunner(lease, caps, call.outputFormat(), false);
            return runner.capped(runner.statement(call.sql(), call.params())).shownAs(call.outputFormat());
        });
    }

    private Object sample(GetTableSample call, CallContext context) {
        return databases.use(
                call.connectionId(),
                Purpose.browsing(call.database(), call.schemaName()),
                context,
                SAMPLE_TIMEOUT,
                lease -> {
                    List<QualifiedName> readings = lease.browse(
                            catalog -> QualifiedName.readings(call.schemaName(), call.objectName(), catalog));
                    QualifiedName first = readings.getFirst();
                    if (!lease.kind().speaksSql()) {
                        JsonItems items =
                                new JsonItems(call.limit(), limits.get().bytes());
                        return lease.on(JsonSession.class, store -> store.sample(first.schema(), first.name(), items))
                                .orElseThrow(() -> first.missing("object"));
                    }
                    boolean asTyped = readings.size() == 1
                            || lease.browse(catalog -> Stream.of(ObjectType.TABLE, ObjectType.VIEW)
                                    .anyMatch(type -> catalog.details(first.schema(), first.name(), type)
                                            .isPresent()));
                    QualifiedName table = asTyped ? first : readings.getLast();
                    StatementRunner runner = new StatementRunner(
                            lease, ReplyCaps.forRead(limits.get(), call.limit(), false), call.outputFormat(), false);
                    return runner.capped(runner.statement(
                                    lease.sampleQuery(table.schema(), table.name(), call.limit()), null))
                            .shownAs(call.outputFormat());
                });
    }

    private Object explain(Explain call, CallContext context) {
        Purpose purpose = Purpose.reading(call.database(), call.schemaName());
        return databases.use(call.connectionId(), purpose, context, Duration.ofSeconds(call.timeout()), lease -> {
            StatementRunner runner =
                    new StatementRunner(lease, ReplyCaps.of(limits.get(), false), OutputFormat.MARKDOWN, false);
            return runner.plan(runner.statement(call.sql(), call.params()), call.analyze())
                    .shownAs(OutputFormat.MARKDOWN);
        });
    }
}
