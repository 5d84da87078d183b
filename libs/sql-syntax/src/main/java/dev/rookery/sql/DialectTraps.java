package dev.rookery.sql;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The ways past the read-only guard that only one dialect has, looked for token by token. */
final class DialectTraps {
    private static final Pattern LIMIT_SETTINGS = Pattern.compile(
            "[\"`]?(READONLY|PROFILE|ALLOW_DDL|MAX_EXECUTION_TIME\\w*|MAX_RESULT_\\w+|\\w+_OVERFLOW_MODE|CANCEL_HTTP_\\w+)[\"`]?");
    private static final List<String> NOT_PLANNED = List.of("CREATE", "EXECUTE", "DECLARE", "REFRESH");

    record Trap(String why, String advice) {}

    private final byte[] sql;
    private final Dialect dialect;
    private final boolean explains;
    private boolean inSettings;
    private boolean inQuery;

    DialectTraps(byte[] sql, Dialect dialect, boolean explains) {
        this.sql = sql;
        this.dialect = dialect;
        this.explains = explains;
    }

    @Nullable
    Trap accept(TokenType type, Lexer token) {
        return switch (dialect) {
            case MARIADB, MYSQL ->
                type == TokenType.ASSIGN
                        ? new Trap("':=' assigns a variable.", "Use a window function or a subquery instead.")
                        : null;
            // SQLite applies some pragmas while it prepares them, also under EXPLAIN.
            case SQLITE ->
                explains && token.is("PRAGMA")
                        ? new Trap("PRAGMA is not a read.", "Select from its table function.")
                        : null;
            case POSTGRESQL -> postgres(type, token);
            case SQLSERVER -> null;
            case CLICKHOUSE -> clickHouse(type, token);
        };
    }

    private @Nullable Trap postgres(TokenType type, Lexer token) {
        if (type == TokenType.QUOTED_NAME
                && token.start() > 1
                && sql[token.start() - 1] == '&'
                && (sql[token.start() - 2] | 0x20) == 'u') {
            return escapedName();
        }
        inQuery |= token.is("SELECT");
        // EXPLAIN ANALYZE runs these, and some servers let it do so in a read-only transaction.
        return explains && !inQuery && NOT_PLANNED.stream().anyMatch(token::is)
                ? new Trap(token.upperCaseText() + " is not a read.", "Explain the query alone.")
                : null;
    }

    private @Nullable Trap clickHouse(TokenType type, Lexer token) {
        if (type == TokenType.INVALID) {
            return new Trap(
                    "A character outside quotes is one that the server may take for a quote.",
                    "Put it in backticks or leave it out.");
        }
        if (type == TokenType.QUOTED_NAME && token.upperCaseText().contains("\\")) {
            return escapedName();
        }
        inSettings |= token.is("SETTINGS");
        return inSettings
                        && type != TokenType.STRING
                        && LIMIT_SETTINGS.matcher(token.upperCaseText()).matches()
                ? new Trap("SETTINGS would change a limit.", "Leave it out; the timeout and limit arguments set these.")
                : null;
    }

    private static Trap escapedName() {
        return new Trap("An escape in a name could hide a function.", "Write the name out.");
    }
}
