package dev.rookery.db;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.db.output.RowSet;
import dev.rookery.engines.Outcome;
import java.util.List;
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

    /** Whether there is more to it than that it ran. */
    boolean saysSomething() {
        return !resultSets.isEmpty() || warningsCount > 0;
    }
}
