package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.NodeKind;

/** Makes a node of what its rule matches. */
final class Labelled extends Rule {
    private final NodeKind kind;
    private final Rule rule;

    Labelled(NodeKind kind, Rule rule) {
        this.kind = kind;
        this.rule = rule;
    }

    @Override
    boolean match(Cursor cursor) {
        int start = cursor.position;
        int mark = cursor.nodeCount;
        if (cursor.symbol == Vocabulary.PROBE) {
            cursor.expectedKinds().add(kind);
        }
        if (!rule.match(cursor)) {
            return false;
        }
        if (cursor.position > start && !(kind == NodeKind.EXPRESSION && cursor.isOnePart(start, mark))) {
            cursor.wrap(kind, start, mark);
        }
        return true;
    }

    @Override
    void computeFirst() {
        matchesNothing = startWith(rule);
    }
}
