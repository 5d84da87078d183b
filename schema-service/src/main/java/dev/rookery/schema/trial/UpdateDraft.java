package dev.rookery.schema.trial;

import static java.util.stream.Collectors.joining;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.msm.RehearsalTools;
import dev.rookery.contracts.rehearsal.Difference;
import dev.rookery.rehearsal.diff.SchemaDiff;
import dev.rookery.rehearsal.diff.Step;
import dev.rookery.schema.project.Hop;
import dev.rookery.schema.project.Project;
import dev.rookery.schema.project.TrialScripts;
import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.Statement;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** msm.draft_update_script: what the diff of two releases gives for the update between them. */
final class UpdateDraft {
    private static final String HEADING =
            Step.comment("Drafted from the two releases. Review it: renames and changes to rows are yours to write.");
    private static final Set<String> DROPPED_WITH_TABLES = Set.of("view", "trigger", "event");
    private static final Set<String> ROUTINES = Set.of("function", "procedure");

    private final Project project;
    private final TrialScripts scripts;
    private final Hop hop;

    /** Makes every check that needs no server. */
    UpdateDraft(Project project, @Nullable String version) {
        this.project = project;
        scripts = new TrialScripts(project);
        Version release = scripts.release(version);
        List<Hop> hops = project.hopsTo(release);
        if (hops.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    release + " is the first release, so it has no update script.",
                    "Name a later one.");
        }
        hop = hops.getLast();
        project.updateScript(hop);
        unfilledScript();
    }

    SchemaDiff compare(Scratch scratch) {
        Installer installer = new Installer(scratch);
        return SchemaDiff.between(installer.release(scripts, hop.from()), installer.release(scripts, hop.to()), false);
    }

    /** Looks at the file again, since it may have been filled while the sandbox ran. */
    RehearsalTools.Draft write(SchemaDiff diff) {
        SectionedScript script = unfilledScript();
        List<String> warnings = new ArrayList<>(diff.notes());
        Map<String, String> sections = new TreeMap<>();
        // The release's own section 150 makes the programs, on every deployment.
        String tables = drops(diff, DROPPED_WITH_TABLES)
                + diff.script(step ->
                        step.kind() == null || step.kind() == ObjectKind.TABLE || step.kind() == ObjectKind.SEQUENCE);
        if (tables.isEmpty()) {
            warnings.add("No table changes from %s to %s, so section 240 stays empty.".formatted(hop.from(), hop.to()));
        } else {
            sections.put(SectionId.TABLE_CHANGES.number(), HEADING + tables);
        }
        String routines = drops(diff, ROUTINES);
        if (!routines.isEmpty() && script.section(SectionId.ROUTINE_DROPS).isEmpty()) {
            sections.put(SectionId.ROUTINE_DROPS.number(), routines);
        }
        if (!baseData(hop.from()).equals(baseData(hop.to()))) {
            warnings.add(
                    "The rows that section 140 writes differ between the releases, and are not drafted. Add them to section 240.");
        }
        for (Map.Entry<String, String> section : sections.entrySet()) {
            String comments =
                    script.section(SectionId.of(section.getKey()).orElseThrow()).body();
            script = new SectionedScript(
                    script.withBody(section.getKey(), comments + "\n" + section.getValue()), script.name());
        }
        if (!sections.isEmpty()) {
            project.files().write(Map.of(project.updateFile(hop), script.text()));
        }
        return new RehearsalTools.Draft(
                project.updateFile(hop).toString(), sections, diff.losesData(), diff.renames(), warnings);
    }

    private SectionedScript unfilledScript() {
        SectionedScript script = project.files().script(project.updateFile(hop));
        Section changes = script.section(SectionId.TABLE_CHANGES);
        if (!changes.isEmpty() || changes.body().contains("MSM-NO-TABLE-CHANGES")) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "Section 240 of %s is filled, and is left as it is.".formatted(script.name()),
                    "msm.verify_release shows what it lacks. For a new draft, empty it first.");
        }
        return script;
    }

    /** An upgrade from an earlier release may never have had the object. */
    private static String drops(SchemaDiff diff, Set<String> kinds) {
        return diff.differences().stream()
                .filter(each -> each.change() == Difference.Change.REMOVED && kinds.contains(each.kind()))
                .map(each -> "DROP %s IF EXISTS %s;\n"
                        .formatted(each.kind().toUpperCase(Locale.ROOT), Names.quote(each.name())))
                .collect(joining());
    }

    private List<String> baseData(Version version) {
        return project.versionScript(version).section(SectionId.TABLES).sql().statements().stream()
                .map(located -> new Statement(located.sql(), scripts.schemaName()))
                .filter(statement ->
                        List.of("INSERT", "REPLACE", "UPDATE", "DELETE").contains(statement.verb()))
                .map(Statement::essence)
                .toList();
    }
}
