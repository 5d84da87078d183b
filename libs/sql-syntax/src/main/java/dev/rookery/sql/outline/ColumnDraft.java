package dev.rookery.sql.outline;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.StringJoiner;

/** A column as the statements so far have left it. */
final class ColumnDraft {
    final Node definition;
    final Options options = new Options();
    Node name;

    /** A column that has been in the primary key stays NOT NULL when the key goes. */
    boolean keyed;

    ColumnDraft(Node definition) {
        this.definition = definition;
        name = definition.get(NodeKind.COLUMN_NAME);
        Node type = definition.get(NodeKind.DATA_TYPE);
        options.addAll(type.all(NodeKind.CHARSET));
        options.addAll(type.all(NodeKind.COLLATION));
        options.addAll(definition.all(NodeKind.OPTION));
    }

    ColumnDraft copy() {
        ColumnDraft copy = new ColumnDraft(definition);
        copy.options.replaceWith(options);
        copy.name = name;
        copy.keyed = keyed;
        return copy;
    }

    boolean isPrimaryKey() {
        return options.has("primary_key") || options.has("key");
    }

    boolean isUnique() {
        return options.has("unique") || options.has("unique_key") || isSerial();
    }

    private boolean isSerial() {
        return definition.get(NodeKind.DATA_TYPE).has("SERIAL") || options.has("serial_default_value");
    }

    Outline.Column build(SourceText source) {
        Node generation = definition.find(NodeKind.GENERATED);
        String row = generation == null ? null : Nodes.keywordOf(generation, "START", "END");
        boolean autoIncrement = isSerial() || options.has("auto_increment");
        String nullity = options.lastOf("null", "not_null", "not_null_enable", "auto_increment");
        boolean nullable = !keyed && row == null && (nullity == null ? !autoIncrement : nullity.equals("null"));
        return new Outline.Column(
                name.value(),
                typeText(),
                nullable,
                options.text("default"),
                autoIncrement,
                options.value("comment"),
                options.value("charset"),
                options.value("collation"),
                generation == null ? null : Nodes.textOf(generation.find(NodeKind.VALUE)),
                generation == null ? null : Nodes.keywordOf(generation, "VIRTUAL", "PERSISTENT", "STORED"),
                row,
                options.text("on_update"),
                options.has("invisible"),
                options.flag("with_system_versioning", "without_system_versioning"),
                options.valuesExcept("default", "comment", "charset", "collation", "on_update"),
                Nodes.span(definition, source),
                Nodes.nameSpan(name, source));
    }

    private String typeText() {
        Node type = definition.get(NodeKind.DATA_TYPE);
        StringJoiner text = new StringJoiner(" ");
        int from = type.first();
        for (Node part : type.parts()) {
            if (part.kind() == NodeKind.CHARSET || part.kind() == NodeKind.COLLATION) {
                if (from < part.first()) {
                    text.add(type.collapsedText(from, part.first()));
                }
                from = part.limit();
            }
        }
        return text.add(type.collapsedText(from, type.limit())).toString().strip();
    }
}
