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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares two definitions of a table by their columns, keys and constraints, which both vendors show alike. */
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
        // The server names the checks that a rewrite adds.
        checks(expected).stream()
                .filter(name -> !checks(found).contains(name))
                .forEach(name -> differences.add("lacks the check " + name));
        if (differences.isEmpty() && !columns(expected).equals(columns(found))) {
            differences.add("has its columns in another order");
        }
        String engine = option(expected.tokens(), "ENGINE");
        if (!engine.equalsIgnoreCase(option(found.tokens(), "ENGINE"))) {
            differences.add("has another engine than " + engine);
        }
        if (!partitions(expected).equals(partitions(found))) {
            differences.add("is partitioned in another way");
        }
        if (found.autoIncrement().max(BigInteger.ONE).compareTo(expected.autoIncrement()) < 0) {
            differences.add("has AUTO_INCREMENT at %s, below the source's %s"
                    .formatted(found.autoIncrement(), expected.autoIncrement()));
        }
        return differences;
    }

    /** Of a table or a schema; empty if the definition does not state it. */
    static String option(Tokens create, String name) {
        int at = create.find(0, name);
        return at < 0 ? "" : create.name(create.type(at + 1) == TokenType.EQUAL ? at + 2 : at + 1);
    }

    /** The method, then the count or the names. */
    private static List<String> partitions(CreateTable table) {
        Tokens sql = table.tokens();
        int by = sql.find(0, "PARTITION", "BY");
        if (by < 0) {
            return List.of();
        }
        return IntStream.range(by, sql.size())
                .filter(at -> sql.is(at, "PARTITION")
                        || (sql.is(at, "PARTITIONS") && !sql.name(at + 1).equals("1")))
                .mapToObj(at -> sql.name(at == by ? at + 2 : at + 1).toLowerCase(Locale.ROOT))
                .toList();
    }

    private static List<String> columns(CreateTable table) {
        return table.elements(Role.COLUMN).stream().map(Element::name).toList();
    }

    private static List<String> parts(CreateTable table) {
        return table.elements().stream()
                .filter(element -> element.role() != Role.OTHER)
                .map(element -> switch (element.role()) {
                    case COLUMN -> "column " + element.name() + " " + type(element.tokens());
                    case PRIMARY_KEY -> "primary key on " + keyParts(element);
                    case FOREIGN_KEY ->
                        "foreign key %s from %s to %s %s%s"
                                .formatted(
                                        element.name(),
                                        element.columns(),
                                        element.referencedTable(),
                                        element.referencedColumns(),
                                        actions(element.tokens()));
                    case UNIQUE_KEY -> "unique key " + element.name() + " on " + keyParts(element);
                    case KEY, FULLTEXT_KEY, OTHER ->
                        element.role().name().toLowerCase(Locale.ROOT).replace('_', ' ') + " " + element.name() + " on "
                                + element.columns();
                })
                .toList();
    }

    private static List<String> checks(CreateTable table) {
        return table.elements(Role.OTHER).stream()
                .map(Element::tokens)
                .filter(check -> check.is(0, "CONSTRAINT"))
                .map(check -> check.name(1))
                .toList();
    }

    /** With the length of each prefix, which decides what counts as a duplicate. */
    private static List<String> keyParts(Element key) {
        return key.tokens().group(key.tokens().find(0, TokenType.OPEN)).stream()
                .map(part -> part.name(0).toLowerCase(Locale.ROOT)
                        + (part.type(1) == TokenType.OPEN ? "(" + part.name(2) + ")" : ""))
                .toList();
    }

    /** RESTRICT and NO ACTION are the same to InnoDB, and each server leaves out one of them. */
    private static String actions(Tokens key) {
        return Stream.of("ON DELETE CASCADE", "ON DELETE SET NULL", "ON UPDATE CASCADE", "ON UPDATE SET NULL")
                .filter(action -> key.find(0, action.split(" ", -1)) >= 0)
                .map(action -> " " + action)
                .collect(Collectors.joining());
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
                + (required ? " not null" : "")
                + (column.find(1, "AUTO_INCREMENT") >= 0 ? " auto_increment" : "");
    }
}
