package dev.rookery.masking.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Premises;
import dev.rookery.engines.Probe;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.masking.catalog.Definitions;
import dev.rookery.masking.catalog.Stamp;
import dev.rookery.masking.lineage.Tables;
import dev.rookery.masking.parse.Words;
import dev.rookery.masking.value.Refusals;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** One session's verdicts. One that rests on what was read earlier comes with the probes that tell if that still holds. */
final class Verdicts {
    private static final int MOST_REMEMBERED = 256;
    private static final long MOMENT_NANOS = 1_000_000;
    private static final Set<String> DDL =
            Set.of("CREATE", "ALTER", "DROP", "TRUNCATE", "COMMENT", "REINDEX", "REFRESH");
    /** These can hold a query, and keep or show what it reads. */
    private static final Set<String> AROUND_A_QUERY = Set.of("CREATE", "SET", "EXECUTE", "EXPLAIN", "ANALYZE");

    /** The verdict stands only if the probes pass. */
    record Proviso(Verdict verdict, Set<Stamp> stamps, Premises premises) {}

    /** @param complete every name in the statement was followed, and has a stamp */
    private record Review(Verdict verdict, Tables.Grounds grounds, boolean complete) {}

    private final SqlSession session;
    private final Definitions definitions;
    private final Reviewer reviewer;
    private final LastCounts counts = new LastCounts();
    private final Map<StatementKey, Review> remembered = new HashMap<>();
    /** What a check takes. It rises slowly, since one may itself have waited. */
    private long checkNanos;

    Verdicts(SqlSession session, MaskRules rules, boolean writable) {
        this.session = session;
        definitions = Definitions.of(session);
        reviewer = new Reviewer(session, definitions, rules, writable);
    }

    Proviso on(SqlStatement statement) {
        Review review = review(statement);
        return proviso(review, review.grounds().recalled());
    }

    /** A statement that waited for another's DDL would run on a definition that was not followed, so this waits first. */
    Proviso afterDdlOfOthers(SqlStatement statement) {
        Review review = review(statement);
        Tables.Grounds grounds = review.grounds();
        String verb = statement.shape().firstWord();
        boolean reads = Reviewer.isData(statement)
                ? grounds.relations() > 1 || !verb.equals("INSERT")
                : AROUND_A_QUERY.contains(verb);
        if (!reads || grounds.stamps().isEmpty()) {
            return proviso(review, grounds.recalled());
        }
        try {
            definitions.awaitDdl(grounds.stamps(), !statement.shape().isPlainQuery() && !verb.equals("EXPLAIN"));
        } catch (RookeryException e) {
            throw Refusals.withheld(e, "the statement's tables could not be checked");
        }
        // What has no stamp must be read again.
        return grounds.lasting() ? proviso(review, true) : on(statement);
    }

    /**
     * Whether a read that has just ended ran on definitions that give another verdict. Only one that was slow can have
     * waited for DDL, and to ask after it adds little to its time.
     */
    boolean wasOvertaken(SqlStatement statement, Proviso proviso, long elapsedNanos) {
        if (proviso.stamps().isEmpty() || elapsedNanos < MOMENT_NANOS + 4 * checkNanos) {
            return false;
        }
        long start = System.nanoTime();
        if (Probe.allPass(probes(proviso.stamps()), session)) {
            counts.checkedAfter();
            long took = System.nanoTime() - start;
            checkNanos = Math.min(took, checkNanos + MOMENT_NANOS);
            return false;
        }
        doubt();
        boolean overtaken = !on(statement).verdict().equals(proviso.verdict());
        counts.checkedAfter();
        return overtaken;
    }

    /** Comes after each statement that was sent, also if it failed. */
    void ran(Verdict verdict) {
        counts.sent();
        if (verdict.runsUnseenCode()) {
            doubt();
        } else if (verdict.kind() == Verdict.Kind.COMMAND) {
            forget();
        }
    }

    void succeeded(SqlStatement statement, Outcome outcome) {
        counts.succeeded(statement, outcome);
    }

    /** Code that cannot be seen may have run. */
    void doubt() {
        reviewer.doubtVariables();
        forget();
    }

    /** The next verdict then rests on nothing but what is read for it. */
    void forget() {
        remembered.clear();
        reviewer.forget();
    }

    private Proviso proviso(Review review, boolean needsProbes) {
        Set<Stamp> stamps = review.grounds().stamps();
        List<Probe> probes = needsProbes ? probes(stamps) : List.of();
        boolean ruleOutRoutines =
                review.complete() && !probes.isEmpty() && !review.verdict().runsUnseenCode();
        return new Proviso(review.verdict(), stamps, new Premises(probes, ruleOutRoutines));
    }

    private Review review(SqlStatement statement) {
        if (!definitions.knowsServer()) {
            Commands.requireCommonGround(statement, session.syntax());
        }
        Optional<StatementKey> key = StatementKey.of(statement.sql(), session.syntax());
        Review review = key.map(remembered::get).orElseGet(() -> reviewAnew(statement, key));
        if (session.syntax().dialect().isMySqlFamily()) {
            counts.check(statement, review.grounds());
        }
        return review;
    }

    private Review reviewAnew(SqlStatement statement, Optional<StatementKey> key) {
        Verdict verdict = verdict(statement);
        Tables.Grounds grounds = reviewer.grounds();
        boolean ddl = isDdl(statement);
        if (ddl && definitions.hasTriggersOn(statement.shape().firstWord())) {
            verdict = verdict.runningTrigger();
        }
        // Where the columns are not known, the verdict may quote this very text.
        boolean complete = !ddl
                && grounds.lasting()
                && Reviewer.isData(statement)
                && verdict.outputs().rest() == null;
        if (complete && key.isPresent()) {
            if (remembered.size() == MOST_REMEMBERED) {
                remembered.clear();
            }
            remembered.put(key.get(), new Review(verdict, grounds.later(), true));
        }
        return new Review(verdict, grounds, complete);
    }

    /** A refusal, too, must rest on what holds now. */
    private Verdict verdict(SqlStatement statement) {
        try {
            return reviewer.review(statement);
        } catch (RookeryException e) {
            counts.doubt();
            Tables.Grounds grounds = reviewer.grounds();
            if (e.code() != ErrorCode.MASKED
                    || !grounds.recalled()
                    || Probe.allPass(probes(grounds.stamps()), session)) {
                throw e;
            }
            forget();
            return reviewer.review(statement);
        }
    }

    /** SELECT INTO makes a table. */
    private boolean isDdl(SqlStatement statement) {
        String verb = statement.shape().firstWord();
        if (statement.shape().isPlainQuery()
                || !Set.of("SELECT", "WITH", "EXPLAIN").contains(verb)) {
            return DDL.contains(verb);
        }
        Words words = Words.ofStored(new String(statement.sql(), UTF_8), session.syntax());
        return IntStream.range(0, words.size())
                .anyMatch(at -> words.is(at, "INTO") && !words.is(at - 1, "INSERT", "MERGE"));
    }

    private List<Probe> probes(Set<Stamp> stamps) {
        return stamps.isEmpty() ? List.of() : definitions.probes(stamps);
    }
}
