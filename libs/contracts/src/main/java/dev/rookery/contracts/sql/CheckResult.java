package dev.rookery.contracts.sql;

import java.util.List;

/**
 * @param valid whether every statement was checked and none has an error
 * @param errors the first of them, at most one per statement
 */
public record CheckResult(
        boolean valid, int statements, int errorCount, int unchecked, List<SyntaxError> errors, List<Note> notes) {
    /** @param token its text, or {@code $end} */
    public record SyntaxError(Position start, String token, String message, List<String> expected) {}

    public record Note(Position start, String message) {}
}
