package dev.rookery.migrator.report;

import java.util.List;

/** One check that must pass before anything is written. */
public record Gate(String name, Status status, Details details) {
    public enum Status {
        PASS,
        FAIL
    }

    /** @param failures each names a cause and the next step */
    public record Details(List<String> failures) {}

    public static Gate of(String name, List<String> failures) {
        return new Gate(name, failures.isEmpty() ? Status.PASS : Status.FAIL, new Details(failures));
    }
}
