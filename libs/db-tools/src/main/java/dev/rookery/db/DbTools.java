package dev.rookery.db;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.connection.Connections;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.script.Script;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.ToolDefinition;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the db.* tools. */
public final class DbTools {
    private static final Comparator<String> BY_NAME =
            String.CASE_INSENSITIVE_ORDER.thenComparing(Comparator.naturalOrder());

    private final Connections connections;
    private final SettingsStore settings;
    private final PathGuard paths;

    public DbTools(Connections connections, SettingsStore settings, PathGuard paths) {
        this.connections = connections;
        this.settings = settings;
        this.paths = paths;
    }

    public List<ToolDefinition<?>> definitions() {
        return List.of(
                new ToolDefinition<>(
                        DbCalls.ListConnections.class,
                        (call, context) -> connections.profiles().stream()
                                .map(ConnectionListing::of)
                                .toList()),
                new ToolDefinition<>(
                        DbCalls.Connect.class, (call, context) -> connections.connect(call.uri(), context)),
                new ToolDefinition<>(DbCalls.ListSchemas.class, this::listSchemas),
                new ToolDefinition<>(DbCalls.ListObjects.class, this::listObjects),
                new ToolDefinition<>(DbCalls.GetObjectDetails.class, this::objectDetails),
                new ToolDefinition<>(DbCalls.ExecuteSql.class, this::executeSql),
                new ToolDefinition<>(DbCalls.ExecuteSqlScript.class, this::executeScript),
                new ToolDefinition<>(DbCalls.Close.class, (call, context) -> {
                    connections.close(call.connectionId(), context);
                    return null;
                }));
    }

    private List<SchemaInfo> listSchemas(DbCalls.ListSchemas call, CallContext context) {
        return connections.browse(call.connectionId(), context, Catalog::schemas).stream()
                .filter(schema -> call.includeSystem() || schema.schemaType() == SchemaInfo.Kind.USER)
                .sorted(Comparator.comparing(SchemaInfo::schemaType).thenComparing(SchemaInfo::schemaName, BY_NAME))
                .toList();
    }

    private List<ObjectSummary> listObjects(DbCalls.ListObjects call, CallContext context) {
        return connections
                .browse(call.connectionId(), context, catalog -> catalog.objects(call.schemaName(), call.objectType()))
                .stream()
                .sorted(Comparator.comparing(ObjectSummary::name, BY_NAME))
                .toList();
    }

    private ObjectDetails objectDetails(DbCalls.GetObjectDetails call, CallContext context) {
        return connections
                .browse(
                        call.connectionId(),
                        context,
                        catalog -> catalog.details(call.schemaName(), call.objectName(), call.objectType()))
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "There is no %s `%.256s` in the schema `%.256s`."
                                .formatted(call.objectType().label(), call.objectName(), call.schemaName()),
                        "db.list_objects shows the objects of each type."));
    }

    private StatementResult executeSql(DbCalls.ExecuteSql call, CallContext context) {
        StatementRunner.Options options = new StatementRunner.Options(
                call.limit(),
                requireNonNullElse(call.offset(), 0L),
                call.outputFormat(),
                call.columnMetadata(),
                Duration.ofSeconds(call.timeout()));
        List<Parameter> parameters = call.params() == null
                ? List.of()
                : call.params().stream().map(DbTools::parameter).toList();
        return connections.use(call.connectionId(), context, options.timeout(), lease -> {
            SqlStatement statement = SqlStatement.of(call.sql().getBytes(UTF_8), lease.syntax(), parameters);
            requireRunnable(statement);
            try {
                StatementResult result =
                        new StatementRunner(lease, options, settings.get().limits()).run(statement);
                return lease.takeRestarted() ? result.afterRestart() : result;
            } catch (RookeryException e) {
                throw lease.restarted() ? withRestartNotice(e) : e;
            }
        });
    }

    private ScriptResult executeScript(DbCalls.ExecuteSqlScript call, CallContext context) {
        // A bad id is reported before the user is asked about a path.
        connections.profileOf(call.connectionId(), context.caller());
        Script script = call.filePath() != null
                ? Script.ofFile(paths.check(call.filePath()), paths::check)
                : Script.ofText(
                        requireNonNull(call.sqlScript()),
                        call.sourceDir() == null ? null : paths.check(call.sourceDir()),
                        paths::check);
        StatementRunner.Options options = new StatementRunner.Options(
                call.limit(), 0, call.outputFormat(), call.columnMetadata(), Duration.ofSeconds(call.timeout()));
        return connections.use(call.connectionId(), context, options.timeout(), lease -> {
            StatementRunner runner =
                    new StatementRunner(lease, options, settings.get().limits());
            return new ScriptRunner(call, context, lease, runner).run(script);
        });
    }

    private static void requireRunnable(SqlStatement statement) {
        StatementShape shape = statement.shape();
        if (shape.isEmpty()) {
            throw new RookeryException(ErrorCode.INVALID_ARGUMENT, "`sql` holds no statement.", "Give one.");
        }
        if (statement.parameters().isEmpty() && shape.placeholderCount() > 0) {
            throw StatementFailure.parameterCount(shape.placeholderCount(), 0);
        }
    }

    /** A lost schema or temporary table is the likely cause of the error. The next result still carries the flag. */
    private static RookeryException withRestartNotice(RookeryException e) {
        Failure failure = e.failure();
        String notice =
                " The session was restarted before this statement: its schema, variables, temporary tables and transaction are gone.";
        return new RookeryException(
                new Failure(failure.code(), failure.problem(), failure.advice() + notice, failure.serverError(), null),
                e);
    }

    private static Parameter parameter(@Nullable Object json) {
        return switch (json) {
            case null -> new Parameter.Null();
            case Boolean flag -> new Parameter.Whole(flag ? 1 : 0);
            case BigDecimal decimal -> new Parameter.Decimal(decimal);
            case BigInteger huge -> new Parameter.Decimal(new BigDecimal(huge));
            case Number whole -> new Parameter.Whole(whole.longValue());
            default -> new Parameter.Text(json.toString());
        };
    }
}
