package dev.rookery.engines.sqlserver;

import dev.rookery.engines.Column;
import dev.rookery.engines.jdbc.JdbcRows;
import dev.rookery.engines.jdbc.JdbcRows.Source;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

/** SQL Server's values. Dates are read as java.time values, which the JVM's zone does not touch. */
final class SqlServerTypes {
    private SqlServerTypes() {}

    static Source source(ResultSetMetaData columns, int column) throws SQLException {
        int digits = Math.clamp(columns.getScale(column), 0, 7);
        String clock = "HH:mm:ss" + (digits == 0 ? "" : "." + "S".repeat(digits));
        return switch (columns.getColumnType(column)) {
            case Types.BIT -> plain(Column.Type.BOOLEAN);
            case Types.TINYINT -> plain(Column.Type.TINYINT);
            case Types.SMALLINT -> plain(Column.Type.SMALLINT);
            case Types.INTEGER -> plain(Column.Type.INT);
            case Types.BIGINT -> plain(Column.Type.BIGINT);
            case Types.DECIMAL, Types.NUMERIC, microsoft.sql.Types.MONEY, microsoft.sql.Types.SMALLMONEY ->
                plain(Column.Type.DECIMAL);
            case Types.REAL -> plain(Column.Type.FLOAT);
            case Types.FLOAT, Types.DOUBLE -> plain(Column.Type.DOUBLE);
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY -> bytes(Column.Type.BYTES);
            case microsoft.sql.Types.GEOMETRY, microsoft.sql.Types.GEOGRAPHY -> bytes(Column.Type.GEOMETRY);
            case Types.DATE -> temporal(Column.Type.DATE, LocalDate.class, "uuuu-MM-dd");
            case Types.TIME -> temporal(Column.Type.TIME, LocalTime.class, clock);
            case Types.TIMESTAMP, microsoft.sql.Types.DATETIME, microsoft.sql.Types.SMALLDATETIME ->
                temporal(Column.Type.DATETIME, LocalDateTime.class, "uuuu-MM-dd " + clock);
            case microsoft.sql.Types.DATETIMEOFFSET ->
                temporal(Column.Type.DATETIME, OffsetDateTime.class, "uuuu-MM-dd " + clock + " xxx");
            default ->
                new Source(Column.Type.STRING, (rows, index, sink) -> JdbcRows.value(rows.getString(index), sink));
        };
    }

    private static Source plain(Column.Type type) {
        return new Source(type, (rows, column, sink) -> JdbcRows.value(rows.getObject(column), sink));
    }

    private static Source bytes(Column.Type type) {
        return new Source(type, (rows, column, sink) -> JdbcRows.value(rows.getBytes(column), sink));
    }

    private static Source temporal(Column.Type type, Class<? extends TemporalAccessor> as, String pattern) {
        DateTimeFormatter format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        return new Source(type, (rows, column, sink) -> {
            TemporalAccessor value = rows.getObject(column, as);
            JdbcRows.value(value == null ? null : format.format(value), sink);
        });
    }
}
