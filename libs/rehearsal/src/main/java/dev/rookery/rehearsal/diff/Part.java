package dev.rookery.rehearsal.diff;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/** A key, constraint or period of a table. */
record Part(Kind kind, String name, CreateTable.Element element) {
    enum Kind {
        INDEX,
        FOREIGN_KEY,
        CHECK,
        PERIOD;

        String label() {
            return Spelling.fold(name()).replace('_', ' ');
        }
    }

    static Part of(CreateTable.Element element) {
        Tokens tokens = element.tokens();
        return switch (element.role()) {
            case PRIMARY_KEY -> new Part(Kind.INDEX, "PRIMARY", element);
            case UNIQUE_KEY, KEY, FULLTEXT_KEY -> new Part(Kind.INDEX, element.name(), element);
            case FOREIGN_KEY -> new Part(Kind.FOREIGN_KEY, element.name(), element);
            case COLUMN, OTHER ->
                tokens.is(0, "CONSTRAINT")
                        ? new Part(Kind.CHECK, tokens.name(1), element)
                        : new Part(tokens.is(0, "PERIOD") ? Kind.PERIOD : Kind.INDEX, tokens.name(2), element);
        };
    }

    String key() {
        return kind + " " + Spelling.fold(name);
    }

    String text() {
        return element.tokens().toString();
    }

    List<String> columns() {
        return element.columns();
    }

    /** Of a foreign key; empty if the table is in another schema. */
    String parent() {
        Tokens tokens = element.tokens();
        return tokens.type(tokens.find(0, "REFERENCES") + 2) == TokenType.DOT ? "" : element.referencedTable();
    }

    boolean mentions(Set<String> columns) {
        return !columns.isEmpty()
                && !Collections.disjoint(
                        columns,
                        Spelling.names(element.tokens(), element.tokens().find(0, TokenType.OPEN)));
    }

    boolean sameAs(Part other) {
        return Spelling.same(bare(), other.bare());
    }

    String dropClause(ServerVersion server) {
        return switch (kind) {
            case INDEX -> name.equals("PRIMARY") ? "DROP PRIMARY KEY" : "DROP KEY " + Names.quote(name);
            case FOREIGN_KEY -> "DROP FOREIGN KEY " + Names.quote(name);
            case CHECK -> (server.mariaDb() ? "DROP CONSTRAINT " : "DROP CHECK ") + Names.quote(name);
            case PERIOD -> "DROP PERIOD FOR " + Spelling.text(element.tokens(), 2, 3);
        };
    }

    /** RESTRICT and NO ACTION are the default, which a server shows or not depending on how the table was last altered. */
    private Tokens bare() {
        Tokens rest = element.tokens();
        for (int i = rest.size() - 3; kind == Kind.FOREIGN_KEY && i > 0; i--) {
            if (rest.is(i, "ON") && (rest.is(i + 2, "RESTRICT") || rest.is(i + 2, "NO", "ACTION"))) {
                rest = rest.replace(i, rest.is(i + 2, "NO") ? i + 4 : i + 3, "");
            }
        }
        return rest;
    }
}
