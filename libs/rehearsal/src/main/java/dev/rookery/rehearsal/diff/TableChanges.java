package dev.rookery.rehearsal.diff;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.rehearsal.Difference;
import dev.rookery.contracts.rehearsal.Rename;
import dev.rookery.engines.catalog.DependencyOrder;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** What turns one schema's tables into another's, in the phases in which foreign keys allow it. */
final class TableChanges {
    private final Schema from;
    private final String collation;
    private final List<TableShape> removed;
    private final List<TableShape> added;
    private final Map<String, TableChange> kept = new LinkedHashMap<>();

    TableChanges(Schema from, Schema to, Findings findings) {
        this.from = from;
        collation = to.collation();
        removed = onlyIn(from, to).reversed();
        added = onlyIn(to, from);
        removed.forEach(table -> findings.object(
                Difference.Change.REMOVED, ObjectKind.TABLE, null, table.name(), "its rows are dropped"));
        added.forEach(table -> findings.object(Difference.Change.ADDED, ObjectKind.TABLE, null, table.name(), null));
        findings.offerRenames(
                removed,
                added,
                TableChanges::lookAlike,
                (old, renamed) -> new Rename(
                        null,
                        old.name(),
                        renamed.name(),
                        "RENAME TABLE %s TO %s".formatted(Names.quote(old.name()), Names.quote(renamed.name()))));
        from.tables().forEach((name, old) -> {
            TableShape wanted = to.tables().get(name);
            if (wanted != null) {
                kept.put(name, new TableChange(old, wanted, from.server(), findings));
            }
        });
        for (TableChange child : kept.values()) {
            for (Part key : child.keptForeignKeys()) {
                TableChange parent = kept.get(key.parent());
                if (child.disturbs(key.columns())
                        || (parent != null && parent.disturbs(key.element().referencedColumns()))) {
                    child.remake(key);
                }
            }
        }
        kept.values().forEach(TableChange::keepImpliedIndexes);
    }

    /** Children go before their parents, so only a key within a cycle is dropped by name. */
    List<Step> drops() {
        List<Step> steps = new ArrayList<>();
        kept.values().forEach(change -> change.dropConstraints().ifPresent(steps::add));
        Set<String> gone = new HashSet<>();
        for (TableShape table : removed) {
            List<String> clauses = table.parts(Part.Kind.FOREIGN_KEY).stream()
                    .filter(key -> gone.contains(key.parent()))
                    .map(key -> key.dropClause(from.server()))
                    .toList();
            if (!clauses.isEmpty()) {
                steps.add(new Step(
                        ObjectKind.TABLE,
                        TableChange.alterText(table.name(), clauses),
                        table.settingsToAlter(),
                        List.of()));
            }
            gone.add(table.name());
        }
        removed.forEach(table -> steps.add(new Step(
                ObjectKind.TABLE,
                "DROP TABLE " + Names.quote(table.name()),
                Map.of(),
                List.of(Names.quote(table.name()) + ": its rows are dropped"))));
        return steps;
    }

    List<Step> alterations() {
        return kept.values().stream()
                .flatMap(change -> change.alterations().stream())
                .toList();
    }

    /** The new tables, parents first, and then every foreign key that had to wait. */
    List<Step> additions() {
        List<Step> creations = new ArrayList<>();
        List<Step> keys = new ArrayList<>();
        Set<String> coming = added.stream().map(TableShape::name).collect(Collectors.toCollection(HashSet::new));
        for (TableShape table : added) {
            coming.remove(table.name());
            List<Part> later = table.parts(Part.Kind.FOREIGN_KEY).stream()
                    .filter(key -> coming.contains(key.parent()))
                    .toList();
            creations.add(Step.of(ObjectKind.TABLE, table.createWithout(later, collation)));
            if (!later.isEmpty()) {
                keys.add(new Step(
                        ObjectKind.TABLE,
                        TableChange.alterText(
                                table.name(),
                                later.stream().map(key -> "ADD " + key.text()).toList()),
                        table.settingsToAlter(),
                        List.of()));
            }
        }
        kept.values().forEach(change -> change.addForeignKeys().ifPresent(keys::add));
        creations.addAll(keys);
        return creations;
    }

    /** Three quarters of the columns of each are the other's too. */
    private static boolean lookAlike(TableShape one, TableShape other) {
        long shared = one.columns().values().stream()
                .filter(column -> {
                    ColumnShape twin = other.columns().get(column.key());
                    return twin != null && twin.type().equals(column.type());
                })
                .count();
        return 4 * shared >= 3L * Math.max(one.columns().size(), other.columns().size());
    }

    /** Parents first. */
    private static List<TableShape> onlyIn(Schema schema, Schema other) {
        List<String> names = schema.tables().keySet().stream()
                .filter(name -> !other.tables().containsKey(name))
                .toList();
        return DependencyOrder.of(
                        names, name -> requireNonNull(schema.tables().get(name)).parents())
                .stream()
                .map(name -> requireNonNull(schema.tables().get(name)))
                .toList();
    }
}
