package dev.rookery.engines.mariadb;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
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

    static RookeryException translate(SQLException e, SqlStatement statement, Endpoint endpoint) {
        if (e.getCause() instanceof RookeryException ours) {
            return ours;
        }
        if (endsTheSession(e)) {
            return lostLink(e, statement, endpoint);
        }
        return StatementFailure.of(
                String.valueOf(e.getMessage()), e.getErrorCode(), e.getSQLState(), advice(e, statement), e);
    }

    private static RookeryException lostLink(SQLException e, SqlStatement statement, Endpoint endpoint) {
        String reason = e.getCause() == null ? e.getMessage() : e.getCause().getMessage();
        String size = statement.sql().length < LARGE_STATEMENT_BYTES
                ? ""
                : " It had %d bytes; a server hangs up on one above its max_allowed_packet."
                        .formatted(statement.sql().length);
        return new RookeryException(
                new Failure(
                        ErrorCode.CONNECTION_FAILED,
                        "The connection to %s was lost: %s".formatted(endpoint.uri(), reason),
                        "The statement may or may not have taken effect, and an open transaction is rolled back." + size
                                + " The next call opens a new session.",
                        e.getErrorCode() > 0 ? new Failure.ServerError(e.getErrorCode(), e.getSQLState()) : null,
                        null),
                e);
    }

    private static String advice(SQLException e, SqlStatement statement) {
        if (LOCAL_FILES_OFF.contains(e.getErrorCode())) {
            return "Rookery keeps LOAD DATA LOCAL off, as it could read outside the allowed paths. Use INSERT statements.";
        }
        return switch (e.getErrorCode()) {
            case SYNTAX ->
                statement.shape().hasSecondStatement()
                        ? "Correct the statement. If it is several, use db.execute_sql_script."
                        : "Correct the statement.";
            case NO_SCHEMA -> "Write schema.table, or run USE first.";
            case UNKNOWN_SCHEMA -> "db.list_schemas shows the schemas.";
            case UNKNOWN_TABLE -> "db.list_objects shows the tables.";
            case UNKNOWN_COLUMN -> "db.get_object_details shows the columns.";
            case LOCK_WAIT_TIMEOUT -> "Another session holds the lock. Try again when it has finished.";
            case DEADLOCK -> "The whole transaction was rolled back. Run it again from its start.";
            case READ_ONLY_TRANSACTION -> "This session is read-only. Use a connection that takes writes.";
            default -> "Remove the cause, then run the statement again.";
        };
    }
}
