package dev.rookery.masking.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.masking.model.Unreadable;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.lex.TokenType;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * A statement as the library's parser gets it. The library knows no dialect's quotes, comments and operators as well as
 * Rookery's lexer does, so none of them is left: a string is {@code 's'}, a name that is more than ASCII letters is its
 * bytes in hex, and an operator that lineage does not tell apart is a minus.
 *
 * @param names how often each name, in lower case, stands in the text
 */
record PlainText(String sql, Map<String, Integer> names) {
    private static final Pattern SIMPLE_WORD = Pattern.compile("[A-Za-z_]\\w*");
    private static final Pattern OPERATOR = Pattern.compile("[-+*/<>=~!@#%^&|]+");
    private static final Pattern SIGNED_COMPARISON = Pattern.compile("(=|<>|!=)[-+]");
    private static final Set<String> KEPT = Set.of("=", "<>", "!=", "*", "=>");
    private static final Set<String> BEFORE_POSITION = Set.of("BY", ",", "(");
    private static final Set<TokenType> MARKS = EnumSet.of(
            TokenType.OPEN,
            TokenType.CLOSE,
            TokenType.COMMA,
            TokenType.DOT,
            TokenType.OPEN_BRACKET,
            TokenType.CLOSE_BRACKET);

    static PlainText of(Words words) {
        StringBuilder sql = new StringBuilder();
        Map<String, Integer> names = new HashMap<>();
        for (int at = 0; at < words.size(); at++) {
            Words.Word word = words.get(at);
            boolean touchesNext = at + 1 < words.size() && words.get(at + 1).start() == word.end();
            if (!word.isName() && OPERATOR.matcher(word.text()).matches()) {
                StringBuilder operator = new StringBuilder(word.text());
                while (at + 1 < words.size()
                        && words.get(at + 1).start() == words.get(at).end()
                        && OPERATOR.matcher(words.get(at + 1).text()).matches()) {
                    operator.append(words.get(++at).text());
                }
                sql.append(operator(operator.toString(), words.dialect()));
            } else if (word.type() == TokenType.COLON) {
                boolean cast = touchesNext && words.is(at + 1, ":");
                sql.append(cast ? "::" : ":");
                at += cast ? 1 : 0;
            } else if (touchesNext
                    && isStringPrefix(words, at)
                    && words.get(at + 1).type() == TokenType.STRING) {
                continue;
            } else if (words.is(at, "COLLATE") && at + 1 < words.size()) {
                sql.append("COLLATE c");
                at += words.is(at + 2, ".") ? 3 : 1;
            } else if (words.dialect() == Dialect.SQLITE && isSqliteOnly(words, at)) {
                names.merge(word.name().toLowerCase(Locale.ROOT), 1, Integer::sum);
                sql.append(
                        words.is(at, "IS")
                                ? "="
                                : words.is(at, "OR") ? "" : words.is(at, "REPLACE") ? "INSERT" : "LIKE");
                at += words.is(at, "OR") || (words.is(at, "IS") && words.is(at + 1, "NOT")) ? 1 : 0;
            } else if (isName(words, at)) {
                names.merge(word.name().toLowerCase(Locale.ROOT), 1, Integer::sum);
                sql.append(name(word));
            } else {
                sql.append(other(words, at));
            }
            sql.append(' ');
        }
        return new PlainText(sql.toString(), names);
    }

    /** Undoes the encoding of a name. */
    static String decoded(String name) {
        if (name.startsWith("\"")) {
            return new String(HexFormat.of().parseHex(name, 1, name.length() - 1), UTF_8);
        }
        if (!SIMPLE_WORD.matcher(name).matches()) {
            throw new Unreadable("a string or number stands where a name should");
        }
        return name;
    }

    /** The library lacks these, and lineage need not tell them from what it has: IS as an equality, GLOB, OR IGNORE. */
    private static boolean isSqliteOnly(Words words, int at) {
        int operand = words.is(at + 1, "NOT") ? at + 2 : at + 1;
        return (words.is(at, "IS") && !words.is(operand, "NULL", "TRUE", "FALSE", "DISTINCT"))
                || (words.is(at, "GLOB", "MATCH") && !words.is(at + 1, "("))
                || (words.is(at, "OR") && words.is(at - 1, "INSERT", "UPDATE"))
                || (words.is(at, "REPLACE") && words.is(at + 1, "INTO"));
    }

    /** Where a letter is none, it is a column, and the string after it is its alias. */
    private static boolean isStringPrefix(Words words, int at) {
        return switch (words.dialect()) {
            case POSTGRESQL -> words.is(at, "E", "N", "B", "X");
            case MARIADB, MYSQL -> words.is(at, "N", "B", "X");
            case CLICKHOUSE -> words.is(at, "B", "X");
            case SQLSERVER -> words.is(at, "N");
            case SQLITE -> words.is(at, "X");
        };
    }

    private static boolean isName(Words words, int at) {
        Words.Word word = words.get(at);
        return word.type() == TokenType.STRING
                ? word.isName() && (words.is(at - 1, "AS", ".") || words.is(at + 1, "."))
                : word.isName()
                        && !(word.type() == TokenType.WORD && word.text().startsWith("@"));
    }

    private static String name(Words.Word word) {
        return word.type() == TokenType.WORD && SIMPLE_WORD.matcher(word.name()).matches()
                ? word.name()
                : '"' + HexFormat.of().formatHex(word.name().getBytes(UTF_8)) + '"';
    }

    private static String operator(String operator, Dialect dialect) {
        if (operator.equals("==") || (operator.equals("<=>") && dialect.isMySqlFamily())) {
            return "=";
        }
        return KEPT.contains(operator)
                ? operator
                : SIGNED_COMPARISON.matcher(operator).matches() ? "= -" : "-";
    }

    /** Numbers lose their value where it cannot be a position, so that like statements become the same text. */
    private static String other(Words words, int at) {
        Words.Word word = words.get(at);
        return switch (word.type()) {
            case STRING, NATIONAL_STRING, HEX_STRING, BITS -> "'s'";
            case INTEGER, DECIMAL, HEX_NUMBER ->
                at > 0
                                && BEFORE_POSITION.contains(words.get(at - 1).text())
                                && word.text().matches("\\d{1,3}")
                        ? word.text()
                        : "0";
            case PLACEHOLDER -> "?";
            case WORD, AT_NAME -> word.text().startsWith("@@") ? "'s'" : "@v";
            default -> {
                if (!MARKS.contains(word.type())) {
                    throw new Unreadable("`%.40s` cannot be followed".formatted(word.text()));
                }
                yield word.text();
            }
        };
    }
}
