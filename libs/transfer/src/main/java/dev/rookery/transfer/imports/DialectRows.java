package dev.rookery.transfer.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.server.BadValue;
import dev.rookery.transfer.server.Coercions;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A file in a dialect. Its bytes go to the server as they are, which so reads them exactly as LOAD DATA does. */
final class DialectRows implements RowSource {
    private static final String OTHER_DIALECT = "Correct the line, or set the dialect that the file has.";

    private final InputFile file;
    private final InputStream input;
    private final ImportOptions options;
    private final Mapping mapping;
    private final FieldScanner scanner;
    private final Coercions.@Nullable Check[] checks;
    private final boolean endsInLineFeeds;
    /** The fields whose first value is still to come, and may be one that an export wrote in another form. */
    private final BitSet inDoubt = new BitSet();

    private byte[] buffer = new byte[256 * 1024];
    private int start;
    private int end;
    private int limit;
    private boolean drained;
    private long line;
    private long nextLine = 1;
    private boolean checkedFirstRow;

    DialectRows(InputFile file, InputStream input, TargetTable target, ImportOptions options) throws IOException {
        this.file = file;
        this.input = input;
        this.options = options;
        if (characterSet().matches("(ucs2|utf-?(16|32)).*")) {
            throw notForLoadData(characterSet());
        }
        mapping = Mapping.byPosition(target, options);
        scanner = new FieldScanner(format(), characterSet(), mapping.fields().size());
        checks = mapping.fields().stream()
                .map(Mapping.Field::plainTarget)
                .map(column -> column == null ? null : Coercions.of(column))
                .toArray(Coercions.Check[]::new);
        endsInLineFeeds = new String(scanner.terminator(), UTF_8).contains("\n");
        IntStream.range(0, checks.length)
                .filter(field -> hasTwoReadings(mapping.fields().get(field).plainTarget(), target))
                .forEach(inDoubt::set);
        refill();
        passByteOrderMark();
        for (int skipped = 0; skipped < options.skipRows().orElse(0) && scanRow(); skipped++) {
            checkLineEnds();
        }
    }

    @Override
    public Mapping mapping() {
        return mapping;
    }

    @Override
    public RowFormat format() {
        return options.format();
    }

    @Override
    public String characterSet() {
        return options.characterSet().isEmpty() ? "utf8mb4" : options.characterSet();
    }

    @Override
    public long next(DataSink sink) throws IOException {
        if (!scanRow()) {
            return 0;
        }
        if (!checkedFirstRow) {
            checkedFirstRow = true;
            checkLineEnds();
            checkNoHeader();
        }
        checkShape();
        checkFirstValues();
        checkValues();
        sink.write(buffer, start, end - start);
        if (!scanner.isTerminated()) {
            sink.write(scanner.terminator(), 0, scanner.terminator().length);
        }
        return line;
    }

    @Override
    public long lastLine() {
        return nextLine - 1;
    }

    private boolean scanRow() throws IOException {
        start = end;
        line = nextLine;
        end = scanner.scan(buffer, start, limit);
        while (!drained && end + FieldScanner.LOOKAHEAD > limit) {
            refill();
            end = scanner.scan(buffer, start, limit);
        }
        if (start == limit) {
            return false;
        }
        nextLine += endsInLineFeeds ? scanner.lineFeeds() + (scanner.isTerminated() ? 0 : 1) : 1;
        return true;
    }

    private void refill() throws IOException {
        if (limit - start >= LONGEST_ROW) {
            throw file.fault(
                    line,
                    "",
                    "the row does not end within 64 MB, which is the limit",
                    "Look for an enclosure that is never closed, or set the linesTerminatedBy that the file has.");
        }
        byte[] kept = buffer;
        if (limit - start > buffer.length / 2 && buffer.length < LONGEST_ROW) {
            buffer = new byte[buffer.length * 2];
        }
        System.arraycopy(kept, start, buffer, 0, limit - start);
        limit -= start;
        start = 0;
        limit += input.readNBytes(buffer, limit, buffer.length - limit);
        drained = limit < buffer.length;
    }

    /** The server would keep the mark in the first value. Whoever names the character set is taken at their word. */
    private void passByteOrderMark() {
        String mark = options.characterSet().isEmpty() ? HexFormat.of().formatHex(buffer, 0, 3) : "";
        if (mark.startsWith("fffe") || mark.startsWith("feff")) {
            throw notForLoadData("UTF-16");
        }
        end = mark.equals("efbbbf") ? 3 : 0;
    }

    private RookeryException notForLoadData(String charset) {
        return file.fault(
                1,
                "",
                "the file is in " + charset + ", which LOAD DATA cannot read",
                "Save it as UTF-8, or import it as a .csv file with no dialect.");
    }

    /** With the wrong terminator, the last column keeps a CR or the whole file is one row. */
    private void checkLineEnds() {
        if (options.lineEndGiven()) {
            return;
        }
        int last = Math.min(scanner.fields(), checks.length) - 1;
        boolean lineFeeds = format().linesTerminatedBy().equals("\n");
        String found = "";
        if (!lineFeeds && scanner.bareLineFeeds() > 0) {
            found = "\\n";
        } else if (lineFeeds && scanner.isTerminated() && end - start > 1 && buffer[end - 2] == '\r') {
            found = "\\r\\n";
        } else if (!scanner.isTerminated()
                && !scanner.isEnclosed(last)
                && text(last).contains("\r")) {
            found = "\\r";
        }
        if (!found.isEmpty()) {
            throw file.fault(
                    line,
                    "",
                    "the line ends in %s, and the dialect's lines end in %s"
                            .formatted(found, lineFeeds ? "\\n" : "\\r\\n"),
                    "Set linesTerminatedBy to \"%s\"%s."
                            .formatted(found, options.isJson() ? ", and fieldsTerminatedBy too" : ""));
        }
    }

    private void checkNoHeader() {
        List<Mapping.Field> fields = mapping.fields();
        if (options.skipRows().isEmpty()
                && !options.isJson()
                && scanner.fields() == fields.size()
                && 2
                                * IntStream.range(0, fields.size())
                                        .filter(i -> fields.stream()
                                                .anyMatch(field -> Headers.isSameName(text(i), field.name())))
                                        .count()
                        > fields.size()) {
            throw file.fault(
                    line,
                    "",
                    "this is a header, and a dialect has none",
                    "Set skipRows to 1, or to 0 if the line is data.");
        }
    }

    private void checkShape() {
        int found = scanner.fields();
        int expected = checks.length;
        if (scanner.isUnclosed()) {
            throw fault(found - 1, "the value's enclosure is never closed", OTHER_DIALECT);
        }
        if (found != expected) {
            throw fault(
                    found,
                    "the row has %s, and %d are expected".formatted(Names.count(found, "field"), expected),
                    OTHER_DIALECT);
        }
        int escapes = 0;
        while (!scanner.isTerminated()
                && end - escapes > start
                && format().fieldsEscapedBy().indexOf(buffer[end - escapes - 1]) == 0) {
            escapes++;
        }
        if (escapes % 2 == 1 && !scanner.isEnclosed(expected - 1)) {
            throw fault(expected - 1, "the file ends in the middle of an escape", BadValue.CORRECT);
        }
    }

    private boolean hasTwoReadings(@Nullable Column column, TargetTable target) {
        if (column == null) {
            return false;
        }
        if (column.dataType().equals("timestamp")) {
            return !target.isInUtc()
                    && options.tzUtc().isEmpty()
                    && options.sessionInitSql().stream().noneMatch(sql -> sql.matches("(?is).*time_zone.*"));
        }
        return Cells.isBinary(column) && options.columns().isEmpty();
    }

    /** An export writes a TIMESTAMP in UTC and bytes as Base64, and a dialect has no place to say so. */
    private void checkFirstValues() {
        for (int i = inDoubt.nextSetBit(0); i >= 0; i = inDoubt.nextSetBit(i + 1)) {
            if (scanner.isNull(buffer, i) || scanner.start(i) == scanner.end(i)) {
                continue;
            }
            inDoubt.clear(i);
            if (!Cells.isBinary(requireNonNull(mapping.fields().get(i).column()))) {
                throw fault(
                        i,
                        "the time may be in UTC, as an export writes it, or in the server's zone",
                        "For an export's file, pass its import_options. Else set tzUtc to true or false.");
            }
            if (Cells.isBase64(text(i))) {
                throw fault(
                        i,
                        "the value may be Base64, as an export writes it, or the bytes themselves",
                        "For an export's file, pass its import_options. Else list the option columns, which takes bytes as they are, and name each column of Base64 in decodeColumns with FROM_BASE64.");
            }
        }
    }

    private void checkValues() {
        for (int i = 0; i < checks.length; i++) {
            Coercions.Check check = checks[i];
            try {
                if (check != null && !scanner.isNull(buffer, i)) {
                    check.check(buffer, scanner.start(i), scanner.end(i));
                } else if (check != null) {
                    checkNull(mapping.fields().get(i).column());
                }
            } catch (BadValue e) {
                throw fault(i, e.problem(), e.advice());
            }
        }
    }

    private static void checkNull(@Nullable Column column) {
        if (column != null && !column.nullable() && column.dataType().equals("timestamp")) {
            throw new BadValue("NULL", "would become the current time, since the column is NOT NULL");
        }
    }

    private String text(int field) {
        return new String(Arrays.copyOfRange(buffer, scanner.start(field), scanner.end(field)), UTF_8);
    }

    private RookeryException fault(int field, String problem, String advice) {
        List<Mapping.Field> fields = mapping.fields();
        return file.fault(
                line,
                field < fields.size()
                        ? fields.get(field).quoted()
                        : (fields.size() + 1) + ", after " + fields.getLast().quoted(),
                problem,
                advice);
    }
}
