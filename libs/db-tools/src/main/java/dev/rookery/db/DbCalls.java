package dev.rookery.db;

import static dev.rookery.contracts.tool.Effect.ADDITIVE;
import static dev.rookery.contracts.tool.Effect.DESTRUCTIVE;
import static dev.rookery.contracts.tool.Effect.IDEMPOTENT;
import static dev.rookery.contracts.tool.Effect.READ_ONLY;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.db.output.OutputFormat;
import dev.rookery.engines.catalog.ObjectType;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The declarations of the db.* tools. */
final class DbCalls {
    static final String CONNECTION = "From db.connect.";
    static final String SCHEMA = "From db.list_schemas.";
    static final String OBJECT_TYPE = "Kind of object.";
    static final String METADATA = "Add each column's type and flags.";
    static final String FORMAT = "Other than json, rows come as text in `table`.";
    static final String TIMEOUT = "Seconds after which a statement is stopped on the server.";

    private DbCalls() {}

    @Tool(
            name = "db.list_connections",
            effect = READ_ONLY,
            doc = "Lists the connections that the user has configured. Only these can be opened.")
    record ListConnections() {}

    @Tool(name = "db.connect", effect = ADDITIVE, doc = "Opens a configured connection and returns its connection_id.")
    record Connect(
            @Doc("A name or URI from db.list_connections. Optional when there is only one.") @Nullable
            String uri) {}

    @Tool(name = "db.list_schemas", effect = READ_ONLY, doc = "Lists the schemas (databases) of a connection.")
    record ListSchemas(
            @Doc(CONNECTION) String connectionId,

            @Doc("Also list the server's own schemas.") @Default("false")
            boolean includeSystem) {}

    @Tool(name = "db.list_objects", effect = READ_ONLY, doc = "Lists one kind of object in a schema.")
    record ListObjects(
            @Doc(CONNECTION) String connectionId,
            @Doc(SCHEMA) String schemaName,
            @Doc(OBJECT_TYPE) @Default("table") ObjectType objectType) {}

    @Tool(
            name = "db.get_object_details",
            effect = READ_ONLY,
            doc =
                    "Describes one object. For a table: columns, constraints, indexes, and foreign keys in both directions.")
    record GetObjectDetails(
            @Doc(CONNECTION) String connectionId,
            @Doc(SCHEMA) String schemaName,
            @Doc("From db.list_objects.") String objectName,
            @Doc(OBJECT_TYPE) @Default("table") ObjectType objectType) {}

    @Tool(
            name = "db.execute_sql",
            effect = DESTRUCTIVE,
            doc =
                    "Runs one SQL statement. Variables and transactions last between calls, unless a result says session_restarted."
                            + " Decimals and integers beyond 2^53 come as strings, binary as hex. A result that was cut says truncated.")
    record ExecuteSql(
            @Doc(CONNECTION) String connectionId,
            @Doc("One statement.") String sql,

            @Doc("Values for the ? placeholders, in order.") @Nullable
            List<Object> params,

            @Doc("Rows per page of a SELECT that has no LIMIT of its own. It also raises the size caps.")
            @Range(min = 0)
            @Nullable
            Long limit,

            @Doc("Rows to skip; needs limit.") @Range(min = 0) @Nullable
            Long offset,

            @Doc(METADATA) @Default("false") boolean columnMetadata,
            @Doc(FORMAT) @Default("json") OutputFormat outputFormat,
            @Doc(TIMEOUT) @Range(min = 1) @Default("300") int timeout) {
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
                    "Runs SQL statements in order, from text or from a file of any size. Routine bodies need DELIMITER, and a line"
                            + " SOURCE 'path'; includes a file. Nothing is rolled back on failure.")
    record ExecuteSqlScript(
            @Doc(CONNECTION) String connectionId,

            @Doc("The script. Give this or file_path.") @Nullable
            String sqlScript,

            @Doc("A UTF-8 script under an allowed path.") @Nullable
            Path filePath,

            @Doc("Folder for relative SOURCE paths in sql_script.") @Nullable
            Path sourceDir,

            @Doc("False tries every statement.") @Default("true")
            boolean stopOnError,

            @Doc("Rows per SELECT that has no LIMIT of its own.") @Range(min = 0) @Nullable
            Long limit,

            @Doc(METADATA) @Default("false") boolean columnMetadata,

            @Doc("Split with \" as a name quote. Default: as the session's sql_mode says.") @Nullable
            Boolean ansiQuotes,

            @Doc("Add the final sql_mode to the last entry.") @Default("false")
            boolean reportSqlMode,

            @Doc(FORMAT) @Default("json") OutputFormat outputFormat,
            @Doc(TIMEOUT) @Range(min = 1) @Default("300") int timeout) {
        ExecuteSqlScript {
            if ((sqlScript == null) == (filePath == null)) {
                throw invalid("Exactly one of `sql_script` and `file_path` is needed.", "Give one of them.");
            }
            if (filePath != null && sourceDir != null) {
                throw invalid("`source_dir` cannot go with `file_path`, whose own folder is used.", "Leave it out.");
            }
        }
    }

    @Tool(name = "db.close", effect = IDEMPOTENT, doc = "Closes a connection. An open transaction is rolled back.")
    record Close(@Doc(CONNECTION) String connectionId) {}

    private static RookeryException invalid(String problem, String advice) {
        return new RookeryException(ErrorCode.INVALID_ARGUMENT, problem, advice + " Nothing was run.");
    }
}
