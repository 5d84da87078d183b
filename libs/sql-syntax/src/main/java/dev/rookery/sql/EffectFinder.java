package dev.rookery.sql;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import org.jspecify.annotations.Nullable;

/** Finds, token by token, the clauses that make a query more than a read. */
final class EffectFinder {
    enum Effect {
        CHANGES_DATA,
        STORES_RESULT,
        LOCKS_ROWS,
        ADVANCES_SEQUENCE
    }

    /** A word whose meaning the next token decides. */
    private enum Pending {
        NOTHING,
        FOR,
        LOCK,
        INSERT,
        NEXT,
        NEXT_VALUE
    }

    /** SQLite allows a column named replace, and demands INTO in the statement. */
    private final boolean replaceIsReserved;

    private Pending pending = Pending.NOTHING;

    EffectFinder(Dialect dialect) {
        replaceIsReserved = dialect != Dialect.SQLITE;
    }

    /** Takes the lexer's current token, which is not a comment, and returns the effect that it completes. */
    @Nullable
    Effect accept(TokenType type, Lexer token) {
        Pending before = pending;

        pending = Pending.NOTHING;

        // INSERT( and REPLACE( are string functions.
        if (before == Pending.INSERT
                && (type == TokenType.WORD || type == TokenType.NAME || type == TokenType.QUOTED_NAME)) {
            return Effect.CHANGES_DATA;
        }
        if (type != TokenType.WORD) {
            return null;
        }
        if ((before == Pending.FOR && (token.is("UPDATE") || token.is("SHARE")))
                || (before == Pending.LOCK && token.is("IN"))) {
            return Effect.LOCKS_ROWS;
        } else if (token.is("UPDATE") || token.is("DELETE")) {
            return Effect.CHANGES_DATA;
        } else if (token.is("INTO")) {
            return Effect.STORES_RESULT;
        } else if (token.is("FOR")) {
            pending = Pending.FOR;
            return before == Pending.NEXT_VALUE ? Effect.ADVANCES_SEQUENCE : null;
        } else if (token.is("INSERT") || (replaceIsReserved && token.is("REPLACE"))) {
            pending = Pending.INSERT;
        } else if (token.is("LOCK")) {
            pending = Pending.LOCK;
        } else if (token.is("NEXT")) {
            pending = Pending.NEXT;
        } else if (before == Pending.NEXT && token.is("VALUE")) {
            pending = Pending.NEXT_VALUE;
        }
        return null;
    }
}
