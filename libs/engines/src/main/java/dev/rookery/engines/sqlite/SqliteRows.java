package dev.rookery.engines.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Passes on a SQLite result. There the type belongs to each value, whatever its column declares. */
final class SqliteRows {
    private SqliteRows() {}

    /** {@code mayStop}: the statement changes nothing, so rows that nobody wants need not be made. */
    static void stream(ResultSet rows, ResultSink results, boolean mayStop) throws SQLException {
        ResultSetMetaData metadata = rows.getMetaData();
        List<Column> columns = new ArrayList<>();
        for (int i = 1; i <= metadata.getColumnCount(); i++) {
            Column.Type type = type(metadata.getColumnTypeName(i));
            columns.add(new Column(
                    metadata.getColumnLabel(i), type, type.isNumeric() ? Set.of(Column.Flag.NUM) : Set.of()));
        }
        RowSink sink = results.startResultSet(columns);
        boolean wanted = true;
        while ((wanted || !mayStop) && rows.next()) {
            wanted = wanted && sink.startRow(0);
            if (wanted) {
                for (int i = 1; i <= columns.size(); i++) {
                    value(rows, i, sink);
                }
                sink.endRow();
            }
        }
    }

    private static void value(ResultSet rows, int column, RowSink sink) throws SQLException {
        switch (rows.getObject(column)) {
            case null -> sink.nullValue();
            case Double real -> sink.real(real.doubleValue());
            case Number whole -> sink.integer(whole.longValue());
            case byte[] bytes -> sink.binary(bytes, 0, bytes.length);
            default -> {
                // Having been read as text, the value is UTF-8 in any database; the bytes show if it is damaged.
                byte[] text = requireNonNullElse(rows.getBytes(column), new byte[0]);
                sink.text(text, 0, text.length);
            }
        }
    }

    /** By SQLite's rules of affinity, with the declared names that say more. */
    private static Column.Type type(String declared) {
        if (declared.contains("INT")) {
            return Column.Type.BIGINT;
        }
        return switch (declared) {
            case "BLOB" -> Column.Type.BYTES;
            case "REAL", "FLOAT", "DOUBLE", "DOUBLE PRECISION" -> Column.Type.DOUBLE;
            case "NUMERIC", "DECIMAL" -> Column.Type.DECIMAL;
            case "BOOLEAN" -> Column.Type.TINYINT;
            case "DATE" -> Column.Type.DATE;
            case "TIME" -> Column.Type.TIME;
            case "DATETIME", "TIMESTAMP" -> Column.Type.DATETIME;
            case "JSON" -> Column.Type.JSON;
            default -> Column.Type.STRING;
        };
    }
}
