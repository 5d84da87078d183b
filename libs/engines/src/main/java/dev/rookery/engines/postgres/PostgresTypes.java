package dev.rookery.engines.postgres;

import dev.rookery.engines.Column;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.jdbc.JdbcRows;
import dev.rookery.engines.jdbc.JdbcRows.Source;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Values come as the server's text, which the driver hands over untouched as bytes. */
final class PostgresTypes {
    private PostgresTypes() {}

    // By number, since asking the driver for a type's name costs a query.
    static Source source(ResultSet rows, int column) throws SQLException {
        return switch (rows.unwrap(PgResultSet.class).getColumnOID(column)) {
            case Oid.INT2 -> new Source(Column.Type.SMALLINT, PostgresTypes::whole);
            case Oid.INT4 -> new Source(Column.Type.INT, PostgresTypes::whole);
            case Oid.INT8, Oid.OID -> new Source(Column.Type.BIGINT, PostgresTypes::whole);
            case Oid.FLOAT4 -> new Source(Column.Type.FLOAT, PostgresTypes::object);
            case Oid.FLOAT8 -> new Source(Column.Type.DOUBLE, PostgresTypes::object);
            case Oid.BOOL -> new Source(Column.Type.BOOLEAN, PostgresTypes::object);
            case Oid.BYTEA -> new Source(Column.Type.BYTES, PostgresTypes::object);
            case Oid.NUMERIC -> text(Column.Type.DECIMAL);
            case Oid.DATE -> text(Column.Type.DATE);
            case Oid.TIME, Oid.TIMETZ -> text(Column.Type.TIME);
            case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> text(Column.Type.DATETIME);
            case Oid.JSON, Oid.JSONB -> text(Column.Type.JSON);
            default -> text(Column.Type.STRING);
        };
    }

    private static Source text(Column.Type type) {
        return new Source(type, (rows, column, sink) -> JdbcRows.text(rows.getBytes(column), sink));
    }

    private static void whole(ResultSet rows, int column, RowSink sink) throws SQLException {
        long value = rows.getLong(column);
        if (rows.wasNull()) {
            sink.nullValue();
        } else {
            sink.integer(value);
        }
    }

    private static void object(ResultSet rows, int column, RowSink sink) throws SQLException {
        JdbcRows.value(rows.getObject(column), sink);
    }
}
