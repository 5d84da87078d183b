package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Tokens;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives each character set that stands alone the source's default collation, and replaces gb18030. */
final class Charsets implements Rule.AtToken {
    @Override
    public Tokens at(Tokens sql, int index, Site site) {
        if (sql.is(index, "_GB18030")) {
            return literal(sql, index, site);
        }
        if (sql.is(index, "USING") && sql.type(index + 2) == TokenType.CLOSE && sql.type(index + 1) != TokenType.OPEN) {
            return conversion(sql, index, site);
        }
        int words = sql.is(index, "CHARSET")
                ? 1
                : sql.is(index, "CHARACTER", "SET") || sql.is(index, "CHAR", "SET") ? 2 : 0;
        boolean assigned = sql.type(index + words) == TokenType.EQUAL;
        int at = index + words + (assigned ? 1 : 0);
        // A column may be named charset, and be compared with a string.
        if (words == 0 || sql.type(index - 1) == TokenType.AT_AT || (assigned && sql.type(at) != TokenType.WORD)) {
            return sql;
        }
        Optional<String> collation = defaultOf(sql.name(at), site);
        if (collation.isEmpty()) {
            return sql;
        }
        Tokens result = sql.replace(at, at + 1, onTarget(sql.name(at), site));
        boolean takesNone = sql.is(index - 1, "SET")
                || sql.is(index - 1, "BINARY")
                || sql.is(at + 1, "BINARY")
                || sql.is(index - 2, "OUTFILE");
        if (takesNone || namesCollation(sql, at + 1)) {
            return result;
        }
        site.info(
                Feature.DEFAULT_COLLATION,
                sql.name(at) + " stands without a collation, and the servers' defaults can differ.",
                "COLLATE " + collation.get());
        boolean endsCast = sql.type(at + 1) == TokenType.CLOSE && sql.is(Expressions.opening(sql, at + 1) - 1, "CAST");
        return endsCast && !site.isProgram()
                ? collated(result, at + 1, collation.get(), site)
                : result.insertAfter(at, " COLLATE " + collation.get());
    }

    /** {@code CONVERT(x USING charset)} has no place for a collation. */
    private static Tokens conversion(Tokens sql, int using, Site site) {
        Optional<String> collation = defaultOf(sql.name(using + 1), site);
        int open = Expressions.opening(sql, using + 2);
        if (collation.isEmpty() || !(sql.is(open - 1, "CONVERT") || sql.is(open - 1, "CHAR"))) {
            return sql;
        }
        String charset = onTarget(sql.name(using + 1), site);
        Tokens result = sql.replace(using + 1, using + 2, charset);
        if (site.isProgram() && sql.is(open - 1, "CONVERT") && differs(charset, collation.get(), site)) {
            return result.rewrite(
                    open - 1,
                    using + 3,
                    "CAST(%s AS CHAR CHARACTER SET " + charset + " COLLATE " + collation.get() + ")",
                    result.part(open + 1, using));
        }
        return collated(result, using + 2, collation.get(), site);
    }

    /** MariaDB 10.11 forgets a collation inside a CAST when it stores a view or table, so it goes after the call. */
    private static Tokens collated(Tokens sql, int close, String collation, Site site) {
        if (sql.is(close + 1, "COLLATE") || !differs(sql.name(close - 1), collation, site)) {
            return sql;
        }
        int start = Expressions.opening(sql, close) - 1;
        return sql.rewrite(start, close + 1, "(%s COLLATE " + collation + ")", sql.part(start, close + 1));
    }

    private static boolean differs(String charset, String collation, Site site) {
        return !site.target.defaultCollation(charset).equals(Optional.of(collation));
    }

    private static Tokens literal(Tokens sql, int index, Site site) {
        boolean ascii = sql.type(index + 1) == TokenType.STRING
                && sql.name(index + 1).chars().allMatch(c -> c < 128);
        return ascii ? sql.replace(index, index + 1, "_" + onTarget("gb18030", site)) : sql;
    }

    /** Empty for anything but a character set of text. */
    private static Optional<String> defaultOf(String charset, Site site) {
        return Optional.ofNullable(site.source.defaultCollations().get(Collations.modern(charset)))
                .filter(collation -> !collation.equals("binary"));
    }

    private static String onTarget(String charset, Site site) {
        if (!charset.equalsIgnoreCase("gb18030")) {
            return Collations.modern(charset);
        }
        site.signOff(
                Feature.GB18030_CHARSET,
                "MariaDB has no gb18030, and Chinese text no longer sorts by pinyin.",
                "Converted to utf8mb4");
        return "utf8mb4";
    }

    /** A COLLATE may follow other attributes of the same column or table. */
    private static boolean namesCollation(Tokens sql, int from) {
        for (int at = from; at < sql.size(); at = sql.after(at)) {
            int here = at;
            if (sql.is(at, "COLLATE")) {
                return true;
            }
            boolean ends = Stream.of(TokenType.COMMA, TokenType.CLOSE, TokenType.SEMICOLON)
                            .anyMatch(type -> sql.type(here) == type)
                    || Stream.of("BEGIN", "RETURN", "SELECT").anyMatch(word -> sql.is(here, word));
            if (ends) {
                return false;
            }
        }
        return false;
    }
}
