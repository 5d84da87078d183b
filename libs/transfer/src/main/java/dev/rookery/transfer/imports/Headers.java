package dev.rookery.transfer.imports;

import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.server.BadValue;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.sql.Names;
import java.io.StringReader;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds, from the start of a CSV file, its separator, its header and where its data begins. It never guesses. */
final class Headers {
    /** How much of the file's start is looked at, in characters. */
    static final int SAMPLE = 256 * 1024;

    private static final int MOST_ROWS_ABOVE = 100;
    private static final int LONGEST_NAME = 200;
    private static final Pattern NOT_A_NAME = Pattern.compile("[^\\p{L}\\p{M}\\p{N}]");
    private static final String MAP_THEM =
            "Rename them, or list the column of each cell in the option columns (a number skips one) and set skipRows.";

    /**
     * @param rowsAbove how many rows, empty ones too, come before the data
     * @param cellOfField for each field of the mapping, the position of its cell
     * @param width the cells in a row, of which those with no field are empty
     * @param quotesText the header is all in quotes. Such a writer quotes empty text too, so a bare cell is NULL
     * @param header its cells; none if there is no header
     */
    record Layout(
            char separator,
            int rowsAbove,
            Mapping mapping,
            List<Integer> cellOfField,
            int width,
            boolean quotesText,
            List<String> header) {}

    /** The first rows as one separator cuts them, and the one that names the most columns. */
    private record Reading(char separator, List<Sheet.Row> rows, int best, long names, int firstWidth) {
        /** How many rows have that many cells, if the first has and no header is there to tell. */
        long fitting(int width) {
            return names > 0 || firstWidth != width
                    ? 0
                    : rows.stream().filter(row -> row.cells().size() == width).count();
        }
    }

    private final InputFile file;
    private final TargetTable target;
    private final ImportOptions options;
    private final Mapping byPosition;
    private final Map<String, List<Column>> byLooseName;
    private final Map<String, Column> byExactName = new HashMap<>();

    Headers(InputFile file, TargetTable target, ImportOptions options) {
        this.file = file;
        this.target = target;
        this.options = options;
        byPosition = Mapping.byPosition(target, options);
        byLooseName = target.table().columns().stream().collect(Collectors.groupingBy(column -> loose(column.name())));
        target.table().columns().forEach(column -> byExactName.put(column.name().toLowerCase(Locale.ROOT), column));
    }

    /** Whatever their letter case, spaces and punctuation. */
    static boolean isSameName(String cell, String column) {
        return cell.length() <= LONGEST_NAME
                && !loose(cell).isEmpty()
                && loose(cell).equals(loose(column));
    }

    /** Digits and no letter, as in a number or a date. */
    static boolean isFigure(String cell) {
        return cell.chars().anyMatch(Character::isDigit) && cell.chars().noneMatch(Character::isLetter);
    }

    /** @param notes hears of the lines that are passed over */
    Layout find(String start, List<String> notes) {
        if (start.indexOf('\0') == 0 || start.indexOf('\0') == 1) {
            throw file.fault(
                    1,
                    "",
                    "the file holds NUL bytes, as UTF-16 does",
                    "Set characterSet to utf16le or utf16, or save it as UTF-8.");
        }
        int expected = byPosition.fields().size();
        List<Reading> readings = ",;\t|"
                .chars()
                .mapToObj(separator -> read(start, (char) separator))
                .toList();
        Reading reading = readings.stream()
                .max(Comparator.comparingLong(Reading::names)
                        .thenComparingLong(
                                candidate -> Math.min(candidate.fitting(expected), expected > 1 ? Long.MAX_VALUE : 1))
                        .thenComparing(
                                candidate -> candidate.names() == 0 && expected > 1 ? candidate.firstWidth() : 0))
                .orElseThrow();
        if (reading.names() == 0) {
            checkOneSeparator(readings, reading, expected);
            return withoutHeader(reading);
        }
        Sheet.Row header = reading.rows().get(reading.best());
        int skipRows = options.skipRows().orElse(0);
        boolean complete = reading.names() == header.filled();
        boolean toldToSkip = reading.best() < skipRows;
        if (!complete
                && options.skipRows().isPresent()
                && (toldToSkip || !options.columns().isEmpty())) {
            checkOrder(header);
            return positional(reading, skipRows);
        }
        List<Sheet.Row> above = reading.rows().subList(Math.min(skipRows, reading.best()), reading.best()).stream()
                .filter(row -> row.filled() > 0)
                .toList();
        if (!above.isEmpty()
                && options.skipRows().orElse(-1) == 0
                && !options.columns().isEmpty()) {
            return positional(reading, 0);
        }
        checkTitle(header, above);
        boolean mostlyNames = 2 * reading.names() > header.filled();
        if (!complete && (options.columns().isEmpty() || !mostlyNames)) {
            throw unknownNames(header);
        }
        if (!above.isEmpty()) {
            notes.add("%s: the header is on line %d, so the %s above it %s not loaded."
                    .formatted(
                            file, header.line(), Names.count(above.size(), "row"), above.size() == 1 ? "is" : "are"));
        }
        int rowsAbove = Math.max(skipRows, reading.best() + 1);
        if (options.columns().isEmpty()) {
            return withoutUnits(reading, byName(reading, header, rowsAbove));
        }
        checkOrder(header);
        return withoutUnits(reading, positional(reading, rowsAbove));
    }

    /**
     * A column of text takes a unit such as kg as well as the figures below it. So a first row is in doubt if each cell
     * that it fills is a word above figures, unless the header is all in quotes, as a program writes it.
     */
    private Layout withoutUnits(Reading reading, Layout layout) {
        List<Sheet.Row> rows = reading.rows().stream()
                .skip(layout.rowsAbove())
                .filter(row -> row.filled() > 0 && row.cells().size() == layout.width())
                .toList();
        if (rows.size() < 2
                || layout.width() < 2
                || layout.quotesText()
                || options.skipRows().isPresent()) {
            return layout;
        }
        Sheet.Row first = rows.getFirst();
        long units = IntStream.range(0, layout.cellOfField().size())
                .filter(field -> isWordAboveFigures(
                        layout.mapping().fields().get(field).plainTarget(),
                        layout.cellOfField().get(field),
                        rows))
                .count();
        if (units == first.filled()) {
            int rowsAbove = reading.rows().indexOf(first);
            throw file.fault(
                    first.line(),
                    "",
                    "the row (%s) may hold units as well as data"
                            .formatted(BadValue.shown(String.join(",", first.cells()))),
                    "Set skipRows to %d to pass it, or to %d to load it.".formatted(rowsAbove + 1, rowsAbove));
        }
        return layout;
    }

    private static boolean isWordAboveFigures(@Nullable Column column, int cell, List<Sheet.Row> rows) {
        String word = rows.getFirst().cells().get(cell);
        List<String> below = rows.stream()
                .skip(1)
                .map(row -> row.cells().get(cell))
                .filter(text -> !text.isEmpty())
                .toList();
        return column != null
                && column.family() == Column.Family.TEXT
                && !word.isEmpty()
                && !isFigure(word)
                && !below.isEmpty()
                && below.stream().allMatch(Headers::isFigure);
    }

    /** Such as tea;1,50 for two columns. */
    private void checkOneSeparator(List<Reading> readings, Reading best, int width) {
        List<String> separators = readings.stream()
                .filter(other -> other.fitting(width) > 0 && other.fitting(width) == best.fitting(width))
                .map(other -> BadValue.shown(String.valueOf(other.separator())))
                .toList();
        if (width > 1 && separators.size() > 1) {
            throw file.fault(
                    1,
                    "",
                    "the separator may be " + String.join(" or ", separators),
                    "Give the file a header with the table's names.");
        }
    }

    /** For cells that go by position. Whoever gives both columns and skipRows is taken at their word. */
    private void checkOrder(Sheet.Row header) {
        List<Mapping.Field> fields = byPosition.fields();
        if (header.cells().size() != fields.size()
                || (options.skipRows().isPresent() && !options.columns().isEmpty())) {
            return;
        }
        for (int i = 0; i < fields.size(); i++) {
            Column filled = fields.get(i).column();
            Optional<Column> named = column(header.cells().get(i));
            if (filled != null && named.isPresent() && !named.get().equals(filled)) {
                throw file.fault(
                        header.line(),
                        String.valueOf(i + 1),
                        "the header names %s, but the cells would go to %s"
                                .formatted(named.get().quoted(), filled.quoted()),
                        "List the column of each cell in the option columns, and set skipRows.");
            }
        }
    }

    private Reading read(String start, char separator) {
        Sheet sheet = new Sheet(file, new StringReader(start), separator);
        List<Sheet.Row> rows = new ArrayList<>();
        int skipRows = options.skipRows().orElse(0);
        try {
            for (Sheet.Row row = sheet.next();
                    row != null && rows.size() - skipRows < MOST_ROWS_ABOVE;
                    row = sheet.next()) {
                rows.add(row);
            }
        } catch (RookeryException wrongSeparatorOrEndOfSample) {
            // If this is the separator after all, reading the file itself meets the fault and names it.
            rows.add(new Sheet.Row(0, List.of(), new BitSet()));
        }
        int best = 0;
        long most = 0;
        for (int i = 0; i < rows.size(); i++) {
            long names = rows.get(i).cells().stream()
                    .filter(cell -> column(cell).isPresent())
                    .count();
            if (names > most) {
                best = i;
                most = names;
            }
        }
        int firstWidth = rows.stream()
                .skip(skipRows)
                .filter(row -> row.filled() > 0)
                .mapToInt(row -> row.cells().size())
                .findFirst()
                .orElse(0);
        return new Reading(separator, rows, best, most, firstWidth);
    }

    /** Where every column takes text, an unknown header would load as well as any row. */
    private Layout withoutHeader(Reading reading) {
        Optional<Sheet.Row> first =
                reading.rows().stream().filter(row -> row.filled() > 0).findFirst();
        if (first.isPresent() && options.skipRows().isEmpty() && !isSurelyData(first.get())) {
            if (first.get().cells().stream().anyMatch(Sheet::hasInvalidBytes)) {
                throw unknownNames(first.get());
            }
            throw file.fault(
                    first.get().line(),
                    "",
                    "no line names the columns of %s, and this one (%s) may be a header as well as data"
                            .formatted(
                                    target.quoted(),
                                    BadValue.shown(String.join(",", first.get().cells()))),
                    "Give the file a header with the table's names. Or set skipRows to the number of rows above the data, which may be 0; the cells then go to %s."
                            .formatted(byPosition.fields().stream()
                                    .map(Mapping.Field::quoted)
                                    .collect(Collectors.joining(", "))));
        }
        return positional(reading, options.skipRows().orElse(0));
    }

    private boolean isSurelyData(Sheet.Row row) {
        List<Mapping.Field> fields = byPosition.fields();
        return IntStream.range(0, Math.min(fields.size(), row.cells().size())).anyMatch(i -> {
            String cell = row.cells().get(i);
            // Years head many a column.
            return isFigureFor(fields.get(i).plainTarget(), cell) && !cell.matches("(19|20)\\d\\d");
        });
    }

    private static boolean isFigureFor(@Nullable Column column, String cell) {
        return column != null
                && (Cells.isNumber(column) || column.family() == Column.Family.TEMPORAL)
                && isFigure(cell);
    }

    /** A title is narrower than the header. A row as wide, or with a figure in its place, may be data. */
    private void checkTitle(Sheet.Row header, List<Sheet.Row> above) {
        for (Sheet.Row row : above) {
            boolean fits = row.filled() > 1
                    && row.cells().size() == header.cells().size()
                    && IntStream.range(0, row.cells().size())
                            .anyMatch(i -> isFigureFor(
                                    column(header.cells().get(i)).orElse(null),
                                    row.cells().get(i)));
            if (fits || row.filled() >= header.filled()) {
                throw file.fault(
                        row.line(),
                        "",
                        "this may be data, but line %d below it looks like the header".formatted(header.line()),
                        "Set skipRows to the number of rows above the data. If the file has no header, set it to 0 and list the option columns.");
            }
        }
    }

    private Layout byName(Reading reading, Sheet.Row header, int rowsAbove) {
        List<Column> columns = new ArrayList<>();
        List<Integer> cells = new ArrayList<>();
        for (int i = 0; i < header.cells().size(); i++) {
            Optional<Column> column = column(header.cells().get(i));
            if (column.isPresent() && columns.contains(column.get())) {
                throw file.fault(header.line(), column.get().quoted(), "the header names it twice", MAP_THEM);
            }
            if (column.isPresent()) {
                columns.add(column.get());
                cells.add(i);
            }
        }
        int width = header.cells().size();
        return new Layout(
                reading.separator(),
                rowsAbove,
                Mapping.of(columns),
                cells,
                width,
                header.quoted().cardinality() == width,
                header.cells());
    }

    private Layout positional(Reading reading, int rowsAbove) {
        int width = byPosition.fields().size();
        boolean quotesText = rowsAbove > 0
                && rowsAbove <= reading.rows().size()
                && reading.rows().get(rowsAbove - 1).quoted().cardinality() == width;
        return new Layout(
                reading.separator(),
                rowsAbove,
                byPosition,
                IntStream.range(0, width).boxed().toList(),
                width,
                quotesText,
                List.of());
    }

    private RookeryException unknownNames(Sheet.Row header) {
        List<String> unknown = header.cells().stream()
                .filter(cell -> !cell.isEmpty() && column(cell).isEmpty())
                .toList();
        return file.fault(
                header.line(),
                String.valueOf(header.cells().indexOf(unknown.getFirst()) + 1),
                "the header names %s, and the columns of %s are %s"
                        .formatted(
                                Names.list(unknown.stream().map(BadValue::shown).toList()),
                                target.quoted(),
                                Names.list(target.table().columns().stream()
                                        .map(Column::quoted)
                                        .toList())),
                unknown.stream().anyMatch(Sheet::hasInvalidBytes) ? Cells.OTHER_CHARSET : MAP_THEM);
    }

    private Optional<Column> column(String cell) {
        if (cell.isEmpty() || cell.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        String name = cell.toLowerCase(Locale.ROOT);
        List<Column> alike = loose(cell).isEmpty() ? List.of() : byLooseName.getOrDefault(loose(cell), List.of());
        return Optional.ofNullable(byExactName.get(name))
                .or(() -> Optional.ofNullable(name.startsWith("'") ? byExactName.get(name.substring(1)) : null))
                .or(() -> alike.size() == 1 ? Optional.of(alike.getFirst()) : Optional.empty());
    }

    private static String loose(String name) {
        return NOT_A_NAME
                .matcher(Normalizer.normalize(name, Normalizer.Form.NFKC).toLowerCase(Locale.ROOT))
                .replaceAll("");
    }
}
