package dev.rookery.transfer.imports;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.transfer.format.Sheets;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.server.BadValue;
import dev.rookery.transfer.server.Coercions;
import dev.rookery.transfer.server.Column;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns the cells of one CSV file into the text that the server stores unchanged, by the type of each column. */
final class Cells {
    static final String OTHER_CHARSET =
            "Name the file's character set in the option characterSet, such as latin1, or save the file as UTF-8.";

    private static final Map<String, String> TRUTH =
            Map.of("true", "1", "false", "0", "yes", "1", "no", "0", "y", "1", "n", "0", "t", "1", "f", "0");
    private static final Pattern HEX = Pattern.compile("(0x|\\\\x)?\\p{XDigit}{8,}");
    private static final Pattern PADDING = Pattern.compile("^\\h+|\\h+$");

    /**
     * @param column null if the cell's text is not the column's value
     * @param takesText an empty cell is a value
     * @param spelling turns a cell that is not empty into the server's text; null for text, which stays as it is
     */
    private record Kind(
            @Nullable Column column,
            boolean takesText,
            @Nullable UnaryOperator<String> spelling,
            Coercions.@Nullable Check check) {}

    private final Headers.Layout layout;
    private final ImportOptions options;
    private final Charset charset;
    private final Charset wireCharset;
    private final Consumer<Predicate<Sheet.Row>> survey;
    private final Provenance provenance;
    private final int[] cellOfField;
    private final List<Kind> kinds = new ArrayList<>();
    private final Mapping mapping;
    /** Whether the file's TIMESTAMP values have zones; null before the first. */
    private @Nullable Boolean zoned;

    /** @param survey shows every row of the file to a visitor, for as long as that returns true */
    Cells(
            Headers.Layout layout,
            TargetTable target,
            ImportOptions options,
            Charset charset,
            Consumer<Predicate<Sheet.Row>> survey,
            Provenance provenance) {
        this.layout = layout;
        this.options = options;
        this.charset = charset;
        this.survey = survey;
        this.provenance = provenance;
        wireCharset = options.characterSet().equals("binary") && charset.equals(ISO_8859_1) ? ISO_8859_1 : UTF_8;
        cellOfField = layout.cellOfField().stream().mapToInt(Integer::intValue).toArray();
        List<Mapping.Field> fields = new ArrayList<>();
        for (Mapping.Field field : layout.mapping().fields()) {
            Column column = field.plainTarget();
            kinds.add(column == null ? new Kind(null, true, null, null) : kind(column, target, fields.size()));
            fields.add(
                    column != null && isBinary(column)
                            ? new Mapping.Field(field.name(), column, "FROM_BASE64")
                            : field);
        }
        mapping = new Mapping(fields, layout.mapping().computed());
    }

    static boolean isNumber(Column column) {
        return List.of(Column.Family.INTEGER, Column.Family.DECIMAL, Column.Family.FLOATING)
                .contains(column.family());
    }

    Mapping mapping() {
        return mapping;
    }

    boolean inUtc() {
        return Boolean.TRUE.equals(zoned);
    }

    /** Empty text in quotes is a value where the writer quotes only text, and its column takes text. */
    boolean isBlank(Sheet.Row row) {
        if (row.filled() > 0) {
            return false;
        }
        return !layout.quotesText()
                || row.quoted().isEmpty()
                || !row.quoted().stream().allMatch(cell -> {
                    int field = layout.cellOfField().indexOf(cell);
                    return field >= 0 && kinds.get(field).takesText();
                });
    }

    /** Null for NULL. Throws {@link BadValue}. */
    byte @Nullable [] value(Sheet.Row row, int field) {
        Kind kind = kinds.get(field);
        String cell = row.cells().get(cellOfField[field]);
        boolean quoted = row.quoted().get(cellOfField[field]);
        if (Sheet.hasInvalidBytes(cell)) {
            throw new BadValue(cell, "holds bytes that are not valid in " + charset, OTHER_CHARSET);
        }
        UnaryOperator<String> spelling = kind.spelling();
        String text = spelling == null ? cell : unpadded(cell);
        if (isNull(kind, text, quoted)) {
            return null;
        }
        byte[] value = (spelling == null || text.isEmpty() ? text : spelling.apply(text)).getBytes(wireCharset);
        if (spelling == null
                && text.startsWith("'")
                && Sheets.needsTextMark(value, 0, value.length)
                && provenance.isMarked(text)) {
            value = Arrays.copyOfRange(value, 1, value.length);
        }
        if (kind.check() != null) {
            kind.check().check(value, 0, value.length);
        }
        return value;
    }

    private boolean isNull(Kind kind, String text, boolean quoted) {
        Column column = kind.column();
        boolean nullable = column == null || column.nullable() || column.autoIncrement();
        if (kind.takesText()) {
            return layout.quotesText() && !quoted && nullable && (text.isEmpty() || text.equals("NULL"));
        }
        // In JSON and in an ENUM, null in small letters may be a value.
        boolean says = kind.spelling() != null ? text.equalsIgnoreCase("NULL") : !quoted && text.equals("NULL");
        if (!text.isEmpty() && !says && !(text.equals("\\N") && kind.spelling() != null)) {
            return false;
        }
        if (!nullable) {
            throw new BadValue(text, "is no value, and the column is NOT NULL");
        }
        return true;
    }

    private Kind kind(Column column, TargetTable target, int field) {
        UnaryOperator<String> spelling = switch (column.family()) {
            case INTEGER, DECIMAL, FLOATING -> number(column, field);
            case TEMPORAL ->
                column.dataType().equals("year")
                        ? UnaryOperator.identity()
                        : column.dataType().equals("time") ? DateSpelling::time : date(column, field);
            case BYTES, PACKED -> column.dataType().equals("bit") ? Cells::bits : this::base64;
            case ADDRESS -> UnaryOperator.identity();
            case TEXT, CHOICE, JSON, UNKNOWN -> null;
        };
        boolean takesText = switch (column.family()) {
            case TEXT -> !target.isJson(column);
            case CHOICE ->
                column.dataType().equals("set") || Coercions.members(column).contains("");
            case BYTES -> layout.quotesText() || !column.nullable();
            case INTEGER, DECIMAL, FLOATING, TEMPORAL, JSON, ADDRESS, PACKED, UNKNOWN -> false;
        };
        return new Kind(column, takesText, spelling, Coercions.of(column));
    }

    private UnaryOperator<String> number(Column column, int field) {
        NumberSpelling spelling = new NumberSpelling(
                options.decimalSeparator(),
                column.family() != Column.Family.FLOATING,
                value -> decimalSeparator(column, field, value));
        return column.dataType().equals("tinyint") ? value -> spelling.read(truth(value)) : spelling::read;
    }

    /** The column's own values tell, or else those of the other columns of numbers, or else the cells' separator. */
    private Optional<Character> decimalSeparator(Column column, int field, String value) {
        Set<Character> own = new HashSet<>();
        Set<Character> others = new HashSet<>();
        survey.accept(row -> {
            for (int i = 0; i < kinds.size(); i++) {
                Column other = kinds.get(i).column();
                String cell = row.cells().get(cellOfField[i]);
                if (other != null && isNumber(other) && (cell.contains(",") || cell.contains("."))) {
                    NumberSpelling.evidence(unpadded(cell)).ifPresent((i == field ? own : others)::add);
                }
            }
            return own.isEmpty();
        });
        Set<Character> found = own.isEmpty() ? others : own;
        if (found.isEmpty()
                && layout.separator() == ','
                && (value.contains(".") || column.family() == Column.Family.INTEGER)) {
            return Optional.of('.');
        }
        return found.stream().findFirst().filter(first -> found.size() == 1);
    }

    private UnaryOperator<String> date(Column column, int field) {
        DateSpelling spelling = new DateSpelling(options.dateOrder(), () -> {
            Set<String> found = new HashSet<>();
            survey.accept(row -> {
                DateSpelling.evidence(unpadded(row.cells().get(cellOfField[field])))
                        .ifPresent(found::add);
                return found.isEmpty();
            });
            return found.stream().findFirst();
        });
        boolean isInstant = column.dataType().equals("timestamp");
        return value -> {
            DateSpelling.Moment moment = spelling.read(value);
            if (isInstant) {
                checkZone(value, moment.offset() != null);
                return moment.inUtc();
            }
            if (moment.offset() != null && !moment.offset().equals(ZoneOffset.UTC)) {
                throw new BadValue(
                        value,
                        "has a time zone, which a " + column.dataType().toUpperCase(Locale.ROOT) + " cannot keep",
                        "Remove it, or load the values into a TIMESTAMP column.");
            }
            return moment.text();
        };
    }

    /** One session has one zone, so a file's TIMESTAMP values all have one or all have none. */
    private void checkZone(String value, boolean hasZone) {
        if (options.tzUtc().orElse(false) || value.startsWith("0000-")) {
            return;
        }
        if (zoned != null && zoned != hasZone) {
            throw new BadValue(
                    value,
                    hasZone
                            ? "has a time zone, and earlier values have none"
                            : "has no time zone, and earlier values have one",
                    "Give all of them one, or set the option tzUtc if those without are in UTC.");
        }
        zoned = hasZone;
    }

    static boolean isBase64(String value) {
        try {
            Base64.getDecoder().decode(value);
            return value.length() % 4 == 0;
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private String base64(String value) {
        boolean valid = isBase64(value);
        // Hexadecimal digits are Base64 too, of other bytes.
        if (!valid || (HEX.matcher(value).matches() && !provenance.isExport())) {
            throw new BadValue(
                    value,
                    (valid ? "looks hexadecimal" : "is not Base64") + ", and a binary column is read as Base64",
                    "Say how to read it in the options columns and decodeColumns: UNHEX, FROM_BASE64, or @`name` for the text itself.");
        }
        return value;
    }

    /** A BIT column takes bytes, so the number becomes them. */
    private static String bits(String value) {
        String number = truth(value);
        if (!number.matches("\\d{1,20}")) {
            throw new BadValue(value, "is not a whole number");
        }
        byte[] bytes = new BigInteger(number).toByteArray();
        return Base64.getEncoder()
                .encodeToString(bytes.length > 1 && bytes[0] == 0 ? Arrays.copyOfRange(bytes, 1, bytes.length) : bytes);
    }

    private static String truth(String value) {
        return value.charAt(0) > '9' ? TRUTH.getOrDefault(value.toLowerCase(Locale.ROOT), value) : value;
    }

    static boolean isBinary(Column column) {
        return column.family() == Column.Family.BYTES || column.family() == Column.Family.PACKED;
    }

    private static String unpadded(String cell) {
        return cell.isEmpty()
                        || cell.length() > 1000
                        || (isPlain(cell.charAt(0)) && isPlain(cell.charAt(cell.length() - 1)))
                ? cell
                : PADDING.matcher(cell).replaceAll("");
    }

    private static boolean isPlain(char c) {
        return c > ' ' && c < 0x7F;
    }
}
