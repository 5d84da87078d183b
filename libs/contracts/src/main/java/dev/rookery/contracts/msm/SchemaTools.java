package dev.rookery.contracts.msm;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.Effect;
import dev.rookery.contracts.tool.LongText;
import dev.rookery.contracts.tool.Tool;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The arguments of the msm.* tools. An argument whose name says it all has no description. */
public final class SchemaTools {
    private SchemaTools() {}

    /** A call about one project. Its record fills in the working folder, which only the caller's process knows. */
    public interface InProject {
        @Nullable
        Path schemaProjectPath();
    }

    @Tool(
            name = "msm.create_project",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc = "Starts a versioned schema project.")
    public record CreateProject(
            @Doc("") String schemaName,
            @Doc("Parent folder.") Path targetPath,
            @Doc("") @Nullable String copyrightHolder,
            @Doc("") @LongText @Nullable String license,
            @Doc("") @Default("false") boolean overwriteExisting,
            @Doc("") @Default("false") boolean allowSpecialChars,
            @Doc("Create it.") @Default("false") boolean enforceTargetPath) {}

    @Tool(
            name = "msm.get_project_information",
            effect = Effect.READ_ONLY,
            doc = "Settings, versions, development script.")
    public record GetProjectInformation(@Doc("") @Nullable Path schemaProjectPath) implements InProject {
        public GetProjectInformation {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.set_development_version", effect = Effect.IDEMPOTENT, doc = "Sets the next version.")
    public record SetDevelopmentVersion(
            @Doc("") String version, @Doc("") @Nullable Path schemaProjectPath) implements InProject {
        public SetDevelopmentVersion {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.get_released_versions", effect = Effect.READ_ONLY, doc = "All releases.")
    public record GetReleasedVersions(@Doc("") @Nullable Path schemaProjectPath) implements InProject {
        public GetReleasedVersions {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.get_last_released_version", effect = Effect.READ_ONLY, doc = "Newest release.")
    public record GetLastReleasedVersion(@Doc("") @Nullable Path schemaProjectPath) implements InProject {
        public GetLastReleasedVersion {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.get_deployment_script_versions", effect = Effect.READ_ONLY, doc = "All deployable.")
    public record GetDeploymentScriptVersions(
            @Doc("") @Nullable Path schemaProjectPath) implements InProject {
        public GetDeploymentScriptVersions {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.get_last_deployment_version", effect = Effect.READ_ONLY, doc = "Newest deployable.")
    public record GetLastDeploymentVersion(
            @Doc("") @Nullable Path schemaProjectPath) implements InProject {
        public GetLastDeploymentVersion {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.get_sql_content_from_section", effect = Effect.READ_ONLY, doc = "Reads a script's section.")
    public record GetSection(
            @Doc("") Path filePath, @Doc("") String sectionId) {}

    @Tool(
            name = "msm.set_section_sql_content",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc =
                    "Replaces a section: 140 tables, 150 views and routines, 170 grants; in updates 240 ALTERs, 260 routine drops, 270 revokes.")
    public record SetSection(
            @Doc("") Path filePath,
            @Doc("") String sectionId,
            @Doc("") @LongText String sqlContent) {}

    @Tool(
            name = "msm.prepare_release",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc = "Snapshots a release; then fill its update script.")
    public record PrepareRelease(
            @Doc("As 1.2.0") String version,
            @Doc("") @Nullable String nextVersion,
            @Doc("") @Nullable Path schemaProjectPath,
            @Doc("") @Default("false") boolean allowToStayOnSameVersion,
            @Doc("") @Default("false") boolean overwriteExisting)
            implements InProject {
        public PrepareRelease {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(
            name = "msm.generate_deployment_script",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc = "Makes a release deployable.")
    public record GenerateDeploymentScript(
            @Doc("") String version,
            @Doc("") @Nullable Path schemaProjectPath,
            @Doc("") @Default("false") boolean overwriteExisting)
            implements InProject {
        public GenerateDeploymentScript {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.deploy_schema", effect = Effect.DESTRUCTIVE_IDEMPOTENT, doc = "Creates or upgrades the schema.")
    public record DeploySchema(
            @Doc("") ConnectionRef connectionId,
            @Doc("") @Nullable String version,
            @Doc("") @Nullable Path schemaProjectPath,
            @Doc("Restore on failure.") @Default("false") boolean backup,
            @Doc("") @Nullable Path backupDirectory,
            @Doc("") @Nullable ObjectNode substitutions)
            implements InProject {
        public DeploySchema {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    static Path orWorkingFolder(@Nullable Path given) {
        return requireNonNullElse(given, Path.of("")).toAbsolutePath();
    }
}
