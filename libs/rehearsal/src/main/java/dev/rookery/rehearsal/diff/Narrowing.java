package dev.rookery.rehearsal.diff;

import dev.rookery.rehearsal.server.Collations;
import java.util.Map;
import java.util.Optional;

/** Tells which changes of a column cannot be proved to keep every value. */
final class Narrowing {
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
    private static final Map<String, Long> LARGE_BYTES =
            Map.of("tiny", 255L, "", 65_535L, "medium", 16_777_215L, "long", 4_294_967_295L);

    private Narrowing() {}

    /** What is lost; empty if nothing is. */
    static Optional<String> of(ColumnShape from, ColumnShape to) {
        if (to.storage() != ColumnShape.Storage.PLAIN) {
            return from.storage() == ColumnShape.Storage.PLAIN
                    ? Optional.of("its values are replaced by computed ones")
                    : Optional.empty();
        }
        if (from.storage() == ColumnShape.Storage.VIRTUAL) {
            return Optional.of("its computed values are not kept");
        }
        if (!holdsAll(from, to)) {
            return Optional.of("values that do not fit the new type are changed or refused");
        }
        if (!holdsCharacters(from, to)) {
            return Optional.of("characters that the new character set lacks are changed or refused");
        }
        if (to.has("AUTO_INCREMENT") && !from.has("AUTO_INCREMENT")) {
            return Optional.of("zeros and NULLs are renumbered");
        }
        return to.has("NOT", "NULL") && !from.has("NOT", "NULL")
                ? Optional.of("NULLs are changed or refused")
                : Optional.empty();
    }

    private static boolean holdsAll(ColumnShape from, ColumnShape to) {
        boolean keepsSign = from.has("UNSIGNED") || !to.has("UNSIGNED");
        boolean sameType = from.type().equals(to.type());
        return switch (from.type()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> keepsSign && valueBits(to) >= valueBits(from);
            case "decimal" ->
                keepsSign
                        && sameType
                        && argument(to, 1) >= argument(from, 1)
                        && argument(to, 0) - argument(to, 1) >= argument(from, 0) - argument(from, 1);
            case "float", "double" ->
                keepsSign
                        && (sameType || to.type().equals("double"))
                        && (to.arguments().isEmpty() || to.arguments().equals(from.arguments()));
            case "char", "varchar" ->
                to.type().endsWith("text")
                        ? bytes(to) >= 4 * argument(from, 0)
                        : (sameType || to.type().equals("varchar")) && argument(to, 0) >= argument(from, 0);
            case "tinytext", "text", "mediumtext", "longtext" ->
                to.type().endsWith("text")
                        && (to.type().equals("longtext")
                                || bytes(to) >= (charset(from).equals(charset(to)) ? 1 : 4) * bytes(from));
            case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" ->
                (to.type().equals("varbinary") || to.type().endsWith("blob"))
                        ? bytes(to) >= bytes(from)
                        : sameType && bytes(to) == bytes(from);
            case "enum", "set" -> sameType && to.arguments().containsAll(from.arguments());
            case "date" -> sameType || to.type().equals("datetime");
            case "datetime", "timestamp", "time", "bit" -> sameType && argument(to, 0) >= argument(from, 0);
            default -> sameType && to.arguments().equals(from.arguments());
        };
    }

    private static boolean holdsCharacters(ColumnShape from, ColumnShape to) {
        return charset(from).equals(charset(to))
                || (charset(to).equals("utf8mb4") && !charset(from).equals("binary"));
    }

    private static String charset(ColumnShape column) {
        return Collations.charsetOf(column.collation());
    }

    /** Below any integer's for another type. */
    private static int valueBits(ColumnShape column) {
        return INTEGER_BITS.getOrDefault(column.type(), 0) - (column.has("UNSIGNED") ? 0 : 1);
    }

    private static long bytes(ColumnShape column) {
        return LARGE_BYTES.getOrDefault(column.type().replaceFirst("(text|blob)$", ""), argument(column, 0));
    }

    private static long argument(ColumnShape column, int index) {
        return index < column.arguments().size()
                ? Long.parseLong(column.arguments().get(index))
                : 0;
    }
}
