package dev.rookery.sql.document;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.SqlMode;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;

/** How a script is read at its start. */
public record ScriptSettings(SqlMode mode, String delimiter, int versionId) {
    public static final int DEFAULT_VERSION = 130_100;
    public static final ScriptSettings DEFAULT = of("", ";", DEFAULT_VERSION);

    public ScriptSettings {
        if (delimiter.isEmpty() || delimiter.chars().anyMatch(c -> c == '\\' || Lexer.isBlank(c))) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The delimiter is empty, or holds a blank or a backslash.",
                    "Use one such as ; or $$.");
        }
        if (versionId < 10_000 || versionId > 999_998) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    versionId + " is not a version id.",
                    "Give major * 10000 + minor * 100 + patch, such as 101119 for 10.11.19.");
        }
    }

    public static ScriptSettings of(String sqlMode, String delimiter, int versionId) {
        return new ScriptSettings(SqlMode.of(sqlMode), delimiter, versionId);
    }

    Syntax syntax(SqlMode current) {
        return Syntax.of(Dialect.MARIADB, current, versionId);
    }
}
