package dev.rookery.sql.lex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ByteScan;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Cuts UTF-8 SQL into tokens as the server does. It allocates nothing per token and accepts any bytes.
 * Blanks are skipped; everything else is in exactly one token.
 */
public final class Lexer {
    private static final long EACH_BYTE = 0x0101010101010101L;
    private static final boolean[] WORD_BYTES = new boolean[256];

    /** The symbols that start with each byte, longest first. */
    private static final TokenType[][] SYMBOLS = new TokenType[128][0];

    static {
        for (int b = 0; b < WORD_BYTES.length; b++) {
            WORD_BYTES[b] = b >= 0x80 || b == '_' || b == '$' || Character.isLetterOrDigit(b);
        }
        for (TokenType type : TokenType.values()) {
            if (!type.symbol().isEmpty()) {
                char first = type.symbol().charAt(0);
                TokenType[] symbols = Arrays.copyOf(SYMBOLS[first], SYMBOLS[first].length + 1);
                int at = symbols.length - 1;
                for (;
                        at > 0
                                && symbols[at - 1].symbol().length()
                                        < type.symbol().length();
                        at--) {
                    symbols[at] = symbols[at - 1];
                }
                symbols[at] = type;
                SYMBOLS[first] = symbols;
            }
        }
    }

    private final byte[] text;
    private final int limit;
    private final Syntax syntax;
    private final boolean sqlite;
    private final boolean returnEndsComment;
    private final @Nullable ForeignTokens foreign;
    private int start;
    private int end;
    private int nameAt = -1;
    private int dotAt = -1;
    private int keywordAt = -1;
    private boolean inCode;

    private Lexer(byte[] text, int from, int limit, Syntax syntax, boolean returnEndsComment) {
        this.text = text;
        this.limit = limit;
        this.syntax = syntax;
        this.returnEndsComment = returnEndsComment;
        sqlite = syntax.dialect() == Dialect.SQLITE;
        foreign = sqlite || syntax.dialect().isMySqlFamily()
                ? null
                : new ForeignTokens(text, from, limit, syntax, returnEndsComment);
        start = from;
        end = from;
    }

    /** For text that goes to a server as it is. There, only a line feed ends a line comment. */
    public static Lexer ofStatement(byte[] text, Syntax syntax) {
        return new Lexer(text, 0, text.length, syntax, false);
    }

    /** For a part of a script, whose lines may also end in a lone carriage return. */
    public static Lexer ofScript(byte[] text, int from, int limit, Syntax syntax) {
        return new Lexer(text, from, limit, syntax, true);
    }

    public static boolean isBlank(int b) {
        return b == ' ' || (b >= '\t' && b <= '\r');
    }

    public static boolean isWordByte(int b) {
        return WORD_BYTES[b & 0xFF];
    }

    /** Whether the bytes spell this upper-case word, in any letter case. */
    public static boolean spells(byte[] text, int start, int end, String word) {
        if (end - start != word.length()) {
            return false;
        }
        for (int i = start; i < end; i++) {
            int b = text[i];
            if ((b >= 'a' && b <= 'z' ? b - ('a' - 'A') : b) != word.charAt(i - start)) {
                return false;
            }
        }
        return true;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** Whether a versioned comment is open. */
    public boolean inCode() {
        return inCode;
    }

    public boolean is(String upperCaseWord) {
        return spells(text, start, end, upperCaseWord);
    }

    public String upperCaseText() {
        return new String(text, start, end - start, UTF_8).toUpperCase(Locale.ROOT);
    }

    /** Continues at an offset where a token starts. */
    public void moveTo(int offset) {
        end = offset;
    }

    /** The next token that is not a comment. */
    public TokenType nextCode() {
        TokenType type = next();
        while (type.isComment()) {
            type = next();
        }
        return type;
    }

    public TokenType next() {
        int at = end;
        while (at < limit && isBlank(text[at])) {
            at++;
        }
        start = at;
        if (at >= limit) {
            return token(TokenType.END, at);
        }
        if (foreign != null) {
            TokenType own = foreign.scan(at);
            return own == null ? symbol() : token(own, foreign.end());
        }
        int first = text[at];
        if (isWordByte(first)) {
            return isDigit(first) && at != nameAt ? number() : word();
        }
        return switch (first) {
            case ',' -> token(TokenType.COMMA, at + 1);
            case '(' -> token(TokenType.OPEN, at + 1);
            case ')' -> token(TokenType.CLOSE, at + 1);
            case '=' -> token(TokenType.EQUAL, at + 1);
            case '\'', '"', '`' -> quoted(at);
            case '[' -> syntax.bracketNames() ? quoted(at) : symbol();
            case '?' -> token(sqlite || !isWordByte(peek(at + 1)) ? TokenType.PLACEHOLDER : TokenType.INVALID, at + 1);
            case '.' -> dot();
            case '@' -> atSign();
            case '#' -> sqlite ? symbol() : lineComment();
            case '-' ->
                peek(at + 1) == '-' && (sqlite || peek(at + 2) <= ' ' || peek(at + 2) == 0x7F)
                        ? lineComment()
                        : symbol();
            case '/' -> peek(at + 1) == '*' ? blockComment() : symbol();
            case '*' -> inCode && peek(at + 1) == '/' ? codeEnd() : symbol();
            default -> symbol();
        };
    }

    private TokenType token(TokenType type, int tokenEnd) {
        end = tokenEnd;
        return type;
    }

    private int peek(int at) {
        return at < limit ? text[at] & 0xFF : 0;
    }

    private static boolean isDigit(int b) {
        return b >= '0' && b <= '9';
    }

    private int skipDigits(int from, int radix) {
        int at = from;
        while (at < limit && (radix == 10 ? isDigit(text[at]) : Character.digit(text[at], radix) >= 0)) {
            at++;
        }
        return at;
    }

    private TokenType word() {
        int at = start + 1;
        while (at < limit && isWordByte(text[at])) {
            at++;
        }
        int following = peek(at);
        if (following == '.' && isWordByte(peek(at + 1)) && !sqlite) {
            dotAt = at;
            return token(start == keywordAt ? TokenType.WORD : TokenType.NAME, at);
        }
        if (start == nameAt) {
            return token(TokenType.NAME, at);
        }
        return following == '\'' && at == start + 1 ? prefixedString() : token(TokenType.WORD, at);
    }

    private TokenType prefixedString() {
        int prefix = text[start] | 0x20;
        if (prefix != 'x' && (sqlite || (prefix != 'n' && prefix != 'b'))) {
            return token(TokenType.WORD, start + 1);
        }
        if (quoted(start + 1) == TokenType.UNCLOSED) {
            return TokenType.UNCLOSED;
        }
        if (prefix == 'n') {
            return TokenType.NATIONAL_STRING;
        }
        int digitsEnd = skipDigits(start + 2, prefix == 'x' ? 16 : 2);
        if (peek(digitsEnd) != '\'' || (prefix == 'x' && (digitsEnd - start) % 2 != 0)) {
            return TokenType.INVALID;
        }
        return token(prefix == 'x' ? TokenType.HEX_STRING : TokenType.BITS, digitsEnd + 1);
    }

    private TokenType number() {
        int at = skipDigits(start, 10);
        int following = peek(at);
        if (following == '.' && peek(at + 1) != '.') {
            return fraction(at + 1);
        }
        if (!isWordByte(following)) {
            return token(TokenType.INTEGER, at);
        }
        if (at == start + 1 && text[start] == '0' && (following == 'x' || following == 'b')) {
            int digitsEnd = skipDigits(at + 1, following == 'x' ? 16 : 2);
            if (digitsEnd > at + 1 && !isWordByte(peek(digitsEnd))) {
                return token(following == 'x' ? TokenType.HEX_NUMBER : TokenType.BITS, digitsEnd);
            }
        }
        int exponentEnd = skipExponent(at);
        return exponentEnd > at ? token(TokenType.DECIMAL, exponentEnd) : word();
    }

    private TokenType fraction(int from) {
        int at = skipDigits(from, 10);
        int exponentEnd = skipExponent(at);
        boolean brokenExponent = exponentEnd == at && (peek(at) | 0x20) == 'e';
        return brokenExponent ? token(TokenType.INVALID, at + 1) : token(TokenType.DECIMAL, exponentEnd);
    }

    private int skipExponent(int at) {
        int digits = peek(at + 1) == '+' || peek(at + 1) == '-' ? at + 2 : at + 1;
        return (peek(at) | 0x20) == 'e' && isDigit(peek(digits)) ? skipDigits(digits, 10) : at;
    }

    private TokenType dot() {
        if (start != dotAt && isDigit(peek(start + 1))) {
            return fraction(start + 1);
        }
        if (peek(start + 1) == '.' && !sqlite) {
            return token(TokenType.DOTS, start + 2);
        }
        nameAt = start + 1;
        return token(TokenType.DOT, start + 1);
    }

    private TokenType atSign() {
        int following = peek(start + 1);
        if (following == '@') {
            keywordAt = start + 2;
            return token(
                    isWordByte(peek(start + 2)) || peek(start + 2) == '`' ? TokenType.AT_AT : TokenType.INVALID,
                    start + 2);
        }
        if (following == '\'' || following == '"' || following == '`') {
            return quoted(start + 1) == TokenType.UNCLOSED ? TokenType.UNCLOSED : TokenType.AT_NAME;
        }
        int at = start + 1;
        while (isWordByte(peek(at)) || peek(at) == '.') {
            at++;
        }
        return token(TokenType.AT_NAME, at);
    }

    private TokenType quoted(int opening) {
        int quote = text[opening] == '[' ? ']' : text[opening];
        boolean isString = quote == '\'' || (quote == '"' && !syntax.ansiQuotes());
        int escape = isString && syntax.backslashEscapes() ? '\\' : quote;
        for (int at = skipTo(opening + 1, quote, escape); at < limit; at = skipTo(at + 1, quote, escape)) {
            int b = text[at];
            if (b == quote) {
                if (peek(at + 1) != quote || (sqlite && quote == ']')) {
                    return token(isString ? TokenType.STRING : TokenType.QUOTED_NAME, at + 1);
                }
                at++;
            } else if (b == escape) {
                at++;
            }
        }
        return token(TokenType.UNCLOSED, limit);
    }

    /** Skips text that holds neither byte, eight at a time. Near the end it may stop early. */
    private int skipTo(int from, int one, int other) {
        int at = from;
        for (; at + Long.BYTES <= limit; at += Long.BYTES) {
            long bytes = (long) ByteScan.WORDS.get(text, at);
            long found = zeroBytes(bytes ^ (one * EACH_BYTE)) | zeroBytes(bytes ^ (other * EACH_BYTE));
            if (found != 0) {
                return at + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        return at;
    }

    /** Sets the top bit of the lowest byte that is zero, and of none below it. */
    private static long zeroBytes(long bytes) {
        return (bytes - EACH_BYTE) & ~bytes & (EACH_BYTE << 7);
    }

    private TokenType lineComment() {
        int at = start;
        while (at < limit && text[at] != '\n' && !(returnEndsComment && text[at] == '\r')) {
            at++;
        }
        return token(TokenType.LINE_COMMENT, at);
    }

    private TokenType blockComment() {
        boolean mariaDbOnly = peek(start + 2) == 'M';
        int bang = mariaDbOnly ? start + 3 : start + 2;
        if (sqlite || peek(bang) != '!') {
            return commentBody(TokenType.BLOCK_COMMENT, false);
        }
        if (mariaDbOnly && syntax.dialect() != Dialect.MARIADB) {
            return commentBody(TokenType.SKIPPED_CODE, false);
        }
        boolean reversed = peek(bang + 1) == '!' && syntax.versionId() >= 130_000;
        int digits = reversed ? bang + 2 : bang + 1;
        int version = 0;
        int at = digits;
        for (; at < digits + 6 && isDigit(peek(at)); at++) {
            version = version * 10 + text[at] - '0';
        }
        if (at < digits + 5) {
            at = bang + 1;
        } else {
            boolean mySqlOnly =
                    syntax.dialect() == Dialect.MARIADB && !mariaDbOnly && version >= 50_700 && version <= 99_999;
            if (mySqlOnly || (version <= syntax.versionId()) == reversed) {
                return commentBody(TokenType.SKIPPED_CODE, true);
            }
        }
        inCode = true;
        return token(TokenType.CODE_START, at);
    }

    /** The server lets a skipped versioned comment hold plain comments, one level deep. */
    private TokenType commentBody(TokenType type, boolean nests) {
        boolean nested = false;
        for (int at = start + 2; at + 1 < limit; at++) {
            if (text[at] == '*' && text[at + 1] == '/') {
                if (!nested) {
                    return token(type, at + 2);
                }
                nested = false;
                at++;
            } else if (nests && !nested && text[at] == '/' && text[at + 1] == '*') {
                nested = true;
                at++;
            }
        }
        return token(TokenType.UNCLOSED, limit);
    }

    private TokenType codeEnd() {
        inCode = false;
        return token(TokenType.CODE_END, start + 2);
    }

    private TokenType symbol() {
        for (TokenType type : SYMBOLS[text[start]]) {
            String symbol = type.symbol();
            int matched = 1;
            while (matched < symbol.length() && peek(start + matched) == symbol.charAt(matched)) {
                matched++;
            }
            if (matched == symbol.length()) {
                return token(type, start + matched);
            }
        }
        return token(TokenType.INVALID, start + 1);
    }
}
