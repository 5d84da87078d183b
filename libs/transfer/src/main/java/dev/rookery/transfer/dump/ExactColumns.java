package dev.rookery.transfer.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Puts back what SHOW CREATE TABLE spoils: it prints {@code ?} for each character beyond three bytes of UTF-8 in a
 * default or in a member of an ENUM or SET, and six digits of a FLOAT's default.
 */
final class ExactColumns {
    private static final int FLOAT_DIGITS = 6;

    private final Session session;
    private final Table table;
    private final Consumer<String> warnings;

    ExactColumns(Session session, Table table, Consumer<String> warnings) {
        this.session = session;
        this.table = table;
        this.warnings = warnings;
    }

    CreateTable restore(CreateTable shown) {
        return shown.withElements(shown.elements().stream()
                .map(element -> element.role() != CreateTable.Role.COLUMN
                        ? element.tokens()
                        : table.column(element.name())
                                .filter(column -> !column.generated())
                                .map(column -> withDefault(withMembers(element.tokens(), column), column))
                                .orElse(element.tokens()))
                .toList());
    }

    private Tokens withMembers(Tokens definition, Column column) {
        if (column.family() != Column.Family.CHOICE) {
            return definition;
        }
        Tokens result = definition;
        for (int at = 3; at < definition.after(2); at += 2) {
            if (mayBeSpoiled(definition, at, column)) {
                int position = (at - 3) / 2;
                Optional<byte[]> member = member(
                        column,
                        column.dataType().equals("enum")
                                ? BigInteger.valueOf(position + 1L)
                                : BigInteger.ONE.shiftLeft(position));
                result = exact(result, at, member, "a member", column);
            }
        }
        return result;
    }

    private Optional<byte[]> member(Column column, BigInteger number) {
        String name = table.id().quoted();
        // MySQL has no way to ask but through a row that holds the member.
        String sql = session.version().isMariaDb(10, 3)
                ? "BEGIN NOT ATOMIC DECLARE v TYPE OF %s.%s; SET v = %s; SELECT v; END"
                        .formatted(name, column.quoted(), number)
                : "SELECT %1$s FROM %2$s WHERE %1$s + 0 = %3$s LIMIT 1".formatted(column.quoted(), name, number);
        return session.query(sql).stream().findFirst().map(row -> row.bytes(0));
    }

    private Tokens withDefault(Tokens definition, Column column) {
        int at = definition.find(1, "DEFAULT") + 1;
        if (at == 0) {
            return definition;
        }
        if (column.dataType().equals("float") && !column.columnType().contains(",")) {
            return withFloatDefault(definition, definition.type(at) == TokenType.MINUS ? at + 1 : at, column);
        }
        // The default of a TEXT column is an expression, which is shown as written.
        boolean stored = column.dataType().endsWith("char") || column.family() == Column.Family.CHOICE;
        return stored && mayBeSpoiled(definition, at, column)
                ? exact(definition, at, defaultOf("DEFAULT(" + column.quoted() + ")"), "the default", column)
                : definition;
    }

    private Tokens withFloatDefault(Tokens definition, int at, Column column) {
        if (!List.of(TokenType.INTEGER, TokenType.DECIMAL, TokenType.STRING).contains(definition.type(at))) {
            return definition;
        }
        BigDecimal shown = new BigDecimal(definition.name(at));
        String sign = definition.type(at - 1) == TokenType.MINUS ? "-" : "";
        Optional<String> exact =
                defaultOf(sign + "DEFAULT(" + column.quoted() + ") + 0e0").map(bytes -> new String(bytes, UTF_8));
        if (exact.isEmpty() && shown.stripTrailingZeros().precision() >= FLOAT_DIGITS) {
            warnUnknown("the default", column);
        }
        return exact.filter(value -> Float.parseFloat(value) != shown.floatValue())
                .map(value -> definition.replace(at, at + 1, value))
                .orElse(definition);
    }

    /** In an empty table, only a nullable column gives its default away. */
    private Optional<byte[]> defaultOf(String expression) {
        Row row = session.query("SELECT %s FROM (SELECT 1) AS `rookery one` LEFT JOIN %s ON TRUE LIMIT 1"
                        .formatted(expression, table.id().quoted()))
                .getFirst();
        return row.isNull(0) ? Optional.empty() : Optional.of(row.bytes(0));
    }

    private Tokens exact(Tokens definition, int at, Optional<byte[]> value, String what, Column column) {
        if (value.isEmpty()) {
            warnUnknown(what, column);
        }
        return value.filter(bytes -> !Arrays.equals(bytes, definition.name(at).getBytes(UTF_8)))
                .map(bytes -> definition.replace(at, at + 1, Names.hex(bytes)))
                .orElse(definition);
    }

    private static boolean mayBeSpoiled(Tokens definition, int at, Column column) {
        return definition.type(at) == TokenType.STRING
                && definition.name(at).contains("?")
                && List.of("utf8mb4", "binary").contains(column.charset());
    }

    private void warnUnknown(String what, Column column) {
        warnings.accept(
                "The server may show %s of %s.%s inexactly, and no row tells the true value. Check it after a load."
                        .formatted(what, table.id().quoted(), column.quoted()));
    }
}
