package dev.rookery.sql.lex;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.Dialect;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.Syntax;
import java.util.Arrays;

/**
 * The tokens of one statement, followed by an END token. Blanks and comments are the text between them, so nothing is
 * lost.
 */
public final class Tokens {
    private final byte[] text;
    private final int from;
    private final int to;
    private final SqlMode mode;
    private final Syntax syntax;
    private short[] symbols;
    private int[] bounds;
    private int count;
    private boolean versioned;

    public Tokens(byte[] text, int from, int to, SqlMode mode, int versionId) {
        this.text = text;
        this.from = from;
        this.to = to;
        this.mode = mode;
        syntax = Syntax.of(Dialect.MARIADB, mode, versionId);
        symbols = new short[(to - from) / 4 + 8];
        bounds = new int[symbols.length * 2];
        scan();
    }

    private void scan() {
        Lexer lexer = Lexer.ofScript(text, from, to, syntax);
        int codeStart = from;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            if (type == TokenType.WORD) {
                add(wordSymbol(lexer.start(), lexer.end()), lexer.start(), lexer.end());
            } else if (!type.isComment()) {
                add(type.code(), lexer.start(), lexer.end());
            } else if (type != TokenType.LINE_COMMENT && type != TokenType.BLOCK_COMMENT) {
                versioned = true;
                codeStart = type == TokenType.CODE_START ? lexer.start() : codeStart;
            }
        }
        if (lexer.inCode() && (count == 0 || type(count - 1) != TokenType.UNCLOSED)) {
            while (count > 0 && start(count - 1) > codeStart) {
                count--;
            }
            add(TokenType.UNCLOSED.code(), codeStart, to);
        }
        int end = count == 0 ? to : end(count - 1);
        add(TokenType.END.code(), end, end);
        count--;
    }

    private int wordSymbol(int start, int end) {
        Vocabulary.Word word = Vocabulary.find(text, start, end);
        boolean keyword = word != null
                && word.sinceVersion <= syntax.versionId()
                && (!word.onlyBeforeParenthesis || opensCall(end));
        return word != null && keyword ? word.symbol : TokenType.WORD.code();
    }

    private boolean opensCall(int wordEnd) {
        int at = wordEnd;
        while (mode.ignoreSpace() && at < to && Lexer.isBlank(text[at])) {
            at++;
        }
        return at < to && text[at] == '(';
    }

    private void add(int symbol, int start, int end) {
        if (count + 1 == symbols.length) {
            symbols = Arrays.copyOf(symbols, symbols.length * 2);
            bounds = Arrays.copyOf(bounds, symbols.length * 2);
        }
        symbols[count] = (short) symbol;
        bounds[count * 2] = start;
        bounds[count * 2 + 1] = end;
        count++;
    }

    /** The same text, as another release reads it. */
    public Tokens forVersion(int versionId) {
        return new Tokens(text, from, to, mode, versionId);
    }

    /** The whole buffer that offsets refer to. Not a copy. */
    public byte[] bytes() {
        return text;
    }

    /** The offset at which the statement starts, with its leading comments. */
    public int from() {
        return from;
    }

    public int to() {
        return to;
    }

    public SqlMode mode() {
        return mode;
    }

    public Syntax syntax() {
        return syntax;
    }

    public boolean hasVersionedComment() {
        return versioned;
    }

    /** The number of tokens, which is also the index of END. */
    public int count() {
        return count;
    }

    /** The {@link Vocabulary} symbols, with END twice after them. Not a copy. */
    public short[] symbols() {
        return symbols;
    }

    public TokenType type(int index) {
        return Vocabulary.type(symbols[index]);
    }

    /** The keyword, in its main spelling, or the punctuation mark; else empty. */
    public String keyword(int index) {
        return Vocabulary.spelling(symbols[index]);
    }

    public int start(int index) {
        return bounds[index * 2];
    }

    public int end(int index) {
        return bounds[index * 2 + 1];
    }

    public String text(int index) {
        return new String(text, start(index), end(index) - start(index), UTF_8);
    }

    /** The token without its quotes and escapes, and without the {@code @} of a variable or host. */
    public String value(int index) {
        String written = type(index) == TokenType.AT_NAME || type(index) == TokenType.NATIONAL_STRING
                ? text(index).substring(1)
                : text(index);
        if (written.length() < 2 || "'\"`[".indexOf(written.charAt(0)) < 0) {
            return written;
        }
        char quote = written.charAt(written.length() - 1);
        boolean escapes = syntax.backslashEscapes() && type(index) != TokenType.QUOTED_NAME && quote != '`';
        StringBuilder value = new StringBuilder();
        for (int at = 1; at < written.length() - 1; at++) {
            char c = written.charAt(at);
            if (escapes && c == '\\') {
                value.append(unescaped(written.charAt(++at)));
            } else {
                value.append(c);
                at += c == quote ? 1 : 0;
            }
        }
        return value.toString();
    }

    private static String unescaped(char c) {
        return switch (c) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\u001A";
            case '%', '_' -> "\\" + c;
            default -> String.valueOf(c);
        };
    }
}
