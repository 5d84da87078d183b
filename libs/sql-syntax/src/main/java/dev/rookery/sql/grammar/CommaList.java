package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.tree.NodeKind;

/** One or more items with commas between them. */
final class CommaList extends Rule {

    private static final OneToken COMMA =
            (OneToken) OneToken.of(TokenType.COMMA.code()).prepare();

    private final Rule item;

    CommaList(Rule item) {
        this.item = item;
    }

    @Override
    boolean match(Cursor cursor) {
        int start = cursor.position;
        int mark = cursor.nodeCount;
        if (!item.match(cursor)) {
            return false;
        }
        int firstEnd = cursor.position;
        for (int comma = firstEnd; cursor.accept(COMMA); comma = cursor.position) {
            if (!item.match(cursor)) {
                cursor.backtrack(comma, cursor.nodeCount);
                break;
            }
        }
        if (cursor.position > firstEnd) {
            cursor.wrap(NodeKind.LIST, start, mark);
        }
        return true;
    }

    @Override
    void computeFirst() {
        matchesNothing = startWith(item);
    }
}
