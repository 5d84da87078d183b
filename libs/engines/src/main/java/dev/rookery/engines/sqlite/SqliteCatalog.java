package dev.rookery.engines.sqlite;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.ForeignKey;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectDetails.Basic;
import dev.rookery.engines.catalog.ObjectDetails.Index;
import dev.rookery.engines.catalog.ObjectDetails.TableColumn;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableKeys;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The catalogue of a SQLite file, which is one schema. SQLite keeps no comments and names no CHECK constraints. */
final class SqliteCatalog implements Catalog {
    private static final String SCHEMA = "main";
    private static final String OBJECTS =
            "SELECT * FROM sqlite_schema WHERE type = ? AND substr(name, 1, 7) <> 'sqlite_'";
    // A key that names no parent column means the parent's primary key.
    private static final String KEYS = """
            SELECT child.name AS child, k.id, coalesce(parent.name, k."table") AS parent, c.name AS own, c.cid,
                (SELECT p.name FROM pragma_table_info(k."table") AS p
                    WHERE iif(k."to" IS NULL, p.pk = k.seq + 1, p.name = k."to" COLLATE NOCASE)) AS other,
                (SELECT group_concat(name, char(31)) FROM pragma_table_info(child.name) WHERE pk > 0) AS child_key
            FROM sqlite_schema AS child
            JOIN pragma_foreign_key_list(child.name) AS k
            JOIN pragma_table_xinfo(child.name) AS c ON c.name = k."from" COLLATE NOCASE
            LEFT JOIN sqlite_schema AS parent ON parent.type = 'table' AND parent.name = k."table" COLLATE NOCASE
            WHERE child.type = 'table' AND (child.name = ? OR k."table" = ? COLLATE NOCASE)
            ORDER BY child.name, k.id, k.seq""";
    private static final String INDEXES = """
            SELECT i.name, i."unique" AND NOT i.partial AS is_unique, part.name AS part
            FROM pragma_index_list(?) AS i JOIN pragma_index_info(i.name) AS part
            WHERE i.origin <> 'pk' ORDER BY i.name, part.seqno""";

    private final DatabaseSession session;

    SqliteCatalog(DatabaseSession session) {
        this.session = session;
    }

    @Override
    public List<SchemaInfo> schemas() {
        return List.of(new SchemaInfo(SCHEMA, SchemaInfo.Kind.USER, ""));
    }

    @Override
    public List<ObjectSummary> objects(String schema, ObjectType type) {
        if (!schema.equalsIgnoreCase(SCHEMA)) {
            return List.of();
        }
        return TextRow.query(session, OBJECTS, type.label()).stream()
                .map(row -> new ObjectSummary(row.text("name"), type == ObjectType.TRIGGER ? null : "", null))
                .toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        if (!schema.equalsIgnoreCase(SCHEMA)) {
            return Optional.empty();
        }
        return TextRow.query(session, OBJECTS + " AND name = ? COLLATE NOCASE", type.label(), name).stream()
                .findFirst()
                .map(row -> type == ObjectType.TRIGGER
                        ? trigger(row)
                        : relation(new Basic(SCHEMA, row.text("name"), type, "")));
    }

    private ObjectDetails relation(Basic basic) {
        List<TextRow> columns =
                TextRow.query(session, "SELECT * FROM pragma_table_xinfo(?) WHERE hidden <> 1", basic.name());
        if (basic.type() == ObjectType.VIEW) {
            return new ObjectDetails.View(basic, columns(columns, TableKeys.NONE, false));
        }
        List<ForeignKey> foreignKeys = foreignKeys(basic.name());
        TableKeys keys = new TableKeys(
                indexes(basic.name(), columns),
                foreignKeys.stream()
                        .filter(key -> key.table().equals(basic.name()))
                        .toList(),
                foreignKeys.stream()
                        .filter(key -> key.referencedTable().equals(basic.name()))
                        .toList(),
                List.of());
        // A primary key without an index of its own is the row id, which SQLite fills in.
        boolean keyIsRowId = TextRow.query(
                        session, "SELECT 1 FROM pragma_index_list(?) WHERE origin = 'pk'", basic.name())
                .isEmpty();
        return keys.table(basic, columns(columns, keys, keyIsRowId));
    }

    private static List<TableColumn> columns(List<TextRow> rows, TableKeys keys, boolean keyIsRowId) {
        return rows.stream()
                .map(row -> {
                    boolean primary = row.number("pk") > 0;
                    return new TableColumn(
                            row.text("name"),
                            row.text("type"),
                            row.number("notnull") != 0 || (primary && keyIsRowId),
                            primary,
                            keys.isUnique(row.text("name")),
                            row.number("hidden") != 0,
                            primary && keyIsRowId ? "auto_inc" : null,
                            "",
                            row.optional("dflt_value"),
                            null,
                            null);
                })
                .toList();
    }

    private List<Index> indexes(String table, List<TextRow> columns) {
        List<Index> indexes = new ArrayList<>();
        List<@Nullable String> primaryKey = columns.stream()
                .filter(column -> column.number("pk") > 0)
                .sorted(Comparator.comparingInt(column -> column.number("pk")))
                .<@Nullable String>map(column -> column.text("name"))
                .toList();
        if (!primaryKey.isEmpty()) {
            indexes.add(new Index(TableKeys.PRIMARY, true, "BTREE", primaryKey));
        }
        for (List<TextRow> parts :
                TextRow.groups(TextRow.query(session, INDEXES, table), "name").values()) {
            TextRow first = parts.getFirst();
            indexes.add(new Index(
                    first.text("name"), first.number("is_unique") != 0, "BTREE", TextRow.optionals(parts, "part")));
        }
        return indexes;
    }

    private List<ForeignKey> foreignKeys(String table) {
        return TextRow.groups(TextRow.query(session, KEYS, table, table), "child", "id").values().stream()
                .map(parts -> new ForeignKey(
                        parts.getFirst().text("child") + "_fk_"
                                + parts.getFirst().text("id"),
                        SCHEMA,
                        parts.getFirst().text("child"),
                        TextRow.texts(parts, "own"),
                        parts.stream()
                                .mapToInt(part -> part.number("cid") + 1)
                                .max()
                                .orElse(0),
                        Set.of(parts.getFirst().text("child_key").split("\u001F")),
                        SCHEMA,
                        parts.getFirst().text("parent"),
                        TextRow.texts(parts, "other")))
                .toList();
    }

    /** SQLite keeps a trigger only as its text, which is given whole. Timing and event are the words before its body. */
    private static ObjectDetails trigger(TextRow row) {
        String sql = row.text("sql");
        Matcher head = Pattern.compile(
                        "(?is)\\s(BEFORE|AFTER|INSTEAD\\s+OF)?\\s*\\b(INSERT|UPDATE|DELETE)\\s+(?:OF|ON)\\b")
                .matcher(sql);
        boolean found = head.find();
        return new ObjectDetails.Trigger(
                new Basic(SCHEMA, row.text("name"), ObjectType.TRIGGER, null),
                new ObjectDetails.TriggerFacts(
                        found ? head.group(2).toUpperCase(Locale.ROOT) : "",
                        found ? requireNonNullElse(head.group(1), "BEFORE").toUpperCase(Locale.ROOT) : "",
                        "ROW",
                        null,
                        SCHEMA,
                        row.text("tbl_name"),
                        null,
                        sql,
                        null,
                        null,
                        null));
    }
}
