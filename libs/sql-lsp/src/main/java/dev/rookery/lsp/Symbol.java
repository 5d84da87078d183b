package dev.rookery.lsp;

import java.util.Locale;

/**
 * What a name refers to. Two names refer to the same thing when their symbols are equal.
 *
 * @param owner the schema, the table, or for a local name the place of its definition
 */
record Symbol(Kind kind, String owner, String name) {
    enum Kind {
        SCHEMA,
        TABLE,
        COLUMN,
        FUNCTION,
        PROCEDURE,
        TRIGGER_OR_EVENT,
        ALIAS,
        VARIABLE,
        /** A column whose table cannot be told, such as one of a derived table. */
        UNRESOLVED
    }

    Symbol {
        owner = key(owner);
        name = key(name);
    }

    static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    Symbol column(String column) {
        return new Symbol(kind == Kind.TABLE ? Kind.COLUMN : Kind.UNRESOLVED, owner + "." + name, column);
    }
}
