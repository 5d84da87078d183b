package dev.rookery.schema.project;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Disk;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.msm.SchemaTools;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lays out a new project. */
public final class NewProject {
    private static final String README = "README.md";

    private NewProject() {}

    /** Returns the project's folder. */
    public static Path create(SchemaTools.CreateProject request, ProjectFiles files) {
        Path parent = files.allowed(request.targetPath());
        SchemaName name = new SchemaName(request.schemaName());
        if (!name.isPlain() && !request.allowSpecialChars()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The schema name \"%s\" would need quotes in SQL.".formatted(name.text()),
                    "Use ASCII letters, digits, _ and $ (not $ first, and not digits alone), or set allow_special_chars.");
        }
        if (name.fileName().isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "No character of the schema name can stand in a file name.",
                    "Choose another name.");
        }
        String holder = requireNonNullElse(request.copyrightHolder(), "")
                .replaceAll("\\s+", " ")
                .strip();
        ProjectSettings settings = ProjectSettings.of(
                name,
                Licence.chosen(
                        requireNonNullElse(request.license(), ""),
                        new Licence.Copyright(
                                holder.isEmpty() ? "the authors of " + name.fileName() : holder,
                                ProjectSettings.thisYear(),
                                "")));
        Path folder = files.allowed(parent.resolve(name.fileName() + Project.SUFFIX));
        Map<Path, String> texts = texts(folder, new Project(folder, settings, files));

        if (!Files.isDirectory(parent) && (Files.exists(parent) || !request.enforceTargetPath())) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    parent + " is not a folder.",
                    "Name one that exists, or set enforce_target_path to have it made.");
        }
        clear(folder, request.overwriteExisting(), files);
        files.write(texts);
        return folder;
    }

    private static void clear(Path folder, boolean overwrite, ProjectFiles files) {
        // The history of the project that is replaced stays.
        List<String> entries = files.names(folder).stream()
                .filter(entry -> !entry.equals(".git"))
                .toList();
        if (Files.isRegularFile(folder) || (!entries.isEmpty() && !entries.contains(ProjectSettings.FILE))) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    folder + " exists and is not a schema project.",
                    "Move it away, or choose another target_path.");
        }
        if (!entries.isEmpty() && !overwrite) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The project " + folder + " exists.",
                    "Use it, or set overwrite_existing to delete it with all its releases.");
        }
        entries.forEach(entry -> Disk.delete(folder.resolve(entry)));
    }

    private static Map<Path, String> texts(Path folder, Project project) {
        String name = project.settings().fileName();
        Map<Path, String> texts = new LinkedHashMap<>();
        texts.put(folder.resolve(ProjectSettings.FILE), project.settings().toText());
        texts.put(project.developmentFile(), new Templates(project.settings()).development());
        texts.put(folder.resolve(README), """
                # The schema %1$s

                1. Edit `development/%1$s_next.sql`. It always describes the whole schema.
                2. Run `rookery msm release <version>` to take a snapshot of it.
                3. From the second release on, write the table changes into the new script in `releases/updates`.
                4. Run `rookery msm generate <version>`, then `rookery msm deploy <connection>`.

                An agent takes the same steps with the `msm.*` tools.
                """.formatted(name));
        texts.put(folder.resolve("CHANGELOG.md"), "# Changes to %s\n\n## Not yet released\n".formatted(name));
        Map.of(
                        Project.DEVELOPMENT,
                                "# Development\n\nThe schema as it will next be released. A line such as `SOURCE './sections/tables.sql'[0:];` includes a file.\n",
                        Project.VERSIONS,
                                "# Versions\n\nOne snapshot of the whole schema for each release. Leave a snapshot alone once it is deployed.\n",
                        Project.UPDATES,
                                "# Updates\n\nOne script for each step from a release to the next. Fill it by hand: it is all that an upgrade does to tables.\n",
                        Project.DEPLOYMENTS,
                                "# Deployment\n\nGenerated scripts. Each creates its version of the schema, or upgrades any earlier release to it.\n")
                .forEach(
                        (subfolder, text) -> texts.put(folder.resolve(subfolder).resolve(README), text));
        return texts;
    }
}
