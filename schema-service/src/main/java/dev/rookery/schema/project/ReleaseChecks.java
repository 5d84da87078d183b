package dev.rookery.schema.project;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.SqlBody;
import dev.rookery.schema.script.Statement;
import dev.rookery.schema.script.Statement.Subject;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What is checked before a deployment script is made. An instance serves one run of the checks. */
final class ReleaseChecks {
    private static final String DECLARATION = "-- MSM-NO-TABLE-CHANGES";
    private static final Pattern DECLARED = Pattern.compile("(?m)^[ \\t]*+" + DECLARATION + "[ \\t]*+$");
    private static final List<SectionId> DEPLOYED = List.of(
            SectionId.SCHEMA,
            SectionId.HELPERS,
            SectionId.TABLES,
            SectionId.PROGRAMS,
            SectionId.DIAGRAMS,
            SectionId.GRANTS,
            SectionId.REST,
            SectionId.HELPER_DROPS);
    private static final int MOST_SHOWN = 20;

    private final Project project;
    private final Version target;
    private final List<Hop> hops;
    private final Statements statements;
    private final SectionedScript targetScript;
    private final List<String> errors = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    record Findings(List<String> errors, List<String> warnings) {
        /** Returns the warnings. */
        List<String> requirePassed(String advice) {
            if (!errors.isEmpty()) {
                throw new RookeryException(ErrorCode.CONFLICT, String.join("\n", errors) + "\n", advice);
            }
            return warnings;
        }
    }

    ReleaseChecks(Project project, Version target) {
        this.project = project;
        this.target = target;
        hops = project.hopsTo(target);
        statements = new Statements(project);
        targetScript = project.versionScript(target);
    }

    SectionedScript targetScript() {
        return targetScript;
    }

    Findings ofAllHops() {
        return of(hops);
    }

    Findings ofLastHop() {
        return of(hops.subList(Math.max(hops.size() - 1, 0), hops.size()));
    }

    /** Only whether each of these hops' table changes has something in its update script. */
    Findings ofTableChanges(List<Hop> some) {
        some.forEach(hop -> checkTables(hop, snapshot(hop.from()), snapshot(hop.to())));
        return findings();
    }

    private Findings of(List<Hop> some) {
        checkSections(targetScript, DEPLOYED);
        Snapshot last = snapshot(target);
        checkRerunnable(last);
        if (some.isEmpty()) {
            return findings();
        }
        Snapshot first = snapshot(some.getFirst().from());
        Snapshot before = first;
        Map<Subject, String> helpers = new HashMap<>();
        checkHelpers(targetScript, SectionId.HELPERS, helpers);
        RoleOrder roles = new RoleOrder(first.roles());
        for (Hop hop : some) {
            Snapshot after = hop.to().equals(target) ? last : snapshot(hop.to());
            SectionedScript update = project.updateScript(hop);
            checkSections(update, Templates.UPDATE_BODIES);
            checkTables(hop, before, after);
            checkHelpers(update, SectionId.UPDATE_HELPERS, helpers);
            checkDrops(update, before, after, last);
            checkKeptPrograms(hop, before, after, last);
            checkRevokes(update, before, after);
            roles.pass(hop, update.name(), statements.of(update.section(SectionId.REVOKES)), after.roles());
            if (!before.schema().equals(after.schema())
                    && statements.subjects("ALTER", update.section(SectionId.TABLE_CHANGES)).stream()
                            .noneMatch(Subject::isSchema)) {
                warnings.add("Section 110 changes in %s, and section 240 of %s has no ALTER SCHEMA."
                        .formatted(hop.to(), update.name()));
            }
            before = after;
        }
        roles.report(errors, warnings);
        return findings();
    }

    private Snapshot snapshot(Version version) {
        return new Snapshot(version.equals(target) ? targetScript : project.versionScript(version), statements);
    }

    private Findings findings() {
        return new Findings(shortened(errors), shortened(warnings));
    }

    private static List<String> shortened(List<String> all) {
        // The newest hop's come last, and matter most.
        return all.size() <= MOST_SHOWN
                ? all
                : Stream.concat(
                                Stream.of("%d more come before these.".formatted(all.size() - MOST_SHOWN)),
                                all.stream().skip(all.size() - MOST_SHOWN))
                        .toList();
    }

    private void checkSections(SectionedScript script, List<SectionId> deployed) {
        errors.addAll(SchemaChecks.errorsIn(script, statements));
        for (Section section : script.sections()) {
            SectionId.of(section.number())
                    .filter(deployed::contains)
                    .ifPresentOrElse(id -> checkBody(script, section, id), () -> checkUndeployed(script, section));
        }
    }

    private void checkUndeployed(SectionedScript script, Section section) {
        boolean definesTables = statements.of(section).stream()
                .flatMap(statement -> Stream.of("CREATE", "ALTER").flatMap(verb -> statement.subjectsOf(verb).stream()))
                .anyMatch(subject -> subject.kind().equals("TABLE"));
        if (definesTables && !section.number().equals(SectionId.OBSOLETE.number())) {
            errors.add(
                    "Section %s of %s creates or alters a table, and is never deployed. Tables belong in section 140, and their changes in 240."
                            .formatted(section.number(), script.name()));
        } else if (!statements.isFrame(section)) {
            warnings.add("Section %s of %s has SQL, and is never deployed.".formatted(section.number(), script.name()));
        }
    }

    private void checkBody(SectionedScript script, Section section, SectionId id) {
        SqlBody body = section.sql();
        if (body.statements().isEmpty()) {
            return;
        }
        SqlBody.Located last = body.statements().getLast();
        if (statements.of(last).isUnclosed()) {
            errors.add("The statement at line %d of %s leaves a quote or comment open."
                    .formatted(last.line(), script.name()));
        }
        if (id.runsInProcedure()) {
            String rule = "Line %d of %s has %s, but section %s runs inside a stored procedure, which cannot do that.";
            body.delimiterLines().stream()
                    .limit(1)
                    .forEach(line -> errors.add(rule.formatted(line, script.name(), "DELIMITER", id.number())));
            body.statements()
                    .forEach(located -> statements
                            .of(located)
                            .unfitForProcedure()
                            .ifPresent(words ->
                                    errors.add(rule.formatted(located.line(), script.name(), words, id.number()))));
        } else {
            body.statements().stream()
                    .filter(located -> statements.of(located).overruns())
                    .forEach(located -> errors.add(
                            "The statement at line %d of %s runs on into what follows. End it with the delimiter that the DELIMITER line above it names."
                                    .formatted(located.line(), script.name())));
        }
    }

    private void checkRerunnable(Snapshot last) {
        List<Subject> once = last.programs().entrySet().stream()
                .filter(entry -> entry.getKey().isProgram() && !last.drops().contains(entry.getKey()))
                .filter(entry ->
                        !entry.getValue().replaces() && !entry.getValue().keepsExisting())
                .map(Map.Entry::getKey)
                .toList();
        if (!once.isEmpty()) {
            warnings.add(
                    "Section 150 of %s also runs on every upgrade, which fails where these exist. Put DROP ... IF EXISTS before each: %s."
                            .formatted(targetScript.name(), Names.list(once)));
        }
    }

    /** IF NOT EXISTS leaves the old definition under the new version, as an empty 240 leaves the old tables. */
    private void checkKeptPrograms(Hop hop, Snapshot before, Snapshot after, Snapshot last) {
        SectionedScript update = project.updateScript(hop);
        Set<String> named = namesIn(update.section(SectionId.TABLE_CHANGES), update.section(SectionId.ROUTINE_DROPS));
        last.programs().forEach((program, statement) -> {
            Statement old = before.programs().get(program);
            Statement changed = after.programs().get(program);
            if (program.isProgram()
                    && statement.keepsExisting()
                    && !last.drops().contains(program)
                    && !named.contains(program.name())
                    && old != null
                    && changed != null
                    && !old.essence().equals(changed.essence())) {
                errors.add(
                        "The %s changes in %s, but section 150 creates it IF NOT EXISTS, so an upgrade would keep the old one. Drop it in %s (a routine in 260, others in 240)."
                                .formatted(program, hop.to(), update.name()));
            }
        });
    }

    private void checkTables(Hop hop, Snapshot before, Snapshot after) {
        SectionedScript update = project.updateScript(hop);
        Section changes = update.section(SectionId.TABLE_CHANGES);
        Snapshot.TableChanges tables = after.tablesSince(before);
        if (!tables.any() || DECLARED.matcher(changes.body()).find()) {
            return;
        }
        if (changes.isEmpty()) {
            errors.add(
                    "The tables change from %s to %s (%s), but section 240 of %s is empty, so an upgrade would not change them. Write the changes there, or the line `%s` if none is needed."
                            .formatted(hop.from(), hop.to(), tables, update.name(), DECLARATION));
            return;
        }
        Set<String> named = namesIn(changes, update.section(SectionId.UPDATE_HELPERS));
        List<String> forgotten = tables.names().stream()
                .filter(table -> !named.contains(table.toLowerCase(Locale.ROOT)))
                .map(Names::quote)
                .toList();
        if (!forgotten.isEmpty()) {
            warnings.add("Section 240 of %s does not name these changed tables: %s."
                    .formatted(update.name(), Names.list(forgotten)));
        }
    }

    /** All helpers are created before the first hop runs. */
    private void checkHelpers(SectionedScript script, SectionId id, Map<Subject, String> earlier) {
        for (Statement statement : statements.of(script.section(id))) {
            for (Subject helper : statement.subjectsOf("CREATE")) {
                String other = earlier.put(helper, statement.essence());
                if (helper.isRoutine() && other != null && !other.equals(statement.essence())) {
                    errors.add(
                            "Section %s of %s gives the helper %s another body than an earlier script does, and only one of them could run. Rename it."
                                    .formatted(id.number(), script.name(), helper));
                }
            }
        }
    }

    private void checkDrops(SectionedScript update, Snapshot before, Snapshot after, Snapshot last) {
        for (Subject dropped : statements.subjects("DROP", update.section(SectionId.UPDATE_HELPER_DROPS))) {
            if (dropped.isRoutine() && last.programs().containsKey(dropped)) {
                errors.add(
                        "Section 290 of %s drops the %s after section 150 of %s has created it. The drop belongs in section 260."
                                .formatted(update.name(), dropped, target));
            }
        }
        Set<Subject> dropped = dropped(update, after);
        List<Subject> left = before.programs().entrySet().stream()
                .filter(entry -> !after.programs().containsKey(entry.getKey()) && !dropped.contains(entry.getKey()))
                .filter(entry ->
                        !dropped.contains(new Subject("TABLE", entry.getValue().table())))
                .map(Map.Entry::getKey)
                .toList();
        if (!left.isEmpty()) {
            warnings.add("These left section 150, and %s does not drop them (routines in 260, others in 240): %s."
                    .formatted(update.name(), Names.list(left)));
        }
    }

    private void checkRevokes(SectionedScript update, Snapshot before, Snapshot after) {
        Set<String> named = namesIn(update.section(SectionId.REVOKES));
        Set<Statement.Permission> kept = new HashSet<>(after.permissions());
        // A routine's grants go when it is dropped.
        Set<String> routines = dropped(update, after).stream()
                .filter(Subject::isRoutine)
                .map(Subject::name)
                .collect(Collectors.toSet());
        List<Object> left = new ArrayList<>();
        before.permissions().stream()
                .filter(grant -> !kept.contains(grant)
                        && !named.contains(grant.grantee().toLowerCase(Locale.ROOT))
                        && !named.contains(grant.privilege()))
                .filter(grant -> !routines.contains(grant.object().toLowerCase(Locale.ROOT)))
                .forEach(left::add);
        before.roles().stream()
                .filter(role -> !after.roles().contains(role) && !named.contains(role.name()))
                .forEach(left::add);
        if (!left.isEmpty()) {
            warnings.add("These left section 170, and section 270 of %s does not take them back: %s."
                    .formatted(update.name(), Names.list(left)));
        }
    }

    private Set<Subject> dropped(SectionedScript update, Snapshot after) {
        Set<Subject> dropped = statements.subjects(
                "DROP",
                update.section(SectionId.TABLE_CHANGES),
                update.section(SectionId.ROUTINE_DROPS),
                update.section(SectionId.UPDATE_HELPER_DROPS));
        dropped.addAll(after.drops());
        return dropped;
    }

    private Set<String> namesIn(Section... sections) {
        return Stream.of(sections)
                .flatMap(section -> statements.of(section).stream())
                .flatMap(statement -> statement.names().stream())
                .collect(Collectors.toSet());
    }
}
