package dev.rookery.masking.value;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.StatementFailure;

/** What a masked connection says in place of running a request, or of a server's own words. */
public final class Refusals {
    public static final String WITHHELD = "The server's message is withheld";

    private Refusals() {}

    public static RookeryException of(String why, String advice) {
        return new RookeryException(ErrorCode.MASKED, "Refused on a masked connection: " + why + ".", advice);
    }

    public static RookeryException spelling(String use, Taint taint) {
        return of(
                "%s could spell a value out, and %s".formatted(use, taint.cause()),
                taint.level() == Taint.Level.UNKNOWN
                        ? "Use known columns and built-in functions there."
                        : "Use the bare column in an equality, a test for NULL or a grouping, or use another column.");
    }

    public static RookeryException guess(Taint taint) {
        return of(
                "the rules are strict, so no guess may be tested, and " + taint.cause(),
                "Find the rows by another column.");
    }

    public static RookeryException copy(Taint taint) {
        return of("the statement would copy a value, and " + taint.cause(), "Leave that value out.");
    }

    /** Servers quote values in their errors. The cause is dropped too, as it could reach a log. */
    public static RookeryException withheld(RookeryException error, String cause) {
        Failure failure = error.failure();
        Failure.ServerError server = failure.serverError();
        if (server == null && failure.code() != ErrorCode.STATEMENT_FAILED) {
            return error;
        }
        String problem = StatementFailure.of(
                        WITHHELD + ", because " + cause + ".",
                        server == null ? 0 : server.errorCode(),
                        server == null ? null : server.sqlState(),
                        "",
                        null)
                .failure()
                .problem();
        return new RookeryException(new Failure(failure.code(), problem, failure.advice(), server, null));
    }
}
