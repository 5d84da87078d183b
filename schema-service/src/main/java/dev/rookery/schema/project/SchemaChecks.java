package dev.rookery.schema.project;

import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SectionId;
import dev.rookery.schema.script.SectionedScript;
import dev.rookery.schema.script.SqlBody;
import dev.rookery.schema.script.Statement;
import dev.rookery.schema.script.Statement.Subject;
import java.util.ArrayList;
import java.util.List;

/** Whether a script leaves the project's schema standing, and is meant for it at all. */
final class SchemaChecks {
    private SchemaChecks() {}

    static List<String> errorsIn(SectionedScript script, Statements statements) {
        List<String> errors = new ArrayList<>();
        for (Section section : script.sections()) {
            for (SqlBody.Located located : section.sql().statements()) {
                Statement statement = statements.of(located);
                // The script would find the schema empty, create it anew, and pass for an upgrade.
                if (statement.subjectsOf(statement.replaces() ? "CREATE" : "DROP").stream()
                        .anyMatch(statements::isOwnSchema)) {
                    errors.add(
                            "Line %d of %s drops the schema, so an upgrade would lose all its rows. Write only CREATE SCHEMA IF NOT EXISTS."
                                    .formatted(located.line(), script.name()));
                }
            }
        }
        List<Subject> created = statements.subjects("CREATE", script.section(SectionId.SCHEMA)).stream()
                .filter(Subject::isSchema)
                .toList();
        if (!created.isEmpty() && created.stream().noneMatch(statements::isOwnSchema)) {
            errors.add("Section 110 of %s creates the %s, which is not the schemaName in %s."
                    .formatted(script.name(), created.getFirst(), ProjectSettings.FILE));
        }
        return errors;
    }
}
