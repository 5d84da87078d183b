package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A foreign key as the statements so far have left it. */
final class ForeignKeyDraft {
    final List<String> columns;
    final List<String> referencedColumns;
    final @Nullable Node name;

    @Nullable
    String referencedSchema;

    String referencedTable;
    private final Node definition;

    /** Counts the unnamed keys of a table from 1; 0 for a named key. */
    int number;

    ForeignKeyDraft(Node definition, List<String> columns) {
        this.definition = definition;
        this.columns = new ArrayList<>(columns);
        Node references = definition.get(NodeKind.REFERENCES);
        referencedColumns = new ArrayList<>(Nodes.columnNames(references.find(NodeKind.COLUMNS)));
        referencedSchema = references.get(NodeKind.TABLE_NAME).qualifier();
        referencedTable = references.get(NodeKind.TABLE_NAME).value();
        name = definition.has(NodeKind.CONSTRAINT_NAME)
                ? definition.find(NodeKind.CONSTRAINT_NAME)
                : definition.find(NodeKind.INDEX_NAME);
    }

    String serverName(String table) {
        return name == null ? table + "_ibfk_" + number : name.value();
    }

    Outline.ForeignKey build(SourceText source) {
        Options options = new Options(definition.get(NodeKind.REFERENCES).all(NodeKind.OPTION));
        return new Outline.ForeignKey(
                Nodes.valueOf(definition.find(NodeKind.CONSTRAINT_NAME)),
                Nodes.valueOf(definition.find(NodeKind.INDEX_NAME)),
                List.copyOf(columns),
                new Outline.Referenced(referencedSchema, referencedTable, List.copyOf(referencedColumns)),
                options.value("match"),
                options.value("on_delete"),
                options.value("on_update"),
                Nodes.span(definition, source),
                Nodes.span(requireNonNullElse(name, definition), source));
    }
}
