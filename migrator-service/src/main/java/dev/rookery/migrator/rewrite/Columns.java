package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.CreateTable.Element;
import dev.rookery.transfer.sql.CreateTable.Role;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/** Rules about one column of a table. */
final class Columns {
    private static final int UNKNOWN_TYPE = 4161;
    private static final int GENERATED_PRIMARY_KEY = 1903;

    private Columns() {}

    static List<Tokens> type(Element element, CreateTable table, Site site) {
        Tokens column = element.tokens();
        if (element.role() == Role.COLUMN && column.is(1, "JSON")) {
            site.signOff(
                    Feature.JSON_COLUMNS,
                    "The column " + element.name() + " is JSON, and will compare and sort as text.",
                    "LONGTEXT in utf8mb4_bin, with a validity check");
        } else if (element.role() == Role.COLUMN && column.is(1, "VECTOR") && !site.target.hasVectors()) {
            site.cannotLoad(
                    Feature.UNSUPPORTED_TYPE,
                    UNKNOWN_TYPE,
                    "The column " + element.name() + " is a VECTOR, which the target lacks.");
        }
        return List.of(column);
    }

    /** MariaDB lets a generated column say nothing about NULL. */
    static List<Tokens> generated(Element element, CreateTable table, Site site) {
        Tokens column = element.tokens();
        if (!isGenerated(element)) {
            return List.of(column);
        }
        String name = element.name().toLowerCase(Locale.ROOT);
        if (table.elements(Role.PRIMARY_KEY).stream()
                .anyMatch(key -> key.columns().contains(name))) {
            site.cannotLoad(
                    Feature.GENERATED_COLUMNS,
                    GENERATED_PRIMARY_KEY,
                    "The generated column " + element.name() + " is in the primary key.");
        }
        int at = column.find(1, "NULL");
        if (at < 0 || !column.is(at - 1, "NOT")) {
            return List.of(at < 0 ? column : column.replace(at, at + 1, ""));
        }
        String check = "CHECK (" + Names.quote(element.name()) + " IS NOT NULL)";
        site.info(Feature.GENERATED_COLUMNS, "The generated column " + element.name() + " is NOT NULL.", check);
        return List.of(column.replace(at - 1, at + 1, ""), Tokens.of("\n  " + check));
    }

    /** MariaDB neither stores nor indexes a value that PAD_CHAR_TO_FULL_LENGTH could change, unless it is trimmed. */
    static List<Tokens> padding(Element element, CreateTable table, Site site) {
        Tokens column = element.tokens();
        if (!isGenerated(element)) {
            return List.of(column);
        }
        Set<String> padded = table.elements(Role.COLUMN).stream()
                .filter(other -> other.tokens().is(1, "CHAR"))
                .map(other -> other.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        for (int at = column.size() - 1; at > 0; at--) {
            if (column.type(at) == TokenType.QUOTED_NAME
                    && padded.contains(column.name(at).toLowerCase(Locale.ROOT))) {
                site.info(
                        Feature.GENERATED_COLUMNS,
                        element.name() + " is computed from the CHAR column " + column.name(at) + ".",
                        "RTRIM(c), which is the same value");
                column = column.rewrite(at, at + 1, "rtrim(%s)", column.part(at, at + 1));
            }
        }
        return List.of(column);
    }

    static List<Tokens> invisible(Element element, CreateTable table, Site site) {
        Tokens column = element.tokens();
        int at = element.role() == Role.COLUMN ? column.find(1, "INVISIBLE") : -1;
        if (at < 0) {
            return List.of(column);
        }
        if (column.find(1, "NOT", "NULL") < 0
                || column.find(1, "DEFAULT") >= 0
                || column.find(1, "AUTO_INCREMENT") >= 0) {
            site.info(Feature.INVISIBLE_COLUMNS, "The column " + element.name() + " is invisible.", "Kept");
            return List.of(column);
        }
        site.signOff(
                Feature.INVISIBLE_COLUMNS,
                "MariaDB hides no NOT NULL column without a default, so SELECT * will show " + element.name() + ".",
                "Made visible");
        return List.of(column.replace(at, at + 1, ""));
    }

    /** REF_SYSTEM_ID only labels a column, so a check enforces it. */
    static List<Tokens> srid(Element element, CreateTable table, Site site) {
        Tokens column = element.tokens();
        int at = element.role() == Role.COLUMN ? column.find(1, "SRID") : -1;
        if (at < 0) {
            return List.of(column);
        }
        String id = column.name(at + 1);
        String check = "CHECK (ST_SRID(" + Names.quote(element.name()) + ") = " + id + ")";
        String detail = "The column " + element.name() + " has SRID " + id + ".";
        if (id.equals("0")) {
            site.info(Feature.SRID_COLUMNS, detail, check);
        } else {
            site.signOff(
                    Feature.SRID_COLUMNS,
                    detail + " MariaDB computes on a plane, and shows longitude before latitude.",
                    "REF_SYSTEM_ID=" + id + " and " + check);
        }
        // A label is a signed 32-bit number.
        String label = id.length() < 10 ? " REF_SYSTEM_ID=" + id : "";
        return List.of(column.replace(at, at + 2, "").insertAfter(1, label), Tokens.of("\n  " + check));
    }

    static boolean isGenerated(Element element) {
        return element.role() == Role.COLUMN && element.tokens().find(1, "GENERATED") >= 0;
    }
}
