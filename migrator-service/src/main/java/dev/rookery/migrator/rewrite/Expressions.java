package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Tokens;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the bounds of expressions in MySQL's text, which Rookery's parser of MariaDB's cannot read yet. */
final class Expressions {
    private static final Set<String> BEFORE_AN_OPERAND = Set.of(
            "SELECT",
            "WHERE",
            "AND",
            "OR",
            "XOR",
            "NOT",
            "IF",
            "WHEN",
            "THEN",
            "ELSE",
            "ELSEIF",
            "WHILE",
            "UNTIL",
            "RETURN",
            "ON",
            "HAVING",
            "BY",
            "CASE",
            "DISTINCT",
            "ALL",
            "DEFAULT",
            "DO",
            "CHECK",
            "AS",
            "BETWEEN",
            "DIV",
            "MOD");
    private static final Set<TokenType> ARITHMETIC = EnumSet.of(
            TokenType.PLUS,
            TokenType.MINUS,
            TokenType.STAR,
            TokenType.SLASH,
            TokenType.PERCENT,
            TokenType.CARET,
            TokenType.PIPE,
            TokenType.AMPERSAND,
            TokenType.SHIFT_LEFT,
            TokenType.SHIFT_RIGHT,
            TokenType.TILDE);
    private static final Set<TokenType> VALUES = EnumSet.of(
            TokenType.STRING,
            TokenType.NATIONAL_STRING,
            TokenType.INTEGER,
            TokenType.DECIMAL,
            TokenType.HEX_NUMBER,
            TokenType.HEX_STRING,
            TokenType.BITS,
            TokenType.AT_NAME,
            TokenType.CLOSE);

    private Expressions() {}

    /** The parenthesis that this one closes, or that encloses this token; -1 if there is none. */
    static int opening(Tokens sql, int index) {
        int depth = 1;
        for (int at = index - 1; at >= 0 && sql.type(at) != TokenType.SEMICOLON; at--) {
            depth += sql.type(at) == TokenType.CLOSE ? 1 : sql.type(at) == TokenType.OPEN ? -1 : 0;
            if (depth == 0) {
                return at;
            }
        }
        return -1;
    }

    /** The first token of the dotted name that ends here. */
    static int nameStart(Tokens sql, int last) {
        int at = last;
        while (sql.type(at - 1) == TokenType.DOT) {
            at -= 2;
        }
        return at;
    }

    /** The first token of the arithmetic that ends here. */
    static int arithmeticStart(Tokens sql, int last) {
        int start = operandStart(sql, last);
        while (ARITHMETIC.contains(sql.type(start - 1))
                || sql.is(start - 1, "DIV")
                || sql.is(start - 1, "MOD")
                || sql.is(start - 1, "COLLATE")) {
            start = endsOperand(sql, start - 2) ? operandStart(sql, start - 2) : start - 1;
        }
        return start;
    }

    /** The arguments, if a built-in function of this name is called here. */
    static List<Tokens> arguments(Tokens sql, int index, String function) {
        boolean calls = sql.is(index, function)
                && sql.type(index + 1) == TokenType.OPEN
                && List.of("FUNCTION", "PROCEDURE", "CALL", "INTO", "TABLE").stream()
                        .noneMatch(word -> sql.is(index - 1, word));
        return calls ? sql.group(index + 1) : List.of();
    }

    /** The nearest of these words before a token, in its statement and at its depth; -1 if there is none. */
    static int before(Tokens sql, int index, String... words) {
        for (int at = index - 1;
                at >= 0 && sql.type(at) != TokenType.SEMICOLON && sql.type(at) != TokenType.OPEN;
                at--) {
            for (String word : words) {
                if (sql.is(at, word)) {
                    return at;
                }
            }
            at = sql.type(at) == TokenType.CLOSE ? opening(sql, at) : at;
        }
        return -1;
    }

    private static int operandStart(Tokens sql, int last) {
        if (sql.type(last) == TokenType.CLOSE) {
            int open = opening(sql, last);
            boolean call = sql.isName(open - 1)
                    && (endsOperand(sql, open - 1)
                            || (sql.is(open - 1, "IF") && sql.group(open).size() == 3));
            return call ? nameStart(sql, open - 1) : open;
        }
        if (sql.type(last) == TokenType.STRING && sql.type(last - 1) == TokenType.WORD && endsOperand(sql, last - 1)) {
            // An introducer, or the type of a temporal literal.
            return last - 1;
        }
        int start = nameStart(sql, last);
        return sql.type(start - 1) == TokenType.AT_AT ? start - 1 : start;
    }

    private static boolean endsOperand(Tokens sql, int index) {
        return sql.type(index) == TokenType.WORD
                ? !BEFORE_AN_OPERAND.contains(sql.name(index).toUpperCase(Locale.ROOT))
                : sql.isName(index) || VALUES.contains(sql.type(index));
    }
}
