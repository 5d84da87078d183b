package dev.rookery.sql;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.List;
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

    private static final List<String> BEFORE_A_VALUE =
            List.of("SELECT", "DISTINCT", "AS", "WHERE", "AND", "OR", "NOT", "ON", "BY");

    /** Elsewhere a column may be named replace, and the statement demands INTO. */
    private final boolean replaceIsReserved;

    /** PostgreSQL and ClickHouse allow columns named update, delete and insert. */
    private final boolean verbsAreReserved;

    private boolean valueExpected;

    private Pending pending = Pending.NOTHING;

    EffectFinder(Dialect dialect) {
        replaceIsReserved = dialect.isMySqlFamily();
        verbsAreReserved = dialect != Dialect.POSTGRESQL && dialect != Dialect.CLICKHOUSE;
    }

    /** Takes the lexer's current token, which is not a comment, and returns the effect that it completes. */
    @Nullable
    Effect accept(TokenType type, Lexer token) {
        Pending before = pending;

        pending = Pending.NOTHING;
        boolean isName = valueExpected;
        valueExpected =
                !verbsAreReserved && (type == TokenType.COMMA || (type == TokenType.WORD && comesBeforeValue(token)));

        // INSERT( and REPLACE( are string functions.
        if (before == Pending.INSERT
                && (type == TokenType.WORD || type == TokenType.NAME || type == TokenType.QUOTED_NAME)) {
            return Effect.CHANGES_DATA;
        }
        if (type != TokenType.WORD) {
            return null;
        }
        if (before == Pending.FOR && (token.is("NO") || token.is("KEY"))) {
            pending = Pending.FOR;
            return null;
        }
        if ((before == Pending.FOR && (token.is("UPDATE") || token.is("SHARE")))
                || (before == Pending.LOCK && token.is("IN"))) {
            return Effect.LOCKS_ROWS;
        } else if (!isName && (token.is("UPDATE") || token.is("DELETE"))) {
            return Effect.CHANGES_DATA;
        } else if (token.is("INTO")) {
            return Effect.STORES_RESULT;
        } else if (token.is("FOR")) {
            pending = Pending.FOR;
            return before == Pending.NEXT_VALUE ? Effect.ADVANCES_SEQUENCE : null;
        } else if ((verbsAreReserved && token.is("INSERT")) || (replaceIsReserved && token.is("REPLACE"))) {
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

    private static boolean comesBeforeValue(Lexer token) {
        for (String word : BEFORE_A_VALUE) {
            if (token.is(word)) {
                return true;
            }
        }
        return false;
    }
}
