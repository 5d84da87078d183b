package dev.rookery.engines.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.DependencyOrder;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A schema as the server's own CREATE statements. The session's current schema must be that one, or views name it. */
final class MariaDbExport {
    private final SqlSession session;
    private final Catalog catalog;
    private final String schema;
    private final StringBuilder script = new StringBuilder();

    MariaDbExport(SqlSession session, Catalog catalog, String schema) {
        this.session = session;
        this.catalog = catalog;
        this.schema = schema;
    }

    String script() {
        // Keys can form a cycle, which no order of tables satisfies.
        script.append(
                "SET @old_checks = @@foreign_key_checks, @old_mode = @@sql_mode, foreign_key_checks = 0, sql_mode = '';\n\n");
        plain(ObjectType.SEQUENCE, "Create Table");
        plain(ObjectType.TABLE, "Create Table");
        programs(ObjectType.FUNCTION, names(ObjectType.FUNCTION), "Create Function");
        programs(ObjectType.PROCEDURE, names(ObjectType.PROCEDURE), "Create Procedure");
        for (String kind : List.of("PACKAGE", "PACKAGE BODY")) {
            String sql =
                    "SELECT ROUTINE_NAME AS name FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = ? AND ROUTINE_TYPE = ? ORDER BY 1";
            programs(kind, TextRow.texts(TextRow.query(session, sql, schema, kind), "name"), "Create " + kind);
        }
        plain(ObjectType.VIEW, "Create View");
        // Triggers on one event fire in the order in which they were made.
        String triggers =
                "SELECT TRIGGER_NAME AS name FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA = ? ORDER BY ACTION_ORDER, 1";
        programs(
                ObjectType.TRIGGER,
                TextRow.texts(TextRow.query(session, triggers, schema), "name"),
                "SQL Original Statement");
        programs(ObjectType.EVENT, names(ObjectType.EVENT), "Create Event");
        return script.append("SET foreign_key_checks = @old_checks, sql_mode = @old_mode;\n")
                .toString();
    }

    private List<String> names(ObjectType type) {
        return catalog.objects(schema, type, Glob.ALL).stream()
                .map(ObjectSummary::name)
                .toList();
    }

    private void plain(ObjectType type, String label) {
        Map<String, String> definitions = new LinkedHashMap<>();
        names(type).forEach(name -> definitions.put(name, definition(show(type.name(), name), label, name)));
        for (String name :
                DependencyOrder.of(definitions.keySet(), each -> namesIn(definitions.getOrDefault(each, "")))) {
            script.append(definitions.get(name)).append(";\n\n");
        }
    }

    private void programs(ObjectType type, List<String> names, String label) {
        programs(type.name(), names, label);
    }

    private void programs(String kind, List<String> names, String label) {
        for (String name : names) {
            TextRow row = show(kind, name);
            script.append("SET sql_mode = '%s';\nDELIMITER ;;\n%s\n;;\nDELIMITER ;\nSET sql_mode = '';\n\n"
                    .formatted(row.text("sql_mode"), definition(row, label, name)));
        }
    }

    private TextRow show(String kind, String name) {
        return TextRow.query(
                        session, "SHOW CREATE %s %s.%s".formatted(kind, session.quote(schema), session.quote(name)))
                .getFirst();
    }

    private String definition(TextRow row, String label, String name) {
        if (row.text(label).isEmpty()) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "The account may not read the definition of `" + name + "`.",
                    "Use its definer's account, or one with more rights.");
        }
        return unqualified(row.text(label));
    }

    /** Takes the schema's name off its own objects, so that a replay elsewhere does not point back at them. */
    private String unqualified(String definition) {
        byte[] sql = definition.getBytes(UTF_8);
        byte[] prefix = (session.quote(schema) + ".").getBytes(UTF_8);
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        Lexer lexer = Lexer.ofStatement(sql, session.syntax());
        int copied = 0;
        // The server writes it only before a sequence, as in nextval(`shop`.`ids`).
        boolean inSequenceCall = false;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            int end = Math.min(lexer.start() + prefix.length, sql.length);
            if (inSequenceCall && Arrays.equals(sql, lexer.start(), end, prefix, 0, prefix.length)) {
                kept.write(sql, copied, lexer.start() - copied);
                copied = end;
            }
            inSequenceCall = lexer.is("NEXTVAL") || lexer.is("LASTVAL") || (inSequenceCall && type == TokenType.OPEN);
        }
        kept.write(sql, copied, sql.length - copied);
        return kept.toString(UTF_8);
    }

    private List<String> namesIn(String definition) {
        return DependencyOrder.namesAfter(
                definition,
                session.syntax(),
                token ->
                        Stream.of("FROM", "JOIN", "STRAIGHT_JOIN", "REFERENCES").anyMatch(token::is));
    }
}
