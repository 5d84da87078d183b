package dev.rookery.db;

import static dev.rookery.contracts.tool.Effect.DESTRUCTIVE;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Settings;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.LongText;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.db.connection.Databases;
import dev.rookery.db.connection.Purpose;
import dev.rookery.db.output.OutputFormat;
import dev.rookery.db.output.ReplyCaps;
import dev.rookery.engines.SqlStatement;
import dev.rookery.sql.script.IncludeResolver;
import dev.rookery.sql.script.Script;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.ToolDefinition;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tools that run any SQL on the caller's own session. */
final class ExecuteTools {
    static final String METADATA = "Add each column's type and flags.";
    static final String FORMAT = "Other than json, rows come as text in `table`.";

    @Tool(
            name = "db.execute_sql",
            effect = DESTRUCTIVE,
            doc =
                    "Runs one SQL statement. Variables and transactions last between calls, unless a result says session_restarted."
                            + " Decimals and integers beyond 2^53 come as strings, binary as hex.")
    record ExecuteSql(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = "One statement.", listed = false) @LongText
            String sql,

            @Doc(Docs.PARAMS) @Nullable List<Object> params,

            @Doc("Rows per page of a SELECT without its own LIMIT. It also raises the size caps.")
            @Range(min = 0)
            @Nullable
            Long limit,

            @Doc(value = "Rows to skip; needs limit.", listed = false) @Range(min = 0) @Nullable
            Long offset,

            @Doc(value = METADATA, listed = false) @Default("false")
            boolean columnMetadata,

            @Doc(value = FORMAT, listed = false) @Default("json")
            OutputFormat outputFormat,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("300")
            int timeout) {
        ExecuteSql {
            if (offset != null && limit == null) {
                throw invalid("`offset` needs `limit`.", "Give both.");
            }
        }
    }

    @Tool(
            name = "db.execute_sql_script",
            effect = DESTRUCTIVE,
            doc =
                    "Runs SQL statements in order, from text or a file of any size. MariaDB routine bodies need DELIMITER, and a line"
                            + " SOURCE 'path'; includes a file. Nothing is rolled back on failure.")
    record ExecuteSqlScript(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,

            @Doc(value = "The script.", listed = false) @LongText @Nullable
            String sqlScript,

            @Doc("Or a UTF-8 script under an allowed path.") @Nullable
            Path filePath,

            @Doc(value = "Folder for relative SOURCE paths in sql_script.", listed = false) @Nullable
            Path sourceDir,

            @Doc(value = "False tries every statement.", listed = false) @Default("true")
            boolean stopOnError,

            @Doc("Rows per SELECT without its own LIMIT.") @Range(min = 0) @Nullable
            Long limit,

            @Doc(value = METADATA, listed = false) @Default("false")
            boolean columnMetadata,

            @Doc(value = "Split with \" as a name quote. Default: as sql_mode says.", listed = false) @Nullable
            Boolean ansiQuotes,

            @Doc(value = "Add the final sql_mode to the last entry.", listed = false) @Default("false")
            boolean reportSqlMode,

            @Doc(value = FORMAT, listed = false) @Default("json")
            OutputFormat outputFormat,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("300")
            int timeout) {
        ExecuteSqlScript {
            if ((sqlScript == null) == (filePath == null)) {
                throw invalid("Exactly one of `sql_script` and `file_path` is needed.", "Give one of them.");
            }
            if (filePath != null && sourceDir != null) {
                throw invalid("`source_dir` cannot go with `file_path`, whose own folder is used.", "Leave it out.");
            }
        }
    }

    private final Databases databases;
    private final Supplier<Settings.Limits> limits;
    private final IncludeResolver paths;

    ExecuteTools(Databases databases, Supplier<Settings.Limits> limits, IncludeResolver paths) {
        this.databases = databases;
        this.limits = limits;
        this.paths = paths;
    }

    List<ToolDefinition<?>> definitions() {
        return List.of(
                new ToolDefinition<>(ExecuteSql.class, this::statement),
                new ToolDefinition<>(ExecuteSqlScript.class, this::script));
    }

    private StatementResult statement(ExecuteSql call, CallContext context) {
        return databases.use(
                call.connectionId(), Purpose.OWN_SESSION, context, Duration.ofSeconds(call.timeout()), lease -> {
                    StatementRunner runner = new StatementRunner(
                            lease,
                            ReplyCaps.of(limits.get(), call.limit() != null),
                            call.outputFormat(),
                            call.columnMetadata());
                    SqlStatement statement = runner.statement(call.sql(), call.params());
                    try {
                        StatementResult result =
                                runner.paged(statement, call.limit(), requireNonNullElse(call.offset(), 0L));
                        return lease.takeRestarted() ? result.afterRestart() : result;
                    } catch (RookeryException e) {
                        throw lease.restarted() ? withRestartNotice(e) : e;
                    }
                });
    }

    private ScriptResult script(ExecuteSqlScript call, CallContext context) {
        return databases.use(
                call.connectionId(), Purpose.OWN_SESSION, context, Duration.ofSeconds(call.timeout()), lease -> {
                    Script script = call.filePath() != null
                            ? Script.ofFile(paths.resolve(call.filePath()), paths)
                            : Script.ofText(requireNonNull(call.sqlScript()), folder(call.sourceDir()), paths);
                    StatementRunner runner = new StatementRunner(
                            lease,
                            ReplyCaps.of(limits.get(), call.limit() != null),
                            call.outputFormat(),
                            call.columnMetadata());
                    return new ScriptRunner(call, context, lease, runner).run(script);
                });
    }

    private @Nullable Path folder(@Nullable Path sourceDir) {
        Path folder = sourceDir == null ? null : paths.resolve(sourceDir);
        if (folder != null && !Files.isDirectory(folder)) {
            throw invalid("`source_dir` is not a folder.", "Name the folder that holds the included files.");
        }
        return folder;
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

    private static RookeryException invalid(String problem, String advice) {
        return new RookeryException(ErrorCode.INVALID_ARGUMENT, problem, advice + " Nothing was run.");
    }
}
