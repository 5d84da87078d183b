package dev.rookery.sql.grammar;

import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of one parse: where it stands, and the nodes that have no parent yet. */
final class Cursor {
    final Tokens tokens;
    final short[] symbols;
    final int versionId;
    int position;
    int symbol;
    int nodeCount;
    int depth;

    /** The furthest position given up. If the parse fails, its token is the first that cannot continue the statement. */
    int reached;

    private Node[] nodes = new Node[16];
    private Nested.@Nullable Memory memory;
    private @Nullable Set<OneToken> expectedTokens;
    private @Nullable Set<NodeKind> expectedKinds;

    Cursor(Tokens tokens, short[] symbols, int versionId) {
        this.tokens = tokens;
        this.symbols = symbols;
        this.versionId = versionId;
        symbol = symbols[0];
    }

    boolean accept(OneToken token) {
        byte role = token.roles[symbol];
        if (role == OneToken.REFUSED) {
            if (symbol == Vocabulary.PROBE) {
                expectedTokens().add(token);
            }
            return false;
        }
        if (role == OneToken.AS_NAME) {
            push(new Node(NodeKind.NAME, tokens, position, position + 1, Node.NO_CHILDREN));
        }
        symbol = symbols[++position];
        return true;
    }

    /** Gives up what was read since {@code start}, and returns false for the failing rule to pass on. */
    boolean backtrack(int start, int mark) {
        reached = Math.max(reached, position);
        nodeCount = mark;
        moveTo(start);
        return false;
    }

    void moveTo(int index) {
        position = index;
        symbol = symbols[index];
    }

    void push(Node node) {
        if (nodeCount == nodes.length) {
            nodes = Arrays.copyOf(nodes, nodeCount * 2);
        }
        nodes[nodeCount++] = node;
    }

    /** Replaces the nodes made since {@code mark} by their parent. */
    void wrap(NodeKind kind, int start, int mark) {
        Node[] children = nodesFrom(mark);
        nodeCount = mark;
        push(new Node(kind, tokens, start, position, children));
    }

    Node[] nodesFrom(int mark) {
        return switch (nodeCount - mark) {
            case 0 -> Node.NO_CHILDREN;
            case 1 -> new Node[] {nodes[mark]};
            case 2 -> new Node[] {nodes[mark], nodes[mark + 1]};
            default -> Arrays.copyOfRange(nodes, mark, nodeCount);
        };
    }

    /** Whether what was read since {@code start} is one token or one node. */
    boolean isOnePart(int start, int mark) {
        return position == start + 1
                || (nodeCount == mark + 1 && nodes[mark].first() == start && nodes[mark].limit() == position);
    }

    Nested.Memory memory() {
        if (memory == null) {
            memory = new Nested.Memory();
        }
        return memory;
    }

    /** The token rules that were tried at the probe. */
    Set<OneToken> expectedTokens() {
        if (expectedTokens == null) {
            expectedTokens = new HashSet<>();
        }
        return expectedTokens;
    }

    /** The nodes that were tried at the probe. */
    Set<NodeKind> expectedKinds() {
        if (expectedKinds == null) {
            expectedKinds = EnumSet.noneOf(NodeKind.class);
        }
        return expectedKinds;
    }
}
