package dev.rookery.sql;

/**
 * What decides where a token ends.
 *
 * @param ansiQuotes whether {@code "x"} is a name
 * @param bracketNames whether {@code [x]} is a name
 * @param versionId decides which versioned comments hold SQL: major * 10000 + minor * 100 + patch
 */
public record Syntax(
        Dialect dialect, boolean ansiQuotes, boolean backslashEscapes, boolean bracketNames, int versionId) {
    /** Later than any release, but before the 999999 that mariadb-dump uses for text that no server may run. */
    private static final int ANY_VERSION = 999_998;

    public Syntax(Dialect dialect, boolean ansiQuotes, boolean backslashEscapes) {
        this(
                dialect,
                ansiQuotes,
                backslashEscapes,
                dialect == Dialect.SQLITE || dialect == Dialect.SQLSERVER,
                ANY_VERSION);
    }

    /** The server's defaults. */
    public static Syntax of(Dialect dialect) {
        return new Syntax(dialect, !dialect.isMySqlFamily(), dialect.isMySqlFamily() || dialect == Dialect.CLICKHOUSE);
    }

    /** For a session whose {@code @@sql_mode} is this comma list. */
    public static Syntax of(Dialect dialect, String sqlMode) {
        return !dialect.isMySqlFamily() ? of(dialect) : of(dialect, SqlMode.of(sqlMode), ANY_VERSION);
    }

    public static Syntax of(Dialect dialect, SqlMode mode, int versionId) {
        return new Syntax(dialect, mode.ansiQuotes(), mode.backslashEscapes(), mode.mssql(), versionId);
    }

    public Syntax withAnsiQuotes(boolean enabled) {
        return new Syntax(dialect, enabled, backslashEscapes, bracketNames, versionId);
    }
}
