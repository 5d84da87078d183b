package dev.rookery.sql;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.EffectFinder.Effect;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.List;

/**
 * Refuses, from its tokens alone, a statement that is not a plain read. It cannot see what a stored function does, so
 * the server's own read-only mode must stand behind it.
 */
public final class ReadOnlyGuard {
    private static final String WRITE_ADVICE =
            "Send one read, such as a SELECT. To change data, use a connection that allows writes.";
    private static final List<String> SETTING_HINTS = List.of("SET_VAR", "MAX_EXECUTION_TIME", "RESOURCE_GROUP");

    /**
     * @param queries the words that open a query
     * @param reports other words that may open a statement
     * @param planners those of the reports that show a statement's plan without running it
     * @param functions the functions that wait, lock, write or reach outside the database
     */
    private record Rules(List<String> queries, List<String> reports, List<String> planners, List<String> functions) {}

    private static final Rules MYSQL_FAMILY = new Rules(
            List.of("SELECT", "WITH", "VALUES", "TABLE"),
            List.of("SHOW", "DESCRIBE", "DESC", "EXPLAIN", "ANALYZE"),
            List.of("DESCRIBE", "DESC", "EXPLAIN"),
            List.of(
                    "SLEEP",
                    "BENCHMARK",
                    "LOAD_FILE",
                    "GET_LOCK",
                    "RELEASE_LOCK",
                    "RELEASE_ALL_LOCKS",
                    "NEXTVAL",
                    "SETVAL",
                    "MASTER_POS_WAIT",
                    "MASTER_GTID_WAIT",
                    "SOURCE_POS_WAIT",
                    "WAIT_FOR_EXECUTED_GTID_SET",
                    "SYS_EXEC",
                    "SYS_EVAL"));

    private static final Rules SQLITE = new Rules(
            List.of("SELECT", "WITH", "VALUES"),
            List.of("EXPLAIN"),
            List.of("EXPLAIN"),
            List.of("LOAD_EXTENSION", "READFILE", "WRITEFILE", "EDIT", "FTS3_TOKENIZER"));

    private final byte[] sql;
    private final Dialect dialect;
    private final Rules rules;
    private final Lexer lexer;

    private ReadOnlyGuard(byte[] sql, Syntax syntax) {
        this.sql = sql;
        dialect = syntax.dialect();
        rules = switch (dialect) {
            case MARIADB, MYSQL -> MYSQL_FAMILY;
            case SQLITE -> SQLITE;
        };
        lexer = Lexer.ofStatement(sql, syntax);
    }

    /** Throws a {@link ErrorCode#READ_ONLY} failure unless the text is one statement that only reads. */
    public static void check(byte[] utf8Sql, Syntax syntax) {
        new ReadOnlyGuard(utf8Sql, syntax).checkStatement();
    }

    private void checkStatement() {
        TokenType type = nextAfterParentheses();
        if (type == TokenType.END) {
            throw refusal("The text holds no statement.", "Send one read, such as a SELECT.");
        }
        if (!isAny(rules.queries()) && !isAny(rules.reports())) {
            throw refusal(
                    "A statement that starts with " + shownToken() + " is not a read.",
                    lexer.is("PRAGMA")
                            ? "Select from its table function, such as pragma_table_info('t')."
                            : WRITE_ADVICE);
        }
        if (lexer.is("ANALYZE")) {
            type = skipToAnalyzedQuery();
        }
        checkTokens(type);
    }

    /** ANALYZE runs its statement, and ANALYZE TABLE stores statistics. */
    private TokenType skipToAnalyzedQuery() {
        TokenType type = nextAfterParentheses();
        if (lexer.is("FORMAT") && next() == TokenType.EQUAL) {
            next();
            type = nextAfterParentheses();
        }
        if (!isAny(rules.queries()) || lexer.is("TABLE")) {
            throw refusal("ANALYZE runs its statement, and this one is not a query.", "Use EXPLAIN to see a plan.");
        }
        return type;
    }

    private void checkTokens(TokenType first) {
        boolean explains = isAny(rules.planners());
        boolean onlyPlans = explains;
        boolean plannedChange = false;
        boolean ended = false;
        EffectFinder effects = new EffectFinder(dialect);
        int nameStart = 0;
        int nameEnd = 0;
        for (TokenType type = first; type != TokenType.END; type = next()) {
            ended |= type == TokenType.SEMICOLON;
            if (ended && type != TokenType.SEMICOLON) {
                throw refusal("The text holds a second statement.", "Send one statement per call.");
            }
            if (type == TokenType.OPEN) {
                checkFunction(nameStart, nameEnd);
            } else if (type == TokenType.ASSIGN) {
                throw refusal("':=' assigns a variable.", "Use a window function or a subquery instead.");
            }
            Effect effect = effects.accept(type, lexer);
            if (explains) {
                onlyPlans &= !lexer.is("ANALYZE");
                // SQLite applies some pragmas while it prepares them, also under EXPLAIN.
                if (dialect == Dialect.SQLITE && lexer.is("PRAGMA")) {
                    throw refusal("PRAGMA is not a read.", WRITE_ADVICE);
                }
                // The INTO of "INSERT [IGNORE] INTO" names the target of the change.
                plannedChange = (plannedChange || lexer.is("INSERT") || lexer.is("REPLACE")) && !lexer.is("SELECT");
                if (plannedChange && effect == Effect.STORES_RESULT) {
                    effect = Effect.CHANGES_DATA;
                }
                plannedChange &= type == TokenType.WORD && !lexer.is("INTO");
            }
            if (effect != null && !(onlyPlans && effect == Effect.CHANGES_DATA)) {
                throw refusal(effect);
            }
            int quotes = type == TokenType.QUOTED_NAME || type == TokenType.STRING ? 1 : 0;
            nameStart = lexer.start() + quotes;
            nameEnd = lexer.end() - quotes;
        }
    }

    private void checkFunction(int nameStart, int nameEnd) {
        for (String function : rules.functions()) {
            if (Lexer.spells(sql, nameStart, nameEnd, function)) {
                throw refusal(
                        function + "() waits, locks, writes or reaches outside the database.", "Leave the call out.");
            }
        }
    }

    private TokenType nextAfterParentheses() {
        TokenType type = next();
        while (type == TokenType.OPEN) {
            type = next();
        }
        return type;
    }

    private TokenType next() {
        while (true) {
            TokenType type = lexer.next();
            switch (type) {
                case LINE_COMMENT -> {}
                case BLOCK_COMMENT -> checkComment();
                case CODE_START, SKIPPED_CODE ->
                    throw refusal(
                            "The server may run the text of a /*! or /*M! comment.",
                            "Write the SQL without that comment.");
                case UNCLOSED ->
                    throw refusal("A quote or comment is not closed.", "Close it and send the statement again.");
                default -> {
                    return type;
                }
            }
        }
    }

    private void checkComment() {
        String comment = lexer.upperCaseText();
        if (comment.substring(2, comment.length() - 2).contains("/*")) {
            throw refusal(
                    "A comment opens inside another, which servers read in different ways.", "Remove the inner /*.");
        }
        for (String hint : SETTING_HINTS) {
            if (comment.startsWith("/*+") && comment.contains(hint)) {
                throw refusal(
                        "The hint " + hint + " changes the session's settings.",
                        "Leave it out; the timeout argument sets the time limit.");
            }
        }
    }

    private boolean isAny(List<String> words) {
        for (String word : words) {
            if (lexer.is(word)) {
                return true;
            }
        }
        return false;
    }

    private String shownToken() {
        String token = lexer.upperCaseText();
        return token.length() > 40 ? token.substring(0, 40) + "..." : token;
    }

    private static RookeryException refusal(Effect effect) {
        return switch (effect) {
            case CHANGES_DATA -> refusal("The statement changes data.", WRITE_ADVICE);
            case STORES_RESULT ->
                refusal("INTO writes to a table, file or variable.", "Leave INTO out to get the rows.");
            case LOCKS_ROWS -> refusal("A locking read blocks other sessions.", "Leave the locking clause out.");
            case ADVANCES_SEQUENCE ->
                refusal("NEXT VALUE FOR advances a sequence.", "Select from the sequence to see its state.");
        };
    }

    private static RookeryException refusal(String why, String advice) {
        return new RookeryException(ErrorCode.READ_ONLY, "The connection is read-only. " + why, advice);
    }
}
