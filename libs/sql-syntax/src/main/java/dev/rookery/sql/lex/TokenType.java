package dev.rookery.sql.lex;

public enum TokenType {
    END,
    /** A keyword or a name; the statement around it decides. */
    WORD,
    /** An unquoted word that touches a dot, which the server never takes for a keyword. */
    NAME,
    QUOTED_NAME,
    STRING,
    NATIONAL_STRING,
    INTEGER,
    /** A number with a point or an exponent. */
    DECIMAL,
    /** {@code 0x1F}. */
    HEX_NUMBER,
    /** {@code x'1F'}. */
    HEX_STRING,
    /** {@code 0b01} or {@code b'01'}. */
    BITS,
    /** {@code @name}, quoted or not: a user variable, or the host of an account. */
    AT_NAME,
    /** A quote or comment that the text does not close. */
    UNCLOSED,
    /** Bytes that start no token. */
    INVALID,

    LINE_COMMENT,
    BLOCK_COMMENT,
    /** A versioned comment that this server skips. */
    SKIPPED_CODE,
    /** The opening of a versioned comment whose content is SQL. */
    CODE_START,
    CODE_END,

    NULL_ESCAPE("\\N"),
    AT_AT("@@"),
    PLACEHOLDER("?"),
    OPEN("("),
    CLOSE(")"),
    OPEN_BRACE("{"),
    CLOSE_BRACE("}"),
    OPEN_BRACKET("["),
    CLOSE_BRACKET("]"),
    COMMA(","),
    SEMICOLON(";"),
    DOT("."),
    DOTS(".."),
    COLON(":"),
    ASSIGN(":="),
    EQUAL("="),
    NULL_SAFE_EQUAL("<=>"),
    NOT_EQUAL("<>"),
    BANG_EQUAL("!="),
    LESS("<"),
    LESS_OR_EQUAL("<="),
    GREATER(">"),
    GREATER_OR_EQUAL(">="),
    SHIFT_LEFT("<<"),
    SHIFT_RIGHT(">>"),
    ARROW("->"),
    LONG_ARROW("->>"),
    PLUS("+"),
    MINUS("-"),
    STAR("*"),
    SLASH("/"),
    PERCENT("%"),
    CARET("^"),
    TILDE("~"),
    BANG("!"),
    AMPERSAND("&"),
    AMPERSANDS("&&"),
    PIPE("|"),
    PIPES("||");

    private final String symbol;

    TokenType() {
        this("");
    }

    TokenType(String symbol) {
        this.symbol = symbol;
    }

    /** The fixed text of a punctuation mark or operator; empty for other tokens. */
    public String symbol() {
        return symbol;
    }

    /** The number of this type among the parser's symbols. */
    @SuppressWarnings("EnumOrdinal") // Never stored.
    public int code() {
        return ordinal();
    }

    /** Whether the server's parser never sees this token. */
    public boolean isComment() {
        return code() >= LINE_COMMENT.code() && code() <= CODE_END.code();
    }
}
