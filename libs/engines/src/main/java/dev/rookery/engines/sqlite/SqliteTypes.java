package dev.rookery.engines.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.engines.Column;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.jdbc.JdbcRows;
import java.sql.ResultSet;
import java.sql.SQLException;

/** In SQLite the type belongs to each value, whatever its column declares. */
final class SqliteTypes {
    private SqliteTypes() {}

    static JdbcRows.Source source(ResultSet rows, int column) throws SQLException {
        return new JdbcRows.Source(type(rows.getMetaData().getColumnTypeName(column)), SqliteTypes::read);
    }

    private static void read(ResultSet rows, int column, RowSink sink) throws SQLException {
        Object value = rows.getObject(column);
        if (value instanceof String) {
            // Having been read as text, the value is UTF-8 in any database; the bytes show if it is damaged.
            JdbcRows.text(requireNonNullElse(rows.getBytes(column), new byte[0]), sink);
        } else {
            JdbcRows.value(value, sink);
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
