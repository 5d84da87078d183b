package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The schemas that a script has built so far. */
final class Catalog {
    private final Names<SchemaDraft> schemas = new Names<>();

    /** By the name of a table in any schema: the tables that have or had a foreign key to it. */
    private final Names<Set<TableDraft>> referrers = new Names<>();

    private final Notes notes;
    private String current = "";
    private int copiedMembers;

    Catalog(Notes notes) {
        this.notes = notes;
    }

    List<Outline.Schema> build(SourceText source) {
        return schemas.values().stream()
                .filter(SchemaDraft::isWorthListing)
                .map(schema -> schema.build(source))
                .toList();
    }

    /** Returns whether the statement took effect. */
    boolean apply(Node statement) {
        return switch (statement.kind()) {
            case CREATE_TABLE -> createTable(statement);
            case ALTER_TABLE -> onTable(statement.get(NodeKind.TABLE_NAME), table -> alterTable(table, statement));
            case CREATE_INDEX ->
                onTable(
                        statement.get(NodeKind.INDEX).get(NodeKind.TABLE_NAME),
                        table -> table.add(statement.get(NodeKind.INDEX)));
            case RENAME_TABLE -> renameAll(statement.all(NodeKind.TABLE_NAME));
            case ALTER_ROUTINE ->
                alter(schemaOf(statement.get(NodeKind.ROUTINE_NAME)).routines.get(routineKey(statement)), statement);
            case ALTER_SEQUENCE ->
                alter(
                        schemaOf(statement.get(NodeKind.SEQUENCE_NAME))
                                .sequences
                                .get(statement.get(NodeKind.SEQUENCE_NAME).value()),
                        statement);
            case ALTER_EVENT -> alterEvent(statement);
            default -> applyToSchema(statement) || create(statement) || drop(statement);
        };
    }

    private boolean applyToSchema(Node statement) {
        String name = requireNonNullElse(Nodes.valueOf(statement.find(NodeKind.SCHEMA_NAME)), current);
        switch (statement.kind()) {
            case USE -> current = name;
            case ALTER_SCHEMA -> schema(name).options.addAll(statement.all(NodeKind.TABLE_OPTION));
            case CREATE_SCHEMA -> {
                boolean declared = schema(name).declaration != null;
                if (declared && statement.has(NodeKind.IF_NOT_EXISTS)) {
                    return true;
                }
                if (declared || statement.has("REPLACE")) {
                    schemas.put(name, new SchemaDraft(name));
                }
                schema(name).declaration = statement;
                schema(name).options.addAll(statement.all(NodeKind.TABLE_OPTION));
            }
            case DROP_SCHEMA -> {
                schemas.remove(name);
                current = current.equalsIgnoreCase(name) ? "" : current;
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean create(Node statement) {
        switch (statement.kind()) {
            case CREATE_VIEW -> createRelation(statement, statement.get(NodeKind.TABLE_NAME), schema -> schema.views);
            case CREATE_SEQUENCE ->
                createRelation(statement, statement.get(NodeKind.SEQUENCE_NAME), schema -> schema.sequences);
            case CREATE_ROUTINE -> {
                Node name = statement.get(NodeKind.ROUTINE_NAME);
                put(schemaOf(name).routines, routineKey(statement), new ObjectDraft(statement, name), statement);
            }
            case CREATE_EVENT -> {
                Node name = statement.get(NodeKind.OBJECT_NAME);
                put(schemaOf(name).events, name.value(), new ObjectDraft(statement, name), statement);
            }
            case CREATE_TRIGGER -> {
                Node table = statement.get(NodeKind.TABLE_NAME);
                ObjectDraft trigger = new ObjectDraft(statement, statement.get(NodeKind.OBJECT_NAME));
                SchemaDraft schema = schemaOf(trigger.name.qualifier() == null ? table : trigger.name);
                schema.attach(trigger, table.value());
                put(schema.triggers, trigger.name.value(), trigger, statement);
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private boolean drop(Node statement) {
        for (Node name : statement.parts()) {
            if (name.kind() == NodeKind.IF_EXISTS || name.kind() == NodeKind.NAME) {
                continue;
            }
            switch (statement.kind()) {
                case DROP_TABLE -> {
                    TableDraft table = table(name);
                    if (!statement.has("TEMPORARY") || (table != null && table.isTemporary())) {
                        schemaOf(name).dropTable(name.value());
                    }
                }
                case DROP_INDEX -> {
                    TableDraft table = table(name);
                    if (table != null) {
                        table.indexes.remove(
                                table.index(statement.get(NodeKind.NAME).value()));
                    }
                }
                case DROP_VIEW -> schemaOf(name).views.remove(name.value());
                case DROP_SEQUENCE -> schemaOf(name).sequences.remove(name.value());
                case DROP_ROUTINE -> schemaOf(name).routines.remove(routineKey(statement));
                case DROP_TRIGGER -> schemaOf(name).triggers.remove(name.value());
                case DROP_EVENT -> schemaOf(name).events.remove(name.value());
                default -> {
                    return false;
                }
            }
        }
        return statement.keyword(0).equals("DROP");
    }

    private boolean createTable(Node statement) {
        TableDraft table = new TableDraft(statement);
        SchemaDraft schema = schemaOf(table.name);
        if (statement.has(NodeKind.IF_NOT_EXISTS) && schema.hasRelation(table.name.value())) {
            return true;
        }
        Node like = statement.find(NodeKind.LIKE);
        if (like != null) {
            copy(like.get(NodeKind.TABLE_NAME), table);
        }
        schema.dropRelation(table.name.value());
        schema.tables.put(table.name.value(), table);
        table.schema = schema.name;
        indexForeignKeys(table);
        return true;
    }

    /** The columns and keys that CREATE TABLE ... LIKE has copied, which the script's text does not show. */
    int copiedMembers() {
        return copiedMembers;
    }

    private void copy(Node modelName, TableDraft table) {
        TableDraft model = table(modelName);
        if (model == null) {
            noteUnknown(modelName, true);
            return;
        }
        copiedMembers += model.size();
        table.copyFrom(model);
    }

    private void createRelation(Node statement, Node name, Function<SchemaDraft, Names<ObjectDraft>> kind) {
        SchemaDraft schema = schemaOf(name);
        if (!statement.has(NodeKind.IF_NOT_EXISTS) || !schema.hasRelation(name.value())) {
            schema.dropRelation(name.value());
            kind.apply(schema).put(name.value(), new ObjectDraft(statement, name));
        }
    }

    private static void put(Names<ObjectDraft> objects, String key, ObjectDraft object, Node statement) {
        if (!statement.has(NodeKind.IF_NOT_EXISTS) || objects.get(key) == null) {
            objects.put(key, object);
        }
    }

    private static boolean alter(@Nullable ObjectDraft object, Node statement) {
        if (object != null) {
            object.alter(statement);
        }
        return object != null;
    }

    private boolean alterEvent(Node statement) {
        Node name = statement.get(NodeKind.OBJECT_NAME);
        boolean known = alter(schemaOf(name).events.get(name.value()), statement);
        for (Node option : statement.all(NodeKind.CHARACTERISTIC)) {
            option.all(NodeKind.OBJECT_NAME).forEach(newName -> move(name, newName, schema -> schema.events));
        }
        return known;
    }

    private boolean onTable(Node name, Consumer<TableDraft> change) {
        TableDraft table = table(name);
        if (table == null) {
            return noteUnknown(name, false);
        }
        change.accept(table);
        table.markPrimaryKey();
        return true;
    }

    private void alterTable(TableDraft table, Node statement) {
        Node name = statement.get(NodeKind.TABLE_NAME);
        Names<String> newNames = TableAlteration.apply(table, statement);
        indexForeignKeys(table);
        if (!newNames.values().isEmpty()) {
            forKeysTo(
                    name,
                    (owner, key) -> key.referencedColumns.replaceAll(
                            column -> requireNonNullElse(newNames.get(column), column)));
        }
        for (Node change : statement.all(NodeKind.ALTERATION)) {
            if (change.keyword(0).equals("RENAME") && change.has(NodeKind.TABLE_NAME)) {
                rename(name, change.get(NodeKind.TABLE_NAME));
            }
        }
    }

    private boolean renameAll(List<Node> pairs) {
        boolean applied = true;
        for (int i = 0; i < pairs.size(); i += 2) {
            applied &= rename(pairs.get(i), pairs.get(i + 1)) || noteUnknown(pairs.get(i), false);
        }
        return applied;
    }

    private boolean rename(Node from, Node to) {
        TableDraft table = table(from);
        if (table == null) {
            return move(from, to, schema -> schema.views) || move(from, to, schema -> schema.sequences);
        }
        SchemaDraft oldSchema = schemaOf(from);
        SchemaDraft newSchema = schemaOf(to);
        if (!oldSchema.name.equals(newSchema.name) && !oldSchema.name.isEmpty()) {
            table.foreignKeys.forEach(
                    key -> key.referencedSchema = requireNonNullElse(key.referencedSchema, oldSchema.name));
        }
        forKeysTo(from, (owner, key) -> {
            key.referencedTable = to.value();
            key.referencedSchema =
                    key.referencedSchema == null && owner.schema.equals(newSchema.name) ? null : newSchema.name;
            referrers.getOrAdd(to.value(), LinkedHashSet::new).add(owner);
        });
        oldSchema.takeTriggersOf(from.value()).forEach(trigger -> oldSchema.attach(trigger, to.value()));
        oldSchema.tables.remove(from.value());
        table.name = to;
        table.schema = newSchema.name;
        newSchema.tables.put(to.value(), table);
        return true;
    }

    private boolean move(Node from, Node to, Function<SchemaDraft, Names<ObjectDraft>> kind) {
        ObjectDraft object = kind.apply(schemaOf(from)).remove(from.value());
        if (object != null) {
            object.name = to;
            kind.apply(schemaOf(to)).put(to.value(), object);
        }
        return object != null;
    }

    private void indexForeignKeys(TableDraft table) {
        table.foreignKeys.forEach(key ->
                referrers.getOrAdd(key.referencedTable, LinkedHashSet::new).add(table));
    }

    private void forKeysTo(Node name, BiConsumer<TableDraft, ForeignKeyDraft> action) {
        String schema = schemaOf(name).name;
        for (TableDraft owner : List.copyOf(referrers.getOrAdd(name.value(), LinkedHashSet::new))) {
            for (ForeignKeyDraft key : owner.foreignKeys) {
                if (key.referencedTable.equalsIgnoreCase(name.value())
                        && requireNonNullElse(key.referencedSchema, owner.schema)
                                .equalsIgnoreCase(schema)) {
                    action.accept(owner, key);
                }
            }
        }
    }

    private boolean noteUnknown(Node name, boolean applied) {
        return notes.add(
                "unknown-table",
                applied,
                name.start(),
                () -> "The script has not created " + name.collapsedText() + ".");
    }

    private static String routineKey(Node statement) {
        return (statement.has("PROCEDURE") ? "procedure " : "function ")
                + statement.get(NodeKind.ROUTINE_NAME).value();
    }

    private @Nullable TableDraft table(Node name) {
        return schemaOf(name).tables.get(name.value());
    }

    private SchemaDraft schemaOf(Node name) {
        return schema(requireNonNullElse(name.qualifier(), current));
    }

    private SchemaDraft schema(String name) {
        return schemas.getOrAdd(name, () -> new SchemaDraft(name));
    }
}
