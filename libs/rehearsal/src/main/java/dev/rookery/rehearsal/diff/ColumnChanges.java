package dev.rookery.rehearsal.diff;

import dev.rookery.contracts.rehearsal.Rename;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The clauses that turn one table's columns into another's. */
final class ColumnChanges {
    private final TableShape from;
    private final TableShape to;
    private final List<String> drops = new ArrayList<>();
    private final List<String> others = new ArrayList<>();
    private final List<String> losses = new ArrayList<>();
    private final Set<String> remade = new HashSet<>();
    private final Set<String> touched = new HashSet<>();
    private final Set<String> rekeyed = new HashSet<>();

    ColumnChanges(TableShape from, TableShape to, Findings findings) {
        this.from = from;
        this.to = to;
        findRemade();
        List<ColumnShape> removed = onlyIn(from, to);
        for (ColumnShape column : removed) {
            String loss = column.storage() == ColumnShape.Storage.PLAIN ? lose(column, "its values are dropped") : null;
            findings.part("column", to.name(), column.name(), column.tokens().toString(), null, loss);
            drop(column);
        }
        Set<String> staying = staying();
        String place = "FIRST";
        for (ColumnShape column : to.columns().values()) {
            change(column, staying.contains(column.key()) ? "" : " " + place, findings);
            place = "AFTER " + Names.quote(column.name());
        }
        findings.offerRenames(
                removed,
                onlyIn(to, from),
                ColumnShape::sameButForName,
                (old, renamed) -> new Rename(
                        to.name(),
                        old.name(),
                        renamed.name(),
                        "ALTER TABLE %s CHANGE COLUMN %s %s"
                                .formatted(
                                        Names.quote(to.name()),
                                        Names.quote(old.name()),
                                        old.tokens().replace(0, 1, Names.quote(renamed.name())))));
    }

    List<String> clauses() {
        return Stream.concat(drops.stream(), others.stream()).toList();
    }

    List<String> losses() {
        return losses;
    }

    /** Those whose keys and constraints must be made again. */
    Set<String> rekeyed() {
        return rekeyed;
    }

    /** Those that are dropped or redefined. */
    Set<String> touched() {
        return touched;
    }

    private void change(ColumnShape column, String place, Findings findings) {
        ColumnShape old = from.columns().get(column.key());
        if (old == null) {
            findings.part(
                    "column", to.name(), column.name(), null, column.tokens().toString(), null);
            others.add("ADD COLUMN " + column.tokens() + place);
            return;
        }
        boolean differs = !old.sameAs(column);
        boolean again = remade.contains(column.key());
        if (differs) {
            findings.part(
                    "column",
                    to.name(),
                    column.name(),
                    old.describe(column),
                    column.describe(old),
                    Narrowing.of(old, column).map(loss -> lose(column, loss)).orElse(null));
        }
        // MySQL would keep the length of an ENUM in its key, as a prefix of the text.
        if (again || (column.isString() && !old.isString())) {
            rekeyed.add(column.key());
        }
        if (again) {
            drop(old);
            others.add("ADD COLUMN " + column.tokens() + place);
        } else if (differs || !place.isEmpty()) {
            touched.add(column.key());
            others.add((old.name().equals(column.name())
                            ? "MODIFY COLUMN "
                            : "CHANGE COLUMN " + Names.quote(old.name()) + " ")
                    + column.tokens()
                    + place);
            if (!place.isEmpty()) {
                findings.part(
                        "column position",
                        to.name(),
                        column.name(),
                        position(from, column),
                        position(to, column),
                        null);
            }
        }
    }

    private void drop(ColumnShape column) {
        touched.add(column.key());
        drops.add("DROP COLUMN " + Names.quote(column.name()));
    }

    private String lose(ColumnShape column, String loss) {
        losses.add(Names.quote(to.name(), column.name()) + ": " + loss);
        return loss;
    }

    /** No server turns a column into a virtual one or back. What is computed from such a column goes with it. */
    private void findRemade() {
        for (int before = -1; before < remade.size(); ) {
            before = remade.size();
            for (ColumnShape old : from.columns().values()) {
                ColumnShape wanted = to.columns().get(old.key());
                if (wanted != null
                        && wanted.storage() != old.storage()
                        && (wanted.storage() != ColumnShape.Storage.PLAIN
                                || old.storage() == ColumnShape.Storage.VIRTUAL)) {
                    remade.add(old.key());
                } else if (wanted != null
                        && wanted.storage() != ColumnShape.Storage.PLAIN
                        && !Collections.disjoint(remade, Spelling.names(old.tokens(), 2))) {
                    remade.add(old.key());
                }
            }
        }
    }

    /** The most columns that can keep their places: the longest run that has the same order in both tables. */
    private Set<String> staying() {
        List<String> before = List.copyOf(from.columns().keySet());
        List<String> shared = to.columns().keySet().stream()
                .filter(key -> from.columns().containsKey(key) && !remade.contains(key))
                .toList();
        int[] places = shared.stream().mapToInt(before::indexOf).toArray();
        int[] length = new int[places.length];
        int[] previous = new int[places.length];
        int last = -1;
        for (int i = 0; i < places.length; i++) {
            previous[i] = -1;
            for (int j = 0; j < i; j++) {
                if (places[j] < places[i] && length[j] + 1 > length[i]) {
                    length[i] = length[j] + 1;
                    previous[i] = j;
                }
            }
            last = last < 0 || length[i] > length[last] ? i : last;
        }
        Set<String> staying = new HashSet<>();
        for (int i = last; i >= 0; i = previous[i]) {
            staying.add(shared.get(i));
        }
        return staying;
    }

    private static String position(TableShape table, ColumnShape column) {
        return Integer.toString(List.copyOf(table.columns().keySet()).indexOf(column.key()) + 1);
    }

    private static List<ColumnShape> onlyIn(TableShape table, TableShape other) {
        return table.columns().values().stream()
                .filter(column -> !other.columns().containsKey(column.key()))
                .toList();
    }
}
