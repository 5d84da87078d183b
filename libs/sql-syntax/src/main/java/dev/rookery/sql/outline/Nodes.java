package dev.rookery.sql.outline;

import dev.rookery.contracts.sql.Span;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Small readings of the tree that several kinds of object share. */
final class Nodes {
    private Nodes() {}

    static Span span(Node node, SourceText source) {
        return new Span(source.position(node.start()), source.positionAfter(node.end()));
    }

    /** The place of a name's last part, or of the whole node if it is no dotted name. */
    static Span nameSpan(Node name, SourceText source) {
        boolean dotted = name.childCount() > 1 && name.tokens().type(name.limit() - 2) == TokenType.DOT;
        return span(dotted ? name.child(name.childCount() - 1) : name, source);
    }

    static @Nullable String valueOf(@Nullable Node node) {
        return node == null ? null : node.value();
    }

    static @Nullable String textOf(@Nullable Node node) {
        return node == null ? null : node.collapsedText();
    }

    static List<String> columnNames(@Nullable Node list) {
        return list == null
                ? List.of()
                : list.all(NodeKind.COLUMN_NAME).stream().map(Node::value).toList();
    }

    /** The first of these keywords that the node itself holds. */
    static @Nullable String keywordOf(Node node, String... keywords) {
        return Arrays.stream(keywords).filter(node::has).findFirst().orElse(null);
    }
}
