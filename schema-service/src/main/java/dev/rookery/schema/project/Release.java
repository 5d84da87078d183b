package dev.rookery.schema.project;

import dev.rookery.access.Disk;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.SchemaApi.Noted;
import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.SqlBody;
import dev.rookery.schema.script.VersionView;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Turns the development script into a release. */
public final class Release {
    private final Project project;
    private final ProjectFiles files;
    private final Version version;
    private final List<String> warnings = new ArrayList<>();

    public Release(Project project, Version version) {
        this.project = project;
        this.version = version;
        files = project.files();
    }

    /** Returns the new scripts. Nothing is written until all of them could be made. */
    public Noted<List<String>> prepare(Version next, boolean mayStay, boolean overwrite) {
        List<Version> releases = project.releases();
        checkVersions(releases, next, mayStay, overwrite);
        String development = VersionView.write(files.script(project.developmentFile()), next);
        SectionedScript expanded = files.expandedScript(project.developmentFile());
        for (Section section : expanded.sections()) {
            if (isTitle(section)
                    ? !section.isEmpty()
                    : VersionView.isStamp(section) && !new Statements(project).isFrame(section)) {
                throw misplaced(section, expanded);
            }
        }
        Templates templates = new Templates(project.settings());
        Optional<Hop> newHop = releases.stream()
                .filter(version::isAfter)
                .max(Version::compareTo)
                .map(previous -> new Hop(previous, version))
                .filter(hop -> !files.exists(project.updateFile(hop)));
        Map<SectionId, String> pending = pendingUpdate();

        // In this order, a crash in between leaves a release that can be prepared again.
        Map<Path, String> texts = new LinkedHashMap<>();
        newHop.ifPresent(hop -> texts.put(project.updateFile(hop), templates.update(hop, pending)));
        texts.put(project.versionFile(version), templates.version(expanded, version));
        List<String> written =
                texts.keySet().stream().map(Path::toString).toList().reversed();
        texts.put(project.developmentFile(), development);
        files.write(texts);

        if (newHop.isPresent()) {
            Disk.delete(project.pendingUpdateFile());
        } else if (pending.values().stream().anyMatch(SqlBody::hasStatement)) {
            warnings.add(
                    "No update script was made, so the statements of %s stay there and will go into the next release's."
                            .formatted(project.pendingUpdateFile()));
        }
        if (releases.contains(version)) {
            warnings.add("%s was replaced. A schema that is already at this version will not get the changes."
                    .formatted(version));
        }
        warnOfChecks();
        return new Noted<>(written, warnings);
    }

    private void checkVersions(List<Version> releases, Version next, boolean mayStay, boolean overwrite) {
        if (!releases.isEmpty() && releases.getLast().isAfter(version)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "%s is lower than the last release, %s.".formatted(version, releases.getLast()),
                    "Release a higher version.");
        }
        if (version.isAfter(next) || (version.equals(next) && !mayStay)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The next version, %s, is not higher than %s.".formatted(next, version),
                    "Name a higher one, or the same with allow_to_stay_on_same_version.");
        }
        if (releases.contains(version) && !overwrite) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "%s is already released, as %s.".formatted(version, project.versionFile(version)),
                    "Release a higher version, or set overwrite_existing if this one is deployed nowhere.");
        }
    }

    private Map<SectionId, String> pendingUpdate() {
        Map<SectionId, String> bodies = new EnumMap<>(SectionId.class);
        if (files.exists(project.pendingUpdateFile())) {
            SectionedScript pending = files.expandedScript(project.pendingUpdateFile());
            for (Section section : pending.sections()) {
                Optional<SectionId> id = SectionId.of(section.number()).filter(Templates.UPDATE_BODIES::contains);
                if (id.isPresent() && !section.body().isEmpty()) {
                    bodies.put(id.get(), section.body());
                } else if (!section.isEmpty() && !new Statements(project).isFrame(section)) {
                    throw misplaced(section, pending);
                }
            }
        }
        return bodies;
    }

    private void warnOfChecks() {
        try {
            ReleaseChecks.Findings findings = new ReleaseChecks(project, version).ofLastHop();
            findings.errors().forEach(error -> warnings.add("Before generating: " + error));
            warnings.addAll(findings.warnings());
        } catch (RookeryException e) {
            warnings.add("Before generating: " + e.getMessage());
        }
    }

    private static boolean isTitle(Section section) {
        return section.number().equals(SectionedScript.LICENSE)
                || section.number().startsWith("00");
    }

    private static RookeryException misplaced(Section section, SectionedScript script) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "Section %s of %s, from line %d, has SQL that a release would leave out."
                        .formatted(section.number(), script.name(), section.line()),
                "Move it to the section that it belongs in.");
    }
}
