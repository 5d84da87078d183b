package dev.rookery.contracts;

import org.jspecify.annotations.Nullable;

/**
 * Why a call failed and what to do next, as data. It never holds a secret.
 *
 * @param problem the cause
 * @param advice the next step
 * @param serverError what a database server reported, when it is the cause
 * @param directory with {@link ErrorCode#PATH_NOT_ALLOWED}: the folder that would let the call through, if one can
 */
public record Failure(
        ErrorCode code,
        String problem,
        String advice,
        @Nullable ServerError serverError,
        @Nullable String directory) {

    public record ServerError(int errorCode, @Nullable String sqlState) {}

    public Failure(ErrorCode code, String problem, String advice) {
        this(code, problem, advice, null, null);
    }

    /** Cause and next step, as the user reads them. */
    public String message() {
        return problem + (problem.endsWith("\n") ? "" : problem.endsWith(".") ? " " : ". ") + advice;
    }

    /** The same failure, with where it happened put before the cause. */
    public Failure at(String place) {
        return new Failure(code, place + ": " + problem, advice, serverError, directory);
    }
}
