package dev.rookery.transfer.imports;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells a sheet's totals and remarks from its data. They fit any table whose first column takes text or NULL, so the
 * server cannot. A total shows by its label, or by a figure that is the sum of those above it.
 */
final class Footer {
    private static final String SUM = "(grand|sub)?[ -]?(totals?|totale|totaal|totalt|totaux|sum|summ[ae]|som|som[am]a?"
            + "|suma|(zwischen|gesamt)summe|gesamt(ergebnis)?|insgesamt|eindtotaal|razem|celkem|toplam|yhteensä"
            + "|итого?|всего|合计|总计|合計|総計|小計|합계)";
    private static final int FLAGS = Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CHARACTER_CLASS;
    private static final Pattern LABEL = Pattern.compile(
            "\\W*(" + SUM + "|average|avg|overall)( (général|general|geral|complessivo))?( ?\\(.*\\))?[\\W\\d]*",
            FLAGS);

    /** As in "Total EUR" and "East Total", but also in "Total Recall". */
    private static final Pattern IN_LABEL = Pattern.compile("\\b" + SUM + "\\b", FLAGS);

    private static final Pattern REMARK = Pattern.compile(
            "[*#©].*|\\(?\\d[\\d,.]* (rows?|records?)\\b.*|(source|notes?|quelle) ?:.*"
                    + "|(generated|exported|printed|created|end of|page \\d+)\\b.*",
            FLAGS);

    /** From here on, in units of its last digit, a figure is rarely the sum of three others by chance. */
    private static final int TELLING = 100;

    private enum Match {
        NONE,
        /** But for the rounding of what is shown. */
        NEAR,
        EXACT,
        TELLING
    }

    /** @param what a total or a remark */
    record Suspect(long line, String what) {}

    private final double[] sums;
    private final long[] addends;
    private Match match = Match.NONE;
    private Sheet.@Nullable Row latest;
    private Match latestMatch = Match.NONE;
    private long rows;
    private boolean firstCellsFilled = true;
    private long remarksFrom;

    Footer(int fields) {
        sums = new double[fields];
        addends = new long[fields];
    }

    /** Takes a value of the next row, as the server will read it. The first field is a label or a key. */
    void value(int field, byte @Nullable [] value) {
        if (field == 0 || value == null || value.length == 0 || value.length > 40) {
            return;
        }
        double units = 0;
        double scale = 0;
        for (int at = value[0] == '-' ? 1 : 0; at < value.length; at++) {
            if (value[at] >= '0' && value[at] <= '9') {
                units = units * 10 + (value[at] - '0');
                scale *= 10;
            } else if (value[at] == '.' && scale == 0) {
                scale = 1;
            } else {
                return;
            }
        }
        if (units > 0) {
            add(field, value[0] == '-' ? -units : units, Math.max(scale, 1));
        }
    }

    /**
     * Ends the row whose values were given. Present if it is a total wherever it stands.
     *
     * @param apart an empty row is above it
     */
    Optional<Suspect> endRow(Sheet.Row row, boolean apart) {
        String first = row.cells().getFirst();
        boolean remark = row.filled() == 1
                && ((apart || remarksFrom > 0)
                        ? first.chars().anyMatch(Character::isLetter)
                        : REMARK.matcher(first).matches());
        remarksFrom = !remark ? 0 : remarksFrom > 0 ? remarksFrom : row.line();
        firstCellsFilled &= latest == null || !latest.cells().getFirst().isEmpty();
        latest = row;
        latestMatch = match;
        match = Match.NONE;
        rows++;
        return latestMatch != Match.NONE && mentionsSum(row)
                ? Optional.of(new Suspect(row.line(), "a total"))
                : Optional.empty();
    }

    Optional<Suspect> atEnd() {
        if (latest == null || rows < 2 || sums.length < 2) {
            return Optional.empty();
        }
        List<String> filled =
                latest.cells().stream().filter(cell -> !cell.isEmpty()).toList();
        boolean labelled = filled.size() > 1
                && LABEL.matcher(filled.getFirst()).matches()
                && filled.stream().skip(1).anyMatch(Headers::isFigure);
        boolean nameless = firstCellsFilled && latest.cells().getFirst().isEmpty();
        if (labelled || latestMatch == Match.TELLING || (nameless && latestMatch != Match.NONE)) {
            return Optional.of(new Suspect(latest.line(), "a total"));
        }
        return remarksFrom > 0 ? Optional.of(new Suspect(remarksFrom, "a remark")) : Optional.empty();
    }

    private void add(int field, double units, double scale) {
        double off = Math.abs(sums[field] * scale - units);
        if (addends[field] > 1 && off <= Math.sqrt((double) addends[field]) + Math.abs(units) * 1e-12) {
            Match found;
            if (off < 0.5 + Math.abs(units) * 1e-12) {
                found = addends[field] > 2 && Math.abs(units) >= TELLING ? Match.TELLING : Match.EXACT;
            } else {
                found = Math.abs(units) >= TELLING ? Match.NEAR : Match.NONE;
            }
            match = found.compareTo(match) > 0 ? found : match;
        }
        sums[field] += units / scale;
        addends[field]++;
    }

    private static boolean mentionsSum(Sheet.Row row) {
        return row.cells().stream()
                .anyMatch(cell -> cell.length() < 80 && IN_LABEL.matcher(cell).find());
    }
}
