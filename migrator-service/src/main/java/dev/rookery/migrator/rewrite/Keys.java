package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.CreateTable.Element;
import dev.rookery.transfer.sql.CreateTable.Role;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Rules about one key or constraint of a table. */
final class Keys {
    private static final int LONGEST_STEM = 54;

    private Keys() {}

    static List<Tokens> multiValued(Element element, CreateTable table, Site site) {
        Tokens key = element.tokens();
        if (!element.isKey() || IntStream.range(0, key.size()).noneMatch(at -> key.is(at, "ARRAY"))) {
            return List.of(key);
        }
        if (element.role() == Role.UNIQUE_KEY) {
            site.cannotLoad(
                    Feature.MULTI_VALUED_INDEXES,
                    Feature.MULTI_VALUED_INDEXES.error,
                    "The unique key " + element.name() + " is on a JSON array, and MariaDB could not enforce it.");
        } else {
            site.signOff(
                    Feature.MULTI_VALUED_INDEXES,
                    "The key " + element.name() + " is on a JSON array. Searches in it will scan the table.",
                    "Dropped");
        }
        return List.of();
    }

    /** Each expression becomes a column. The server shows keys after all columns, so the new ones come last. */
    static List<Tokens> functional(Element element, CreateTable table, Site site) {
        Tokens key = element.tokens();
        if (!element.isKey()) {
            return List.of(key);
        }
        int open = key.find(0, TokenType.OPEN);
        List<Tokens> parts = new ArrayList<>(key.group(open));
        List<Tokens> result = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Tokens part = parts.get(i);
            if (part.type(0) != TokenType.OPEN) {
                continue;
            }
            Optional<String> type = site.source.typeOfKeyPart(site.object(), element.name(), i);
            if (type.isEmpty()) {
                site.cannotLoad(
                        Feature.FUNCTIONAL_INDEXES,
                        Feature.FUNCTIONAL_INDEXES.error,
                        "The source does not tell the type of the expression in the key " + element.name() + ".");
                return List.of();
            }
            String column = freeName(element.name(), i, table);
            result.add(Tokens.of("\n  " + column + " " + type.get() + " GENERATED ALWAYS AS "
                    + part.part(0, part.after(0)) + " VIRTUAL INVISIBLE"));
            parts.set(i, part.replace(0, part.after(0), column));
            site.signOff(
                    Feature.FUNCTIONAL_INDEXES,
                    "The key " + element.name()
                            + " is on an expression. A query may have to name the new column to use it.",
                    "A key on the invisible virtual column " + column);
        }
        result.add(result.isEmpty() ? key : key.withItems(open, key.after(open) - 1, parts));
        return result;
    }

    static List<Tokens> invisible(Element element, CreateTable table, Site site) {
        Tokens key = element.tokens();
        int at = element.isKey() ? key.find(0, "INVISIBLE") : -1;
        if (at < 0) {
            return List.of(key);
        }
        site.info(Feature.INVISIBLE_INDEXES, "The key " + element.name() + " is invisible.", "IGNORED");
        return List.of(key.replace(at, at + 1, "IGNORED"));
    }

    static List<Tokens> fulltextParser(Element element, CreateTable table, Site site) {
        Tokens key = element.tokens();
        int at = key.find(0, "WITH", "PARSER");
        if (at < 0) {
            return List.of(key);
        }
        site.signOff(
                Feature.FULLTEXT_PARSER,
                "The key " + element.name() + " uses the parser " + key.name(at + 2)
                        + ". Text without spaces will not be found by its parts.",
                "The default parser");
        return List.of(key.replace(at, at + 3, ""));
    }

    static List<Tokens> notEnforced(Element element, CreateTable table, Site site) {
        Tokens check = element.tokens();
        if (check.find(0, "NOT", "ENFORCED") < 0) {
            return List.of(check);
        }
        site.signOff(
                Feature.NOT_ENFORCED_CHECK,
                "The check " + check.name(1) + " is not enforced, and MariaDB enforces every check.",
                "Dropped");
        return List.of();
    }

    private static String freeName(String key, int part, CreateTable table) {
        String stem = key.length() <= LONGEST_STEM
                ? key
                : key.substring(0, LONGEST_STEM - 8) + Integer.toHexString(key.hashCode());
        for (String name = stem + "_expr" + (part + 1); ; name += "_") {
            if (table.elements(Role.COLUMN).stream().map(Element::name).noneMatch(name::equalsIgnoreCase)) {
                return Names.quote(name);
            }
        }
    }
}
