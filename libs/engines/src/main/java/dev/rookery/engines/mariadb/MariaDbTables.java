package dev.rookery.engines.mariadb;

import static dev.rookery.engines.mariadb.InformationSchema.Filter.ALL;

import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.ForeignKey;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectDetails.Basic;
import dev.rookery.engines.catalog.ObjectDetails.Index;
import dev.rookery.engines.catalog.ObjectDetails.TableColumn;
import dev.rookery.engines.catalog.TableKeys;
import dev.rookery.engines.mariadb.InformationSchema.Filter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Describes the tables and views of MariaDB and MySQL. */
final class MariaDbTables {
    private final InformationSchema server;

    MariaDbTables(InformationSchema server) {
        this.server = server;
    }

    ObjectDetails view(Basic basic) {
        return new ObjectDetails.View(basic, columns(rowsOf(basic, "COLUMNS", "ORDINAL_POSITION"), TableKeys.NONE));
    }

    ObjectDetails table(Basic basic) {
        List<TextRow> columns = rowsOf(basic, "COLUMNS", "ORDINAL_POSITION");
        List<TextRow> outgoing = keyColumns(of(basic).and("REFERENCED_TABLE_NAME IS NOT NULL"));
        List<TextRow> incoming = keyColumns(
                ALL.exactly("REFERENCED_TABLE_SCHEMA", basic.schema()).exactly("REFERENCED_TABLE_NAME", basic.name()));
        TableKeys keys = new TableKeys(
                "PRIMARY",
                indexes(basic),
                foreignKeys(outgoing, columns),
                foreignKeys(incoming, columnsOfTablesIn(incoming)),
                checkNames(basic));
        return keys.table(basic, columns(columns, keys));
    }

    private static Filter of(Basic table) {
        return ALL.exactly("TABLE_SCHEMA", table.schema()).exactly("TABLE_NAME", table.name());
    }

    private List<TextRow> rowsOf(Basic table, String view, String order) {
        return server.select("*", view, of(table), order);
    }

    private List<TextRow> keyColumns(Filter filter) {
        return server.select("*", "KEY_COLUMN_USAGE", filter, "ORDINAL_POSITION");
    }

    private List<TextRow> columnsOfTablesIn(List<TextRow> keys) {
        if (keys.isEmpty()) {
            return List.of();
        }
        Filter filter =
                ALL.in("TABLE_SCHEMA", distinct(keys, "TABLE_SCHEMA")).in("TABLE_NAME", distinct(keys, "TABLE_NAME"));
        return server.select(
                "TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_KEY", "COLUMNS", filter, "4");
    }

    private List<Index> indexes(Basic table) {
        return TextRow.groups(
                        rowsOf(table, "STATISTICS", "INDEX_NAME <> 'PRIMARY', INDEX_NAME, SEQ_IN_INDEX"), "INDEX_NAME")
                .values()
                .stream()
                .map(parts -> new Index(
                        parts.getFirst().text("INDEX_NAME"),
                        parts.getFirst().number("NON_UNIQUE") == 0,
                        parts.getFirst().text("INDEX_TYPE"),
                        TextRow.optionals(parts, "COLUMN_NAME")))
                .toList();
    }

    private List<String> checkNames(Basic table) {
        // MariaDB hides TABLE_CONSTRAINTS from an account that can only read; MySQL's other view names no table.
        List<TextRow> checks = server.isMariaDb()
                ? server.select(
                        "CONSTRAINT_NAME",
                        "CHECK_CONSTRAINTS",
                        ALL.exactly("CONSTRAINT_SCHEMA", table.schema()).exactly("TABLE_NAME", table.name()),
                        "1")
                : server.select(
                        "CONSTRAINT_NAME", "TABLE_CONSTRAINTS", of(table).and("CONSTRAINT_TYPE = 'CHECK'"), "1");
        return TextRow.texts(checks, "CONSTRAINT_NAME");
    }

    private static List<ForeignKey> foreignKeys(List<TextRow> keyColumns, List<TextRow> tableColumns) {
        Map<List<String>, List<TextRow>> columnsByTable = TextRow.groups(tableColumns, "TABLE_SCHEMA", "TABLE_NAME");
        List<ForeignKey> keys = new ArrayList<>();
        TextRow.groups(keyColumns, "TABLE_SCHEMA", "TABLE_NAME", "CONSTRAINT_NAME")
                .forEach((id, parts) -> {
                    List<TextRow> holder = columnsByTable.getOrDefault(id.subList(0, 2), List.of());
                    List<String> names = TextRow.texts(parts, "COLUMN_NAME");
                    keys.add(new ForeignKey(
                            id.get(2),
                            id.get(0),
                            id.get(1),
                            names,
                            holder.stream()
                                    .filter(column -> names.contains(column.text("COLUMN_NAME")))
                                    .mapToInt(column -> column.number("ORDINAL_POSITION"))
                                    .max()
                                    .orElse(0),
                            distinct(
                                            holder.stream()
                                                    .filter(column -> column.text("COLUMN_KEY")
                                                            .equals("PRI"))
                                                    .toList(),
                                            "COLUMN_NAME")
                                    .equals(Set.copyOf(names)),
                            parts.getFirst().text("REFERENCED_TABLE_SCHEMA"),
                            parts.getFirst().text("REFERENCED_TABLE_NAME"),
                            TextRow.texts(parts, "REFERENCED_COLUMN_NAME")));
                });
        return keys;
    }

    private List<TableColumn> columns(List<TextRow> rows, TableKeys keys) {
        Set<String> primaryKey = keys.primaryKey();
        return rows.stream()
                .map(row -> {
                    String name = row.text("COLUMN_NAME");
                    return new TableColumn(
                            name,
                            row.text("COLUMN_TYPE"),
                            row.text("IS_NULLABLE").equals("NO"),
                            primaryKey.contains(name),
                            keys.isUnique(name),
                            !row.text("GENERATION_EXPRESSION").isEmpty(),
                            idGeneration(row, primaryKey.contains(name)),
                            row.text("COLUMN_COMMENT"),
                            // MariaDB quotes a text default, and writes a null one as the bare word.
                            server.isMariaDb() && row.text("COLUMN_DEFAULT").equals("NULL")
                                    ? null
                                    : row.optional("COLUMN_DEFAULT"),
                            row.optional("CHARACTER_SET_NAME"),
                            row.optional("COLLATION_NAME"));
                })
                .toList();
    }

    private static @Nullable String idGeneration(TextRow column, boolean primary) {
        if (column.text("EXTRA").contains("auto_increment")) {
            return "auto_inc";
        }
        return primary && column.text("COLUMN_TYPE").equals("binary(16)") ? "rev_uuid" : null;
    }

    private static Set<String> distinct(List<TextRow> rows, String label) {
        return new TreeSet<>(TextRow.texts(rows, label));
    }
}
