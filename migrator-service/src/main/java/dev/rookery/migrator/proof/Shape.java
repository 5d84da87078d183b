package dev.rookery.migrator.proof;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.CreateTable.Element;
import dev.rookery.transfer.sql.CreateTable.Role;
import dev.rookery.transfer.sql.Tokens;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Compares two definitions of a table by their columns, keys and foreign keys, which both vendors show alike. */
final class Shape {
    private static final Set<String> SIZED =
            Set.of("char", "varchar", "binary", "varbinary", "decimal", "bit", "time", "datetime", "timestamp");

    private Shape() {}

    static List<String> differences(CreateTable expected, CreateTable found) {
        List<String> wanted = parts(expected);
        List<String> present = parts(found);
        List<String> differences = new ArrayList<>();
        wanted.stream().filter(part -> !present.contains(part)).forEach(part -> differences.add("lacks the " + part));
        present.stream()
                .filter(part -> !wanted.contains(part))
                .forEach(part -> differences.add("has the extra " + part));
        if (differences.isEmpty() && !columns(expected).equals(columns(found))) {
            differences.add("has its columns in another order");
        }
        if (found.autoIncrement().max(BigInteger.ONE).compareTo(expected.autoIncrement()) < 0) {
            differences.add("has AUTO_INCREMENT at %s, below the source's %s"
                    .formatted(found.autoIncrement(), expected.autoIncrement()));
        }
        return differences;
    }

    private static List<String> columns(CreateTable table) {
        return table.elements(Role.COLUMN).stream().map(Element::name).toList();
    }

    private static List<String> parts(CreateTable table) {
        return table.elements().stream()
                .filter(element -> element.role() != Role.OTHER)
                .map(element -> switch (element.role()) {
                    case COLUMN -> "column " + element.name() + " " + type(element.tokens());
                    case PRIMARY_KEY -> "primary key on " + element.columns();
                    case FOREIGN_KEY ->
                        "foreign key %s from %s to %s %s"
                                .formatted(
                                        element.name(),
                                        element.columns(),
                                        element.referencedTable(),
                                        element.referencedColumns());
                    case UNIQUE_KEY, KEY, FULLTEXT_KEY, OTHER ->
                        element.role().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + element.name() + " on "
                                + element.columns();
                })
                .toList();
    }

    private static String type(Tokens column) {
        String written = column.name(1).toLowerCase(Locale.ROOT);
        // After an upgrade in place, MariaDB shows a column of MySQL's own JSON as longtext too.
        String name = written.equals("json") ? "longtext" : written;
        boolean sized = SIZED.contains(name) && column.type(2) == TokenType.OPEN;
        boolean required = column.find(1, "NOT", "NULL") >= 0 && column.find(1, "GENERATED") < 0;
        return name
                + (sized ? column.part(2, column.after(2)) : "")
                + (column.find(1, "UNSIGNED") >= 0 ? " unsigned" : "")
                + (required ? " not null" : "");
    }
}
