package dev.rookery.engines;

import dev.rookery.sql.Syntax;

/** A session that runs SQL. Checking a read's text before it is sent is the caller's job. */
public interface SqlSession extends DatabaseSession {
    /** How the database reads SQL now. A statement may change it. */
    Syntax syntax();

    /** Empty where the engine has no such setting. */
    default String sqlMode() {
        return "";
    }

    /** Runs one statement, and passes each of its result sets to {@code results} as the rows arrive. */
    Outcome execute(SqlStatement statement, ResultSink results);

    /** Passes on the statement's plan. With {@code analyze} the statement runs. */
    Outcome explain(SqlStatement statement, boolean analyze, ResultSink results);

    /** Has unqualified names looked up in this schema from now on. Only for a read-only session. */
    void useSchema(String schema);

    /** Has every later statement run under this role. It does nothing on an engine whose sessions choose no role. */
    default void useRole(String role) {}

    default String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** The query for a table's first rows. */
    default String sample(String schema, String table, int rows) {
        return "SELECT * FROM %s.%s LIMIT %d".formatted(quote(schema), quote(table), rows);
    }
}
