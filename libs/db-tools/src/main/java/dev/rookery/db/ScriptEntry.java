package dev.rookery.db;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.rookery.contracts.Failure;
import dev.rookery.sql.script.ScriptStatement;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** One statement of a script: its result if it ran, its error if not. */
@JsonInclude(JsonInclude.Include.NON_NULL)
record ScriptEntry(
        long statementIndex,
        BigDecimal executionTime,
        @JsonUnwrapped @Nullable StatementResult result,
        @JsonUnwrapped @Nullable Refusal refusal,
        @Nullable Origin source,
        @Nullable Boolean sessionRestarted,
        @Nullable Boolean ansiQuotes,
        @Nullable String sqlMode) {

    private static final int MOST_CHARACTERS_QUOTED = 2_000;
    private static final int MOST_BYTES_PER_CHARACTER = 4;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Refusal(
            String statement,
            String error,
            @Nullable Integer errorCode,
            @Nullable String sqlState) {
        static Refusal of(byte[] sql, Failure failure) {
            String start =
                    new String(sql, 0, Math.min(sql.length, MOST_CHARACTERS_QUOTED * MOST_BYTES_PER_CHARACTER), UTF_8);
            int end = start.offsetByCodePoints(
                    0, Math.min(start.codePointCount(0, start.length()), MOST_CHARACTERS_QUOTED));
            Failure.ServerError server = failure.serverError();
            return new Refusal(
                    start.substring(0, end),
                    failure.problem(),
                    server == null ? null : server.errorCode(),
                    server == null ? null : server.sqlState());
        }
    }

    record Origin(String file, long line) {}

    static ScriptEntry of(
            ScriptStatement statement,
            long nanos,
            @Nullable StatementResult result,
            @Nullable Failure failure,
            boolean restarted) {
        ScriptStatement.Source source = statement.source();
        return new ScriptEntry(
                statement.index(),
                BigDecimal.valueOf(nanos / 1_000, 6),
                result,
                failure == null ? null : Refusal.of(statement.sql(), failure),
                source == null ? null : new Origin(source.file().toString(), source.line()),
                restarted ? true : null,
                null,
                null);
    }

    ScriptEntry withMode(boolean quotesAreAnsi, String mode) {
        return new ScriptEntry(
                statementIndex, executionTime, result, refusal, source, sessionRestarted, quotesAreAnsi, mode);
    }
}
