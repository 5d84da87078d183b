package dev.rookery.schema.project;

import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.Statement;
import dev.rookery.schema.script.Statement.Subject;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one version script defines, in a form that can be compared with another's. */
final class Snapshot {
    private final List<String> schema;
    private final List<Statement> tableSection;
    private final Map<String, List<String>> tables;
    private final Map<String, List<String>> strayTables;
    private final Map<Subject, Statement> programs = new LinkedHashMap<>();
    private final Set<Subject> drops;
    private final Set<Subject> roles;
    private final List<Statement.Permission> permissions;

    /** @param other section 140 differs in its order, or in statements about no table */
    record TableChanges(List<String> added, List<String> removed, List<String> changed, boolean other) {
        boolean any() {
            return other || !names().isEmpty();
        }

        List<String> names() {
            return Stream.of(added, removed, changed).flatMap(List::stream).toList();
        }

        @Override
        public String toString() {
            List<String> parts = new ArrayList<>();
            describe("added", added, parts);
            describe("removed", removed, parts);
            describe("changed", changed, parts);
            return parts.isEmpty() ? "the order or the other statements of section 140" : String.join("; ", parts);
        }

        private static void describe(String label, List<String> tables, List<String> parts) {
            if (!tables.isEmpty()) {
                parts.add(label + ": "
                        + Names.list(tables.stream().map(Names::quote).toList()));
            }
        }
    }

    Snapshot(SectionedScript script, Statements statements) {
        schema = essences(statements.of(script.section(SectionId.SCHEMA)).stream()
                .filter(statement -> !statement.verb().equals("USE"))
                .toList());
        tableSection = statements.of(script.section(SectionId.TABLES));
        tables = byTable(tableSection.stream());
        List<Statement> programSection = statements.of(script.section(SectionId.PROGRAMS));
        programSection.forEach(
                statement -> statement.subjectsOf("CREATE").forEach(subject -> programs.put(subject, statement)));
        drops = Statements.subjects("DROP", programSection);
        List<Statement> grantSection = statements.of(script.section(SectionId.GRANTS));
        roles = Statements.subjects("CREATE", grantSection);
        permissions = grantSection.stream()
                .filter(statement -> statement.verb().equals("GRANT"))
                .flatMap(statement -> statement.permissions().stream())
                .toList();

        // A CREATE TABLE IF NOT EXISTS in a re-runnable section is as blind to a changed definition as an empty 240.
        strayTables = byTable(Stream.of(
                        SectionId.HELPERS,
                        SectionId.PROGRAMS,
                        SectionId.DIAGRAMS,
                        SectionId.GRANTS,
                        SectionId.REST,
                        SectionId.HELPER_DROPS)
                .flatMap(id -> (id == SectionId.PROGRAMS ? programSection : statements.of(script.section(id))).stream())
                .filter(statement -> statement.subjectsOf("CREATE").stream()
                        .anyMatch(subject -> subject.kind().equals("TABLE")
                                && !drops.contains(subject)
                                && !subject.name().startsWith("msm_"))));
    }

    TableChanges tablesSince(Snapshot before) {
        return new TableChanges(
                tables.keySet().stream()
                        .filter(table -> !before.tables.containsKey(table))
                        .toList(),
                before.tables.keySet().stream()
                        .filter(table -> !tables.containsKey(table))
                        .toList(),
                Stream.concat(changed(before.tables, tables), changed(before.strayTables, strayTables))
                        .toList(),
                !essences(tableSection).equals(essences(before.tableSection)));
    }

    /** Section 110, for comparing. */
    List<String> schema() {
        return schema;
    }

    /** What section 150 creates. */
    Map<Subject, Statement> programs() {
        return programs;
    }

    /** What section 150 drops, mostly to create it again. */
    Set<Subject> drops() {
        return drops;
    }

    Set<Subject> roles() {
        return roles;
    }

    List<Statement.Permission> permissions() {
        return permissions;
    }

    private static Stream<String> changed(Map<String, List<String>> before, Map<String, List<String>> after) {
        return after.keySet().stream()
                .filter(table -> before.containsKey(table) && !before.get(table).equals(after.get(table)));
    }

    private static Map<String, List<String>> byTable(Stream<Statement> statements) {
        return statements
                .filter(statement -> !statement.table().isEmpty())
                .collect(Collectors.groupingBy(
                        Statement::table,
                        LinkedHashMap::new,
                        Collectors.mapping(Statement::essence, Collectors.toList())));
    }

    private static List<String> essences(List<Statement> statements) {
        return statements.stream().map(Statement::essence).toList();
    }
}
