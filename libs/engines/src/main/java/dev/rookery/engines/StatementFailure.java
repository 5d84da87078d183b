package dev.rookery.engines;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import org.jspecify.annotations.Nullable;

/** The error of a statement that the database refused. */
public final class StatementFailure {
    private StatementFailure() {}

    public static RookeryException of(
            String message, int errorCode, @Nullable String sqlState, String advice, Throwable cause) {
        String problem = "Error %d%s: %s".formatted(errorCode, sqlState == null ? "" : " (" + sqlState + ")", message);
        return new RookeryException(
                new Failure(
                        ErrorCode.STATEMENT_FAILED,
                        problem,
                        advice,
                        new Failure.ServerError(errorCode, sqlState),
                        null),
                cause);
    }

    public static RookeryException secondStatement() {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The text holds more than one statement, so none was run.",
                "Send one at a time, or use db.execute_sql_script.");
    }

    public static RookeryException parameterCount(int placeholders, int values) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The statement has %d placeholders, and params has %d values.".formatted(placeholders, values),
                "Give one value for each ?, in order.");
    }
}
