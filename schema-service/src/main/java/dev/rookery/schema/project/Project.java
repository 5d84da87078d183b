package dev.rookery.schema.project;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.VersionView;
import dev.rookery.schema.script.Versions;
import dev.rookery.transfer.sql.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A project's folder: its settings, where each script is, and which versions there are. Open one for each call. */
public final class Project {
    static final String SUFFIX = ".msm.project";
    static final String DEVELOPMENT = "development";
    static final String VERSIONS = "releases/versions";
    static final String UPDATES = "releases/updates";
    static final String DEPLOYMENTS = "releases/deployment";

    private final Path folder;
    private final ProjectSettings settings;
    private final ProjectFiles files;
    /** So that an update script is checked, hashed and deployed as one and the same text. */
    private final Map<Hop, SectionedScript> updates = new HashMap<>();

    Project(Path folder, ProjectSettings settings, ProjectFiles files) {
        this.folder = folder;
        this.settings = settings;
        this.files = files;
    }

    public static Project open(Path path, ProjectFiles files) {
        Path folder = files.allowed(path);
        Path file = folder.resolve(ProjectSettings.FILE);
        if (!files.exists(file)) {
            List<Path> inside = files.names(folder).stream()
                    .filter(name -> name.endsWith(SUFFIX))
                    .map(folder::resolve)
                    .toList();
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "%s is not a schema project: it has no %s.".formatted(folder, ProjectSettings.FILE),
                    inside.isEmpty()
                            ? "Name a project's folder; msm.create_project makes one."
                            : "Name the project's own folder: " + Names.list(inside));
        }
        return new Project(folder, ProjectSettings.read(files.text(file), file), files);
    }

    public ProjectSettings settings() {
        return settings;
    }

    public ProjectFiles files() {
        return files;
    }

    public Path developmentFile() {
        return file(DEVELOPMENT, "next");
    }

    Path pendingUpdateFile() {
        return file(DEVELOPMENT, "update_next");
    }

    public Path versionFile(Version version) {
        return file(VERSIONS, version.toString());
    }

    public Path updateFile(Hop hop) {
        return file(UPDATES, hop.toString());
    }

    public Path deploymentFile(Version version) {
        return file(DEPLOYMENTS, "deployment_" + version);
    }

    public Version developmentVersion() {
        return VersionView.read(files.script(developmentFile()));
    }

    public void setDevelopmentVersion(Version version) {
        files.write(Map.of(developmentFile(), VersionView.write(files.script(developmentFile()), version)));
    }

    /** Ascending. */
    public List<Version> releases() {
        return versionsIn(VERSIONS, "");
    }

    /** The versions that have a deployment script, ascending. */
    public List<Version> deployable() {
        return versionsIn(DEPLOYMENTS, "deployment_");
    }

    /** From the first release up to this one. */
    public List<Hop> hopsTo(Version target) {
        List<Version> releases = releases();
        if (!releases.contains(target)) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "%s is not released: there is no %s.".formatted(target, versionFile(target)),
                    "Release it with msm.prepare_release"
                            + (releases.isEmpty() ? "." : ", or name one of " + Names.list(releases) + "."));
        }
        return IntStream.range(0, releases.indexOf(target))
                .mapToObj(i -> new Hop(releases.get(i), releases.get(i + 1)))
                .toList();
    }

    public SectionedScript versionScript(Version version) {
        return files.expandedScript(versionFile(version));
    }

    public SectionedScript updateScript(Hop hop) {
        return updates.computeIfAbsent(hop, key -> {
            if (!files.exists(updateFile(hop))) {
                throw new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "The update script %s is missing.".formatted(updateFile(hop)),
                        "Restore it, or copy another update script there and fill its sections.");
            }
            return files.expandedScript(updateFile(hop));
        });
    }

    private Path file(String subfolder, String ending) {
        return folder.resolve(subfolder).resolve(settings.fileName() + "_" + ending + ".sql");
    }

    private List<Version> versionsIn(String subfolder, String infix) {
        Pattern form = Pattern.compile(Pattern.quote(settings.fileName() + "_" + infix) + "(\\d+\\.\\d+\\.\\d+)\\.sql");
        List<Version> versions = new ArrayList<>();
        for (String name : files.names(folder.resolve(subfolder))) {
            Matcher match = form.matcher(name);
            try {
                if (match.matches()) {
                    versions.add(Versions.parse(match.group(1)));
                }
            } catch (RookeryException e) {
                throw new RookeryException(
                        e.failure().at(folder.resolve(subfolder).resolve(name).toString()), e);
            }
        }
        return versions.stream().sorted().toList();
    }
}
