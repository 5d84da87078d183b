package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.List;

/**
 * A shortcut for {@code '(' literal,.. ')'}, which is nearly all of a dump. It must stand before a rule that matches the
 * same rows and builds the same tree, since it reports nothing when it fails.
 */
final class LiteralRow extends Rule {
    private static final int OPEN = TokenType.OPEN.code();
    private static final int CLOSE = TokenType.CLOSE.code();
    private static final int COMMA = TokenType.COMMA.code();

    private final boolean[] literals = new boolean[Vocabulary.size()];

    LiteralRow() {
        for (String literal : List.of("string", "integer", "decimal", "hex_number", "NULL")) {
            literals[Vocabulary.symbol(literal)] = true;
        }
    }

    @Override
    boolean match(Cursor cursor) {
        short[] symbols = cursor.symbols;
        int at = cursor.position;
        if (symbols[at] != OPEN) {
            return false;
        }
        do {
            if (!literals[symbols[at + 1]]) {
                return false;
            }
            at += 2;
        } while (symbols[at] == COMMA);
        if (symbols[at] != CLOSE) {
            return false;
        }
        if (at > cursor.position + 2) {
            cursor.push(new Node(NodeKind.LIST, cursor.tokens, cursor.position + 1, at, Node.NO_CHILDREN));
        }
        cursor.moveTo(at + 1);
        return true;
    }

    @Override
    void computeFirst() {
        add(first, OPEN);
    }
}
