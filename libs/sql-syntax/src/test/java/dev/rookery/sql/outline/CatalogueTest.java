package dev.rookery.sql.outline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.script.Script;
import dev.rookery.sql.script.ScriptReader;
import dev.rookery.sql.script.ScriptStatement;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The outline of a script must show what the server's catalogue shows after running it. */
class CatalogueTest {
    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);

    /** Each query gives one line per fact. */
    private static final List<String> CATALOGUE = List.of(
            "SELECT CONCAT_WS(' ', 'table', table_name, table_comment) FROM TABLES WHERE table_schema = ? AND table_type = 'BASE TABLE'",
            "SELECT CONCAT_WS(' ', 'view', table_name) FROM VIEWS WHERE table_schema = ?",
            "SELECT CONCAT_WS(' ', routine_type, routine_name) FROM ROUTINES WHERE routine_schema = ?",
            "SELECT CONCAT_WS(' ', 'parameter', specific_name, ordinal_position, parameter_name) FROM PARAMETERS WHERE specific_schema = ? AND ordinal_position > 0",
            "SELECT CONCAT_WS(' ', 'trigger', trigger_name, action_timing, event_manipulation, event_object_table) FROM TRIGGERS WHERE trigger_schema = ?",
            "SELECT CONCAT_WS(' ', 'check', table_name, COUNT(*)) FROM CHECK_CONSTRAINTS WHERE constraint_schema = ? GROUP BY table_name",
            """
            SELECT CONCAT_WS(' ', 'column', table_name, ordinal_position, column_name, data_type, is_nullable,
                IFNULL(column_default, 'NULL') <> 'NULL', extra = 'auto_increment', column_comment)
            FROM COLUMNS WHERE table_schema = ? AND table_name NOT IN (SELECT table_name FROM VIEWS WHERE table_schema = ?)""",
            """
            SELECT CONCAT_WS(' ', 'index', table_name, CASE WHEN index_name = 'PRIMARY' THEN 'primary' WHEN NOT non_unique THEN 'unique'
                WHEN index_type = 'FULLTEXT' THEN 'fulltext' ELSE 'index' END,
                GROUP_CONCAT(column_name, IF(collation = 'D', '-', '') ORDER BY seq_in_index))
            FROM STATISTICS WHERE table_schema = ? GROUP BY table_name, index_name""",
            """
            SELECT CONCAT_WS(' ', 'foreign', k.table_name, GROUP_CONCAT(column_name), k.referenced_table_name, GROUP_CONCAT(referenced_column_name), delete_rule)
            FROM KEY_COLUMN_USAGE k JOIN REFERENTIAL_CONSTRAINTS r USING (constraint_name, table_name)
            WHERE k.table_schema = ? AND r.constraint_schema = ? AND k.referenced_table_name IS NOT NULL GROUP BY k.table_name, constraint_name""");

    @Test
    void sakila() throws Exception {
        Script script = Script.ofFile(TestPrograms.sampleData("sakila").resolve("sakila-schema.sql"), path -> path);
        List<String> statements = new ArrayList<>();
        try (ScriptReader reader = script.open(Syntax.of(Dialect.MARIADB))) {
            for (ScriptStatement next = reader.next(); next != null; next = reader.next()) {
                statements.add(new String(next.sql(), UTF_8));
            }
        }
        SERVER.execute(statements.toArray(String[]::new));
        Outline outline = Outliner.outline(SourceText.of(script), null, ScriptSettings.of("", ";", 101_119));

        assertThat(outline.schemas().getFirst().tables()).hasSize(16);
        assertMatches(outline, "sakila", "Sakila");
    }

    @Test
    void randomSequencesOfDdl() throws Exception {
        int accepted = 0;
        try (Connection connection = SERVER.connect();
                Statement statement = connection.createStatement()) {
            for (int seed = 0; seed < 30; seed++) {
                String schema = "random_ddl_" + seed;
                RandomDdl ddl = new RandomDdl(seed * 7919L);
                StringJoiner script = new StringJoiner(";\n");
                for (String sql : List.of("CREATE DATABASE " + schema, "USE " + schema)) {
                    statement.execute(sql);
                    script.add(sql);
                }
                for (int i = 0; i < 150; i++) {
                    String sql = ddl.next();
                    if (runs(statement, sql)) {
                        script.add(sql);
                        accepted++;
                    } else if (sql.startsWith("CREATE OR REPLACE TABLE ")
                            && runs(statement, "DROP TABLE IF EXISTS " + sql.split(" ")[4])) {
                        // A failed OR REPLACE may have dropped the old table.
                        script.add("DROP TABLE IF EXISTS " + sql.split(" ")[4]);
                    }
                }
                assertMatches(
                        Outliner.outline(SourceText.of(script.toString()), null, ScriptSettings.DEFAULT),
                        schema,
                        script.toString());
            }
        }
        assertThat(accepted).isGreaterThan(500);
    }

    private static boolean runs(Statement statement, String sql) {
        try {
            statement.execute(sql);
            return true;
        } catch (SQLException refused) {
            return false;
        }
    }

    private static void assertMatches(Outline outline, String schema, String description) throws SQLException {
        List<String> catalogue = new ArrayList<>();
        try (Connection connection = SERVER.connect();
                Statement statement = connection.createStatement()) {
            statement.execute("USE information_schema");
            for (String query : CATALOGUE) {
                for (ResultSet rows = statement.executeQuery(query.replace("?", "'" + schema + "'")); rows.next(); ) {
                    catalogue.add(rows.getString(1).toLowerCase(Locale.ROOT));
                }
            }
        }
        List<String> facts = facts(outline.schemas().getFirst());
        List<String> unexplained = new ArrayList<>(catalogue);
        facts.removeIf(unexplained::remove);
        // The server adds an index for a foreign key, and keeps it when the key goes.
        boolean hasForeignKeys = description.contains("FOREIGN KEY (") || description.equals("Sakila");
        unexplained.removeIf(fact -> hasForeignKeys && fact.matches("index \\w+ index \\w+"));

        assertThat(outline.notes()).as(description).isEmpty();
        assertThat(facts)
                .as("only in the outline; the server has %s, after%n%s", unexplained, description)
                .isEmpty();
        assertThat(unexplained)
                .as("only in the catalogue, after%n%s", description)
                .isEmpty();
    }

    private static List<String> facts(Outline.Schema schema) {
        List<String> facts = new ArrayList<>();
        schema.tables().forEach(table -> addTable(table, facts));
        schema.views().forEach(view -> facts.add("view " + view.name()));
        schema.triggers()
                .forEach(trigger -> facts.add(
                        line("trigger", trigger.name(), trigger.timing(), trigger.events(), trigger.table())));
        for (Outline.Routine routine : schema.routines()) {
            facts.add(line(routine.kind(), routine.name()));
            routine.parameters()
                    .forEach(parameter -> facts.add(line(
                            "parameter",
                            routine.name(),
                            routine.parameters().indexOf(parameter) + 1,
                            parameter.name())));
        }
        facts.replaceAll(fact -> fact.toLowerCase(Locale.ROOT));
        return facts;
    }

    private static void addTable(Outline.Table table, List<String> facts) {
        facts.add(line("table", table.name(), table.options().getOrDefault("comment", "")));
        if (!table.checks().isEmpty()) {
            facts.add(line("check", table.name(), table.checks().size()));
        }
        for (Outline.Column column : table.columns()) {
            boolean hasDefault =
                    column.defaultValue() != null && !column.defaultValue().equals("NULL");
            facts.add(line(
                    "column",
                    table.name(),
                    table.columns().indexOf(column) + 1,
                    column.name(),
                    column.type().split("\\W")[0].replace("BOOLEAN", "tinyint"),
                    column.nullable() ? "yes" : "no",
                    hasDefault ? 1 : 0,
                    column.autoIncrement() ? 1 : 0,
                    requireNonNullElse(column.comment(), "")));
        }
        for (Outline.Index index : table.indexes()) {
            facts.add(line(
                    "index",
                    table.name(),
                    index.kind(),
                    index.keyParts().stream()
                            .map(part -> part.column() + ("DESC".equals(part.order()) ? "-" : ""))
                            .collect(Collectors.joining(","))));
        }
        for (Outline.ForeignKey key : table.foreignKeys()) {
            facts.add(line(
                    "foreign",
                    table.name(),
                    String.join(",", key.columns()),
                    key.references().table(),
                    String.join(",", key.references().columns()),
                    requireNonNullElse(key.onDelete(), "restrict")));
        }
    }

    private static String line(Object... parts) {
        return Arrays.stream(parts).map(String::valueOf).collect(Collectors.joining(" "));
    }
}
