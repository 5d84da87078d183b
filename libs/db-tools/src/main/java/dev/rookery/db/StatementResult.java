package dev.rookery.db;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.db.output.OutputFormat;
import dev.rookery.db.output.RowSet;
import dev.rookery.engines.Outcome;
import dev.rookery.tools.PlainText;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one statement returned.
 *
 * @param sessionRestarted only ever true
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record StatementResult(
        long affectedItemsCount,
        List<RowSet> resultSets,
        int warningsCount,
        @Nullable List<Outcome.Warning> warnings,
        @Nullable String note,
        @Nullable Boolean sessionRestarted) {

    StatementResult afterRestart() {
        return new StatementResult(affectedItemsCount, resultSets, warningsCount, warnings, note, true);
    }

    StatementResult noting(String more) {
        return new StatementResult(
                affectedItemsCount,
                resultSets,
                warningsCount,
                warnings,
                note == null ? more : note + " " + more,
                sessionRestarted);
    }

    /** Whether there is more to it than that it ran. */
    boolean saysSomething() {
        return !resultSets.isEmpty() || warningsCount > 0;
    }

    /** Itself as JSON. In a text format, the tables alone, with any remarks below them. */
    Object shownAs(OutputFormat format) {
        if (format == OutputFormat.JSON) {
            return this;
        }
        StringJoiner remarks = new StringJoiner("\n");
        for (RowSet set : resultSets) {
            if (set.maskedColumns() != null) {
                remarks.add("masked_columns: " + String.join(", ", set.maskedColumns()));
            }
            if (set.note() != null) {
                remarks.add((set.truncated() == null ? "" : "truncated: true. ") + set.note());
            }
        }
        if (warnings != null) {
            warnings.forEach(
                    warning -> remarks.add("%s %d: %s".formatted(warning.level(), warning.code(), warning.message())));
        }
        if (note != null) {
            remarks.add(note);
        }
        if (resultSets.size() == 1 && remarks.length() == 0) {
            return new PlainText(requireNonNull(resultSets.getFirst().table()));
        }
        String tables = resultSets.isEmpty()
                ? "Query OK, " + affectedItemsCount + " rows affected"
                : resultSets.stream().map(set -> String.valueOf(set.table())).collect(Collectors.joining("\n"));
        return PlainText.of(
                remarks.length() == 0 ? tables : tables + (tables.endsWith("\n") ? "\n" : "\n\n") + remarks);
    }
}
