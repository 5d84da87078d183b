package dev.rookery.sql.grammar;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rules one after another, each of which may be optional or repeat. A repeat takes all it can and gives none back. */
final class Sequence extends Rule {
    static final class Step {
        final Rule rule;
        final boolean optional;
        final boolean repeats;

        /** The rule again if it is one token, which spares the most frequent call its dispatch. */
        private final @Nullable OneToken token;

        /** If this step and all later ones are optional: the symbols that can start any of them. */
        private long @Nullable [] restFirst;

        Step(Rule rule, boolean optional, boolean repeats) {
            this.rule = rule;
            this.optional = optional;
            this.repeats = repeats;
            token = rule instanceof OneToken one ? one : null;
        }
    }

    private final Step[] steps;

    Sequence(List<Step> steps) {
        this.steps = new Step[steps.size()];
        Arrays.setAll(this.steps, i -> new Step(steps.get(i).rule, steps.get(i).optional, steps.get(i).repeats));
    }

    List<Step> steps() {
        return List.of(steps);
    }

    @Override
    boolean match(Cursor cursor) {
        int start = cursor.position;
        int mark = cursor.nodeCount;
        for (Step step : steps) {
            if (!step.optional) {
                if (!(step.token != null ? cursor.accept(step.token) : step.rule.match(cursor))) {
                    return cursor.backtrack(start, mark);
                }
            } else if (contains(step.rule.first, cursor.symbol)) {
                matchOptional(step, cursor);
            } else if (step.restFirst != null && !contains(step.restFirst, cursor.symbol)) {
                break;
            }
        }
        return true;
    }

    private static void matchOptional(Step step, Cursor cursor) {
        int before;
        do {
            before = cursor.position;
        } while (step.rule.match(cursor)
                && step.repeats
                && cursor.position > before
                && contains(step.rule.first, cursor.symbol));
    }

    @Override
    void computeFirst() {
        matchesNothing = true;
        for (int i = 0; i < steps.length && matchesNothing; i++) {
            matchesNothing = startWith(steps[i].rule) || steps[i].optional;
        }
    }

    /** Needs every rule prepared. */
    void findShortcuts() {
        long[] rest = new long[first.length];
        for (int i = steps.length - 1; i >= 0 && steps[i].optional; i--) {
            addAll(rest, steps[i].rule.first);
            steps[i].restFirst = rest.clone();
        }
    }
}
