package dev.rookery.engines.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.rookery.engines.Column;
import dev.rookery.engines.RowSink;
import dev.rookery.engines.jdbc.JdbcRows;
import dev.rookery.engines.jdbc.JdbcRows.Source;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Values come as the server's text, which the driver hands over untouched as bytes. */
final class PostgresTypes {
    private static final byte[] TINY = "0.000".getBytes(ISO_8859_1);

    // One class and not a lambda each, so that the JIT can inline it into the loop over a row.
    private enum Form implements JdbcRows.Reader {
        TEXT,
        WHOLE,
        REAL,
        BINARY,
        OBJECT;

        @Override
        public void read(ResultSet rows, int column, RowSink sink) throws SQLException {
            switch (this) {
                case TEXT -> JdbcRows.text(rows.getBytes(column), sink);
                case WHOLE -> whole(rows.getBytes(column), sink);
                case REAL -> real(rows, column, sink);
                case BINARY -> binary(rows, column, sink);
                case OBJECT -> object(rows, column, sink);
            }
        }
    }

    private PostgresTypes() {}

    // By number, since asking the driver for a type's name costs a query.
    static Source source(ResultSet rows, int column, boolean shortestDoubles) throws SQLException {
        return switch (rows.unwrap(PgResultSet.class).getColumnOID(column)) {
            case Oid.INT2 -> new Source(Column.Type.SMALLINT, Form.WHOLE);
            case Oid.INT4 -> new Source(Column.Type.INT, Form.WHOLE);
            case Oid.INT8, Oid.OID -> new Source(Column.Type.BIGINT, Form.WHOLE);
            case Oid.FLOAT4 -> new Source(Column.Type.FLOAT, Form.OBJECT);
            case Oid.FLOAT8 -> new Source(Column.Type.DOUBLE, shortestDoubles ? Form.REAL : Form.OBJECT);
            case Oid.BOOL -> new Source(Column.Type.BOOLEAN, Form.OBJECT);
            case Oid.BYTEA -> new Source(Column.Type.BYTES, Form.BINARY);
            case Oid.NUMERIC -> new Source(Column.Type.DECIMAL, Form.TEXT);
            case Oid.DATE -> new Source(Column.Type.DATE, Form.TEXT);
            case Oid.TIME, Oid.TIMETZ -> new Source(Column.Type.TIME, Form.TEXT);
            case Oid.TIMESTAMP, Oid.TIMESTAMPTZ -> new Source(Column.Type.DATETIME, Form.TEXT);
            case Oid.JSON, Oid.JSONB -> new Source(Column.Type.JSON, Form.TEXT);
            default -> new Source(Column.Type.STRING, Form.TEXT);
        };
    }

    private static void whole(byte @Nullable [] digits, RowSink sink) {
        if (digits == null) {
            sink.nullValue();
        } else {
            sink.integerDigits(digits);
        }
    }

    private static void real(ResultSet rows, int column, RowSink sink) throws SQLException {
        byte[] digits = rows.getBytes(column);
        if (digits != null && isAsJavaWrites(digits)) {
            sink.realDigits(digits);
        } else {
            object(rows, column, sink);
        }
    }

    /** Java writes a fraction and no exponent from 0.001 to below ten million. */
    private static boolean isAsJavaWrites(byte[] digits) {
        int start = digits[0] == '-' ? 1 : 0;
        int point = start;
        while (point < digits.length && digits[point] != '.') {
            point++;
        }
        int end = digits.length;
        // An exponent has a sign and two or three digits.
        boolean exponent = (end > 4 && digits[end - 4] == 'e') || (end > 5 && digits[end - 5] == 'e');
        return point < end
                && point - start <= 7
                && !exponent
                && !Arrays.equals(digits, start, Math.min(start + TINY.length, end), TINY, 0, TINY.length);
    }

    private static void binary(ResultSet rows, int column, RowSink sink) throws SQLException {
        String text = rows.getString(column);
        // The other form is that of bytea_output = escape.
        if (text != null && text.startsWith("\\x")) {
            sink.hexDigits(text.getBytes(ISO_8859_1), 2, text.length() - 2);
        } else {
            object(rows, column, sink);
        }
    }

    private static void object(ResultSet rows, int column, RowSink sink) throws SQLException {
        JdbcRows.value(rows.getObject(column), sink);
    }
}
