package dev.rookery.rehearsal.trial;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.rehearsal.StatementReport;
import dev.rookery.engines.Engines;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.sql.script.Script;
import dev.rookery.sql.script.ScriptReader;
import dev.rookery.sql.script.ScriptStatement;
import dev.rookery.transfer.sql.Tokens;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a script on a throwaway server as a client would, and reports on each statement. It stops at the first error. */
public final class ScriptTrial {
    private static final int MOST_WARNINGS = 5;
    private static final int LONGEST_SQL = 200;

    private final SqlSession session;
    private final Consumer<StatementReport> reports;

    private ScriptTrial(SqlSession session, Consumer<StatementReport> reports) {
        this.session = session;
        this.reports = reports;
    }

    /** Returns the report of the statement that failed, if one did. One that outlasts the time limit has failed. */
    @SuppressWarnings({"try", "FutureReturnValueIgnored"})
    public static Optional<StatementReport> run(
            Endpoint server,
            Script script,
            Duration limit,
            Cancellation cancellation,
            Consumer<StatementReport> reports) {
        CompletableFuture<Boolean> overdue = new CompletableFuture<>();
        try (SqlSession session = (SqlSession) Engines.open(server);
                Cancellation.Registration stop = cancellation.onCancel(session::sever)) {
            overdue.completeOnTimeout(true, limit.toMillis(), TimeUnit.MILLISECONDS)
                    .thenAccept(late -> {
                        if (late) {
                            session.sever();
                        }
                    });
            return new ScriptTrial(session, reports).runAll(script, failure -> {
                cancellation.throwIfCancelled();
                return overdue.getNow(false)
                        ? "The script was stopped after %d s.".formatted(limit.toSeconds())
                        : failure.failure().problem();
            });
        } finally {
            overdue.complete(false);
        }
    }

    private Optional<StatementReport> runAll(Script script, Function<RookeryException, String> explain) {
        try (ScriptReader reader = script.open(session.syntax())) {
            for (ScriptStatement statement = reader.next(); statement != null; statement = reader.next()) {
                StatementReport report = runOne(statement, explain);
                reports.accept(report);
                if (report.error() != null) {
                    return Optional.of(report);
                }
                reader.syntax(session.syntax());
            }
        }
        return Optional.empty();
    }

    private StatementReport runOne(ScriptStatement statement, Function<RookeryException, String> explain) {
        SqlStatement written = SqlStatement.of(statement.sql(), session.syntax(), List.of());
        Optional<Alteration> alteration =
                List.of("ALTER", "CREATE", "DROP").contains(written.shape().firstWord())
                        ? Alteration.of(new Tokens(statement.sql(), session.syntax()))
                        : Optional.empty();
        for (Alteration.Way way : alteration.map(Alteration::ways).orElse(List.of())) {
            try {
                return execute(
                        statement,
                        SqlStatement.of(way.sql().bytes(), session.syntax(), List.of()),
                        outcome ->
                                outcome.affectedRows() > 0 && way.method().algorithm() != StatementReport.Algorithm.COPY
                                        ? Alteration.BLOCKING_COPY
                                        : way.method());
            } catch (RookeryException e) {
                if (!Alteration.isRefusalOfTheWay(e)) {
                    // As written, the statement gives its own error, or shows that the added clause caused this one.
                    return asWritten(
                            statement,
                            written,
                            outcome -> outcome.affectedRows() > 0 ? Alteration.BLOCKING_COPY : null,
                            explain);
                }
            }
        }
        return asWritten(
                statement,
                written,
                outcome -> alteration.isPresent() && (alteration.get().mayCopy() || outcome.affectedRows() > 0)
                        ? Alteration.BLOCKING_COPY
                        : null,
                explain);
    }

    private StatementReport asWritten(
            ScriptStatement statement,
            SqlStatement sql,
            Function<Outcome, Alteration.@Nullable Method> method,
            Function<RookeryException, String> explain) {
        long start = System.nanoTime();
        try {
            return execute(statement, sql, method);
        } catch (RookeryException e) {
            return new StatementReport(
                    statement.line(),
                    excerpt(statement),
                    "failed",
                    millisSince(start),
                    null,
                    null,
                    null,
                    null,
                    explain.apply(e));
        }
    }

    private StatementReport execute(
            ScriptStatement statement, SqlStatement sql, Function<Outcome, Alteration.@Nullable Method> methodOf) {
        long start = System.nanoTime();
        Outcome outcome = session.execute(sql, columns -> Discarded.ROWS);
        Alteration.Method method = methodOf.apply(outcome);
        List<String> warnings = outcome.warnings().stream()
                .limit(MOST_WARNINGS)
                .map(warning -> "%s %d: %s".formatted(warning.level(), warning.code(), warning.message()))
                .toList();
        return new StatementReport(
                statement.line(),
                excerpt(statement),
                "ok",
                millisSince(start),
                outcome.affectedRows(),
                method == null ? null : method.algorithm(),
                method == null ? null : method.blocksWrites(),
                warnings.isEmpty() ? null : warnings,
                null);
    }

    private static String excerpt(ScriptStatement statement) {
        String start = new String(statement.sql(), 0, Math.min(statement.sql().length, 8 * LONGEST_SQL), UTF_8)
                .strip()
                .replaceAll("\\s+", " ");
        return start.codePointCount(0, start.length()) <= LONGEST_SQL
                ? start
                : start.substring(0, start.offsetByCodePoints(0, LONGEST_SQL)) + "…";
    }

    private static BigDecimal millisSince(long start) {
        return BigDecimal.valueOf((System.nanoTime() - start) / 100_000, 1);
    }
}
