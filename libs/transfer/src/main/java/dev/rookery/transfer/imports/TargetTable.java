package dev.rookery.transfer.imports;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.value.Refusals;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.NamedTable;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import java.util.List;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The table that an import fills. */
final class TargetTable {
    private static final Pattern COLUMN =
            Pattern.compile("(?s)(?:column|Field) (?:'(.*?)'(?: |$)|`.*`\\.`(.*)` at row)");
    private static final Pattern KEY = Pattern.compile("(?s)for key '(.*)'$");
    private static final Pattern FOREIGN_KEY = Pattern.compile("(?s)FOREIGN KEY \\((.*?)\\) REFERENCES");
    private static final Pattern CHECK = Pattern.compile("(?s)^(?:CONSTRAINT `(.*?)` failed|Check constraint '(.*)')");

    private final Table table;
    private final String definition;
    private final boolean countsUnderLock;
    private final boolean dependsOnOrder;
    private final boolean masked;
    private final boolean inUtc;

    TargetTable(Session session, NamedTable named, boolean masked) {
        this.masked = masked;
        if (named.table() == null) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED, named.quoted() + " is not a base table.", "Import into the table under it.");
        }
        table = named.table();
        definition = session.query("SHOW CREATE TABLE " + quoted()).getFirst().text(1);
        countsUnderLock = !session.value("SELECT @@innodb_autoinc_lock_mode").equals("2");
        // In January and in July, since London is in UTC for half of the year.
        inUtc = session.value(
                        "SELECT CONVERT_TZ('2020-01-15', @@global.time_zone, '+00:00') = TIMESTAMP '2020-01-15 00:00:00' AND CONVERT_TZ('2020-07-15', @@global.time_zone, '+00:00') = TIMESTAMP '2020-07-15 00:00:00'")
                .equals("1");
        dependsOnOrder = definition.contains("REFERENCES " + Names.quote(named.name()) + " (")
                || definition.contains("nextval(")
                || definition.contains("WITHOUT OVERLAPS")
                || !session.query(
                                "SELECT 1 FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = %s AND EVENT_OBJECT_TABLE = %s AND EVENT_MANIPULATION = 'INSERT'"
                                        .formatted(Names.literal(named.schema()), Names.literal(named.name())))
                        .isEmpty();
    }

    Table table() {
        return table;
    }

    String quoted() {
        return table.id().quoted();
    }

    /** Whether its server's own time zone is UTC. */
    boolean isInUtc() {
        return inUtc;
    }

    /** MariaDB's JSON is text with a check. */
    boolean isJson(Column column) {
        return column.family() == Column.Family.JSON || definition.contains("json_valid(" + column.quoted() + ")");
    }

    /** Whether chunks may load at once and leave the table as they would one after the other. */
    boolean takesChunksAtOnce(Mapping mapping) {
        return table.transactional()
                && !dependsOnOrder
                && table.columns().stream()
                        .filter(Column::autoIncrement)
                        .noneMatch(counter -> countsUnderLock || !mapping.fills(counter));
    }

    /** Whether a row that is loaded twice meets itself. */
    boolean knowsRepeats(Mapping mapping) {
        return table.uniqueKeys().stream()
                .anyMatch(key -> !key.nullable()
                        && key.columns().stream().allMatch(column -> mapping.fills(column) && !column.autoIncrement()));
    }

    /** Counts up to {@code most}. Empty if the account may not read the table. */
    OptionalLong count(Session session, long most) {
        try {
            return OptionalLong.of(Long.parseLong(session.value(
                    "SELECT COUNT(*) FROM (SELECT 1 FROM %s LIMIT %d) AS counted".formatted(quoted(), most))));
        } catch (RookeryException e) {
            if (Errors.isDenied(e)) {
                return OptionalLong.empty();
            }
            throw e;
        }
    }

    /** A trigger, which the account may not even see, can put a protected value into any message. */
    String shown(int code, String message) {
        return masked && code != 0 ? "error %d. %s on a masked connection".formatted(code, Refusals.WITHHELD) : message;
    }

    /** The columns that one of the server's messages is about, quoted; empty if it does not tell. */
    String columnsIn(String message) {
        Matcher key = KEY.matcher(message);
        if (message.startsWith("Duplicate") && key.find()) {
            return table.uniqueKeys().stream()
                    .filter(unique -> isNamed(key.group(1), unique.name()))
                    .map(unique -> Names.quoteAll(unique.names()))
                    .findFirst()
                    .orElse("");
        }
        Matcher foreignKey = FOREIGN_KEY.matcher(message);
        if (foreignKey.find()) {
            return table.columns().stream()
                    .map(Column::quoted)
                    .filter(foreignKey.group(1)::contains)
                    .collect(Collectors.joining(", "));
        }
        Matcher check = CHECK.matcher(message);
        if (check.find()) {
            return checkedColumns(check.group(1) == null ? check.group(2) : check.group(1));
        }
        String last = "";
        // The value, which comes first, may hold anything.
        for (Matcher column = COLUMN.matcher(message); column.find(); ) {
            last = column.group(1) == null ? column.group(2) : column.group(1);
        }
        String name = last;
        return table.columns().stream()
                .filter(column -> isNamed(name, column.name()))
                .map(Column::quoted)
                .findFirst()
                .orElse("");
    }

    private String checkedColumns(String constraint) {
        String start = "CONSTRAINT " + Names.quote(constraint) + " CHECK";
        List<String> clauses = definition
                .lines()
                .map(String::strip)
                .filter(line -> line.startsWith(start))
                .map(line -> line.substring(start.length()))
                .toList();
        return table.columns().stream()
                .filter(column -> clauses.isEmpty()
                        ? isNamed(constraint, column.name())
                        : clauses.getFirst().contains(column.quoted()))
                .map(Column::quoted)
                .collect(Collectors.joining(","));
    }

    private boolean isNamed(String shown, String name) {
        return Stream.of(name, table.id().name() + "." + name).anyMatch(shown::equals);
    }
}
