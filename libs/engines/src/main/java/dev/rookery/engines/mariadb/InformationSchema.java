package dev.rookery.engines.mariadb;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.sql.Dialect;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/** Queries on information_schema that give the same answer whatever the session's settings. */
final class InformationSchema {
    private final SqlSession session;

    /** A WHERE clause with the values of its placeholders. */
    record Filter(String sql, List<String> values) {
        static final Filter ALL = new Filter("TRUE", List.of());

        /**
         * The column holds exactly this schema or table name. The plain comparison lets the server look the name up
         * instead of scanning, but ignores case even where two names differ by nothing else.
         */
        Filter exactly(String column, String name) {
            // No name holds a character beyond three bytes, and the server would not even compare with one.
            if (name.codePoints().anyMatch(Character::isSupplementaryCodePoint)) {
                return and("FALSE");
            }
            return and(
                    "%1$s = ? AND (@@lower_case_table_names > 0 OR CAST(%1$s AS BINARY) = CAST(? AS BINARY))"
                            .formatted(column),
                    name,
                    name);
        }

        Filter in(String column, Collection<String> names) {
            return and(
                    column + " IN (" + String.join(", ", Collections.nCopies(names.size(), "?")) + ")",
                    names.toArray(String[]::new));
        }

        Filter and(String condition, String... more) {
            return new Filter(
                    sql + " AND " + condition,
                    Stream.concat(values.stream(), Stream.of(more)).toList());
        }
    }

    InformationSchema(SqlSession session) {
        this.session = session;
    }

    boolean isMariaDb() {
        return session.syntax().dialect() == Dialect.MARIADB;
    }

    List<TextRow> select(String columns, String view, Filter filter, String order) {
        // The LIMIT overrides any sql_select_limit that the caller has set.
        String sql = "SELECT %s FROM information_schema.%s WHERE %s ORDER BY %s LIMIT %d"
                .formatted(columns, view, filter.sql(), order, Integer.MAX_VALUE);
        return TextRow.query(session, sql, filter.values().toArray(String[]::new));
    }

    /** A sequence is a table of one row. Reading it works on every version and does not advance it. */
    TextRow sequence(String schema, String name) {
        return TextRow.query(
                        session, "SELECT * FROM %s.%s LIMIT 1".formatted(session.quote(schema), session.quote(name)))
                .getFirst();
    }
}
