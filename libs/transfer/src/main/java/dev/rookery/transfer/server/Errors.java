package dev.rookery.transfer.server;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.StatementFailure;
import java.sql.SQLException;
import java.util.Set;

/** The server errors that a transfer tells apart, and the next step for each. */
public final class Errors {
    public static final int UNKNOWN_THREAD = 1094;
    public static final int LOCK_WAIT_TIMEOUT = 1205;
    public static final int SYNTAX = 1064;
    public static final int READ_ONLY_TRANSACTION = 1792;

    private static final int UNKNOWN_CHARACTER_SET = 1115;
    private static final int DEADLOCK = 1213;
    private static final int GROUP_ROLLBACK = 4060;
    private static final int CONNECTION_KILLED = 1927;
    private static final Set<Integer> DENIED = Set.of(1044, 1045, 1142, 1143, 1227, 1370, 1698);
    private static final Set<Integer> FULL = Set.of(3, 1021, 1114, 1878);
    private static final Set<Integer> READ_ONLY = Set.of(1290, 1792, 1836);

    private Errors() {}

    /** The server's number for a failure; 0 if it is not the server's. */
    public static int numberOf(RookeryException e) {
        Failure.ServerError error = e.failure().serverError();
        return error == null ? 0 : error.errorCode();
    }

    public static boolean isDenied(RookeryException e) {
        return DENIED.contains(numberOf(e));
    }

    /** The server rolled the transaction back, and the same work may well succeed now. */
    public static boolean isWorthRepeating(RookeryException e) {
        return numberOf(e) == DEADLOCK || numberOf(e) == GROUP_ROLLBACK;
    }

    /** Puts the place before the cause of whatever the work fails with. */
    public static void at(Object place, Runnable work) {
        try {
            work.run();
        } catch (RookeryException e) {
            throw e.code() == ErrorCode.CANCELLED
                    ? e
                    : new RookeryException(e.failure().at("At " + place), e);
        }
    }

    static RookeryException translate(SQLException e, Endpoint endpoint) {
        int number = e.getErrorCode();
        if (String.valueOf(e.getSQLState()).startsWith("08") || number == CONNECTION_KILLED) {
            return new RookeryException(
                    ErrorCode.CONNECTION_FAILED,
                    "The connection to %s was lost: %s"
                            .formatted(
                                    endpoint.uri(),
                                    requireNonNullElse(e.getCause(), e).getMessage()),
                    "Check the server, then start the task again; a load carries on where it stopped.",
                    e);
        }
        if (number == UNKNOWN_CHARACTER_SET) {
            return StatementFailure.of(
                    String.valueOf(e.getMessage()),
                    number,
                    e.getSQLState(),
                    "Name one that SHOW CHARACTER SET lists.",
                    e);
        }
        String advice = DENIED.contains(number)
                ? "Grant the account that privilege, or leave the object out with a filter."
                : FULL.contains(number)
                        ? "Make room on the server, then start the task again."
                        : READ_ONLY.contains(number)
                                ? "Use a server and an account that take writes."
                                : "Remove the cause or leave the object out with a filter, then start the task again.";
        return StatementFailure.of(String.valueOf(e.getMessage()), number, e.getSQLState(), advice, e);
    }
}
