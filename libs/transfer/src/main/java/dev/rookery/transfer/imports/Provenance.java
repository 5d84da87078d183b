package dev.rookery.transfer.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.transfer.format.Sheets;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.server.BadValue;
import dev.rookery.transfer.server.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Whether a CSV file is an export's, whose every cell is meant as it stands. Other programs quote their headers too. */
final class Provenance {
    private static final int ROWS_LOOKED_AT = 1000;

    private final Headers.Layout layout;
    private final ImportOptions options;
    private final Consumer<Predicate<Sheet.Row>> survey;
    private final Runnable onFirstMark;
    private @Nullable Boolean export;
    private boolean sawMark;

    /** @param start the first characters of the file */
    Provenance(
            Headers.Layout layout,
            String start,
            ImportOptions options,
            Consumer<Predicate<Sheet.Row>> survey,
            Runnable onFirstMark) {
        this.layout = layout;
        this.options = options;
        this.survey = survey;
        this.onFirstMark = onFirstMark;
        if (!layout.quotesText() || layout.separator() != ',' || layout.rowsAbove() != 1 || !start.contains("\"\r\n")) {
            export = false;
        }
    }

    /** The first call may read the start of the file again. */
    boolean isExport() {
        if (export == null) {
            List<Boolean> verdicts = new ArrayList<>();
            survey.accept(row -> {
                verdicts.add(
                        IntStream.range(0, layout.cellOfField().size()).allMatch(field -> isAsExported(row, field)));
                return verdicts.getLast() && verdicts.size() < ROWS_LOOKED_AT;
            });
            export = !verdicts.contains(false);
        }
        return export;
    }

    /** Of text with an apostrophe before a formula: whether an export put it there. Throws {@link BadValue}. */
    boolean isMarked(String text) {
        if (options.escapeFormulas().isPresent() || !layout.quotesText()) {
            return options.escapeFormulas().orElse(false);
        }
        if (!isExport()) {
            throw new BadValue(
                    text,
                    "starts with an apostrophe that may be its own, or one that an export put before a formula",
                    "Set the option escapeFormulas: false keeps it, and true takes it off.");
        }
        if (!sawMark) {
            sawMark = true;
            onFirstMark.run();
        }
        return true;
    }

    private boolean isAsExported(Sheet.Row row, int field) {
        Column column = layout.mapping().fields().get(field).plainTarget();
        int position = layout.cellOfField().get(field);
        String cell = row.cells().get(position);
        boolean quoted = row.quoted().get(position);
        if (column == null || column.family() != Column.Family.TEXT || cell.isEmpty()) {
            return column == null || !quoted || !Cells.isNumber(column);
        }
        return quoted
                ? options.escapeFormulas().isPresent()
                        || !Sheets.needsTextMark(cell.substring(0, 1).getBytes(UTF_8), 0, 1)
                : cell.equals("NULL");
    }
}
