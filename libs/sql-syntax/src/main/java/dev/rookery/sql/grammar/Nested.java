package dev.rookery.sql.grammar;

import dev.rookery.sql.tree.Node;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rule that may contain itself. Every cycle in the syntax passes through one, so counting them bounds the stack.
 * Once the cursor has gone back, their outcomes are remembered: no position is parsed more than twice by the same rule,
 * and text that needs no second try pays nothing.
 */
final class Nested extends Rule {
    /** Going back by this many tokens is how ordinary text is told apart, as {@code t.a} from {@code t.*}, and costs less than remembering. */
    private static final int SHORT_STEP_BACK = 4;

    private record Key(Nested rule, int position) {}

    /** What matching gave; {@code nodes} is null for a failure. */
    private record Outcome(int end, @Nullable List<Node> nodes) {}

    /** The outcomes of one parse. */
    static final class Memory {
        private final Map<Key, Outcome> outcomes = new HashMap<>();
    }

    /** Ends the parse at once. */
    static final class TooDeep extends RuntimeException {
        TooDeep() {
            super(null, null, false, false);
        }
    }

    private Rule rule = new Choice(List.of());

    void define(Rule definition) {
        rule = definition;
    }

    @Override
    boolean match(Cursor cursor) {
        if (++cursor.depth > StatementParser.MAX_DEPTH) {
            throw new TooDeep();
        }
        boolean matched = cursor.position + SHORT_STEP_BACK < cursor.reached ? matchAgain(cursor) : rule.match(cursor);
        cursor.depth--;
        return matched;
    }

    private boolean matchAgain(Cursor cursor) {
        Key key = new Key(this, cursor.position);
        Outcome known = cursor.memory().outcomes.get(key);
        if (known == null) {
            int mark = cursor.nodeCount;
            boolean matched = rule.match(cursor);
            cursor.memory()
                    .outcomes
                    .put(key, new Outcome(cursor.position, matched ? Arrays.asList(cursor.nodesFrom(mark)) : null));
            return matched;
        }
        if (known.nodes() == null) {
            return false;
        }
        known.nodes().forEach(cursor::push);
        cursor.moveTo(known.end());
        return true;
    }

    @Override
    void computeFirst() {
        matchesNothing = startWith(rule);
    }
}
