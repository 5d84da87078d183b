package dev.rookery.migrator.proof;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.CreateTable.Element;
import dev.rookery.transfer.sql.CreateTable.Role;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Compares what each vendor spells in its own way: defaults, collations, expressions and views. The target makes the
 * expected definition once more under another name, and must show the two alike.
 */
final class Twin {
    private static final String NAME = "rookery twin ";

    private Twin() {}

    /** Of a validation that was cut off. A view cannot be temporary. */
    static void removeRemains(Session session, String schema) {
        session.column("SHOW TABLES FROM %s LIKE '%s%%'".formatted(Names.quote(schema), NAME))
                .forEach(view -> session.execute("DROP VIEW IF EXISTS " + Names.quote(schema, view)));
    }

    /** The two have the same columns, in the same order. */
    static List<String> tableDifferences(Session session, SchemaObject table, CreateTable expected, CreateTable found) {
        CreateTable twin = tableLike(session, table.schema(), expected);
        String collation = Shape.option(found.tokens(), "COLLATE");
        if (!collation.equals(Shape.option(twin.tokens(), "COLLATE"))) {
            return List.of("has the collation %s, and should have %s"
                    .formatted(collation, Shape.option(twin.tokens(), "COLLATE")));
        }
        List<String> differences = new ArrayList<>();
        List<Tokens> wanted = columns(twin);
        List<Tokens> present = columns(found);
        for (int i = 0; i < wanted.size(); i++) {
            if (!isSame(wanted.get(i), present.get(i))) {
                differences.add("has %s, and should have %s".formatted(present.get(i), wanted.get(i)));
            }
        }
        without(checks(twin), checks(found)).forEach(check -> differences.add("lacks the check " + check));
        without(checks(found), checks(twin)).forEach(check -> differences.add("has the extra check " + check));
        return differences;
    }

    static boolean viewDiffers(Session session, SchemaObject view, List<ScriptStep> script) {
        String twin = Names.quote(NAME + session.id());
        session.use(view.schema());
        try {
            for (ScriptStep step : script) {
                if (step.creates()) {
                    session.execute(renamed(step, twin).bytes());
                } else if (step.tokens().is(0, "SET")) {
                    session.execute(step.tokens().bytes());
                }
            }
            Tokens wanted = shown(session, "VIEW " + twin);
            Tokens found = shown(session, "VIEW " + view.quoted());
            return !Shape.option(wanted, "SECURITY").equals(Shape.option(found, "SECURITY"))
                    || !isSame(from(wanted, "AS"), from(found, "AS"));
        } finally {
            session.execute("DROP VIEW IF EXISTS " + twin);
        }
    }

    /** Without its definer, whom the admin may be unable to name. */
    private static Tokens renamed(ScriptStep create, String name) {
        Tokens sql = create.unqualified().replace(create.nameAt(), create.nameAt() + 1, name);
        int definer = sql.find(0, "DEFINER");
        return sql.type(definer + 1) == TokenType.EQUAL ? sql.replace(definer, definer + 4, "") : sql;
    }

    /** Its columns and checks, which every engine shows alike, and only the key that a counter needs. */
    private static CreateTable tableLike(Session session, String schema, CreateTable expected) {
        List<Tokens> items = new ArrayList<>(columns(expected));
        columns(expected).stream()
                .filter(column -> column.find(1, "AUTO_INCREMENT") >= 0)
                .forEach(counter -> items.add(Tokens.of("KEY (" + Names.quote(counter.name(0)) + ")")));
        expected.elements(Role.OTHER).forEach(check -> items.add(check.tokens()));
        Tokens sql = expected.withElements(items).tokens();
        int open = sql.find(0, TokenType.OPEN);
        String collation = Shape.option(sql, "COLLATE");
        String twin = Names.quote(schema, NAME + session.id());
        session.execute(sql.rewrite(
                        0,
                        sql.size(),
                        "CREATE TEMPORARY TABLE %s %s ENGINE=MyISAM COLLATE="
                                + (collation.isEmpty() ? "binary" : collation),
                        Tokens.of(twin),
                        sql.part(open, sql.after(open)))
                .bytes());
        CreateTable shown = new CreateTable(shown(session, "TABLE " + twin));
        session.execute("DROP TEMPORARY TABLE " + twin);
        return shown;
    }

    private static List<Tokens> columns(CreateTable table) {
        return table.elements(Role.COLUMN).stream().map(Element::tokens).toList();
    }

    private static List<Tokens> checks(CreateTable table) {
        return table.elements(Role.OTHER).stream()
                .map(Element::tokens)
                .filter(check -> check.find(0, "CHECK") >= 0)
                .map(check -> from(check, "CHECK"))
                .toList();
    }

    private static List<Tokens> without(List<Tokens> all, List<Tokens> others) {
        return all.stream()
                .filter(one -> others.stream().noneMatch(other -> isSame(one, other)))
                .toList();
    }

    private static Tokens from(Tokens sql, String keyword) {
        return sql.part(sql.find(0, keyword) + 1, sql.size());
    }

    private static boolean isSame(Tokens one, Tokens other) {
        return Arrays.equals(
                one.part(0, one.size()).bytes(), other.part(0, other.size()).bytes());
    }

    private static Tokens shown(Session session, String object) {
        return Tokens.of(session.query("SHOW CREATE " + object).getFirst().bytes(1));
    }
}
