package dev.rookery.schema.project;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.schema.script.Versions;
import dev.rookery.sql.script.Script;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A release's scripts for a sandbox: made afresh from the project, unchecked, with each placeholder's default. */
public final class TrialScripts {
    private final Project project;
    private final Placeholders values;

    public TrialScripts(Project project) {
        this.project = project;
        values = project.settings().placeholders(null);
    }

    public String schemaName() {
        return values.applyTo(project.settings().schemaName().text());
    }

    /** The release that a caller names, or else the newest. */
    public Version release(@Nullable String named) {
        if (named == null && project.releases().isEmpty()) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND, "The project has no release.", "Make one with msm.prepare_release.");
        }
        Version version = named == null ? project.releases().getLast() : Versions.parse(named);
        project.hopsTo(version);
        return version;
    }

    /** It needs no update script. */
    public Script install(Version version) {
        return script(version, List.of());
    }

    public Script upgrade(Version version) {
        return script(version, project.hopsTo(version));
    }

    private Script script(Version version, List<Hop> hops) {
        return Script.ofText(
                values.applyTo(new DeploymentText(project, version, project.versionScript(version), hops).write("")),
                null,
                project.files()::allowed);
    }
}
