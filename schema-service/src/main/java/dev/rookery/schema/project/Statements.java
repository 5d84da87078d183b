package dev.rookery.schema.project;

import dev.rookery.schema.script.Section;
import dev.rookery.schema.script.SqlBody;
import dev.rookery.schema.script.Statement;
import dev.rookery.schema.script.VersionView;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the statements of a project's sections. Releases share most of theirs, so each text is read once. */
final class Statements {
    private static final Set<String> FRAME_SETTINGS =
            Set.of("names", "unique_checks", "foreign_key_checks", "sql_mode");

    private final String schema;
    private final Map<String, Statement> byText = new HashMap<>();

    Statements(Project project) {
        schema = withStandIns(project.settings().schemaName().text());
    }

    Statement of(SqlBody.Located located) {
        return byText.computeIfAbsent(located.sql(), sql -> new Statement(withStandIns(sql), schema));
    }

    List<Statement> of(Section section) {
        return section.sql().statements().stream().map(this::of).toList();
    }

    /** What the sections CREATE or DROP. */
    Set<Statement.Subject> subjects(String verb, Section... sections) {
        return subjects(
                verb,
                Stream.of(sections).flatMap(section -> of(section).stream()).toList());
    }

    static Set<Statement.Subject> subjects(String verb, List<Statement> statements) {
        return statements.stream()
                .flatMap(statement -> statement.subjectsOf(verb).stream())
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    boolean isOwnSchema(Statement.Subject subject) {
        return subject.isSchema() && subject.equals(new Statement.Subject(subject.kind(), schema));
    }

    /** Whether it only sets up the session or the version view, which a deployment script does in its own way. */
    boolean isFrame(Section section) {
        return of(section).stream()
                .allMatch(statement -> (statement.verb().equals("SET")
                                && statement.names().stream().anyMatch(FRAME_SETTINGS::contains))
                        || statement.verb().equals("USE")
                        || statement.names().contains(VersionView.NAME));
    }

    /** A placeholder is a comment to the lexer, but part of a name to the server. */
    private static String withStandIns(String sql) {
        return Placeholders.replace(sql, name -> "$" + name + "$");
    }
}
