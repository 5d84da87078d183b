package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Rewrites a statement for a log: each literal becomes {@code ?}, comments go, and a long list of values is cut short. */
public final class Literals {
    /** The most bytes kept of one statement. */
    public static final int LONGEST = 256 * 1024;
    /** Ends a text that was too long to keep. */
    public static final String CUT = " …(cut)";

    private static final byte[] ELLIPSIS = " …".getBytes(UTF_8);
    private static final int LONGEST_VALUE_LIST = 48;
    private static final List<String> VALUE_WORDS = List.of("NULL", "TRUE", "FALSE", "DEFAULT", "_BINARY");
    private static final List<String> BEFORE_NAME =
            List.of("JOIN", "INTO", "UPDATE", "TABLE", "INDEX", "VIEW", "TRIGGER", "EXISTS", "AS", "SET");
    private static final List<String> VERBS = List.of(("SELECT WITH VALUES TABLE INSERT REPLACE UPDATE DELETE MERGE "
                    + "CREATE ALTER DROP TRUNCATE RENAME GRANT REVOKE DENY SET RESET USE SHOW DESCRIBE DESC EXPLAIN "
                    + "ANALYZE CALL DO EXEC EXECUTE PREPARE DEALLOCATE DECLARE BEGIN START COMMIT ROLLBACK SAVEPOINT "
                    + "RELEASE LOCK UNLOCK LOAD COPY PRAGMA ATTACH DETACH VACUUM OPTIMIZE REPAIR CHECK FLUSH KILL "
                    + "SHUTDOWN INSTALL UNINSTALL HANDLER COMMENT REFRESH REINDEX SYSTEM BACKUP RESTORE IF")
            .split(" "));

    private final byte[] sql;
    private final Dialect dialect;
    private final boolean failed;
    private final boolean inDoubt;
    private final Lexer lexer;
    private byte[] out;
    private int length;
    private TokenType previous = TokenType.END;
    private int previousStart;
    private int previousEnd;
    private boolean identified;
    private boolean inserts;
    // By depth: whether a FROM there leads to tables, and is not that of TRIM or SUBSTRING.
    private final BitSet inQuery = new BitSet();
    private int depth;
    private boolean beforeTable;
    private int afterFirstString = -1;
    private int valueListStart;
    private boolean skipping;
    private int skippedDepth;

    private Literals(byte[] sql, Syntax syntax, boolean failed, boolean inDoubt) {
        this.sql = sql;
        this.failed = failed;
        this.inDoubt = inDoubt;
        dialect = syntax.dialect();
        lexer = Lexer.ofStatement(sql, syntax);
        out = new byte[Math.min(sql.length, 256) + 16];
    }

    /** @param failed the statement was refused, so its quotes may not be where its author meant them */
    public static String remove(byte[] utf8Sql, Syntax syntax, boolean failed) {
        return new Literals(utf8Sql, syntax, failed, false).rewrite();
    }

    /** For a server whose syntax is only like this one. The text ends where dialects may begin to disagree. */
    public static String removeInDoubt(byte[] utf8Sql, Syntax nearest) {
        int end = 0;
        while (end < utf8Sql.length && utf8Sql[end] != '\\' && utf8Sql[end] != '#' && !isTripleQuote(utf8Sql, end)) {
            end++;
        }
        String bare = new Literals(Arrays.copyOf(utf8Sql, end), nearest, true, true).rewrite();
        return end == utf8Sql.length || bare.endsWith("…") ? bare : bare + " …";
    }

    /** In BigQuery it opens a string in which one quote stands for itself. */
    private static boolean isTripleQuote(byte[] sql, int at) {
        return (sql[at] == '"' || sql[at] == '\'')
                && at + 2 < sql.length
                && sql[at + 1] == sql[at]
                && sql[at + 2] == sql[at];
    }

    private String rewrite() {
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            // The marks of a versioned comment stay, since the server's version decides whether its content ran.
            if (type.isComment() && type != TokenType.CODE_START && type != TokenType.CODE_END) {
                continue;
            }
            if (length > LONGEST) {
                return new String(out, 0, LONGEST, UTF_8) + CUT;
            }
            if (!accept(type)) {
                append(ELLIPSIS, 0, ELLIPSIS.length);
                break;
            }
            previous = type;
            previousStart = lexer.start();
            previousEnd = lexer.end();
        }
        endSkipping();
        return new String(out, 0, length, UTF_8).strip();
    }

    /** False when the rest cannot be told from data. */
    private boolean accept(TokenType type) {
        if (failed
                && previous == TokenType.END
                && type != TokenType.CODE_START
                && type != TokenType.OPEN
                && !isAny(VERBS, lexer.start(), lexer.end())) {
            // Such as a row of data that a script's author took for part of a statement.
            return false;
        }
        switch (type) {
            case UNCLOSED -> {
                length = failed && afterFirstString >= 0 ? afterFirstString : length;
                return false;
            }
            case STRING, NATIONAL_STRING -> {
                literal();
                afterFirstString = afterFirstString < 0 ? length : afterFirstString;
                // 'O'Brien', 'D'Arcy' has an even number of quotes.
                return !(failed && Lexer.isWordByte(at(lexer.end())));
            }
            case INTEGER, DECIMAL, HEX_NUMBER, HEX_STRING, BITS -> literal();
            case QUOTED_NAME -> literalIf(mayBeString());
            case AT_NAME -> literalIf("'\"".indexOf(at(lexer.start() + 1)) >= 0);
            case INVALID -> {
                // Typographic quotes: ClickHouse reads them as such, and elsewhere they were meant so.
                if (isCurlyQuote(lexer.start()) && (failed || !skipCurlyQuoted())) {
                    return false;
                }
                literalIf(lexer.end() - lexer.start() > 1);
            }
            case WORD, NAME -> {
                return word();
            }
            case COMMA, MINUS, PLUS, PLACEHOLDER, NULL_ESCAPE -> inValueList(0, false);
            case OPEN -> {
                inQuery.clear(++depth);
                inValueList(1, false);
            }
            case CLOSE -> {
                depth = Math.max(0, depth - 1);
                inValueList(-1, false);
            }
            default -> code();
        }
        return true;
    }

    private boolean word() {
        int start = lexer.start();
        if (failed && isCurlyQuote(start)) {
            return false;
        }
        inserts |= previous == TokenType.END && lexer.is("INSERT");
        boolean inlineData = inserts && dialect == Dialect.CLICKHOUSE && previousIs("FORMAT");
        boolean password = identified && previousIs("BY") && !lexer.is("PASSWORD") && !lexer.is("RANDOM");
        if (lexer.is("SELECT") || lexer.is("DELETE") || lexer.is("UPDATE")) {
            inQuery.set(depth);
        }
        beforeTable = lexer.is("FROM") && !previousIs("DISTINCT") && (depth == 0 || inQuery.get(depth));
        identified |= lexer.is("IDENTIFIED");
        // 1_000 and 0o17: where no name starts with a digit, the lexer leaves a number's tail as a word.
        boolean numberTail = dialect == Dialect.SQLITE
                ? Character.isDigit(at(start))
                : (dialect == Dialect.POSTGRESQL || dialect == Dialect.CLICKHOUSE)
                        && start == previousEnd
                        && (previous == TokenType.DECIMAL || previous == TokenType.HEX_NUMBER);
        if (password || numberTail) {
            literal();
        } else if (previous != TokenType.WORD && isAny(VALUE_WORDS, start, lexer.end())) {
            inValueList(0, false);
        } else {
            code();
        }
        return !inlineData;
    }

    /** SQLite and SQL Server may read "x" as a string, and on the others a statement that meant it so has failed. */
    private boolean mayBeString() {
        boolean doubtful = failed || dialect == Dialect.SQLITE || dialect == Dialect.SQLSERVER;
        return doubtful
                && at(lexer.start()) == '"'
                && previous != TokenType.DOT
                && at(lexer.end()) != '.'
                // Where "x" is always a string, it may follow any word.
                && (inDoubt
                        || !((beforeTable && previousIs("FROM")) || isAny(BEFORE_NAME, previousStart, previousEnd)));
    }

    private boolean isCurlyQuote(int start) {
        return at(start) == 0xE2 && at(start + 1) == 0x80 && at(start + 2) >= 0x98 && at(start + 2) <= 0x9F;
    }

    /** Makes the token reach to the closing mark, whose last byte is one higher. False if there is none. */
    private boolean skipCurlyQuoted() {
        for (int end = lexer.start() + 3; end < sql.length; end++) {
            if (isCurlyQuote(end) && at(end + 2) == at(lexer.start() + 2) + 1) {
                lexer.moveTo(end + 3);
                return true;
            }
        }
        return false;
    }

    private void literalIf(boolean isLiteral) {
        if (isLiteral) {
            literal();
        } else {
            code();
        }
    }

    private void literal() {
        inValueList(0, true);
    }

    private void inValueList(int depthChange, boolean hidden) {
        if (!skipping && length - valueListStart > LONGEST_VALUE_LIST) {
            skipping = true;
            append(ELLIPSIS, 0, ELLIPSIS.length);
        }
        if (skipping) {
            skippedDepth += depthChange;
        } else if (hidden) {
            blank();
            append('?');
        } else {
            blank();
            append(sql, lexer.start(), lexer.end());
        }
    }

    private void code() {
        endSkipping();
        blank();
        append(sql, lexer.start(), lexer.end());
        valueListStart = length;
    }

    private void endSkipping() {
        skipping = false;
        for (; skippedDepth != 0 && length <= LONGEST; skippedDepth -= Integer.signum(skippedDepth)) {
            append(skippedDepth < 0 ? ')' : '(');
        }
    }

    private void blank() {
        if (lexer.start() > previousEnd) {
            append(' ');
        }
    }

    private boolean previousIs(String word) {
        return Lexer.spells(sql, previousStart, previousEnd, word);
    }

    private boolean isAny(List<String> words, int start, int end) {
        for (int i = 0; i < words.size(); i++) {
            if (Lexer.spells(sql, start, end, words.get(i))) {
                return true;
            }
        }
        return false;
    }

    private int at(int offset) {
        return offset < sql.length ? sql[offset] & 0xFF : 0;
    }

    private void append(char ascii) {
        reserve(1);
        out[length++] = (byte) ascii;
    }

    private void append(byte[] bytes, int start, int end) {
        int count = Math.min(end - start, LONGEST + 1);
        reserve(count);
        System.arraycopy(bytes, start, out, length, count);
        length += count;
    }

    private void reserve(int more) {
        if (length + more > out.length) {
            out = Arrays.copyOf(out, (length + more) * 2);
        }
    }
}
