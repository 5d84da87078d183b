package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.Vocabulary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The first alternative that matches. Only those that can start at the current symbol are tried. */
final class Choice extends Rule {
    /** A chain of the alternatives to try. Immutable, so threads may share one without a lock. */
    private record Candidate(Rule rule, @Nullable Candidate next) {}

    private final List<Rule> alternatives;

    /** By symbol. Filled on use; a race only repeats work. */
    private final @Nullable Candidate[] candidates = new Candidate[Vocabulary.size()];

    Choice(List<Rule> alternatives) {
        this.alternatives = List.copyOf(alternatives);
    }

    List<Rule> alternatives() {
        return alternatives;
    }

    @Override
    boolean match(Cursor cursor) {
        Candidate candidate = candidates[cursor.symbol];
        if (candidate == null && mayStartAt(cursor.symbol)) {
            candidate = findCandidates(cursor.symbol);
        }
        for (; candidate != null; candidate = candidate.next()) {
            if (candidate.rule().match(cursor)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Candidate findCandidates(int symbol) {
        Candidate chain = null;
        for (Rule alternative : alternatives.reversed()) {
            chain = alternative.mayStartAt(symbol) ? new Candidate(alternative, chain) : chain;
        }
        candidates[symbol] = chain;
        return chain;
    }

    @Override
    void computeFirst() {
        for (Rule alternative : alternatives) {
            matchesNothing |= startWith(alternative);
        }
    }
}
