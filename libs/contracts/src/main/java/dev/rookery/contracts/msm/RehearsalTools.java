package dev.rookery.contracts.msm;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.rehearsal.Data;
import dev.rookery.contracts.rehearsal.Difference;
import dev.rookery.contracts.rehearsal.Rename;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.contracts.tool.LongText;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The arguments and results of the tools that compare schemas and try changes on a sandbox. */
public final class RehearsalTools {

    static final String LIKE =
            "A connection whose kind of server and settings the sandbox takes. Default: the server on PATH.";

    private RehearsalTools() {}

    /** One schema: on a server, in a file of SQL, or a release of a project. */
    public record Side(
            @Doc("From db.connect.") @Nullable ConnectionRef connectionId,

            @Doc("On that connection, or among those that the file makes.") @Nullable
            String schemaName,

            @Doc("A file of SQL.") @Nullable Path filePath,
            @Doc("A schema project.") @Nullable Path schemaProjectPath,

            @Doc("Its release. Default: the newest.") @Nullable
            String version) {
        public Side {
            if (Stream.of(connectionId, filePath, schemaProjectPath)
                                    .filter(Objects::nonNull)
                                    .count()
                            != 1
                    || (schemaProjectPath == null ? version != null : schemaName != null)) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "This names no one schema.",
                        "Give {connection_id, schema_name}, {file_path} or {schema_project_path, version}.");
            }
        }
    }

    @Tool(
            name = "db.diff_schema",
            effect = Effect.READ_ONLY,
            doc = "Differences of two MariaDB/MySQL schemas, and the SQL from one to the other.")
    public record DiffSchema(
            @Doc("{connection_id, schema_name}, {file_path} or {schema_project_path, version}")
            Side from,

            @Doc("Likewise.") Side to) {}

    /** @param losesData whether a statement of {@code sql} loses data, or may */
    public record Diff(
            List<Difference> differences,
            String sql,
            boolean losesData,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Rename> possibleRenames,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    @Tool(
            name = "db.rehearse",
            effect = Effect.READ_ONLY,
            doc = "Tries a script on a throwaway clone: errors, times, ALTER locking, schema diff.")
    public record Rehearse(
            @Doc(value = "Is only read.", listed = false) ConnectionRef connectionId,

            @Doc(value = "The SQL, unless file_path is given.", listed = false) @LongText @Nullable
            String sqlScript,

            @Doc(value = "A file of SQL, under an allowed path.", listed = false) @Nullable
            Path filePath,

            @Doc(
                    value = "To clone; the script starts in the first. Default: the connection's own, or else all.",
                    listed = false)
            @Nullable
            List<String> schemas,

            @Doc(
                    value = "The clone's rows. A sample has 1,000 of each table, and those that they refer to.",
                    listed = false)
            @Default("all")
            Data data,

            @Doc(value = "Seconds that the script may take.", listed = false) @Default("600") @Range(min = 1)
            int timeout) {
        public Rehearse {
            if ((sqlScript == null) == (filePath == null)) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "There must be exactly one script.",
                        "Give sql_script or file_path.");
            }
        }
    }

    /**
     * @param statements those that ran; of a long script the first, those that alter a table or warn, and the last
     * @param differences by schema: what the script changed, up to where it stopped
     * @param brokenViews worked before the script, and no longer do
     */
    public record Rehearsal(
            boolean succeeded,
            String server,
            long rowsCloned,
            long statementsRun,
            List<StatementReport> statements,
            Map<String, List<Difference>> differences,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> brokenViews,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> standIns,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    @Tool(
            name = "msm.draft_update_script",
            effect = Effect.IDEMPOTENT,
            doc = "Drafts a release's empty section 240 from the diff, for review.")
    public record DraftUpdateScript(
            @Doc(value = "The release that the update leads to. Default: the newest.", listed = false) @Nullable
            String version,

            @Doc(value = SchemaTools.PROJECT, listed = false) @Nullable
            Path schemaProjectPath,

            @Doc(value = LIKE, listed = false) @Nullable ConnectionRef connectionId)
            implements SchemaTools.InProject {
        public DraftUpdateScript {
            schemaProjectPath = SchemaTools.orWorkingFolder(schemaProjectPath);
        }
    }

    /** @param sections the SQL that was written, by section */
    public record Draft(
            String filePath,
            Map<String, String> sections,
            boolean losesData,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Rename> possibleRenames,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> warnings) {}

    @Tool(
            name = "msm.verify_release",
            effect = Effect.READ_ONLY,
            doc = "Checks in a sandbox that each upgrade equals a fresh install.")
    public record VerifyRelease(
            @Doc(value = "Default: the newest release.", listed = false) @Nullable
            String version,

            @Doc(value = SchemaTools.PROJECT, listed = false) @Nullable
            Path schemaProjectPath,

            @Doc(value = LIKE, listed = false) @Nullable ConnectionRef connectionId)
            implements SchemaTools.InProject {
        public VerifyRelease {
            schemaProjectPath = SchemaTools.orWorkingFolder(schemaProjectPath);
        }
    }

    public record Verification(boolean verified, String version, String server, List<Upgrade> upgrades) {}

    /**
     * @param differences from the upgraded schema to a fresh install
     * @param missingSql would make up for them
     * @param error why the upgrade did not run to its end
     */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Upgrade(
            String from,
            boolean matches,
            List<Difference> differences,
            @Nullable String missingSql,
            @Nullable String error) {}
}
