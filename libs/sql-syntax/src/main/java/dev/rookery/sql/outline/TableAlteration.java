package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.contracts.sql.Outline.KeyPart;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Applies one ALTER TABLE as the server does: its changes name the columns and keys as they were before it, so drops
 * come first, two columns may swap names, and what is added comes last.
 */
final class TableAlteration {
    private final TableDraft table;
    private final Names<ColumnDraft> columnsBefore = new Names<>();
    private final Names<IndexDraft> indexesBefore = new Names<>();
    private final Names<String> dropped = new Names<>();
    private final Names<String> newNames = new Names<>();

    /** Columns to place and keys to add, in the order written. */
    private final List<Runnable> additions = new ArrayList<>();

    /** These come last, since they may name a column that the statement adds. */
    private final List<Runnable> defaults = new ArrayList<>();

    private TableAlteration(TableDraft table) {
        this.table = table;
        table.columns.forEach(column -> columnsBefore.put(column.name.value(), column));
        table.indexes.forEach(index -> indexesBefore.put(index.serverName, index));
    }

    /** Returns the new name of each renamed column. */
    static Names<String> apply(TableDraft table, Node statement) {
        TableAlteration alteration = new TableAlteration(table);
        List<Node> changes = statement.all(NodeKind.ALTERATION);
        table.checkLimit(changes.size());
        changes.stream().filter(change -> change.keyword(0).equals("DROP")).forEach(alteration::drop);
        changes.forEach(alteration::change);
        alteration.dropFromKeys(changes);
        alteration.renameInKeys();
        alteration.additions.forEach(Runnable::run);
        alteration.defaults.forEach(Runnable::run);
        table.markPrimaryKey();
        if (statement.has(NodeKind.PARTITIONING)) {
            table.partitioning = statement.find(NodeKind.PARTITIONING);
        }
        return alteration.newNames;
    }

    private void drop(Node change) {
        String name = change.value();
        Node column = change.find(NodeKind.COLUMN_NAME);
        switch (column != null ? "COLUMN" : change.keyword(1)) {
            case "COLUMN" -> dropColumn(requireNonNull(column).value());
            case "PRIMARY" -> table.indexes.remove(table.index(IndexDraft.PRIMARY));
            case "KEY", "INDEX" -> table.indexes.remove(table.index(name));
            case "FOREIGN" -> dropForeignKey(name);
            case "CONSTRAINT" -> {
                if (!table.checks.removeIf(check -> check.serverName().equalsIgnoreCase(name))
                        && !dropForeignKey(name)) {
                    table.indexes.remove(table.index(name));
                }
            }
            case "SYSTEM" -> table.versioned = false;
            case "PERIOD" -> table.periods.removeIf(period -> period.name().equalsIgnoreCase(name));
            default -> {}
        }
    }

    private boolean dropForeignKey(String name) {
        return table.foreignKeys.removeIf(
                key -> key.serverName(table.name.value()).equalsIgnoreCase(name));
    }

    private void dropColumn(String name) {
        table.columns.remove(columnsBefore.remove(name));
        dropped.put(name, name);
        table.checks.removeIf(check -> readsOnly(check.definition(), name));
    }

    /** The server drops a CHECK together with its only column. */
    private static boolean readsOnly(Node check, String column) {
        Set<String> read = new HashSet<>();
        check.walk(node -> {
            if (node.kind() == NodeKind.COLUMN_REF) {
                read.add(Names.key(node.value()));
            }
        });
        return read.equals(Set.of(Names.key(column)));
    }

    private void change(Node change) {
        switch (change.has(NodeKind.TABLE_OPTION) ? "" : change.keyword(0)) {
            case "ADD" -> additions.add(() -> add(change));
            case "CHANGE", "MODIFY" -> redefine(change);
            case "ALTER" -> alter(change);
            case "RENAME" -> rename(change);
            case "REMOVE" -> table.partitioning = null;
            case "CONVERT" -> convert(change);
            default -> {
                table.options.addAll(change.all(NodeKind.TABLE_OPTION));
                table.versioned |= change.parts().stream().anyMatch(option -> option.has("VERSIONING"));
            }
        }
    }

    private void add(Node change) {
        table.versioned |= change.has("VERSIONING");
        if (change.has("PARTITION")) {
            return;
        }
        for (Node part :
                requireNonNullElse(change.find(NodeKind.DEFINITIONS), change).parts()) {
            if (part.kind() == NodeKind.COLUMN
                    && table.column(part.get(NodeKind.COLUMN_NAME).value()) != null) {
                // IF NOT EXISTS skips the column, but the server still adds its key.
                table.addKeysOf(new ColumnDraft(part), true);
            } else if (part.kind() == NodeKind.COLUMN) {
                table.addColumn(part, change.has(NodeKind.IF_NOT_EXISTS));
                place(table.columns.getLast(), change);
            } else if (EnumSet.of(NodeKind.INDEX, NodeKind.FOREIGN_KEY, NodeKind.CHECK, NodeKind.PERIOD)
                    .contains(part.kind())) {
                table.add(part);
            }
        }
    }

    private void redefine(Node change) {
        ColumnDraft column = new ColumnDraft(change.get(NodeKind.COLUMN));
        String oldName = requireNonNullElse(change.find(NodeKind.COLUMN_NAME), column.name)
                .value();
        int index = table.columns.indexOf(columnsBefore.get(oldName));
        if (index >= 0) {
            table.columns.set(index, column);
            newNames.put(oldName, column.name.value());
        }
        additions.add(() -> {
            // It may also redefine a column that this statement has added.
            int added = index >= 0 ? -1 : table.columns.indexOf(table.column(oldName));
            if (added >= 0) {
                table.columns.set(added, column);
            }
            if (table.columns.contains(column)) {
                place(column, change);
                table.addKeysOf(column, change.has(NodeKind.IF_EXISTS));
            }
        });
    }

    private void place(ColumnDraft column, Node change) {
        Node placement = change.find(NodeKind.PLACEMENT);
        if (placement != null) {
            table.columns.remove(column);
            int after = placement.has("FIRST") ? -1 : table.columns.indexOf(table.column(placement.value()));
            table.columns.add(after < 0 && !placement.has("FIRST") ? table.columns.size() : after + 1, column);
        }
    }

    private void alter(Node change) {
        Node columnName = change.find(NodeKind.COLUMN_NAME);
        if (columnName == null) {
            IndexDraft index = indexesBefore.get(change.get(NodeKind.NAME).value());
            if (index != null) {
                index.ignored = !change.has("NOT");
            }
            return;
        }
        defaults.add(() -> {
            ColumnDraft column = table.column(requireNonNullElse(newNames.get(columnName.value()), columnName.value()));
            if (column != null) {
                column.options.remove("default");
                column.options.addAll(change.all(NodeKind.OPTION));
            }
        });
    }

    private void rename(Node change) {
        List<Node> columns = change.all(NodeKind.COLUMN_NAME);
        List<Node> indexes = change.all(NodeKind.NAME);
        ColumnDraft column =
                columns.isEmpty() ? null : columnsBefore.get(columns.getFirst().value());
        IndexDraft index =
                indexes.isEmpty() ? null : indexesBefore.get(indexes.getFirst().value());
        if (column != null) {
            newNames.put(column.name.value(), columns.getLast().value());
            column.name = columns.getLast();
        } else if (index != null) {
            index.name = indexes.getLast();
            index.serverName = indexes.getLast().value();
        }
    }

    private void convert(Node change) {
        Node charset = change.find(NodeKind.VALUE);
        if (charset != null) {
            Options encoding = new Options(change.all(NodeKind.COLLATION));
            encoding.put("charset", change);
            table.options.setEncoding(encoding);
            table.columns.stream()
                    .filter(column -> column.options.lastOf("charset", "collation") != null)
                    .forEach(column -> column.options.setEncoding(encoding));
        }
    }

    /** A key keeps a dropped column if the same statement adds one of that name. */
    private void dropFromKeys(List<Node> changes) {
        for (Node change : changes) {
            if (change.keyword(0).equals("ADD")) {
                requireNonNullElse(change.find(NodeKind.DEFINITIONS), change)
                        .all(NodeKind.COLUMN)
                        .forEach(column ->
                                dropped.remove(column.get(NodeKind.COLUMN_NAME).value()));
            }
        }
        table.indexes.forEach(index -> index.parts.removeIf(part -> dropped.get(part.column()) != null));
        table.indexes.removeIf(index -> index.parts.isEmpty());
    }

    private void renameInKeys() {
        UnaryOperator<String> renamed = name -> requireNonNullElse(newNames.get(name), name);
        table.indexes.forEach(index -> index.parts.replaceAll(
                part -> new KeyPart(renamed.apply(part.column()), part.length(), part.order(), null)));
        table.foreignKeys.forEach(key -> key.columns.replaceAll(renamed));
        table.periods.replaceAll(period ->
                new Outline.Period(period.name(), renamed.apply(period.start()), renamed.apply(period.end())));
    }
}
