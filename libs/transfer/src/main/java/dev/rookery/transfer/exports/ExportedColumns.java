package dev.rookery.transfer.exports;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.value.Shapes;
import dev.rookery.masking.value.Taint;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.format.RowEncoder.Encoding;
import dev.rookery.transfer.option.ExportOptions;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.NamedTable;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.util.List;
import java.util.Set;

/** The one place that decides which columns an export takes, and what is selected for each. */
final class ExportedColumns {
    private static final String UTF8 = "utf8mb4";
    private static final Set<String> WITHIN_UTF8 = Set.of(UTF8, "utf8mb3", "utf8");

    /**
     * @param expression what is selected
     * @param decoding how an import turns the text into the value; empty if it is the value
     */
    record Field(Column column, String expression, Encoding encoding, String decoding, Taint taint) {
        Field(Column column, String expression, Encoding encoding, String decoding) {
            this(column, expression, encoding, decoding, Taint.CLEAR);
        }

        /** Whether users wrote it, so that it may look like a formula. */
        boolean isText() {
            return encoding == Encoding.TEXT && column.family() != Column.Family.TEMPORAL;
        }
    }

    private final Session session;
    private final String rows;
    private final ExportOptions options;
    private final Attempt attempt;

    /** @param rows the FROM and WHERE clauses of the export, the latter open for another AND */
    ExportedColumns(Session session, String rows, ExportOptions options, Attempt attempt) {
        this.session = session;
        this.rows = rows;
        this.options = options;
        this.attempt = attempt;
    }

    /** A generated column is left out, as no import could store it. */
    List<Field> of(NamedTable source, ExportMask mask) {
        List<Column> columns =
                source.table() == null ? source.columns() : source.table().storedColumns();
        List<String> masked = columns.stream()
                .filter(column -> !mask.of(column).isClear())
                .map(Column::quoted)
                .toList();
        if (!masked.isEmpty()) {
            attempt.warn("The connection is masked, so the file does not hold the true values of " + Names.list(masked)
                    + ".");
        }
        return columns.stream()
                .map(column -> mask.of(column).isClear() ? field(column) : masked(column, mask.of(column)))
                .toList();
    }

    /** No more of a value leaves the server than its shape needs, which is always less than one piece. */
    private Field masked(Column column, Taint taint) {
        boolean partly = options.characterSet().equals(UTF8)
                && !Set.of(Column.Family.BYTES, Column.Family.PACKED, Column.Family.JSON)
                        .contains(column.family());
        String expression = taint.level() != Taint.Level.BARE
                ? Names.literal(Shapes.FULL)
                : "LEFT(CONVERT(%s USING utf8mb4), 1000)"
                        .formatted(partly ? column.quoted() : "REPEAT('*', LENGTH(" + column.quoted() + ") > 0)");
        return new Field(column, expression, Encoding.TEXT, "", taint);
    }

    private Field field(Column column) {
        String name = column.quoted();
        if (column.columnType().startsWith("year(2)")) {
            return plain(column, "IF(YEAR(%1$s) = 1900, '0000', YEAR(%1$s))".formatted(name), Encoding.TEXT);
        }
        if (options.sheet() && column.dataType().equals("bit")) {
            return plain(column, "CAST(" + name + " AS UNSIGNED)", Encoding.NUMBER);
        }
        if (options.sheet() && options.tzUtc() && column.dataType().equals("timestamp")) {
            // No option goes with such a file, so each value says its zone.
            return plain(column, "CONCAT(%1$s, IF(YEAR(%1$s) = 0, '', 'Z'))".formatted(name), Encoding.TEXT);
        }
        return switch (column.family()) {
            case INTEGER, DECIMAL -> plain(column, name, Encoding.NUMBER);
            // The text of a FLOAT without a scale has only six digits.
            case FLOATING ->
                plain(column, column.columnType().matches("float( .*)?") ? name + " + 0e0" : name, Encoding.NUMBER);
            case TEMPORAL, ADDRESS -> plain(column, name, Encoding.TEXT);
            case BYTES, PACKED -> new Field(column, name, Encoding.BASE64, "FROM_BASE64");
            case TEXT, CHOICE, JSON -> text(column);
            case UNKNOWN ->
                throw new RookeryException(
                        ErrorCode.UNSUPPORTED,
                        "The column %s has the type %s, which Rookery does not know."
                                .formatted(name, column.dataType()),
                        "Export a view that casts it or leaves it out.");
        };
    }

    /** The server puts a question mark for what it cannot convert, so the rows are asked first whether it can. */
    private Field text(Column column) {
        String name = column.quoted();
        String own = column.charset().isEmpty() ? UTF8 : column.charset();
        String wanted = options.characterSet();
        if (wanted.equals("binary") || wanted.equals(own) || (wanted.equals(UTF8) && WITHIN_UTF8.contains(own))) {
            return plain(column, name, Encoding.TEXT);
        }
        String converted = "CONVERT(%s USING %s)".formatted(name, Names.quote(wanted));
        if ((wanted.equals(UTF8) && own.equals("latin1"))
                || session.query("SELECT 1 %s AND CAST(CONVERT(%s USING %s) AS BINARY) <> CAST(%s AS BINARY) LIMIT 1"
                                .formatted(rows, converted, own, name))
                        .isEmpty()) {
            return plain(column, converted, Encoding.TEXT);
        }
        String problem =
                "The column %s (%s) holds text that would not come back unchanged from %s".formatted(name, own, wanted);
        if (options.sheet() || !wanted.equals(UTF8)) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    problem + ".",
                    wanted.equals(UTF8)
                            ? "Give a dialect, in which such a column is written as the Base64 of its bytes."
                            : "Leave defaultCharacterSet out.");
        }
        attempt.warn(problem + ", so it is written as the Base64 of its bytes.");
        return new Field(column, name, Encoding.BASE64, "FROM_BASE64");
    }

    private static Field plain(Column column, String expression, Encoding encoding) {
        return new Field(column, expression, encoding, "");
    }
}
