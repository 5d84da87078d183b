package dev.rookery.sql.script;

/**
 * A part of a script, as offsets into its text.
 *
 * @param start the first byte; for a DELIMITER line, that of the new delimiter
 * @param end the end of the content, without blanks and delimiter
 * @param next where the search for the next piece starts
 */
public record Piece(Kind kind, int start, int end, int next) {
    public enum Kind {
        STATEMENT,
        /** A line comment between statements, or plain block comments up to a delimiter. */
        COMMENT,
        DELIMITER,
        /** Blanks up to a delimiter or the end. */
        EMPTY
    }
}
