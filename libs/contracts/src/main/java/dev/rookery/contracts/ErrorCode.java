package dev.rookery.contracts;

/** The stable name of a failure, for programs and metrics. */
public enum ErrorCode {
    INVALID_ARGUMENT,
    NOT_FOUND,
    CONFLICT,
    PATH_NOT_ALLOWED,
    CONNECTION_NOT_ALLOWED,
    READ_ONLY,
    MASKED,
    UNSUPPORTED,
    LIMIT_REACHED,
    BAD_CONFIGURATION,
    /** A master password or a storage credential is missing or wrong. */
    LOCKED,
    STATEMENT_FAILED,
    CONNECTION_FAILED,
    UNAVAILABLE,
    TIMED_OUT,
    CANCELLED,
    IO_FAILED,
    INTERNAL
}
