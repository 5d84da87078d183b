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

/** The arguments of the msm.* tools. */
public final class SchemaTools {
    static final String PROJECT = "The `<schema>.msm.project` folder. Default: the working folder.";

    static final String SCRIPT = "A development, version or update script.";
    static final String SECTION = "The number in the section's banner, such as 140.";

    private SchemaTools() {}

    /** A call about one project. Its record fills in the working folder, which only the caller's process knows. */
    public interface InProject {
        @Nullable
        Path schemaProjectPath();
    }

    @Tool(
            name = "msm.create_project",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc =
                    "Starts a versioned MariaDB or MySQL schema. Then, per release: set_section_sql_content, prepare_release, generate_deployment_script, deploy_schema.")
    public record CreateProject(
            @Doc(value = "The schema's name.", listed = false)
            String schemaName,

            @Doc("Parent folder.") Path targetPath,

            @Doc(value = "For the header of each script.", listed = false) @Nullable
            String copyrightHolder,

            @Doc(value = "None (the default), MIT, BSD, GPL-2.0, or a header's own text.", listed = false)
            @LongText
            @Nullable
            String license,

            @Doc(value = "Deletes a project of that name first, with all its releases.", listed = false)
            @Default("false")
            boolean overwriteExisting,

            @Doc(value = "Takes a name that needs backticks or has placeholders.", listed = false) @Default("false")
            boolean allowSpecialChars,

            @Doc(value = "Creates a missing target_path.", listed = false) @Default("false")
            boolean enforceTargetPath) {}

    @Tool(
            name = "msm.get_project_information",
            effect = Effect.READ_ONLY,
            doc = "A project's settings, versions and development script path.")
    public record GetProjectInformation(
            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath) implements InProject {
        public GetProjectInformation {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(
            name = "msm.set_development_version",
            effect = Effect.IDEMPOTENT,
            doc = "Sets the development script's version.")
    public record SetDevelopmentVersion(
            @Doc(value = "Three numbers, such as 1.2.0.", listed = false)
            String version,

            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath)
            implements InProject {
        public SetDevelopmentVersion {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.get_released_versions", effect = Effect.READ_ONLY, doc = "Lists a project's releases.")
    public record GetReleasedVersions(
            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath) implements InProject {
        public GetReleasedVersions {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(name = "msm.get_last_released_version", effect = Effect.READ_ONLY, doc = "The newest release, or null.")
    public record GetLastReleasedVersion(
            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath) implements InProject {
        public GetLastReleasedVersion {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(
            name = "msm.get_deployment_script_versions",
            effect = Effect.READ_ONLY,
            doc = "Lists the releases that have a deployment script.")
    public record GetDeploymentScriptVersions(
            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath) implements InProject {
        public GetDeploymentScriptVersions {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(
            name = "msm.get_last_deployment_version",
            effect = Effect.READ_ONLY,
            doc = "The newest release with a deployment script.")
    public record GetLastDeploymentVersion(
            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath) implements InProject {
        public GetLastDeploymentVersion {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(
            name = "msm.get_sql_content_from_section",
            effect = Effect.READ_ONLY,
            doc = "Reads a numbered section of a script.")
    public record GetSection(
            @Doc(value = SCRIPT, listed = false) Path filePath,
            @Doc(value = SECTION, listed = false) String sectionId) {}

    @Tool(
            name = "msm.set_section_sql_content",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc =
                    "Replaces a section. The development script holds the whole schema: 140 tables, 150 views, routines and triggers (re-runnable), 170 grants. An update script: 240 ALTERs and backfills, 260 routine drops, 270 revokes.")
    public record SetSection(
            @Doc(value = SCRIPT, listed = false) Path filePath,
            @Doc(value = SECTION, listed = false) String sectionId,

            @Doc(value = "The section's whole new body, without a banner.", listed = false) @LongText
            String sqlContent) {}

    @Tool(
            name = "msm.prepare_release",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc =
                    "Snapshots the development script. Later releases also get an update script: write the table changes into its section 240 before generating.")
    public record PrepareRelease(
            @Doc("Such as 1.2.0.") String version,

            @Doc(value = "The development version afterwards. Default: the next patch.", listed = false) @Nullable
            String nextVersion,

            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath,

            @Doc(value = "Lets next_version equal version.", listed = false) @Default("false")
            boolean allowToStayOnSameVersion,

            @Doc(value = "Replaces the last release's version script. Its update script is kept.", listed = false)
            @Default("false")
            boolean overwriteExisting)
            implements InProject {
        public PrepareRelease {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(
            name = "msm.generate_deployment_script",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc = "Checks a release and writes the script that deploy_schema runs.")
    public record GenerateDeploymentScript(
            @Doc(value = "A released version.", listed = false)
            String version,

            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath,

            @Doc(value = "Replaces the script if there is one.", listed = false) @Default("false")
            boolean overwriteExisting)
            implements InProject {
        public GenerateDeploymentScript {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    @Tool(
            name = "msm.deploy_schema",
            effect = Effect.DESTRUCTIVE_IDEMPOTENT,
            doc = "Creates or upgrades the schema; by default to the newest script.")
    public record DeploySchema(
            @Doc(value = "A MariaDB or MySQL connection that takes writes.", listed = false)
            ConnectionRef connectionId,

            @Doc(value = "Default: the highest that has a deployment script.", listed = false) @Nullable
            String version,

            @Doc(value = PROJECT, listed = false) @Nullable Path schemaProjectPath,

            @Doc("Dump first; restore on failure.") @Default("false")
            boolean backup,

            @Doc(value = "Where the dump goes. Default: `backups` in the home.", listed = false) @Nullable
            Path backupDirectory,

            @Doc(value = "A value for each placeholder that the project declares.", listed = false) @Nullable
            ObjectNode substitutions)
            implements InProject {
        public DeploySchema {
            schemaProjectPath = orWorkingFolder(schemaProjectPath);
        }
    }

    static Path orWorkingFolder(@Nullable Path given) {
        return requireNonNullElse(given, Path.of("")).toAbsolutePath();
    }
}
