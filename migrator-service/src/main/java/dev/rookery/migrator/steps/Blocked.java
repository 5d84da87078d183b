package dev.rookery.migrator.steps;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;

/** A gate or a finding stops the migration, which has another exit code than a step that broke. */
final class Blocked extends RuntimeException {
    private final RookeryException reason;

    Blocked(String problem, String advice) {
        super(problem, null, false, false);
        reason = new RookeryException(ErrorCode.CONFLICT, problem, advice);
    }

    RookeryException reason() {
        return reason;
    }
}
