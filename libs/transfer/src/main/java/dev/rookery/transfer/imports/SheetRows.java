package dev.rookery.transfer.imports;

import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowEncoder;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.server.BadValue;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.sql.Names;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A CSV file as people and spreadsheets save it, rewritten row by row in the default dialect. */
final class SheetRows implements RowSource {
    private final InputFile file;
    private final ImportOptions options;
    private final Attempt attempt;
    private final Headers.Layout layout;
    private final Provenance provenance;
    private final Cells cells;
    private final Footer footer;
    private final Sheet sheet;
    private final RowEncoder encoder;
    private DataSink sink = (bytes, offset, length) -> {};
    private Sheet.@Nullable Row latest;

    SheetRows(InputFile file, InputStream input, TargetTable target, ImportOptions options, Attempt attempt)
            throws IOException {
        this.file = file;
        this.options = options;
        this.attempt = attempt;
        Charset charset = Sheet.charset(input, options.characterSet());
        Reader text = new BufferedReader(Sheet.decode(input, charset), Headers.SAMPLE + 1);
        List<String> notes = new ArrayList<>();
        String start = peek(text);
        layout = new Headers(file, target, options).find(start, notes);
        notes.forEach(attempt::note);
        noteUnfilled(target);
        provenance = new Provenance(
                layout,
                start,
                options,
                this::survey,
                () -> attempt.note(
                        file
                                + " is written as an export is, so the apostrophe before a formula is taken off; escapeFormulas: false keeps it."));
        cells = new Cells(layout, target, options, charset, this::survey, provenance);
        footer = new Footer(layout.cellOfField().size());
        sheet = data(text);
        encoder = new RowEncoder(RowFormat.DEFAULT, (bytes, offset, length) -> sink.write(bytes, offset, length));
    }

    @Override
    public Mapping mapping() {
        return cells.mapping();
    }

    @Override
    public RowFormat format() {
        return RowFormat.DEFAULT;
    }

    @Override
    public String characterSet() {
        return options.characterSet().equals("binary") ? "binary" : "utf8mb4";
    }

    @Override
    public long next(DataSink to) {
        Sheet.Row row = sheet.next();
        boolean apart = false;
        while (row != null && cells.isBlank(row)) {
            apart = latest != null;
            row = sheet.next();
        }
        if (row == null) {
            footer.atEnd().ifPresent(this::refuse);
            return 0;
        }
        checkShape(row);
        sink = to;
        for (int field = 0; field < layout.cellOfField().size(); field++) {
            if (field > 0) {
                encoder.endField();
            }
            byte[] value = value(row, field);
            footer.value(field, value);
            write(value);
        }
        footer.endRow(row, apart).ifPresent(this::refuse);
        encoder.endRow();
        encoder.finish();
        latest = row;

        return row.line();
    }

    @Override
    public long lastLine() {
        return latest == null ? 0 : latest.lastLine();
    }

    @Override
    public boolean inUtc() {
        return cells.inUtc();
    }

    private byte @Nullable [] value(Sheet.Row row, int field) {
        try {
            return cells.value(row, field);
        } catch (BadValue e) {
            throw fault(row, layout.cellOfField().get(field), e.problem(), e.advice());
        }
    }

    private void write(byte @Nullable [] value) {
        if (value == null) {
            encoder.nullValue();
            return;
        }
        for (int at = 0; at < value.length; at += RowEncoder.PIECE) {
            encoder.piece(RowEncoder.Encoding.TEXT, value, at, Math.min(RowEncoder.PIECE, value.length - at));
        }
    }

    private void checkShape(Sheet.Row row) {
        List<String> found = row.cells();
        if (found.size() > layout.width()
                || found.size() <= layout.cellOfField().getLast()) {
            throw fault(
                    row,
                    Math.min(found.size(), layout.width()),
                    "the row has %s, and %d are expected".formatted(Names.count(found.size(), "cell"), layout.width()),
                    found.size() > layout.width()
                            ? "Put a cell that holds the separator in quotes."
                            : "Complete the row, or remove it if it is no data.");
        }
        for (int cell = 0; layout.width() > layout.cellOfField().size() && cell < found.size(); cell++) {
            if (!found.get(cell).isEmpty() && layout.header().get(cell).isEmpty()) {
                throw fault(
                        row,
                        cell,
                        BadValue.shown(found.get(cell)) + " has no name above it in the header",
                        "Name that column, remove it, or skip it with a number in the option columns.");
            }
        }
        if (isHeader(found) && !provenance.isExport()) {
            throw file.fault(row.line(), "", "the header comes again", "Remove the line.");
        }
    }

    /** Where files were joined, its first cell may start with a byte-order mark. */
    private boolean isHeader(List<String> found) {
        List<String> header = layout.header();
        return found.size() > 1
                && found.size() == header.size()
                && found.subList(1, found.size()).equals(header.subList(1, header.size()))
                && (found.equals(header) || Headers.isSameName(found.getFirst(), header.getFirst()));
    }

    private void refuse(Footer.Suspect row) {
        if (options.checkFooter() && !provenance.isExport()) {
            throw file.fault(
                    row.line(),
                    "",
                    "the row may be " + row.what() + " as well as data",
                    "Remove it. If it is data, set the option checkFooter to false.");
        }
    }

    /** Reads the file once more from its start, until the visitor has seen enough and returns false. */
    private void survey(Predicate<Sheet.Row> visitor) {
        try (InputStream again = file.open()) {
            Sheet rows = data(Sheet.decode(again, Sheet.charset(again, options.characterSet())));
            for (Sheet.Row row = rows.next(); row != null; row = rows.next()) {
                attempt.cancellation().throwIfCancelled();
                if (row.cells().size() > layout.cellOfField().getLast()
                        && row.cells().size() <= layout.width()
                        && !visitor.test(row)) {
                    return;
                }
            }
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    private Sheet data(Reader text) {
        Sheet rows = new Sheet(file, text, layout.separator());
        int passed = 0;
        while (passed < layout.rowsAbove() && rows.next() != null) {
            passed++;
        }
        return rows;
    }

    private void noteUnfilled(TargetTable target) {
        List<String> absent = target.table().storedColumns().stream()
                .filter(column -> !layout.mapping().fills(column) && !column.autoIncrement())
                .map(Column::quoted)
                .toList();
        if (!absent.isEmpty() && options.columns().isEmpty()) {
            attempt.note("%s has no column for %s, so the table's defaults apply.".formatted(file, Names.list(absent)));
        }
    }

    private RookeryException fault(Sheet.Row row, int cell, String problem, String advice) {
        int field = layout.cellOfField().indexOf(cell);
        return file.fault(
                row.line(),
                field < 0
                        ? String.valueOf(cell + 1)
                        : layout.mapping().fields().get(field).quoted(),
                problem,
                advice);
    }

    private static String peek(Reader text) throws IOException {
        CharBuffer start = CharBuffer.allocate(Headers.SAMPLE);
        text.mark(Headers.SAMPLE + 1);
        int count = 0;
        while (count >= 0 && start.hasRemaining()) {
            count = text.read(start);
        }
        text.reset();
        return start.flip().toString();
    }
}
