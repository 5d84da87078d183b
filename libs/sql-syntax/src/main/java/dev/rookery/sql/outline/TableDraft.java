package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.sql.Outline;
import dev.rookery.contracts.sql.Outline.KeyPart;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A table as the statements so far have left it. */
final class TableDraft {
    /** The server's limit on columns. It bounds the other members too, and so the work of one ALTER. */
    private static final int MAX_MEMBERS = 4096;

    record CheckDraft(Node definition, String serverName) {}

    final List<ColumnDraft> columns = new ArrayList<>();
    final List<IndexDraft> indexes = new ArrayList<>();
    final List<ForeignKeyDraft> foreignKeys = new ArrayList<>();
    final List<CheckDraft> checks = new ArrayList<>();
    final List<Outline.Period> periods = new ArrayList<>();
    final Options options = new Options();
    Node name;
    String schema = "";

    @Nullable
    Node partitioning;

    boolean versioned;
    private final Node statement;

    TableDraft(Node statement) {
        this.statement = statement;
        name = statement.get(NodeKind.TABLE_NAME);
        partitioning = statement.find(NodeKind.PARTITIONING);
        options.addAll(statement.all(NodeKind.TABLE_OPTION));
        Node definitions = statement.find(NodeKind.DEFINITIONS);
        for (Node definition : definitions == null ? List.<Node>of() : definitions.parts()) {
            add(definition);
        }
        markPrimaryKey();
        versioned = options.has("with_system_versioning")
                || statement.has("VERSIONING")
                || columns.stream().anyMatch(column -> column.options.has("with_system_versioning"));
    }

    boolean isTemporary() {
        return statement.has("TEMPORARY");
    }

    /** As CREATE TABLE ... LIKE does, which leaves the foreign keys out. */
    void copyFrom(TableDraft model) {
        model.columns.forEach(column -> columns.add(column.copy()));
        model.indexes.forEach(index -> indexes.add(index.copy()));
        checks.addAll(model.checks);
        periods.addAll(model.periods);
        options.replaceWith(model.options);
        options.remove("auto_increment");
        partitioning = model.partitioning;
        versioned = model.versioned;
    }

    int size() {
        return columns.size() + indexes.size() + foreignKeys.size() + checks.size() + periods.size();
    }

    @Nullable
    ColumnDraft column(String wanted) {
        return columns.stream()
                .filter(column -> column.name.value().equalsIgnoreCase(wanted))
                .findFirst()
                .orElse(null);
    }

    @Nullable
    IndexDraft index(String wanted) {
        return indexes.stream()
                .filter(index -> index.serverName.equalsIgnoreCase(wanted))
                .findFirst()
                .orElse(null);
    }

    /** Takes a column, key, constraint or period. */
    void add(Node definition) {
        switch (definition.kind()) {
            case COLUMN -> addColumn(definition, false);
            case INDEX -> addIndex(IndexDraft.of(definition), definition.has(NodeKind.IF_NOT_EXISTS));
            case FOREIGN_KEY ->
                addForeignKey(
                        definition,
                        IndexDraft.keyParts(definition).stream()
                                .map(KeyPart::column)
                                .toList());
            case CHECK -> addCheck(definition);
            case PERIOD -> {
                List<String> bounds = Nodes.columnNames(definition);
                periods.add(
                        new Outline.Period(definition.get(NodeKind.NAME).value(), bounds.getFirst(), bounds.getLast()));
            }
            default -> throw new IllegalArgumentException(definition.kind() + " is no member of a table");
        }
        checkSize();
    }

    void addColumn(Node definition, boolean ifNotExists) {
        columns.add(new ColumnDraft(definition));
        addKeysOf(columns.getLast(), ifNotExists);
    }

    void addKeysOf(ColumnDraft column, boolean ifNotExists) {
        if (column.isPrimaryKey()) {
            addIndex(IndexDraft.of(column, IndexDraft.PRIMARY), ifNotExists);
        } else if (column.isUnique()) {
            addIndex(IndexDraft.of(column, "unique"), ifNotExists);
        }
        Node foreignKey = column.definition.find(NodeKind.FOREIGN_KEY);
        if (foreignKey != null) {
            addForeignKey(foreignKey, List.of(column.name.value()));
        }
        checkSize();
    }

    /** The primary key also holds for columns that the same statement defines after it. */
    void markPrimaryKey() {
        IndexDraft primary = index(IndexDraft.PRIMARY);
        if (primary != null) {
            Set<String> keyed =
                    primary.parts.stream().map(part -> Names.key(part.column())).collect(Collectors.toSet());
            columns.forEach(column -> column.keyed |= keyed.contains(Names.key(column.name.value())));
        }
    }

    private void addIndex(IndexDraft index, boolean ifNotExists) {
        boolean primary = index.kind.equals(IndexDraft.PRIMARY);
        String wanted = primary
                ? "PRIMARY"
                : index.name != null
                        ? index.name.value()
                        : index.parts.getFirst().column();
        if (ifNotExists && index(wanted) != null) {
            return;
        }
        if (primary || index.name != null) {
            indexes.remove(index(wanted));
            index.serverName = wanted;
        } else {
            Set<String> taken = new HashSet<>(Set.of(IndexDraft.PRIMARY));
            indexes.forEach(other -> taken.add(Names.key(other.serverName)));
            index.serverName = firstFree(taken, number -> number == 1 ? wanted : wanted + "_" + number);
        }
        indexes.add(index);
    }

    private void addForeignKey(Node definition, List<String> keyColumns) {
        ForeignKeyDraft key = new ForeignKeyDraft(definition, keyColumns);
        if (key.name == null) {
            key.number =
                    foreignKeys.stream().mapToInt(other -> other.number).max().orElse(0) + 1;
        }
        if (foreignKeys.stream().noneMatch(other -> other.serverName("").equalsIgnoreCase(key.serverName("")))) {
            foreignKeys.add(key);
        }
    }

    private void addCheck(Node definition) {
        Set<String> taken =
                checks.stream().map(check -> Names.key(check.serverName())).collect(Collectors.toSet());
        Node written = definition.find(NodeKind.CONSTRAINT_NAME);
        if (written == null || !taken.contains(Names.key(written.value()))) {
            checks.add(new CheckDraft(
                    definition,
                    written == null ? firstFree(taken, number -> "CONSTRAINT_" + number) : written.value()));
        }
    }

    private static String firstFree(Set<String> taken, IntFunction<String> candidates) {
        int number = 1;
        while (taken.contains(Names.key(candidates.apply(number)))) {
            number++;
        }
        return candidates.apply(number);
    }

    private void checkSize() {
        checkLimit(Math.max(columns.size(), size() - columns.size()));
    }

    void checkLimit(int count) {
        if (count > MAX_MEMBERS) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "Table %s has more than %d columns, keys or changes in one statement."
                            .formatted(name.value(), MAX_MEMBERS),
                    "Correct or split the statement.");
        }
    }

    Outline.Table build(SourceText source) {
        List<Outline.Check> allChecks = new ArrayList<>();
        for (ColumnDraft column : columns) {
            column.definition
                    .all(NodeKind.CHECK)
                    .forEach(check -> allChecks.add(check(check, column.name.value(), source)));
        }
        checks.forEach(check -> allChecks.add(check(check.definition(), null, source)));
        return new Outline.Table(
                name.value(),
                isTemporary(),
                options.valuesExcept(),
                columns.stream().map(column -> column.build(source)).toList(),
                indexes.stream().map(index -> index.build(source)).toList(),
                foreignKeys.stream().map(key -> key.build(source)).toList(),
                allChecks,
                Nodes.textOf(partitioning),
                versioned,
                List.copyOf(periods),
                Nodes.span(statement, source),
                Nodes.nameSpan(name, source));
    }

    private static Outline.Check check(Node definition, @Nullable String column, SourceText source) {
        Node written = definition.find(NodeKind.CONSTRAINT_NAME);
        return new Outline.Check(
                Nodes.valueOf(written),
                definition.get(NodeKind.VALUE).collapsedText(),
                column,
                Nodes.span(definition, source),
                Nodes.span(requireNonNullElse(written, definition), source));
    }
}
