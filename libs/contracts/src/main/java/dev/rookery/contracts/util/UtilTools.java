package dev.rookery.contracts.util;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.contracts.tool.Location;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The util.* tools. Their options are read and checked by the service, in one place for every caller. */
public final class UtilTools {
    static final String SOURCE = "From db.connect.";
    static final String TARGET = "From db.connect; another server.";
    static final String OUTPUT = "A new or empty folder.";
    static final String TASK = " Starts a task.";
    static final String TABLES = "Tables, views or sequences; [] with the option all.";
    static final String DUMP_OPTIONS =
            "threads, consistent, bytesPerChunk, compression, ddlOnly, dataOnly, triggers, checksum, dryRun, where {\"s.t\": condition}, partitions, dialect, routines, events";
    static final String FILTERS = "includeTables, excludeTables [\"s.t\"] (also for Routines, Events, Triggers)";
    static final String COPY_OPTIONS = " and util.load_dump.";
    static final String MORE = ". An unknown one lists them all.";

    private UtilTools() {}

    @Tool(
            name = "util.dump_instance",
            effect = Effect.ADDITIVE,
            doc = "Dumps all schemas and accounts of a MariaDB or MySQL server at one point in time." + TASK)
    public record DumpInstance(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,
            @Doc(OUTPUT) Location outputUrl,

            @Doc("Those of util.dump_schemas, and users, includeSchemas, excludeSchemas, includeUsers, excludeUsers.")
            @Nullable
            ObjectNode options) {}

    @Tool(
            name = "util.dump_schemas",
            effect = Effect.ADDITIVE,
            doc = "Dumps schemas at one point in time, in MySQL Shell's format." + TASK)
    public record DumpSchemas(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,
            @Doc(value = "Their names.", listed = false) List<String> schemas,
            @Doc(OUTPUT) Location outputUrl,

            @Doc(DUMP_OPTIONS + ", " + FILTERS + MORE) @Nullable
            ObjectNode options) {
        public DumpSchemas {
            requireSome(schemas);
        }
    }

    @Tool(
            name = "util.dump_tables",
            effect = Effect.ADDITIVE,
            doc = "Dumps tables of one schema at one point in time." + TASK)
    public record DumpTables(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,
            @Doc(value = "Their schema.", listed = false) String schema,
            @Doc(value = TABLES, listed = false) List<String> tables,
            @Doc(OUTPUT) Location outputUrl,

            @Doc("all, and those of util.dump_schemas.") @Nullable
            ObjectNode options) {}

    @Tool(
            name = "util.load_dump",
            effect = Effect.DESTRUCTIVE,
            doc =
                    "Loads a dump of Rookery or MySQL Shell, or resumes its load. If an object exists, it changes nothing unless an option says how."
                            + TASK)
    public record LoadDump(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,

            @Doc(value = "The dump's folder.", listed = false)
            Location url,

            @Doc(
                    "schema (load under this name), dropExistingObjects, ignoreExistingObjects, loadDdl, loadData, loadUsers, checksum, dryRun, ignoreVersion, resetProgress, progressFile, threads, includeSchemas, "
                            + FILTERS + MORE)
            @Nullable
            ObjectNode options) {}

    @Tool(
            name = "util.copy_instance",
            effect = Effect.DESTRUCTIVE,
            doc = "Copies all schemas and accounts to another server, without files." + TASK)
    public record CopyInstance(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,
            @Doc(value = TARGET, listed = false) ConnectionRef targetConnectionId,

            @Doc("Those of util.dump_instance" + COPY_OPTIONS) @Nullable
            ObjectNode options) {}

    @Tool(
            name = "util.copy_schemas",
            effect = Effect.DESTRUCTIVE,
            doc = "Copies schemas to another server, without files." + TASK)
    public record CopySchemas(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,
            @Doc(value = "Their names.", listed = false) List<String> schemas,
            @Doc(value = TARGET, listed = false) ConnectionRef targetConnectionId,

            @Doc("Those of util.dump_schemas" + COPY_OPTIONS) @Nullable
            ObjectNode options) {
        public CopySchemas {
            requireSome(schemas);
        }
    }

    @Tool(
            name = "util.copy_tables",
            effect = Effect.DESTRUCTIVE,
            doc = "Copies tables of one schema to another server, without files." + TASK)
    public record CopyTables(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,
            @Doc(value = "Their schema.", listed = false) String schema,
            @Doc(value = TABLES, listed = false) List<String> tables,
            @Doc(value = TARGET, listed = false) ConnectionRef targetConnectionId,

            @Doc("Those of util.dump_tables" + COPY_OPTIONS) @Nullable
            ObjectNode options) {}

    @Tool(
            name = "util.export_table",
            effect = Effect.DESTRUCTIVE,
            doc = "Writes a table to a file; .csv has a header." + TASK)
    public record ExportTable(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,

            @Doc(value = "A table or view: t or s.t.", listed = false)
            String table,

            @Doc(value = "A new file; .gz and .zst are compressed.", listed = false)
            Location outputUrl,

            @Doc("where, dialect, overwrite") @Nullable ObjectNode options) {}

    @Tool(
            name = "util.import_table",
            effect = Effect.DESTRUCTIVE,
            doc = "Loads CSV or other files into an existing table." + TASK)
    public record ImportTable(
            @Doc(value = SOURCE, listed = false) ConnectionRef connectionId,

            @Doc(value = "Files; * and ? match in their names.", listed = false)
            List<Location> urls,

            @Doc("schema, table, columns, dialect, dateFormat, skipDuplicates") @Nullable
            ObjectNode options) {
        public ImportTable {
            if (urls.isEmpty()) {
                throw new RookeryException(ErrorCode.INVALID_ARGUMENT, "`urls` is empty.", "Name at least one file.");
            }
        }
    }

    @Tool(
            name = "util.get_task",
            effect = Effect.READ_ONLY,
            doc =
                    "A task's status, progress, messages and result. Call it until status is completed, failed or cancelled.")
    public record GetTask(
            @Doc(value = "The task.", listed = false) String taskId,

            @Doc("The next_since of the last call, to get only newer messages.") @Default("0") @Range(min = 0)
            long since,

            @Doc("Waits this long for a change; 30000 at most.") @Default("0") @Range(min = 0)
            long waitMs) {}

    @Tool(
            name = "util.list_tasks",
            effect = Effect.READ_ONLY,
            doc = "All tasks, oldest first. They outlive this session.")
    public record ListTasks() {}

    @Tool(
            name = "util.cancel_task",
            effect = Effect.IDEMPOTENT,
            doc = "Asks a task to stop. A cancelled load can be resumed; a cancelled dump is incomplete.")
    public record CancelTask(
            @Doc(value = "The task.", listed = false) String taskId) {}

    private static void requireSome(List<String> schemas) {
        if (schemas.isEmpty()) {
            throw new RookeryException(ErrorCode.INVALID_ARGUMENT, "`schemas` is empty.", "Name at least one.");
        }
    }
}
