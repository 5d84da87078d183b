package dev.rookery.transfer.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.Tokens;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads what a server holds, in a fixed number of queries per schema. */
public final class Catalog {
    private final Session session;

    /** @param table empty for all but a trigger */
    public record Entry(SchemaObject object, String table) {}

    public Catalog(Session session) {
        this.session = session;
    }

    public List<String> schemas() {
        return session.column("SHOW DATABASES");
    }

    public List<SchemaObject> insertTriggers(SchemaObject table) {
        String condition = "AND EVENT_OBJECT_TABLE = %s AND EVENT_MANIPULATION LIKE '%%INSERT%%'"
                .formatted(Names.literal(table.name()));
        return select("TRIGGER_NAME", "TRIGGERS", "EVENT_OBJECT_SCHEMA", table.schema(), condition).stream()
                .map(row -> new SchemaObject(ObjectKind.TRIGGER, table.schema(), row.text(1)))
                .toList();
    }

    /** How long ago the table was made or last altered, by the server's own clock. Empty if it does not say. */
    public Optional<Duration> age(SchemaObject table) {
        String condition = "AND TABLE_NAME = %s AND CREATE_TIME IS NOT NULL".formatted(Names.literal(table.name()));
        return select(
                        "UNIX_TIMESTAMP() - UNIX_TIMESTAMP(CREATE_TIME)",
                        "TABLES",
                        "TABLE_SCHEMA",
                        table.schema(),
                        condition)
                .stream()
                .map(row -> Duration.ofSeconds(row.number(1)))
                .findFirst();
    }

    /** Triggers come in firing order. */
    public List<Entry> objects(String schema) {
        List<Entry> entries = new ArrayList<>();
        for (Row row : session.query("SHOW FULL TABLES FROM " + Names.quote(schema))) {
            ObjectKind kind = row.text(1).endsWith("VIEW")
                    ? ObjectKind.VIEW
                    : row.text(1).equals("SEQUENCE") ? ObjectKind.SEQUENCE : ObjectKind.TABLE;
            entries.add(new Entry(new SchemaObject(kind, schema, row.text(0)), ""));
        }
        for (Row row : select("ROUTINE_NAME, ROUTINE_TYPE", "ROUTINES", "ROUTINE_SCHEMA", schema, "ORDER BY 2")) {
            entries.add(new Entry(
                    new SchemaObject(ObjectKind.valueOf(row.text(2).replace(' ', '_')), schema, row.text(1)), ""));
        }
        for (Row row : select("EVENT_NAME", "EVENTS", "EVENT_SCHEMA", schema, "ORDER BY 2")) {
            entries.add(new Entry(new SchemaObject(ObjectKind.EVENT, schema, row.text(1)), ""));
        }
        for (Row row : select(
                "TRIGGER_NAME, EVENT_OBJECT_TABLE",
                "TRIGGERS",
                "EVENT_OBJECT_SCHEMA",
                schema,
                "ORDER BY ACTION_ORDER, 2")) {
            entries.add(new Entry(new SchemaObject(ObjectKind.TRIGGER, schema, row.text(1)), row.text(2)));
        }
        return entries;
    }

    /** The columns of every table and view, by its name. */
    public Map<String, List<Column>> columns(String schema) {
        Map<String, List<Column>> columns = new HashMap<>();
        for (Row row : select(
                "TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, CHARACTER_SET_NAME, IS_NULLABLE, GENERATION_EXPRESSION, EXTRA, COLLATION_NAME",
                "COLUMNS",
                "TABLE_SCHEMA",
                schema,
                "ORDER BY ORDINAL_POSITION")) {
            columns.computeIfAbsent(row.text(1), table -> new ArrayList<>())
                    .add(new Column(
                            row.text(2),
                            row.text(3),
                            row.text(4),
                            row.text(5),
                            row.text(6).equals("YES"),
                            row.text(7),
                            row.text(8).contains("auto_increment"),
                            List.of("enum", "set").contains(row.text(3))
                                    && hasTwinMembers(row.text(4), row.text(5), row.text(9))));
        }
        return columns;
    }

    private boolean hasTwinMembers(String columnType, String charset, String collation) {
        List<String> members = Tokens.of(columnType).group(1).stream()
                .map(member -> member.name(0))
                .toList();
        boolean plainlyDistinct = members.stream()
                        .filter(member -> member.chars().allMatch(letter -> letter >= ' ' && letter <= '~'))
                        .map(member -> member.toLowerCase(Locale.ROOT))
                        .distinct()
                        .count()
                == members.size();
        if (plainlyDistinct || charset.isEmpty() || charset.equals("binary")) {
            return false;
        }
        String rows = members.stream()
                .map(member -> "SELECT _utf8mb4 " + Names.hex(member.getBytes(UTF_8)) + " AS m")
                .collect(Collectors.joining(" UNION ALL "));
        return session.value("SELECT COUNT(DISTINCT CONVERT(m USING %s) COLLATE %s) < COUNT(*) FROM (%s) AS members"
                        .formatted(charset, collation, rows))
                .equals("1");
    }

    public Map<String, Table> tables(String schema, Map<String, List<Column>> columns) {
        Set<String> transactional =
                Set.copyOf(session.column("SELECT ENGINE FROM information_schema.ENGINES WHERE TRANSACTIONS = 'YES'"));
        Map<String, List<Row>> keys = byTable(select(
                "TABLE_NAME, INDEX_NAME, COLUMN_NAME, SUB_PART IS NULL AND INDEX_TYPE = 'BTREE' AND COLLATION = 'A'",
                "STATISTICS",
                "TABLE_SCHEMA",
                schema,
                "AND NON_UNIQUE = 0 ORDER BY SEQ_IN_INDEX"));
        List<Row> found = select(
                "TABLE_NAME, ENGINE, TABLE_TYPE, TABLE_ROWS, DATA_LENGTH, CREATE_OPTIONS",
                "TABLES",
                "TABLE_SCHEMA",
                schema,
                "AND TABLE_TYPE IN ('BASE TABLE', 'SYSTEM VERSIONED')");
        Map<String, List<Row>> partitions =
                found.stream().noneMatch(row -> row.text(6).contains("partitioned"))
                        ? Map.of()
                        : byTable(
                                select(
                                        "TABLE_NAME, IFNULL(SUBPARTITION_NAME, PARTITION_NAME), PARTITION_NAME, TABLE_ROWS, DATA_LENGTH",
                                        "PARTITIONS",
                                        "TABLE_SCHEMA",
                                        schema,
                                        "AND PARTITION_NAME IS NOT NULL ORDER BY PARTITION_ORDINAL_POSITION, SUBPARTITION_ORDINAL_POSITION"));
        Map<String, Table> tables = new HashMap<>();
        for (Row row : found) {
            String name = row.text(1);
            List<Column> own = columns.getOrDefault(name, List.of());
            tables.put(
                    name,
                    new Table(
                            new SchemaObject(ObjectKind.TABLE, schema, name),
                            row.text(2),
                            transactional.contains(row.text(2)),
                            row.text(3).equals("SYSTEM VERSIONED"),
                            row.number(4),
                            row.number(5),
                            own,
                            keys(keys.getOrDefault(name, List.of()), own),
                            partitions.getOrDefault(name, List.of()).stream()
                                    .map(part -> new Table.Partition(
                                            part.text(2), part.text(3), part.number(4), part.number(5)))
                                    .toList()));
        }
        return tables;
    }

    public List<Account> accounts() {
        String isRole = session.version().mariaDb() ? "is_role" : "'N'";
        return session.query("SELECT User, Host, " + isRole + " FROM mysql.user ORDER BY 1, 2").stream()
                .map(row -> new Account(row.text(0), row.text(2).equals("Y") ? null : row.text(1)))
                .toList();
    }

    public Account currentAccount() {
        String account = session.value("SELECT CURRENT_USER()");
        return new Account(
                account.substring(0, account.lastIndexOf('@')), account.substring(account.lastIndexOf('@') + 1));
    }

    /** A key on an expression is left out, and so is the ROW END that the server adds to the keys of a versioned table. */
    private static List<Table.Key> keys(List<Row> rows, List<Column> columns) {
        List<Table.Key> keys = new ArrayList<>();
        rows.stream()
                .collect(Collectors.groupingBy(row -> row.text(2), TreeMap::new, Collectors.toList()))
                .forEach((name, parts) -> {
                    List<Column> found = parts.stream()
                            .flatMap(part -> columns.stream()
                                    .filter(column -> column.name().equals(part.text(3))))
                            .toList();
                    if (found.size() == parts.size()) {
                        keys.add(new Table.Key(
                                name,
                                found.stream()
                                        .filter(column -> !column.generation().equals("ROW END"))
                                        .toList(),
                                parts.stream().allMatch(part -> part.text(4).equals("1"))));
                    }
                });
        return keys;
    }

    private static Map<String, List<Row>> byTable(List<Row> rows) {
        return rows.stream().collect(Collectors.groupingBy(row -> row.text(1)));
    }

    /** Column 0 is the schema, as the server's own comparison may ignore letter case and accents. */
    private List<Row> select(String columns, String view, String schemaColumn, String schema, String rest) {
        return session
                .query("SELECT %s, %s FROM information_schema.%s WHERE %s = %s %s"
                        .formatted(schemaColumn, columns, view, schemaColumn, Names.literal(schema), rest))
                .stream()
                .filter(row -> row.text(0).equals(schema))
                .toList();
    }
}
