package dev.rookery.sql.grammar;

/** Ends a parse at tokens that are in a possible order, but that the server still calls a syntax error. */
final class Objection extends RuntimeException {
    final int token;

    Objection(int token, String reason) {
        super(reason, null, false, false);
        this.token = token;
    }
}
