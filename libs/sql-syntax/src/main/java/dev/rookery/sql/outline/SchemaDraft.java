package dev.rookery.sql.outline;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A schema as the statements so far have left it. */
final class SchemaDraft {
    final Names<TableDraft> tables = new Names<>();
    final Names<ObjectDraft> views = new Names<>();
    final Names<ObjectDraft> sequences = new Names<>();

    /** By kind and name, since a procedure and a function may share a name. */
    final Names<ObjectDraft> routines = new Names<>();

    final Names<ObjectDraft> triggers = new Names<>();
    final Names<ObjectDraft> events = new Names<>();
    final Options options = new Options();

    /** Empty for the objects made while no schema is in use. */
    final String name;

    @Nullable
    Node declaration;

    /** It may still hold triggers that were dropped or replaced. */
    private final Names<List<ObjectDraft>> triggersByTable = new Names<>();

    SchemaDraft(String name) {
        this.name = name;
    }

    /** Tables, views and sequences share their names. */
    boolean hasRelation(String relation) {
        return tables.get(relation) != null || views.get(relation) != null || sequences.get(relation) != null;
    }

    void dropRelation(String relation) {
        views.remove(relation);
        dropTable(relation);
    }

    void dropTable(String table) {
        sequences.remove(table);
        if (tables.remove(table) != null) {
            for (ObjectDraft trigger : takeTriggersOf(table)) {
                if (trigger.equals(triggers.get(trigger.name.value()))) {
                    triggers.remove(trigger.name.value());
                }
            }
        }
    }

    void attach(ObjectDraft trigger, String table) {
        trigger.table = table;
        triggersByTable.getOrAdd(table, ArrayList::new).add(trigger);
    }

    List<ObjectDraft> takeTriggersOf(String table) {
        return requireNonNullElse(triggersByTable.remove(table), List.of());
    }

    boolean isWorthListing() {
        return declaration != null
                || Stream.of(tables, views, sequences, routines, triggers, events)
                        .anyMatch(names -> !names.values().isEmpty());
    }

    Outline.Schema build(SourceText source) {
        return new Outline.Schema(
                name.isEmpty() ? null : name,
                declaration != null,
                new Outline.SchemaOptions(
                        options.value("charset"), options.value("collation"), options.value("comment")),
                tables.map(table -> table.build(source)),
                views.map(view -> view.view(source)),
                routines.map(routine -> routine.routine(source)),
                triggers.map(trigger -> trigger.trigger(source)),
                events.map(event -> event.event(source)),
                sequences.map(sequence -> sequence.sequence(source)),
                declaration == null ? null : Nodes.span(declaration, source),
                declaration == null ? null : Nodes.span(declaration.get(NodeKind.SCHEMA_NAME), source));
    }
}
