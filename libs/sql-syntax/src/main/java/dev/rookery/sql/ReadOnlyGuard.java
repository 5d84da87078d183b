package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.EffectFinder.Effect;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * Refuses, from its tokens alone, a statement that is not a plain read. It cannot see what a stored function does, so
 * the server's own read-only mode must stand behind it.
 */
public final class ReadOnlyGuard {
    private static final String WRITE_ADVICE =
            "Send one read, such as a SELECT. To change data, use db.execute_sql on a connection that allows writes.";
    private static final int LONGEST_NAME = 128;
    private static final Pattern ANALYZE = Pattern.compile("\"?ANALY[SZ]E\"?");
    private static final List<String> SETTING_HINTS = List.of("SET_VAR", "MAX_EXECUTION_TIME", "RESOURCE_GROUP");

    private final byte[] sql;
    private final Dialect dialect;
    private final ReadRules rules;
    private final Lexer lexer;

    private ReadOnlyGuard(byte[] sql, Syntax syntax) {
        this.sql = sql;
        dialect = syntax.dialect();
        rules = ReadRules.of(dialect);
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
        DialectTraps traps = new DialectTraps(sql, dialect, explains);
        boolean afterDot = false;
        int nameStart = 0;
        int nameEnd = 0;
        for (TokenType type = first; type != TokenType.END; type = next()) {
            ended |= type == TokenType.SEMICOLON;
            if (ended && type != TokenType.SEMICOLON) {
                throw refusal("The text holds a second statement.", "Send one statement per call.");
            }
            if (type == TokenType.OPEN) {
                checkFunction(nameStart, nameEnd);
            }
            checkWord(type, traps);
            Effect effect = effects.accept(type, lexer);
            if (explains) {
                onlyPlans &= !ANALYZE.matcher(lexer.upperCaseText()).matches();

                // The INTO of "INSERT [IGNORE] INTO" names the target of the change.
                plannedChange = (plannedChange || lexer.is("INSERT") || lexer.is("REPLACE") || lexer.is("MERGE"))
                        && !lexer.is("SELECT");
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
            // PostgreSQL also calls a function of one argument when it is written as that argument's field.
            if (afterDot && dialect == Dialect.POSTGRESQL) {
                checkFunction(nameStart, nameEnd);
            }
            afterDot = type == TokenType.DOT;
        }
    }

    private void checkWord(TokenType type, DialectTraps traps) {
        DialectTraps.Trap trap = traps.accept(type, lexer);
        if (trap != null) {
            throw refusal(trap.why(), trap.advice());
        }
        if (type == TokenType.WORD && isAny(rules.words())) {
            throw refusal(
                    lexer.upperCaseText() + " is not part of a read.",
                    "If it is a name, put it in brackets. " + WRITE_ADVICE);
        }
    }

    private void checkFunction(int nameStart, int nameEnd) {
        String name = new String(sql, nameStart, Math.min(nameEnd - nameStart, LONGEST_NAME), UTF_8);
        if (rules.functions().matcher(name).matches()) {
            throw refusal(
                    name.toUpperCase(Locale.ROOT) + "() waits, locks, writes or reaches outside the database.",
                    "Leave the call out.");
        }
    }

    private void checkLineComment() {
        if (dialect == Dialect.SQLSERVER
                && lexer.upperCaseText().stripTrailing().contains("\r")) {
            throw refusal(
                    "A comment holds a carriage return, where the server may end it.", "End lines with a line feed.");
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
                case LINE_COMMENT -> checkLineComment();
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
        return new RookeryException(ErrorCode.READ_ONLY, "This call is read-only. " + why, advice);
    }
}
