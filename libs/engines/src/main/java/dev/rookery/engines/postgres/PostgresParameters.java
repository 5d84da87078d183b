package dev.rookery.engines.postgres;

import dev.rookery.engines.Parameter;
import dev.rookery.engines.Placeholders;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.sql.Syntax;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A statement as the driver wants it. Callers write {@code ?} or PostgreSQL's own {@code $1}, beside which {@code ?} is an operator. */
record PostgresParameters(String sql, List<Parameter> values) {
    static PostgresParameters of(SqlStatement statement, Syntax syntax) {
        List<Parameter> given = statement.parameters();
        List<String> numbered = given.isEmpty()
                ? List.of()
                : Placeholders.in(statement, syntax).stream()
                        .filter(text -> text.startsWith("$"))
                        .toList();
        if (numbered.isEmpty()) {
            Placeholders.requireCount(statement);
            return new PostgresParameters(statement.text(), given);
        }
        List<String> expected = IntStream.rangeClosed(1, given.size())
                .mapToObj(number -> "$" + number)
                .toList();
        if (!Set.copyOf(numbered).equals(Set.copyOf(expected))) {
            throw StatementFailure.parameterCount(Set.copyOf(numbered).size(), given.size());
        }
        return new PostgresParameters(
                Placeholders.replace(statement, syntax, text -> text.equals("?") ? "??" : " ? "),
                numbered.stream()
                        .map(text -> given.get(Integer.parseInt(text.substring(1)) - 1))
                        .toList());
    }
}
