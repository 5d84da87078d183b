package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.contracts.sql.Outline.KeyPart;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An index as the statements so far have left it. */
final class IndexDraft {
    static final String PRIMARY = "primary";

    final String kind;
    final List<KeyPart> parts;
    final Options options;

    @Nullable
    Node name;

    /** The name by which statements find it, which the server makes up if none is written. */
    String serverName = "";

    boolean ignored;
    private final Node definition;

    /** Of an INDEX node, or of a COLUMN that declares a key. */
    IndexDraft(Node definition, String kind, List<KeyPart> parts) {
        this.definition = definition;
        this.kind = kind;
        this.parts = new ArrayList<>(parts);
        options = new Options(definition.kind() == NodeKind.INDEX ? definition.all(NodeKind.OPTION) : List.of());
        name = definition.has(NodeKind.INDEX_NAME)
                ? definition.find(NodeKind.INDEX_NAME)
                : definition.find(NodeKind.CONSTRAINT_NAME);
        ignored = "ignored".equals(options.lastOf("ignored", "not_ignored"));
    }

    static IndexDraft of(Node index) {
        String kind = requireNonNullElse(
                Nodes.keywordOf(index, "PRIMARY", "UNIQUE", "FULLTEXT", "SPATIAL", "VECTOR"), "INDEX");
        return new IndexDraft(index, Names.key(kind), keyParts(index));
    }

    static IndexDraft of(ColumnDraft column, String kind) {
        return new IndexDraft(column.definition, kind, List.of(new KeyPart(column.name.value(), null, null, null)));
    }

    static List<KeyPart> keyParts(Node key) {
        List<KeyPart> parts = new ArrayList<>();
        for (Node part : key.get(NodeKind.KEY_PARTS).all(NodeKind.KEY_PART)) {
            Node length = part.find(NodeKind.VALUE);
            parts.add(new KeyPart(
                    part.get(NodeKind.COLUMN_NAME).value(),
                    length == null ? null : Integer.valueOf(length.value()),
                    Nodes.keywordOf(part, "ASC", "DESC"),
                    null));
        }
        return parts;
    }

    IndexDraft copy() {
        IndexDraft copy = new IndexDraft(definition, kind, parts);
        copy.name = name;
        copy.serverName = serverName;
        copy.ignored = ignored;
        return copy;
    }

    Outline.Index build(SourceText source) {
        Node written = definition.find(NodeKind.KEY_PARTS);
        boolean withoutOverlaps =
                written != null && written.all(NodeKind.KEY_PART).getLast().has("OVERLAPS");
        return new Outline.Index(
                Nodes.valueOf(name),
                kind,
                parts.stream().map(KeyPart::column).toList(),
                List.copyOf(parts),
                options.value("using"),
                options.value("comment"),
                ignored,
                withoutOverlaps,
                options.valuesExcept("using", "comment"),
                Nodes.span(definition, source),
                Nodes.span(requireNonNullElse(name, definition), source));
    }
}
