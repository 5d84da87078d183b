package dev.rookery.engines.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.Column;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.RowSink;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Passes a JDBC result set to a sink. */
public final class JdbcRows {
    private JdbcRows() {}

    /** Reads one column's value from the current row. */
    public interface Reader {
        void read(ResultSet rows, int column, RowSink sink) throws SQLException;
    }

    public record Source(Column.Type type, Reader reader) {}

    /** How an engine's columns are typed and read. */
    public interface Types {
        Source of(ResultSet rows, int column) throws SQLException;
    }

    /** Decides, for each row after the last that is wanted, whether to go on reading. */
    public interface Draining {
        boolean goOn() throws SQLException;
    }

    /** Returns the number of rows read. */
    public static long stream(ResultSet rows, Types types, ResultSink results, Draining draining) throws SQLException {
        ResultSetMetaData metadata = rows.getMetaData();
        List<Column> columns = new ArrayList<>();
        Reader[] readers = new Reader[metadata.getColumnCount()];
        for (int i = 0; i < readers.length; i++) {
            Source source = types.of(rows, i + 1);
            readers[i] = source.reader();
            columns.add(new Column(
                    metadata.getColumnLabel(i + 1),
                    source.type(),
                    source.type().isNumeric() ? Set.of(Column.Flag.NUM) : Set.of()));
        }
        RowSink sink = results.startResultSet(columns);
        long count = 0;
        boolean wanted = true;
        while ((wanted || draining.goOn()) && rows.next()) {
            count++;
            wanted = wanted && sink.startRow(0);
            if (wanted) {
                readRow(rows, readers, sink);
            }
        }
        return count;
    }

    private static void readRow(ResultSet rows, Reader[] readers, RowSink sink) throws SQLException {
        for (int i = 0; i < readers.length; i++) {
            readers[i].read(rows, i + 1, sink);
        }
        sink.endRow();
    }

    /** Passes on a value as the driver made it. Anything that is no number, truth value or bytes is text. */
    public static void value(@Nullable Object value, RowSink sink) {
        switch (value) {
            case null -> sink.nullValue();
            case Boolean truth -> sink.bool(truth);
            case Double real -> sink.real(real.doubleValue());
            case Float real -> sink.real(real.floatValue());
            case BigDecimal decimal -> value(decimal.toPlainString(), sink);
            case Number whole -> sink.integer(whole.longValue());
            case byte[] bytes -> sink.binary(bytes, 0, bytes.length);
            default -> text(value.toString().getBytes(UTF_8), sink);
        }
    }

    public static void text(byte @Nullable [] utf8, RowSink sink) {
        if (utf8 == null) {
            sink.nullValue();
        } else {
            sink.text(utf8, 0, utf8.length);
        }
    }
}
