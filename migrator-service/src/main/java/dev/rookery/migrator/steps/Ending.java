package dev.rookery.migrator.steps;

import dev.rookery.migrator.report.State.Status;

/** How a step ended, if not by a failure. */
record Ending(Status status, String message) {
    static Ending done(String message) {
        return new Ending(Status.DONE, message);
    }

    static Ending skipped(String reason) {
        return new Ending(Status.SKIPPED, reason);
    }

    static Ending waiting(String instructions) {
        return new Ending(Status.WAITING, instructions + " Then call migrator.resume.");
    }
}
