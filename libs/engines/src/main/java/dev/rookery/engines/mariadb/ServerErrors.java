package dev.rookery.engines.mariadb;

import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import java.sql.SQLException;
import java.util.Set;

/** Sorts the server's errors by number, never by message, and gives each its next step. */
final class ServerErrors {
    static final int INTERRUPTED = 1317;

    private static final int NO_SCHEMA = 1046;
    private static final int UNKNOWN_SCHEMA = 1049;
    private static final int UNKNOWN_COLUMN = 1054;
    private static final int SYNTAX = 1064;
    private static final int UNKNOWN_TABLE = 1146;
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final int DEADLOCK = 1213;
    private static final int NOT_PREPARABLE = 1295;
    private static final int TOO_MANY_PREPARED = 1461;
    private static final int READ_ONLY_TRANSACTION = 1792;
    private static final int CONNECTION_KILLED = 1927;
    private static final int MYSQL_IDLE_TIMEOUT = 4031;
    private static final Set<Integer> LOCAL_FILES_OFF = Set.of(1148, 3948, 4166);
    private static final int LARGE_STATEMENT_BYTES = 1024 * 1024;

    private ServerErrors() {}

    static boolean endsTheSession(SQLException e) {
        return String.valueOf(e.getSQLState()).startsWith("08")
                || e.getErrorCode() == CONNECTION_KILLED
                || (e.getErrorCode() == MYSQL_IDLE_TIMEOUT && "HY000".equals(e.getSQLState()));
    }

    static boolean cannotBePrepared(SQLException e) {
        return e.getErrorCode() == NOT_PREPARABLE || e.getErrorCode() == TOO_MANY_PREPARED;
    }

    static RookeryException translate(SQLException e, SqlStatement statement, Object target) {
        if (e.getCause() instanceof RookeryException ours) {
            return ours;
        }
        if (endsTheSession(e)) {
            return lostLink(e, statement, target);
        }
        return StatementFailure.of(
                String.valueOf(e.getMessage()), e.getErrorCode(), e.getSQLState(), advice(e, statement), e);
    }

    private static RookeryException lostLink(SQLException e, SqlStatement statement, Object target) {
        String reason = e.getCause() == null ? e.getMessage() : e.getCause().getMessage();
        String size = statement.sql().length < LARGE_STATEMENT_BYTES
                ? ""
                : " It had %d bytes; a server hangs up on one above its max_allowed_packet."
                        .formatted(statement.sql().length);
        Failure lost = StatementFailure.lostLink(target, reason, true, e).failure();
        Failure.ServerError error =
                e.getErrorCode() > 0 ? new Failure.ServerError(e.getErrorCode(), e.getSQLState()) : null;
        return new RookeryException(new Failure(lost.code(), lost.problem(), lost.advice() + size, error, null), e);
    }

    private static String advice(SQLException e, SqlStatement statement) {
        if (LOCAL_FILES_OFF.contains(e.getErrorCode())) {
            return "Rookery keeps LOAD DATA LOCAL off, as it could read outside the allowed paths. Use INSERT statements.";
        }
        if (statement.shape().firstWord().equals("SOURCE")) {
            return "An include is a line of a script, in upper case and with quotes: SOURCE 'path';";
        }
        return switch (e.getErrorCode()) {
            case SYNTAX ->
                statement.shape().hasSecondStatement()
                        ? "Correct the statement. If it is several, use db.execute_sql_script."
                        : "Correct the statement.";
            case NO_SCHEMA -> "Write schema.table, or run USE first.";
            case UNKNOWN_SCHEMA -> "db.list_schemas shows the schemas.";
            case UNKNOWN_TABLE -> StatementFailure.SEE_TABLES;
            case UNKNOWN_COLUMN -> StatementFailure.SEE_COLUMNS;
            case LOCK_WAIT_TIMEOUT -> "Another session holds the lock. Try again when it has finished.";
            case DEADLOCK -> "The whole transaction was rolled back. Run it again from its start.";
            case READ_ONLY_TRANSACTION -> StatementFailure.READ_ONLY;
            default -> StatementFailure.TRY_AGAIN;
        };
    }
}
