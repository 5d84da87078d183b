package dev.rookery.engines;

import dev.rookery.sql.Syntax;
import java.util.Optional;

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

    /**
     * As {@link #execute}, provided that the probes pass. If not, the outcome is empty, and neither {@code results} nor
     * an error has been given anything of the statement. Only a read-only session may have run it even so, having sent
     * the probes in its round trip.
     */
    default Optional<Outcome> executeIf(Premises premises, SqlStatement statement, ResultSink results) {
        return Probe.allPass(premises.probes(), this) ? Optional.of(execute(statement, results)) : Optional.empty();
    }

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
