package dev.rookery.masking.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Premises;
import dev.rookery.engines.Probe;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.TextRow;
import dev.rookery.masking.Masking;
import dev.rookery.masking.lineage.Field;
import dev.rookery.masking.value.MaskedSession;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Syntax;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A SQL session whose every statement is followed to its sources before it is sent. */
public final class MaskedSqlSession extends MaskedSession<SqlSession> implements SqlSession {
    private static final int MOST_LABELS = 4_096;
    // MariaDB reports these before it reads a row, unless a routine is what fails.
    private static final Set<Integer> BEFORE_READING = Set.of(1046, 1049, 1052, 1054, 1064, 1146);

    private final Verdicts verdicts;
    private final boolean writable;
    private final Map<String, Taint> labels = new HashMap<>();
    private volatile boolean interrupted;

    public MaskedSqlSession(SqlSession clear, MaskRules rules, boolean writable) {
        super(clear, rules);
        verdicts = new Verdicts(clear, rules, writable);
        this.writable = writable;
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        return run(
                statement,
                begin(statement),
                results,
                UnaryOperator.identity(),
                (premises, sink) -> clear.executeIf(premises, statement, sink),
                true);
    }

    @Override
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        Sender sender = (premises, sink) -> Probe.allPass(premises.probes(), clear)
                ? Optional.of(clear.explain(statement, analyze, sink))
                : Optional.empty();
        return run(statement, begin(statement), results, Verdict::asPlan, sender, true);
    }

    /** Does not run the query, and reads it as a transfer does: with the usual quotes, whatever the server's mode. */
    public Masking.Reading follow(String query) {
        if (syntax().dialect().isMySqlFamily()) {
            TextRow.query(clear, "SET sql_mode = ''");
        }
        verdicts.forget();
        Verdict verdict = verdicts.on(SqlStatement.of(query.getBytes(UTF_8), syntax(), List.of()))
                .verdict();
        if (!verdict.outputs().ordered()) {
            throw Refusals.of(verdict.outputs().all().cause(), "Write the condition in plainer SQL.");
        }
        return new Masking.Reading(
                verdict.outputs().fields().stream().map(Field::taint).toList(), Optional.ofNullable(verdict.touched()));
    }

    @Override
    public void useRole(String role) {
        verdicts.forget();
        clear.useRole(role);
    }

    @Override
    public Syntax syntax() {
        return clear.syntax();
    }

    @Override
    public String sqlMode() {
        return clear.sqlMode();
    }

    @Override
    public void useSchema(String schema) {
        verdicts.forget();
        clear.useSchema(schema);
    }

    @Override
    public String quote(String name) {
        return clear.quote(name);
    }

    @Override
    public String sample(String schema, String table, int rows) {
        return clear.sample(schema, table, rows);
    }

    @Override
    public void interrupt() {
        interrupted = true;
        super.interrupt();
    }

    private interface Sender {
        Optional<Outcome> sendIf(Premises premises, ResultSink sink);
    }

    private Verdicts.Proviso begin(SqlStatement statement) {
        interrupted = false;
        return writable ? verdicts.afterDdlOfOthers(statement) : verdicts.on(statement);
    }

    private Outcome run(
            SqlStatement statement,
            Verdicts.Proviso proviso,
            ResultSink results,
            UnaryOperator<Verdict> adjust,
            Sender sender,
            boolean firstTry) {
        long start = System.nanoTime();
        Verdict verdict = adjust.apply(proviso.verdict());
        requireNotInterrupted();
        boolean repeatable = firstTry && statement.shape().isPlainQuery() && !verdict.runsUnseenCode();
        MaskedResults masked = new MaskedResults(results, verdict, this::byLabel, repeatable);
        Optional<Outcome> outcome;
        try {
            outcome = sender.sendIf(proviso.premises(), masked);
        } catch (RookeryException e) {
            if (writable) {
                // A failure can roll back the session's own DDL.
                verdicts.forget();
            } else if (e.code() == ErrorCode.STATEMENT_FAILED && verdict.touched() == null) {
                requireNotOvertaken(statement, proviso, start);
            }
            throw verdict.touched() == null || isBeforeReading(e, verdict)
                    ? e
                    : Refusals.withheld(e, verdict.touched().cause());
        } finally {
            verdicts.ran(verdict);
        }
        if (outcome.isPresent() && !masked.dropped()) {
            verdicts.succeeded(statement, outcome.get());
            if (!writable || statement.shape().isPlainQuery()) {
                requireNotOvertaken(statement, proviso, start);
            }
            return shown(outcome.get(), verdict, masked);
        }
        // A read may have run on definitions that were not followed.
        if (writable) {
            verdicts.forget();
        } else {
            verdicts.doubt();
        }
        requireNotInterrupted();
        // With all forgotten, the next verdict needs no probes.
        return run(statement, verdicts.on(statement), results, adjust, sender, outcome.isEmpty());
    }

    private void requireNotOvertaken(SqlStatement statement, Verdicts.Proviso proviso, long start) {
        if (verdicts.wasOvertaken(statement, proviso, System.nanoTime() - start)) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "A table or view was redefined while the statement ran, so its result is withheld.",
                    "Run it again.");
        }
    }

    private void requireNotInterrupted() {
        if (interrupted) {
            throw new RookeryException(
                    ErrorCode.CANCELLED, "The call was stopped before the statement was sent.", "Nothing was run.");
        }
    }

    private boolean isBeforeReading(RookeryException e, Verdict verdict) {
        Failure.ServerError error = e.failure().serverError();
        return error != null
                && syntax().dialect().isMySqlFamily()
                && !verdict.runsUnseenCode()
                && BEFORE_READING.contains(error.errorCode());
    }

    private static Outcome shown(Outcome outcome, Verdict verdict, MaskedResults masked) {
        List<Outcome.Warning> warnings = verdict.touched() == null
                        || outcome.warnings().isEmpty()
                ? outcome.warnings()
                : outcome.warnings().stream()
                        .map(warning -> new Outcome.Warning(warning.level(), warning.code(), Refusals.WITHHELD + "."))
                        .toList();
        String note = masked.note()
                .map(causes -> outcome.note() == null ? causes : outcome.note() + " " + causes)
                .orElse(outcome.note());
        return new Outcome(outcome.affectedRows(), outcome.warningCount(), warnings, note);
    }

    /** A label such as COUNT(api_token) is an expression's text, not a name. */
    private Taint byLabel(String label) {
        if (labels.size() == MOST_LABELS) {
            labels.clear();
        }
        return labels.computeIfAbsent(
                label, name -> !name.contains("(") && rules.protectsEverywhere(name) ? Taint.bare(name) : Taint.CLEAR);
    }
}
