package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Quotes the names in stored code that are free in MySQL and reserved in MariaDB. */
final class ReservedWords implements Rule.AtToken {
    private static final Set<String> ALWAYS_FREE = Set.of(
            "CURRENT_ROLE",
            "DELETE_DOMAIN_ID",
            "DO_DOMAIN_IDS",
            "IGNORE_DOMAIN_IDS",
            "MASTER_DEMOTE_TO_REPLICA",
            "MASTER_DEMOTE_TO_SLAVE",
            "MASTER_SSL_VERIFY_SERVER_CERT",
            "OFFSET",
            "PAGE_CHECKSUM",
            "PARSE_VCOL_EXPR",
            "PORTION",
            "REF_SYSTEM_ID",
            "RETURNING",
            "STATS_AUTO_RECALC",
            "STATS_PERSISTENT",
            "STATS_SAMPLE_PAGES");
    /** With the MySQL release that took each. */
    private static final Map<String, Integer> FREE_UNTIL = Map.of(
            "EXCEPT",
            80_000,
            "INTERSECT",
            80_031,
            "OVER",
            80_000,
            "RECURSIVE",
            80_000,
            "ROWS",
            80_000,
            "ROW_NUMBER",
            80_000);
    /** With the MariaDB release that took each. */
    private static final Map<String, Integer> RESERVED_FROM =
            Map.of("VECTOR", 110_700, "CONVERSION", 120_300, "TO_DATE", 120_300);

    @Override
    public Tokens at(Tokens sql, int index, Site site) {
        if (sql.type(index) != TokenType.WORD || sql.type(index - 1) == TokenType.AT_AT) {
            return sql;
        }
        String word = sql.name(index).toUpperCase(Locale.ROOT);
        boolean clashes = ALWAYS_FREE.contains(word)
                || (FREE_UNTIL.containsKey(word) && site.source.versionId() < FREE_UNTIL.get(word))
                || (RESERVED_FROM.containsKey(word)
                        && SourceFacts.versionId(site.target.version()) >= RESERVED_FROM.get(word));
        if (!clashes || isKeyword(sql, index, word)) {
            return sql;
        }
        site.info(Feature.RESERVED_WORDS, "MariaDB reserves " + word + ".", "Backticks");
        return sql.replace(index, index + 1, Names.quote(sql.name(index)));
    }

    private static boolean isKeyword(Tokens sql, int index, String word) {
        return switch (word) {
            case "OFFSET" -> sql.is(index - 2, "LIMIT") && sql.type(index - 1) != TokenType.COMMA;
            case "RETURNING" ->
                sql.type(index - 1) == TokenType.STRING && sql.is(Expressions.opening(sql, index) - 1, "JSON_VALUE");
            case "CURRENT_ROLE", "VECTOR" -> sql.type(index + 1) == TokenType.OPEN;
            default ->
                word.startsWith("STATS_")
                        && sql.is(Expressions.before(sql, index, "TABLE", "SELECT", "COLUMN"), "TABLE");
        };
    }
}
