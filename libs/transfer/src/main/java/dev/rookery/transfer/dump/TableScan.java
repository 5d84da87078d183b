package dev.rookery.transfer.dump;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowEncoder;
import dev.rookery.transfer.format.RowEncoder.Encoding;
import dev.rookery.transfer.format.RowFormat;
import dev.rookery.transfer.format.TableFile;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.DoubleText;
import dev.rookery.transfer.server.RowText;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.server.ValueReader;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one table's rows are selected and written as text, so that each value comes back as it is stored. */
public final class TableScan {
    /** These convert to utf8mb4 and back with no loss. An ascii column can hold bytes that do not. */
    private static final Set<String> WITHIN_UTF8MB4 = Set.of("utf8mb4", "utf8mb3", "utf8", "latin1");

    private static final Set<Column.Family> ORDERED = EnumSet.of(
            Column.Family.INTEGER,
            Column.Family.DECIMAL,
            Column.Family.TEMPORAL,
            Column.Family.TEXT,
            Column.Family.ADDRESS,
            Column.Family.BYTES);

    private static final Set<Column.Family> PACKED_IN_BINARY =
            EnumSet.of(Column.Family.INTEGER, Column.Family.FLOATING, Column.Family.TEMPORAL);

    /** To clear a new one costs more than to encode a small table. A thread reads one slice at a time. */
    private static final ThreadLocal<byte[]> BUFFER = ThreadLocal.withInitial(RowEncoder::newBuffer);

    /** @param decoding how a load turns the text into the value; empty if it is the value */
    private record Field(String name, String expression, Encoding encoding, String decoding) {}

    /** @param digest equal only for the same text */
    public record Result(Totals totals, String digest) {}

    private final Table table;
    private final DumpOptions options;
    private final Oversight oversight;
    private final List<Field> fields;
    private final Table.@Nullable Key key;
    private final @Nullable String where;

    TableScan(Table table, DumpOptions options, Oversight oversight) {
        this.table = table;
        this.oversight = oversight;
        this.options = options;
        fields = table.storedColumns().stream().map(this::field).toList();
        where = options.where()
                .getOrDefault(
                        List.of(table.id().schema(), table.id().name()),
                        oversight.condition(table).orElse(null));
        key = table.uniqueKeys().stream()
                .filter(candidate -> candidate.ordered()
                        && !candidate.columns().isEmpty()
                        && candidate.columns().stream().allMatch(this::isOrdered))
                .min(Comparator.comparing((Table.Key candidate) -> !candidate.isPrimary())
                        .thenComparing(Table.Key::nullable)
                        .thenComparing(
                                candidate -> candidate.columns().getFirst().family() != Column.Family.INTEGER)
                        .thenComparing(candidate -> candidate.columns().size()))
                .orElse(null);
    }

    public Table table() {
        return table;
    }

    /** What is selected for these columns, so that each value comes whole. */
    public List<String> expressions(List<Column> columns) {
        return columns.stream().map(column -> field(column).expression()).toList();
    }

    Table.@Nullable Key key() {
        return key;
    }

    @Nullable
    String where() {
        return where;
    }

    /** Periods that count transactions mean nothing on another server. */
    boolean hasHistory() {
        return table.versioned()
                && table.periodColumn("ROW START")
                        .map(column -> column.dataType().equals("timestamp"))
                        .orElse(true);
    }

    String periodName(String role) {
        return table.periodColumn(role)
                .map(Column::name)
                .orElse(role.toLowerCase(Locale.ROOT).replace(' ', '_'));
    }

    /** The partitions whose rows are taken; none if the table is read whole. */
    List<Table.Partition> partitions() {
        List<String> chosen =
                options
                        .partitions()
                        .getOrDefault(List.of(table.id().schema(), table.id().name()), List.of())
                        .stream()
                        .map(TableScan::fold)
                        .toList();
        if (table.versioned() && !chosen.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The " + table.id() + " is system-versioned, so it cannot be taken by partition.",
                    "Remove it from the option partitions.");
        }
        Inventory.requireAll(
                "partition of " + table.id().quoted() + " named",
                chosen,
                table.partitions().stream()
                        .flatMap(part -> Stream.of(fold(part.name()), fold(part.parent())))
                        .toList());
        return table.partitions().stream()
                .filter(part -> !table.versioned()
                        && (chosen.isEmpty()
                                || chosen.contains(fold(part.name()))
                                || chosen.contains(fold(part.parent()))))
                .toList();
    }

    TableFile.Layout layout() {
        RowFormat format = options.format();
        Map<String, String> decodings = new LinkedHashMap<>();
        fields.stream()
                .filter(field -> !field.decoding().isEmpty())
                .forEach(field -> decodings.put(field.name(), field.decoding()));
        return new TableFile.Layout(
                table.id().schema(),
                table.id().name(),
                fields.stream().map(Field::name).toList(),
                decodings,
                options.characterSet(),
                format.fieldsTerminatedBy(),
                format.fieldsEnclosedBy(),
                format.fieldsOptionallyEnclosed(),
                format.fieldsEscapedBy(),
                format.linesTerminatedBy());
    }

    /** Streams a slice's rows into the sink, and tells {@code onRows} of them as they pass. */
    public Result read(Session session, Slice slice, DataSink sink, LongConsumer onRows) {
        List<Field> selected = new ArrayList<>(fields);
        List<String> order = new ArrayList<>(key == null ? List.of() : key.names());
        if (slice.isHistory()) {
            String end = Names.quote(periodName("ROW END"));
            selected.add(new Field("", Names.quote(periodName("ROW START")), Encoding.TEXT, ""));
            selected.add(new Field(
                    "", "IF(UNIX_TIMESTAMP(%1$s) >= 2147483647.999999, NULL, %1$s)".formatted(end), Encoding.TEXT, ""));
        }
        String from = " FROM " + table.id().quoted() + slice.partitionClause()
                + Stream.of("TRUE", slice.condition(), requireNonNullElse(where, ""))
                        .filter(part -> !part.isEmpty())
                        .collect(Collectors.joining(") AND (", " WHERE (", ")"))
                + (order.isEmpty() ? "" : " ORDER BY " + Names.quoteAll(order));
        Meter meter = new Meter(sink, onRows, options.maxRate());
        RowEncoder encoder = new RowEncoder(options.format(), meter, BUFFER.get());
        ValueReader reader =
                substituting(new RowText(selected.stream().map(Field::encoding).toArray(Encoding[]::new), encoder));
        Optional<ValueReader> watcher = oversight.watch(new Source.Piece(this, slice));
        // A watcher compares the values with text that a server wrote.
        boolean binary = watcher.isEmpty() && !slice.isHistory() && gainsFromBinary();
        if (!binary || !session.readBinary(select(binaryExpressions()) + from, reader)) {
            session.read(
                    select(selected.stream().map(Field::expression)) + from,
                    watcher.map(reader::and).orElse(reader));
        }
        encoder.finish();
        return meter.result();
    }

    private static String select(Stream<String> expressions) {
        return expressions.collect(Collectors.joining(",", "SELECT SQL_NO_CACHE ", ""));
    }

    /** To write one double as text costs a server more than to read a whole row. */
    private boolean gainsFromBinary() {
        List<Column> columns = table.storedColumns();
        return columns.stream().anyMatch(Column::isPlainFloating)
                && columns.stream()
                        .allMatch(column -> oversight.substitute(table, column).isEmpty());
    }

    /** The server still writes the text of every value but a double. */
    private Stream<String> binaryExpressions() {
        List<Column> columns = table.storedColumns();
        return IntStream.range(0, columns.size()).mapToObj(i -> {
            Column column = columns.get(i);
            String expression = fields.get(i).expression();
            boolean packed = PACKED_IN_BINARY.contains(column.family()) && !column.isPlainFloating();
            return packed ? "CONCAT(" + expression + ")" : expression;
        });
    }

    private ValueReader substituting(ValueReader encoder) {
        List<Column> columns = table.storedColumns();
        Map<Integer, UnaryOperator<byte[]>> values = new HashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            int position = i;
            oversight
                    .substitute(table, columns.get(i))
                    .ifPresent(substitute -> values.put(position, substitute.value()));
        }
        return values.isEmpty() ? encoder : encoder.replacing(values);
    }

    private boolean isOrdered(Column column) {
        // In a zone with summer time, two instants can have one text.
        return ORDERED.contains(column.family())
                && (options.tzUtc() || !column.dataType().equals("timestamp"));
    }

    private Field field(Column column) {
        String name = column.name();
        String quoted = column.quoted();
        Optional<Substitute> substitute = oversight.substitute(table, column);
        if (substitute.isPresent()) {
            boolean binary = column.family() == Column.Family.BYTES || column.family() == Column.Family.PACKED;
            return new Field(
                    name,
                    substitute.get().expression(),
                    binary ? Encoding.BASE64 : Encoding.TEXT,
                    binary ? "FROM_BASE64" : "");
        }
        if (column.columnType().startsWith("year(2)")) {
            // It shows two digits and stores the century too. YEAR() makes 1900 of the zero value.
            return new Field(name, "IF(YEAR(%1$s) = 1900, '0000', YEAR(%1$s))".formatted(quoted), Encoding.TEXT, "");
        }
        if (column.twinMembers()) {
            // The text of the second would load as the first. The value 0 stays empty, as a load counts those.
            return new Field(
                    name,
                    "IF(%1$s + 0 = 0, '', CAST(%1$s AS UNSIGNED))".formatted(quoted),
                    Encoding.TEXT,
                    "CAST(CONCAT('0', @" + quoted + ") AS UNSIGNED)");
        }
        return switch (column.family()) {
            case INTEGER, DECIMAL -> new Field(name, quoted, Encoding.NUMBER, "");
            case FLOATING -> new Field(name, floating(column), Encoding.NUMBER, "");
            case TEMPORAL, ADDRESS -> new Field(name, quoted, Encoding.TEXT, "");
            case BYTES, PACKED -> new Field(name, quoted, Encoding.BASE64, "FROM_BASE64");
            case JSON ->
                options.characterSet().equals("utf8mb4")
                        ? new Field(name, quoted, Encoding.TEXT, "")
                        : new Field(
                                name, quoted, Encoding.BASE64, "CONVERT(FROM_BASE64(@" + quoted + ") USING utf8mb4)");
            case TEXT, CHOICE -> text(column);
            case UNKNOWN ->
                throw new RookeryException(
                        ErrorCode.UNSUPPORTED,
                        "The column %s.%s has the type %s, which Rookery does not know."
                                .formatted(table.id().quoted(), quoted, column.dataType()),
                        "Leave the table out with excludeTables.");
        };
    }

    /** The text of a FLOAT has only six digits, and that of its zero no sign. */
    private static String floating(Column column) {
        if (column.dataType().equals("double")) {
            return column.quoted();
        }
        return (column.isPlainFloating() ? "IF(%1$s = 0 AND ATAN2(%1$s, -1) < 0, %2$s, %1$s + 0e0)" : "%1$s + 0e0")
                .formatted(column.quoted(), DoubleText.NEGATIVE_FLOAT_ZERO);
    }

    /** Text that the dump's character set might not hold travels as its stored bytes. */
    private Field text(Column column) {
        String wanted = options.characterSet();
        if (wanted.equals("utf8mb4") && oversight.converts(column.charset())) {
            return new Field(column.name(), "CONVERT(" + column.quoted() + " USING utf8mb4)", Encoding.TEXT, "");
        }
        if (wanted.equals("utf8mb4") ? WITHIN_UTF8MB4.contains(column.charset()) : wanted.equals(column.charset())) {
            boolean converts = wanted.equals("utf8mb4") && column.charset().equals("latin1");
            return new Field(
                    column.name(),
                    converts ? "CONVERT(" + column.quoted() + " USING utf8mb4)" : column.quoted(),
                    Encoding.TEXT,
                    "");
        }
        return new Field(column.name(), column.quoted(), Encoding.BASE64, "FROM_BASE64");
    }

    private static String fold(String partition) {
        return partition.toLowerCase(Locale.ROOT);
    }
}
