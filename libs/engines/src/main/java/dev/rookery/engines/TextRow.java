package dev.rookery.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A row of one of Rookery's own small queries, read as text by column label. */
public final class TextRow {
    private final Map<String, Integer> positions;
    private final List<@Nullable String> values = new ArrayList<>();

    private TextRow(Map<String, Integer> positions) {
        this.positions = positions;
    }

    /** Runs a query whose placeholders all take text. */
    public static List<TextRow> query(SqlSession session, String sql, String... parameters) {
        Collector rows = new Collector();
        List<Parameter> bound =
                Stream.of(parameters).<Parameter>map(Parameter.Text::new).toList();
        session.execute(SqlStatement.of(sql.getBytes(UTF_8), session.syntax(), bound), rows);
        return rows.rows();
    }

    /** The rows that agree in the labelled columns, by those values, in order of first appearance. */
    public static Map<List<String>, List<TextRow>> groups(List<TextRow> rows, String... labels) {
        return rows.stream()
                .collect(Collectors.groupingBy(
                        row -> Stream.of(labels).map(row::text).toList(), LinkedHashMap::new, Collectors.toList()));
    }

    public static List<String> texts(List<TextRow> rows, String label) {
        return rows.stream().map(row -> row.text(label)).toList();
    }

    public static List<@Nullable String> optionals(List<TextRow> rows, String label) {
        return rows.stream().<@Nullable String>map(row -> row.optional(label)).toList();
    }

    /** Null also where this version of the server has no such column. */
    public @Nullable String optional(String label) {
        Integer position = positions.get(label.toLowerCase(Locale.ROOT));
        return position == null ? null : values.get(position);
    }

    /** Empty for NULL. */
    public String text(String label) {
        return requireNonNullElse(optional(label), "");
    }

    public boolean flag(String label) {
        return text(label).equals("1");
    }

    public int number(String label) {
        return Integer.parseInt(text(label));
    }

    /** Keeps the rows that it is given. */
    public static final class Collector implements ResultSink, RowSink {
        private final Map<String, Integer> positions = new HashMap<>();
        private final List<TextRow> rows = new ArrayList<>();

        private final int most;

        public Collector() {
            this(Integer.MAX_VALUE);
        }

        public Collector(int most) {
            this.most = most;
        }

        public List<TextRow> rows() {
            return rows;
        }

        @Override
        public RowSink startResultSet(List<Column> columns) {
            for (int i = 0; i < columns.size(); i++) {
                positions.put(columns.get(i).label().toLowerCase(Locale.ROOT), i);
            }
            return this;
        }

        @Override
        public boolean startRow(int leastBytes) {
            return rows.size() < most && rows.add(new TextRow(positions));
        }

        @Override
        public void nullValue() {
            add(null);
        }

        @Override
        public void bool(boolean value) {
            add(value ? "1" : "0");
        }

        @Override
        public void integer(long value) {
            add(Long.toString(value));
        }

        @Override
        public void unsigned(long bits) {
            add(Long.toUnsignedString(bits));
        }

        @Override
        public void real(float value) {
            add(Float.toString(value));
        }

        @Override
        public void real(double value) {
            add(Double.toString(value));
        }

        @Override
        public void text(byte[] bytes, int offset, int length) {
            add(new String(bytes, offset, length, UTF_8));
        }

        @Override
        public void binary(byte[] bytes, int offset, int length) {
            text(bytes, offset, length);
        }

        @Override
        public void endRow() {}

        private void add(@Nullable String value) {
            rows.getLast().values.add(value);
        }
    }
}
