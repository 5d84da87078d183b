package dev.rookery.db;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rookery.contracts.Failure;
import dev.rookery.tools.PartialFailure;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a script did.
 *
 * @param statementsRun those that succeeded
 * @param stoppedEarly a failure left statements untried
 * @param entriesOmitted statements that are counted but have no entry
 * @param warningsOmitted the warnings of those statements
 * @param error the first failure
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
record ScriptResult(
        boolean success,
        long statementsRun,
        long statementsFailed,
        boolean stoppedEarly,
        @Nullable Long entriesOmitted,
        @Nullable Long warningsOmitted,
        @Nullable String error,
        List<ScriptEntry> result,
        @JsonIgnore @Nullable Failure failure)
        implements PartialFailure {}
