package dev.rookery.sql;

import java.util.Collections;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** The parts of {@code @@sql_mode} that change how text is read. */
public record SqlMode(
        boolean ansiQuotes,
        boolean backslashEscapes,
        boolean pipesAsConcat,
        boolean ignoreSpace,
        boolean highNotPrecedence,
        boolean mssql,
        boolean oracle) {
    private static final Set<String> ANSI_FAMILY = Set.of("ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL");

    /** Reads a comma list in any letter case. Modes that leave the syntax alone are ignored. */
    public static SqlMode of(String list) {
        Set<String> names = new HashSet<>();
        for (String name : list.split(",")) {
            names.add(name.strip().toUpperCase(Locale.ROOT));
        }
        boolean ansi = !Collections.disjoint(names, ANSI_FAMILY);
        return new SqlMode(
                ansi || names.contains("ANSI_QUOTES"),
                !names.contains("NO_BACKSLASH_ESCAPES"),
                ansi || names.contains("PIPES_AS_CONCAT"),
                ansi || names.contains("IGNORE_SPACE"),
                names.contains("HIGH_NOT_PRECEDENCE") || names.contains("MYSQL323") || names.contains("MYSQL40"),
                names.contains("MSSQL"),
                names.contains("ORACLE"));
    }
}
