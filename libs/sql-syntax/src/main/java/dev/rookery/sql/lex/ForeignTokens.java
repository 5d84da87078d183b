package dev.rookery.sql.lex;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The words, quotes and comments of PostgreSQL, SQL Server and ClickHouse. Where a server's reading is in doubt, the
 * bytes become a token of their own, so that no keyword can hide in them.
 */
final class ForeignTokens {
    private final byte[] text;
    private final int from;
    private final int limit;
    private final Syntax syntax;
    private final Dialect dialect;
    private final boolean returnEndsComment;
    private int end;
    private boolean afterDot;

    ForeignTokens(byte[] text, int from, int limit, Syntax syntax, boolean returnEndsComment) {
        this.text = text;
        this.from = from;
        this.limit = limit;
        this.syntax = syntax;
        dialect = syntax.dialect();
        this.returnEndsComment = returnEndsComment || dialect == Dialect.POSTGRESQL;
    }

    /** Where the last token ends. */
    int end() {
        return end;
    }

    /** The token at this offset; null for punctuation that all dialects share. */
    @Nullable
    TokenType scan(int at) {
        TokenType type = token(at);
        afterDot = type == TokenType.DOT;
        return type;
    }

    private @Nullable TokenType token(int at) {
        int first = peek(at);
        int second = peek(at + 1);
        if (isDigit(first) || (first == '.' && isDigit(second))) {
            return number(at);
        }
        if (startsWord(first)) {
            return word(at);
        }
        boolean clickHouse = dialect == Dialect.CLICKHOUSE;
        return switch (first) {
            case '\'' -> string(at);
            case '"' -> quoted(at, '"', clickHouse, TokenType.QUOTED_NAME);
            case '`' -> clickHouse ? quoted(at, '`', true, TokenType.QUOTED_NAME) : ending(TokenType.INVALID, at + 1);
            case '[' -> syntax.bracketNames() ? quoted(at, ']', false, TokenType.QUOTED_NAME) : null;
            case '$' -> dollar(at);
            case '.' -> ending(TokenType.DOT, at + 1);
            case '-' -> second == '-' ? lineComment(at) : null;
            case '#' ->
                clickHouse && (second == ' ' || second == '!') ? lineComment(at) : ending(TokenType.INVALID, at + 1);
            case '/' -> second == '*' ? blockComment(at) : (clickHouse && second == '/') ? lineComment(at) : null;
            // "\N" is MariaDB's NULL, and would take the first letter off a word.
            default -> first >= 0x80 || first == '\\' ? ending(TokenType.INVALID, at + 1) : null;
        };
    }

    private TokenType ending(TokenType type, int tokenEnd) {
        end = tokenEnd;
        return type;
    }

    private int peek(int at) {
        return at >= from && at < limit ? text[at] & 0xFF : 0;
    }

    private static boolean isDigit(int b) {
        return b >= '0' && b <= '9';
    }

    // SQL Server and ClickHouse take some characters beyond ASCII for blanks, currency signs or quotes.
    private boolean startsWord(int b) {
        if (b >= 0x80) {
            return dialect == Dialect.POSTGRESQL;
        }
        return b == '_' || Character.isLetter(b) || (dialect == Dialect.SQLSERVER && (b == '@' || b == '#'));
    }

    private boolean continuesWord(int b) {
        return startsWord(b) || isDigit(b) || b == '$';
    }

    private TokenType word(int start) {
        int at = start + 1;
        while (continuesWord(peek(at))) {
            at++;
        }
        // SQL Server's keywords stay keywords after a dot.
        return ending(afterDot && dialect != Dialect.SQLSERVER ? TokenType.NAME : TokenType.WORD, at);
    }

    /** A word may follow with no blank: SQL Server runs {@code SELECT 1DELETE t}. */
    private TokenType number(int start) {
        int at = start;
        if (peek(at) == '0' && (peek(at + 1) | 0x20) == 'x') {
            return ending(TokenType.HEX_NUMBER, skipDigits(at + 2, 16));
        }
        at = skipDigits(at, 10);
        at = peek(at) == '.' ? skipDigits(at + 1, 10) : at;
        // There, "1e" is a number too, and "1exec" may be read either way.
        if ((peek(at) | 0x20) == 'e'
                && (dialect == Dialect.SQLSERVER ? (peek(at + 1) | 0x20) != 'x' : isDigit(peek(at + 1)))) {
            at = skipDigits(at + 1, 10);
        }
        return ending(TokenType.DECIMAL, at);
    }

    private int skipDigits(int start, int radix) {
        int at = start;
        while (Character.digit(peek(at), radix) >= 0) {
            at++;
        }
        return at;
    }

    private TokenType string(int opening) {
        boolean extended =
                dialect == Dialect.POSTGRESQL && (peek(opening - 1) | 0x20) == 'e' && !endsInWord(opening - 1);
        TokenType type = quoted(opening, '\'', extended || syntax.backslashEscapes(), TokenType.STRING);
        // PostgreSQL joins strings that only a line break parts, and E'' holds for all of them.
        while (extended && type == TokenType.STRING && continuation(end) > 0) {
            type = quoted(continuation(end), '\'', true, TokenType.STRING);
        }
        return type;
    }

    /** Whether the bytes before this offset are a word, which the byte at it then continues. */
    private boolean endsInWord(int offset) {
        for (int at = offset - 1; continuesWord(peek(at)); at--) {
            if (startsWord(peek(at))) {
                return true;
            }
        }
        return false;
    }

    /** The offset of a quote that only blanks and comments with a line break precede; 0 if there is none. */
    private int continuation(int start) {
        boolean broken = false;
        int at = start;
        while (Lexer.isBlank(peek(at)) || (peek(at) == '-' && peek(at + 1) == '-')) {
            broken |= peek(at) == '\n' || peek(at) == '\r';
            at = peek(at) == '-' ? lineEnd(at) : at + 1;
        }
        return broken && peek(at) == '\'' ? at : 0;
    }

    private TokenType quoted(int opening, int quote, boolean backslashes, TokenType type) {
        for (int at = opening + 1; at < limit; at++) {
            if (text[at] == quote && peek(at + 1) != quote) {
                return ending(type, at + 1);
            }
            if (text[at] == quote || (backslashes && text[at] == '\\')) {
                at++;
            }
        }
        return ending(TokenType.UNCLOSED, limit);
    }

    private TokenType dollar(int start) {
        if (dialect == Dialect.POSTGRESQL && isDigit(peek(start + 1))) {
            return ending(TokenType.PLACEHOLDER, skipDigits(start + 1, 10));
        }
        int tagEnd = start + 1;
        while (peek(tagEnd) != '$' && continuesWord(peek(tagEnd))) {
            tagEnd++;
        }
        if (dialect == Dialect.SQLSERVER || peek(tagEnd) != '$' || endsInWord(start)) {
            return ending(TokenType.INVALID, start + 1);
        }
        int length = tagEnd + 1 - start;
        for (int at = tagEnd + 1; at + length <= limit; at++) {
            if (text[at] == '$' && Arrays.equals(text, at, at + length, text, start, start + length)) {
                return ending(TokenType.STRING, at + length);
            }
        }
        return ending(TokenType.UNCLOSED, limit);
    }

    private TokenType lineComment(int start) {
        return ending(TokenType.LINE_COMMENT, lineEnd(start));
    }

    private int lineEnd(int start) {
        int at = start;
        while (at < limit && text[at] != '\n' && !(returnEndsComment && text[at] == '\r')) {
            at++;
        }
        return at;
    }

    private TokenType blockComment(int start) {
        int depth = 0;
        for (int at = start; at + 1 < limit; at++) {
            if (text[at] == '/' && text[at + 1] == '*') {
                depth++;
                at++;
            } else if (text[at] == '*' && text[at + 1] == '/') {
                at++;
                if (--depth == 0) {
                    return ending(TokenType.BLOCK_COMMENT, at + 1);
                }
            }
        }
        return ending(TokenType.UNCLOSED, limit);
    }
}
