package dev.rookery.engines;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import org.jspecify.annotations.Nullable;

/** The error of a statement that the database refused. */
public final class StatementFailure {
    private StatementFailure() {}

    /** For when the error does not tell more. */
    public static final String TRY_AGAIN = "Remove the cause, then run the statement again.";

    public static final String SEE_TABLES = "db.list_objects shows the tables.";
    public static final String SEE_COLUMNS = "db.get_object_details shows the columns.";
    public static final String READ_ONLY = "This session is read-only. Use a connection that takes writes.";

    /** {@code errorCode} is 0 where errors have only a state. */
    public static RookeryException of(
            String message, int errorCode, @Nullable String sqlState, String advice, @Nullable Throwable cause) {
        String name = errorCode == 0
                ? (sqlState == null ? "" : " " + sqlState)
                : " " + errorCode + (sqlState == null ? "" : " (" + sqlState + ")");
        return new RookeryException(
                new Failure(
                        ErrorCode.STATEMENT_FAILED,
                        "Error" + name + ": " + message,
                        advice,
                        new Failure.ServerError(errorCode, sqlState),
                        null),
                cause);
    }

    /** The statement was stopped, and took its transaction with it. */
    public static RookeryException transactionLost(RookeryException stopped, String advice) {
        return new RookeryException(
                new Failure(
                        ErrorCode.CANCELLED,
                        stopped.failure().problem(),
                        advice,
                        stopped.failure().serverError(),
                        null),
                stopped);
    }

    public static RookeryException cannotConnect(
            ConnectionUri uri, @Nullable String reason, @Nullable Throwable cause) {
        return new RookeryException(
                new Failure(
                        ErrorCode.CONNECTION_FAILED,
                        "Cannot connect to %s: %s".formatted(uri, reason),
                        "Check that the server is running, and the URI's address, TLS options and login. `rookery setup` stores a new password."),
                cause);
    }

    public static RookeryException lostLink(
            Object target, @Nullable String reason, boolean mayHaveWritten, Throwable cause) {
        String effect = mayHaveWritten
                ? "The statement may or may not have taken effect, and an open transaction is rolled back. "
                : "";
        return new RookeryException(
                ErrorCode.CONNECTION_FAILED,
                "The connection to %s was lost: %s".formatted(target, reason),
                effect + "The next call opens a new session.",
                cause);
    }

    /** For an engine that takes no writes on any connection. */
    public static RookeryException notARead(String why, String advice) {
        return new RookeryException(ErrorCode.READ_ONLY, "The connection is read-only. " + why, advice);
    }

    public static RookeryException unsupported(String problem, String advice) {
        return new RookeryException(ErrorCode.UNSUPPORTED, problem, advice);
    }

    /** The first exception in the chain, whose message usually names the real cause. */
    public static String rootMessage(Throwable e) {
        Throwable root = e;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }

    public static RookeryException secondStatement() {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The text holds more than one statement, so none was run.",
                "Send one at a time, or use db.execute_sql_script.");
    }

    public static RookeryException noSuchSchema(String schema) {
        return new RookeryException(
                ErrorCode.NOT_FOUND,
                "There is no schema `%.256s`.".formatted(schema),
                "db.list_schemas shows the schemas.");
    }

    public static RookeryException parameterCount(int placeholders, int values) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The statement has %d placeholders, and params has %d values.".formatted(placeholders, values),
                "Give one value for each ?, in order.");
    }
}
