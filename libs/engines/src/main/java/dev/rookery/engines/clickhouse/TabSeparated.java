package dev.rookery.engines.clickhouse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.jdbc.JdbcRows;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads ClickHouse's tab-separated format, the one in which no setting changes a value and strings keep their bytes. */
final class TabSeparated {
    static final String FORMAT = "TabSeparatedWithNamesAndTypes";

    private static final Pattern WRAPPERS =
            Pattern.compile("^(?:(?:Nullable|LowCardinality)\\(|SimpleAggregateFunction\\(\\w+, )+");
    private static final Pattern DECIMAL = Pattern.compile("Decimal\\(\\d+, (\\d+)\\).*");
    private static final String ESCAPES = "bfrnt0";
    private static final String ESCAPED = "\b\f\r\n\t\0";

    private final InputStream input;
    private final byte[] block = new byte[64 * 1024];
    private int blockAt;
    private int blockEnd;
    private byte[] field = new byte[1024];
    private int length;
    private boolean isNull;

    /** {@code composite}: an array, tuple or map, whose text has its own quotes and is not escaped again. */
    private record Kind(Column.Type type, int scale, boolean composite) {
        static Kind of(String declared) {
            String type = WRAPPERS.matcher(declared).replaceFirst("");
            Matcher decimal = DECIMAL.matcher(type);
            if (decimal.matches()) {
                return new Kind(Column.Type.DECIMAL, Integer.parseInt(decimal.group(1)), false);
            }
            String name = type.split("[()]", 2)[0];
            Column.Type known = switch (name) {
                case "Float32", "BFloat16" -> Column.Type.FLOAT;
                case "Float64" -> Column.Type.DOUBLE;
                case "Bool" -> Column.Type.BOOLEAN;
                case "Date", "Date32" -> Column.Type.DATE;
                case "DateTime", "DateTime64" -> Column.Type.DATETIME;
                case "Enum8", "Enum16" -> Column.Type.ENUM;
                case "JSON" -> Column.Type.JSON;
                default -> name.matches("U?Int\\d+") ? Column.Type.BIGINT : Column.Type.STRING;
            };
            return new Kind(known, 0, Set.of("Array", "Tuple", "Map", "Nested").contains(name));
        }
    }

    private TabSeparated(InputStream input) {
        this.input = input;
    }

    /** A statement without a result has an empty body. */
    static void stream(InputStream body, ResultSink results) throws IOException {
        TabSeparated reader = new TabSeparated(body);
        if (!reader.hasMore()) {
            return;
        }
        List<String> labels = reader.line();
        List<Kind> kinds = reader.line().stream().map(Kind::of).toList();
        List<Column> columns = IntStream.range(0, labels.size())
                .mapToObj(i -> new Column(
                        labels.get(i),
                        kinds.get(i).type(),
                        kinds.get(i).type().isNumeric() ? Set.of(Column.Flag.NUM) : Set.<Column.Flag>of()))
                .toList();
        boolean rowMayBeEmpty = kinds.size() == 1
                && Set.of(Column.Type.STRING, Column.Type.ENUM)
                        .contains(kinds.getFirst().type());
        RowSink sink = results.startResultSet(columns);
        while (reader.hasMore()) {
            // An empty line goes before the row of WITH TOTALS, which must not pass for data.
            if (!rowMayBeEmpty && reader.block[reader.blockAt] == '\n') {
                reader.blockAt++;
                sink = results.startResultSet(columns);
            } else if (sink.startRow(0)) {
                reader.row(kinds, sink);
            } else {
                return;
            }
        }
    }

    private List<String> line() throws IOException {
        List<String> fields = new ArrayList<>();
        for (boolean more = true; more; ) {
            more = readField(false);
            fields.add(text());
        }
        return fields;
    }

    private void row(List<Kind> kinds, RowSink sink) throws IOException {
        for (int i = 0; i < kinds.size(); i++) {
            if (readField(kinds.get(i).composite()) != (i < kinds.size() - 1)) {
                throw new IOException("A row does not have " + kinds.size() + " values");
            }
            if (isNull) {
                sink.nullValue();
            } else {
                value(kinds.get(i), sink);
            }
        }
        sink.endRow();
    }

    private void value(Kind kind, RowSink sink) {
        switch (kind.type()) {
            case BIGINT -> {
                BigInteger whole = new BigInteger(text());
                JdbcRows.value(whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole.toString(), sink);
            }
            case FLOAT -> sink.real(Float.parseFloat(javaNumber()));
            case DOUBLE -> sink.real(Double.parseDouble(javaNumber()));
            // The server drops trailing zeros.
            case DECIMAL -> JdbcRows.value(new BigDecimal(text()).setScale(kind.scale()), sink);
            case BOOLEAN -> sink.bool(Boolean.parseBoolean(text()));
            default -> sink.textOrBinary(field, 0, length);
        }
    }

    private String javaNumber() {
        return text().replace("inf", "Infinity").replace("nan", "NaN");
    }

    private String text() {
        return new String(field, 0, length, UTF_8);
    }

    /** Returns whether another field follows on the line. */
    private boolean readField(boolean keepEscapes) throws IOException {
        length = 0;
        isNull = false;
        for (byte next = take(); ; next = take()) {
            if (next == '\t' || next == '\n') {
                return next == '\t';
            }
            if (next == '\\' && !keepEscapes) {
                next = take();
                isNull = next == 'N';
                int named = ESCAPES.indexOf(next);
                next = named < 0 ? next : (byte) ESCAPED.charAt(named);
            }
            if (length == field.length) {
                field = Arrays.copyOf(field, 2 * length);
            }
            field[length++] = next;
        }
    }

    private byte take() throws IOException {
        if (!hasMore()) {
            throw new IOException("The reply ends in the middle of a row");
        }
        return block[blockAt++];
    }

    private boolean hasMore() throws IOException {
        if (blockAt == blockEnd) {
            blockAt = 0;
            blockEnd = Math.max(0, input.read(block));
        }
        return blockAt < blockEnd;
    }
}
