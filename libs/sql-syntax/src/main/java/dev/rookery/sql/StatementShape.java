package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.StatementBodies;
import dev.rookery.sql.lex.TokenType;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What one pass over a statement's tokens tells, without parsing it. */
public final class StatementShape {
    private static final Set<String> QUERIES = Set.of("SELECT", "WITH", "VALUES", "TABLE");
    private static final Set<String> PROGRAMS =
            Set.of("CALL", "HANDLER", "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR", "DECLARE");
    private static final Set<String> CHANGES = Set.of("INSERT", "REPLACE", "UPDATE", "DELETE");
    private static final List<String> OWN_PAGING = List.of("LIMIT", "FETCH", "OFFSET", "PROCEDURE");

    // In ClickHouse a LIMIT binds to the last branch alone, and must precede the last two.
    private static final List<String> CLICKHOUSE_ENDINGS =
            List.of("UNION", "EXCEPT", "INTERSECT", "SETTINGS", "FORMAT");

    private final byte[] sql;
    private final Dialect dialect;

    /** Start and end of each word outside parentheses. */
    private int[] topLevelWords = new int[32];

    private int topLevelWordsLength;
    private String firstWord = "";

    /** The first word of what runs: it differs from the first word after {@code SET STATEMENT ... FOR}. */
    private String verb = "";

    private boolean empty = true;
    private boolean secondStatement;
    private boolean wellFormed = true;
    private boolean effectAnywhere;
    private boolean effectAtTopLevel;
    private int placeholders;
    private int codeEnd;

    private StatementShape(byte[] sql, Dialect dialect) {
        this.dialect = dialect;
        this.sql = sql;
    }

    public static StatementShape of(byte[] utf8Sql, Syntax syntax) {
        StatementShape shape = new StatementShape(utf8Sql, syntax.dialect());
        int bodyEnd = StatementBodies.end(Lexer.ofStatement(utf8Sql, syntax), syntax.dialect());
        shape.scan(Lexer.ofStatement(utf8Sql, syntax), new EffectFinder(syntax.dialect()), bodyEnd);
        return shape;
    }

    private void scan(Lexer lexer, EffectFinder effects, int bodyEnd) {
        boolean query = false;
        boolean ended = false;
        int depth = 0;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            if (type == TokenType.SEMICOLON && lexer.start() >= bodyEnd) {
                ended = !empty;
                continue;
            }
            if (type.isComment()) {
                if (type != TokenType.LINE_COMMENT && type != TokenType.BLOCK_COMMENT) {
                    empty = false;
                    codeEnd = ended ? codeEnd : lexer.end();
                }
                continue;
            }
            empty = false;
            secondStatement |= ended;
            codeEnd = lexer.end();
            switch (type) {
                case OPEN -> depth++;
                case CLOSE -> depth--;
                case PLACEHOLDER -> placeholders++;
                case UNCLOSED -> wellFormed = false;
                case WORD -> {
                    if (verb.isEmpty()) {
                        verb = lexer.upperCaseText();
                        firstWord = firstWord.isEmpty() ? verb : firstWord;
                        query = QUERIES.contains(firstWord);
                    }
                    if (depth == 0) {
                        addTopLevelWord(lexer);
                    }
                }
                default -> {}
            }
            if (query && effects.accept(type, lexer) != null) {
                effectAnywhere = true;
                effectAtTopLevel |= depth == 0;
            }
        }
        wellFormed &= depth == 0 && !lexer.inCode();
    }

    private void addTopLevelWord(Lexer lexer) {
        if (lexer.is("FOR") && verb.equals("SET") && isTopLevelWord(1, "STATEMENT")) {
            verb = "";
        }
        if (topLevelWordsLength == topLevelWords.length) {
            topLevelWords = Arrays.copyOf(topLevelWords, topLevelWordsLength * 2);
        }
        topLevelWords[topLevelWordsLength++] = lexer.start();
        topLevelWords[topLevelWordsLength++] = lexer.end();
    }

    private boolean isTopLevelWord(int index, String word) {
        return index * 2 < topLevelWordsLength
                && Lexer.spells(sql, topLevelWords[index * 2], topLevelWords[index * 2 + 1], word);
    }

    /** In upper case, looking through comments and opening parentheses; empty if there is none. */
    public String firstWord() {
        return firstWord;
    }

    /** Whether there are only blanks, plain comments and semicolons. */
    public boolean isEmpty() {
        return empty;
    }

    /** Whether anything follows a semicolon. That is also so within a MariaDB stored program, but not a SQLite trigger. */
    public boolean hasSecondStatement() {
        return secondStatement;
    }

    public int placeholderCount() {
        return placeholders;
    }

    /** Whether table data may come back. Reports such as SHOW and EXPLAIN do not count. */
    public boolean mayReturnRows() {
        return QUERIES.contains(verb)
                || PROGRAMS.contains(verb)
                || (verb.equals("BEGIN") && hasTopLevelWord("ATOMIC"))
                || (CHANGES.contains(verb) && hasTopLevelWord("RETURNING"));
    }

    /** Whether this is a query that neither stores, changes nor locks, and so may be abandoned half-way. */
    public boolean isPlainQuery() {
        return QUERIES.contains(firstWord) && !effectAnywhere && !secondStatement;
    }

    /** Whether the word stands outside parentheses, quotes and comments, and is no part of a dotted name. */
    public boolean hasTopLevelWord(String upperCaseWord) {
        for (int index = 0; index * 2 < topLevelWordsLength; index++) {
            if (isTopLevelWord(index, upperCaseWord)) {
                return true;
            }
        }
        return false;
    }

    /** The query with a LIMIT clause, or empty if it must run as written. */
    public Optional<byte[]> paged(long limit, long offset) {
        if (!isPageable()) {
            return Optional.empty();
        }
        byte[] clause = ("\nLIMIT " + limit + (offset > 0 ? " OFFSET " + offset : "")).getBytes(US_ASCII);
        byte[] paged = Arrays.copyOf(sql, codeEnd + clause.length);
        System.arraycopy(clause, 0, paged, codeEnd, clause.length);
        return Optional.of(paged);
    }

    private boolean isPageable() {
        if (dialect == Dialect.SQLSERVER
                || (dialect == Dialect.CLICKHOUSE && CLICKHOUSE_ENDINGS.stream().anyMatch(this::hasTopLevelWord))) {
            return false;
        }
        for (String word : OWN_PAGING) {
            if (hasTopLevelWord(word)) {
                return false;
            }
        }
        // A LIMIT after "(SELECT ... LIMIT 5)" would replace the inner one, so the SELECT must stand outside.
        return (firstWord.equals("SELECT") || firstWord.equals("WITH"))
                && hasTopLevelWord("SELECT")
                && wellFormed
                && !secondStatement
                && !effectAtTopLevel;
    }
}
