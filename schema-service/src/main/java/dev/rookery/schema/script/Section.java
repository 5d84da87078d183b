package dev.rookery.schema.script;

/**
 * One section of a script.
 *
 * @param body with LF line ends, and without the blank lines around it
 * @param line where the body starts in the file, from 1
 */
public record Section(String number, String title, String body, int line) {
    /** The section as a new script has it: under Rookery's own banner. */
    public String rewritten() {
        return SectionId.of(number)
                .map(id -> id.around(body))
                .orElseGet(() -> SectionId.banner(number, title, "") + SectionedScript.spaced(body));
    }

    /** Whether it holds nothing but blanks, comments and DELIMITER lines. */
    public boolean isEmpty() {
        return !SqlBody.hasStatement(body);
    }

    public SqlBody sql() {
        return SqlBody.of(body, line);
    }
}
