package dev.rookery.db;

/** Descriptions that several tools' arguments share. */
final class Docs {
    static final String CONNECTION = "From db.connect.";
    static final String SCHEMA = "Default: the connection's.";
    static final String DATABASE = "PostgreSQL, SQL Server: if the URI names none.";
    static final String PATTERN = "Whole names, with * and ?, in any case.";
    static final String PARAMS = "For ? placeholders.";
    static final String FORMAT = "Form of the rows.";
    static final String TIMEOUT = "Seconds.";

    private Docs() {}
}
