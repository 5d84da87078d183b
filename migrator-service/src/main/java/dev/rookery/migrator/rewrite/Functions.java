package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Calls that can be made to mean on MariaDB what they did on MySQL. {@link Review} finds those that cannot. */
final class Functions {
    private static final Pattern GROUP_REFERENCE = Pattern.compile("\\$[\\d{]");

    private Functions() {}

    static Tokens uuidToBin(Tokens sql, int index, Site site) {
        return replace(sql, index, site, "UUID_TO_BIN", 1, "UNHEX(REPLACE(%s, '-', ''))");
    }

    static Tokens regexpLike(Tokens sql, int index, Site site) {
        return replace(sql, index, site, "REGEXP_LIKE", 2, "((%s) REGEXP (%s))");
    }

    /** Both servers take the call, and MariaDB would write the dollar sign into the result. */
    static Tokens regexpReplace(Tokens sql, int index, Site site) {
        List<Tokens> arguments = Expressions.arguments(sql, index, "REGEXP_REPLACE");
        if (arguments.size() < 3) {
            return sql;
        }
        Tokens replacement = arguments.get(2);
        if (IntStream.range(0, replacement.size())
                .anyMatch(at -> replacement.type(at) == TokenType.STRING
                        && GROUP_REFERENCE.matcher(replacement.name(at)).find())) {
            site.report(
                    Feature.MYSQL_ONLY_FUNCTION,
                    Finding.Verdict.RUNTIME_FAIL,
                    0,
                    "Its REGEXP_REPLACE names a group as in $1, which MariaDB takes for plain text. There it is \\1.",
                    null);
        }
        return sql;
    }

    /** A stored function such as nvl is hidden by MariaDB's own of that name, unless a call names its schema. */
    static Tokens shadowed(Tokens sql, int index, Site site) {
        if (sql.type(index + 1) != TokenType.OPEN || !sql.isName(index) || sql.type(index - 1) == TokenType.DOT) {
            return sql;
        }
        String name = sql.name(index).toLowerCase(Locale.ROOT);
        if (!site.functions.contains(name) || site.source.builtIns().contains(name) || !site.target.hasBuiltIn(name)) {
            return sql;
        }
        if (Stream.of("FUNCTION", "PROCEDURE", "CALL", "INTO", "TABLE", "KEY", "REFERENCES")
                .anyMatch(word -> sql.is(index - 1, word))) {
            if (sql.is(index - 1, "FUNCTION")) {
                site.signOff(
                        Feature.SHADOWED_FUNCTION,
                        "MariaDB has a built-in " + name + ", so applications must call this one with its schema.",
                        null);
            }
            return sql;
        }
        site.info(
                Feature.SHADOWED_FUNCTION,
                "It calls the stored function " + name + ", which is also built into MariaDB.",
                "The call names its schema");
        return sql.replace(index, index + 1, Names.quote(site.schema, sql.name(index)));
    }

    private static Tokens replace(Tokens sql, int index, Site site, String function, int count, String pattern) {
        List<Tokens> arguments = Expressions.arguments(sql, index, function);
        String name = function.toLowerCase(Locale.ROOT);
        // On 5.7, which lacks both, a stored function often has that name.
        boolean stored = !arguments.isEmpty()
                && site.functions.contains(name)
                && !site.source.builtIns().contains(name);
        if (arguments.size() != count || stored || site.target.takesCall(name, count)) {
            return sql;
        }
        site.info(
                Feature.MYSQL_ONLY_FUNCTION,
                "It calls " + function + ".",
                pattern.replaceFirst("%s", "x").replace("%s", "y"));
        return sql.rewrite(index, sql.after(index + 1), pattern, arguments.toArray(Tokens[]::new));
    }
}
