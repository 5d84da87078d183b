package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The statements of a script that set what an object is created under. */
final class Settings {
    private static final int UNKNOWN_TIME_ZONE = 1298;
    /** On 5.7 these only abbreviate flags that are listed too. On MariaDB some of them change the language. */
    private static final Set<String> OTHER_VENDORS = Set.of("ORACLE", "MSSQL", "DB2", "POSTGRESQL", "MAXDB");

    private Settings() {}

    /** The variable that the statement sets to a string, in upper case; else empty. */
    static String variable(Tokens sql) {
        return sql.is(0, "SET") && sql.type(3) == TokenType.STRING ? sql.name(1).toUpperCase(Locale.ROOT) : "";
    }

    static Tokens apply(Tokens sql, Site site) {
        if (sql.is(0, "ALTER", "DATABASE", "COLLATE")) {
            return sql.replace(3, 4, collation(sql.name(3), site));
        }
        String value = sql.name(3);
        String rewritten = switch (variable(sql)) {
            case "SQL_MODE" -> sqlMode(value, site);
            case "COLLATION_CONNECTION" -> collation(value, site);
            case "CHARACTER_SET_CLIENT", "CHARACTER_SET_RESULTS" ->
                value.equals("gb18030") ? "utf8mb4" : Collations.modern(value);
            case "TIME_ZONE" -> timeZone(value, site);
            default -> value;
        };
        return rewritten.equals(value) ? sql : sql.replace(3, 4, Names.literal(rewritten));
    }

    private static String sqlMode(String mode, Site site) {
        List<String> flags =
                Stream.of(mode.split(",")).filter(flag -> !flag.isEmpty()).toList();
        // MariaDB's ONLY_FULL_GROUP_BY knows no functional dependence, and so refuses queries that MySQL takes.
        List<String> removed = flags.stream()
                .filter(flag -> flag.equals("ONLY_FULL_GROUP_BY")
                        || OTHER_VENDORS.contains(flag)
                        || !site.target.hasMode(flag.toLowerCase(Locale.ROOT)))
                .toList();
        List<String> kept = new ArrayList<>(flags);
        kept.removeAll(removed);
        if (!flags.contains("TIME_TRUNCATE_FRACTIONAL")) {
            kept.add("TIME_ROUND_FRACTIONAL");
        }
        String result = String.join(",", kept);
        site.signOff(
                Feature.SQL_MODE,
                removed.isEmpty()
                        ? "MySQL rounds fractional seconds, and MariaDB must be told to."
                        : "Its sql_mode loses " + String.join(", ", removed) + ".",
                result);
        return result;
    }

    private static String collation(String name, Site site) {
        return Collations.nearest(Collations.modern(name), site.target).orElseGet(() -> {
            site.cannotLoad(
                    Feature.UNKNOWN_COLLATION,
                    Feature.UNKNOWN_COLLATION.error,
                    "It was created under " + name + ", and the target has nothing like it.");
            return "utf8mb4_bin";
        });
    }

    private static String timeZone(String zone, Site site) {
        if (site.target.hasTimeZone(zone)) {
            return zone;
        }
        site.cannotLoad(
                Feature.EVENTS,
                UNKNOWN_TIME_ZONE,
                "The target does not know the time zone " + zone + ". mariadb-tzinfo-to-sql loads the zones.");
        return "SYSTEM";
    }
}
