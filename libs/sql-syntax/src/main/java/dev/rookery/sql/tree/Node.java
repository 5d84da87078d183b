package dev.rookery.sql.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.sql.lex.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A run of tokens with a meaning. The tokens that no child covers are the node's own: its keywords, punctuation and
 * literals. Immutable.
 */
public final class Node {
    public static final Node[] NO_CHILDREN = {};

    private final NodeKind kind;
    private final Tokens tokens;
    private final int first;
    private final int limit;
    private final Node[] children;

    /** Takes over the array. */
    public Node(NodeKind kind, Tokens tokens, int first, int limit, Node[] children) {
        this.kind = kind;
        this.tokens = tokens;
        this.first = first;
        this.limit = limit;
        this.children = children;
    }

    public NodeKind kind() {
        return kind;
    }

    public Tokens tokens() {
        return tokens;
    }

    /** The index of the first token. */
    public int first() {
        return first;
    }

    /** The index after the last token. */
    public int limit() {
        return limit;
    }

    /** The offset of the first byte. */
    public int start() {
        return tokens.start(first);
    }

    public int end() {
        return tokens.end(limit - 1);
    }

    public int childCount() {
        return children.length;
    }

    public Node child(int index) {
        return children[index];
    }

    /** The children, with each comma list replaced by its items. */
    public List<Node> parts() {
        List<Node> parts = new ArrayList<>(children.length);
        for (Node child : children) {
            if (child.kind == NodeKind.LIST) {
                parts.addAll(child.parts());
            } else {
                parts.add(child);
            }
        }
        return parts;
    }

    public List<Node> all(NodeKind wanted) {
        List<Node> parts = parts();
        parts.removeIf(part -> part.kind != wanted);
        return parts;
    }

    /** The first part of a kind, if there is one. */
    public @Nullable Node find(NodeKind wanted) {
        for (Node child : children) {
            Node found = child.kind == wanted ? child : child.kind == NodeKind.LIST ? child.find(wanted) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** The first part of a kind that the syntax guarantees. */
    public Node get(NodeKind wanted) {
        return requireNonNull(find(wanted), wanted.name());
    }

    public boolean has(NodeKind wanted) {
        return find(wanted) != null;
    }

    /** Visits this node and all below it, each before its children. */
    public void walk(Consumer<Node> visitor) {
        visitor.accept(this);
        for (Node child : children) {
            child.walk(visitor);
        }
    }

    /** The keyword or punctuation mark that stands this many tokens after the start; else empty. */
    public String keyword(int distance) {
        return first + distance < limit ? tokens.keyword(first + distance) : "";
    }

    /** Whether one of the node's own tokens is this keyword or punctuation mark. */
    public boolean has(String keyword) {
        return indexOf(keyword) >= 0;
    }

    /** The index of the first own token that is this keyword or punctuation mark, or -1. */
    public int indexOf(String keyword) {
        int at = first;
        for (int child = 0; child <= children.length; child++) {
            for (int end = child < children.length ? children[child].first : limit; at < end; at++) {
                if (tokens.keyword(at).equals(keyword)) {
                    return at;
                }
            }
            at = child < children.length ? children[child].limit : at;
        }
        return -1;
    }

    /** Exactly as written. */
    public String text() {
        return new String(tokens.bytes(), start(), end() - start(), UTF_8);
    }

    /** As written, with one blank for each run of blanks and comments. */
    public String collapsedText() {
        return collapsedText(first, limit);
    }

    public String collapsedText(int firstToken, int limitToken) {
        StringBuilder text = new StringBuilder();
        for (int at = firstToken; at < limitToken; at++) {
            text.append(at > firstToken && tokens.start(at) > tokens.end(at - 1) ? " " : "")
                    .append(tokens.text(at));
        }
        return text.toString();
    }

    /** The last token without quotes: the object of a dotted name, or the content of a string. */
    public String value() {
        return tokens.value(limit - 1);
    }

    /** The part of a dotted name that stands before the last, if there is one. */
    public @Nullable String qualifier() {
        return children.length < 2 ? null : children[children.length - 2].value();
    }
}
