package dev.rookery.masking.sql;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.TextRow;
import dev.rookery.masking.lineage.Field;
import dev.rookery.masking.lineage.Relation;
import dev.rookery.masking.value.Taint;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Lays what lineage expects over the columns that the server really sends. Where the two disagree, all is masked. */
final class MaskedResults implements ResultSink {
    private static final Taint UNEXPECTED =
            Taint.unknown("the result's columns are not those that the catalogue promised");
    private static final Set<Column.Flag> MASKED = Set.of(Column.Flag.MASKED);

    private final ResultSink out;
    private final Verdict verdict;
    private final Function<String, Taint> byLabel;
    private final boolean mayDrop;
    private final Set<String> causes = new LinkedHashSet<>();
    private boolean first = true;
    private boolean dropped;

    /** @param mayDrop the statement can be run again, so a result that does not fit need not be shown */
    MaskedResults(ResultSink out, Verdict verdict, Function<String, Taint> byLabel, boolean mayDrop) {
        this.out = out;
        this.verdict = verdict;
        this.byLabel = byLabel;
        this.mayDrop = mayDrop;
    }

    boolean dropped() {
        return dropped;
    }

    /** Why columns are masked that no rule leads to. */
    Optional<String> note() {
        return causes.isEmpty() ? Optional.empty() : Optional.of("Masked because " + String.join("; ", causes) + ".");
    }

    @Override
    public int rowsWanted() {
        return out.rowsWanted();
    }

    @Override
    public RowSink startResultSet(List<Column> columns) {
        Relation expected = verdict.outputs();
        boolean fits = !expected.ordered() || (first && fits(expected.fields(), columns));
        dropped |= !fits && first && mayDrop;
        first = false;
        if (dropped) {
            return new TextRow.Collector(0);
        }
        Taint[] taints = new Taint[columns.size()];
        List<Column> shown = new ArrayList<>(columns);
        boolean plan = verdict.kind() == Verdict.Kind.PLAN && verdict.touched() != null;
        boolean changes = plan;
        for (int i = 0; i < taints.length; i++) {
            Column column = columns.get(i);
            Taint source = !fits
                    ? UNEXPECTED
                    : expected.ordered() ? expected.fields().get(i).taint() : expected.labelled(column.label());
            taints[i] = taint(source, column);
            if (!taints[i].isClear()) {
                changes = true;
                shown.set(i, new Column(column.label(), Column.Type.STRING, MASKED));
            }
            if (source.level() == Taint.Level.UNKNOWN || source.level() == Taint.Level.HIDDEN) {
                causes.add(source.cause());
            }
        }
        RowSink rows = out.startResultSet(shown);
        return changes ? new MaskedRows(rows, taints, plan) : rows;
    }

    private Taint taint(Taint source, Column column) {
        Taint own = verdict.kind() == Verdict.Kind.DATA ? byLabel.apply(column.label()) : Taint.CLEAR;
        Taint taint = own.isClear() ? source : source.isClear() ? own : source.or(own);
        boolean whole = column.type() == Column.Type.JSON || column.type() == Column.Type.BYTES;
        return whole && !taint.isClear() ? new Taint(taint.level(), taint.cause(), true) : taint;
    }

    private static boolean fits(List<Field> fields, List<Column> columns) {
        if (fields.size() != columns.size()) {
            return false;
        }
        for (int i = 0; i < fields.size(); i++) {
            String name = fields.get(i).name();
            String label = columns.get(i).label();
            // Servers qualify and number labels, and SQLite labels the row id as its key.
            if (!label.equals(name)
                    && !Field.fold(label).contains(Field.fold(name))
                    && !name.matches("(?i)_?rowid_?|oid")) {
                return false;
            }
        }
        return true;
    }
}
