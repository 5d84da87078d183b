package dev.rookery.engines.sqlserver;

import static dev.rookery.engines.sqlserver.SqlServerCatalog.OBJECT;
import static dev.rookery.engines.sqlserver.SqlServerCatalog.OWN;
import static java.util.Objects.requireNonNull;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.DependencyOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A schema's DDL, in batches. SQL Server keeps the text of views and routines, but tables must be put together. */
final class SqlServerExport {
    private static final String UNSUPPORTED = """
            SELECT TOP (10) o.name FROM %s LEFT JOIN sys.tables t ON t.object_id = o.object_id
            WHERE %s AND (o.type NOT IN ('U', 'V', 'P', 'FN', 'IF', 'TF', 'TR', 'SO', 'PK', 'UQ', 'F', 'C', 'D')
                OR t.temporal_type <> 0 OR t.is_memory_optimized = 1
                OR (o.type IN ('V', 'P', 'FN', 'IF', 'TF', 'TR') AND OBJECT_DEFINITION(o.object_id) IS NULL)
                OR EXISTS (SELECT 1 FROM sys.indexes i JOIN sys.data_spaces d ON d.data_space_id = i.data_space_id
                    WHERE i.object_id = o.object_id AND (i.type > 2 OR d.type = 'PS'))
                OR EXISTS (SELECT 1 FROM sys.columns c WHERE c.object_id = o.object_id AND c.user_type_id > 256))""".formatted(OBJECT, OWN);
    private static final String OBJECTS = """
            SELECT o.object_id AS id, o.name, OBJECT_DEFINITION(o.object_id) AS definition FROM %s
            WHERE %s AND o.type IN ('U', 'V', 'P', 'FN', 'IF', 'TF', 'TR') ORDER BY IIF(o.type = 'U', 0, 1), o.name""".formatted(OBJECT, OWN);
    private static final String DEPENDENCIES = """
            SELECT IIF(o.type IN ('C', 'D'), o.parent_object_id, o.object_id) AS id, d.referenced_id AS needed
            FROM %s JOIN sys.sql_expression_dependencies d ON d.referencing_id = o.object_id WHERE %s""".formatted(OBJECT, OWN);
    private static final String COLUMNS = """
            SELECT o.object_id AS id, c.name, %s AS datatype, c.is_nullable, c.collation_name, x.definition AS computed, x.is_persisted,
                CAST(i.seed_value AS varchar(40)) AS seed, CAST(i.increment_value AS varchar(40)) AS step,
                d.name AS default_name, d.definition AS dflt
            FROM %s JOIN sys.columns c ON c.object_id = o.object_id
            LEFT JOIN sys.computed_columns x ON x.object_id = c.object_id AND x.column_id = c.column_id
            LEFT JOIN sys.identity_columns i ON i.object_id = c.object_id AND i.column_id = c.column_id
            LEFT JOIN sys.default_constraints d ON d.object_id = c.default_object_id
            WHERE %s AND o.type = 'U' ORDER BY c.column_id""".formatted(SqlServerCatalog.TYPE, OBJECT, OWN);
    private static final String INDEXES = """
            SELECT o.name AS rel, i.name, i.type_desc, i.is_unique, i.is_primary_key, i.is_unique_constraint, i.filter_definition,
                QUOTENAME(COL_NAME(o.object_id, p.column_id)) + IIF(p.is_descending_key = 1, ' DESC', '') AS part, p.is_included_column
            FROM %s JOIN sys.indexes i ON i.object_id = o.object_id
            JOIN sys.index_columns p ON p.object_id = i.object_id AND p.index_id = i.index_id
            WHERE %s AND o.type IN ('U', 'V') AND i.type > 0 ORDER BY o.name, i.index_id, p.key_ordinal, p.index_column_id""".formatted(OBJECT, OWN);
    private static final String CHECKS = """
            SELECT OBJECT_NAME(o.parent_object_id) AS rel, o.name, k.definition
            FROM %s JOIN sys.check_constraints k ON k.object_id = o.object_id WHERE %s ORDER BY o.name""".formatted(OBJECT, OWN);
    private static final String KEYS = """
            SELECT OBJECT_NAME(k.parent_object_id) AS rel, o.name, QUOTENAME(COL_NAME(p.parent_object_id, p.parent_column_id)) AS own,
                QUOTENAME(OBJECT_SCHEMA_NAME(k.referenced_object_id)) + '.' + QUOTENAME(OBJECT_NAME(k.referenced_object_id)) AS target,
                QUOTENAME(COL_NAME(p.referenced_object_id, p.referenced_column_id)) AS other,
                REPLACE(k.delete_referential_action_desc, '_', ' ') AS on_delete, REPLACE(k.update_referential_action_desc, '_', ' ') AS on_update
            FROM %s JOIN sys.foreign_keys k ON k.object_id = o.object_id JOIN sys.foreign_key_columns p ON p.constraint_object_id = o.object_id
            WHERE %s ORDER BY o.name, p.constraint_column_id""".formatted(OBJECT, OWN);

    private final SqlSession session;
    private final String schema;
    private final StringJoiner batches = new StringJoiner("\nGO\n\n", "", "\nGO\n");

    SqlServerExport(SqlSession session, String schema) {
        this.session = session;
        this.schema = schema;
    }

    String script() {
        List<TextRow> unsupported = query(UNSUPPORTED);
        if (!unsupported.isEmpty()) {
            throw StatementFailure.unsupported(
                    "The schema holds what Rookery cannot write out, or may not read: "
                            + String.join(", ", TextRow.texts(unsupported, "name")),
                    "Use SQL Server's own scripting tools.");
        }
        batches.add("IF SCHEMA_ID(%s) IS NULL EXEC(%s)"
                .formatted(literal(schema), literal("CREATE SCHEMA " + session.quote(schema))));
        query(SqlServerCatalog.SEQUENCES)
                .forEach(row ->
                        batches.add("CREATE SEQUENCE %s AS %s START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s%s"
                                .formatted(
                                        own(row, "name"),
                                        row.text("datatype"),
                                        row.text("start_value"),
                                        row.text("increment_by"),
                                        row.text("least"),
                                        row.text("most"),
                                        row.flag("is_cycling") ? " CYCLE" : "")));
        addObjects();
        TextRow.groups(query(INDEXES), "rel", "name").values().forEach(parts -> batches.add(index(parts)));
        query(CHECKS).forEach(row -> batches.add(constraint(row) + "CHECK " + row.text("definition")));
        TextRow.groups(query(KEYS), "name").values().forEach(parts -> batches.add(foreignKey(parts)));
        return batches.toString();
    }

    private void addObjects() {
        Map<List<String>, List<TextRow>> columns = TextRow.groups(query(COLUMNS), "id");
        Map<String, String> objects = new LinkedHashMap<>();
        for (TextRow row : query(OBJECTS)) {
            List<TextRow> own = columns.get(List.of(row.text("id")));
            objects.put(
                    row.text("id"),
                    own == null
                            ? row.text("definition").strip()
                            : own.stream()
                                    .map(this::column)
                                    .collect(Collectors.joining(
                                            ",\n  ", "CREATE TABLE " + own(row, "name") + " (\n  ", "\n)")));
        }
        Map<List<String>, List<TextRow>> needs = TextRow.groups(query(DEPENDENCIES), "id");
        DependencyOrder.of(objects.keySet(), id -> TextRow.texts(needs.getOrDefault(List.of(id), List.of()), "needed"))
                .forEach(id -> batches.add(objects.get(id)));
    }

    private String column(TextRow row) {
        String name = session.quote(row.text("name"));
        String notNull = row.flag("is_nullable") ? "" : " NOT NULL";
        if (row.optional("computed") != null) {
            return name + " AS " + row.text("computed") + (row.flag("is_persisted") ? " PERSISTED" + notNull : "");
        }
        return name + " " + row.text("datatype")
                + (row.optional("collation_name") == null ? "" : " COLLATE " + row.text("collation_name"))
                + (row.optional("seed") == null
                        ? ""
                        : " IDENTITY(%s, %s)".formatted(row.text("seed"), row.text("step")))
                + (notNull.isEmpty() ? " NULL" : notNull)
                + (row.optional("dflt") == null
                        ? ""
                        : " CONSTRAINT " + session.quote(row.text("default_name")) + " DEFAULT " + row.text("dflt"));
    }

    private String index(List<TextRow> parts) {
        TextRow index = parts.getFirst();
        Map<Boolean, List<TextRow>> included =
                parts.stream().collect(Collectors.partitioningBy(part -> part.flag("is_included_column")));
        String key = list(requireNonNull(included.get(false)), "part");
        if (index.flag("is_primary_key") || index.flag("is_unique_constraint")) {
            return constraint(index) + (index.flag("is_primary_key") ? "PRIMARY KEY " : "UNIQUE ")
                    + index.text("type_desc") + " " + key;
        }
        List<TextRow> extra = requireNonNull(included.get(true));
        return "CREATE %s%s INDEX %s ON %s %s"
                        .formatted(
                                index.flag("is_unique") ? "UNIQUE " : "",
                                index.text("type_desc"),
                                session.quote(index.text("name")),
                                own(index, "rel"),
                                key)
                + (extra.isEmpty() ? "" : " INCLUDE " + list(extra, "part"))
                + (index.optional("filter_definition") == null ? "" : " WHERE " + index.text("filter_definition"));
    }

    private String foreignKey(List<TextRow> parts) {
        TextRow key = parts.getFirst();
        return constraint(key)
                + "FOREIGN KEY %s REFERENCES %s %s ON DELETE %s ON UPDATE %s"
                        .formatted(
                                list(parts, "own"),
                                key.text("target"),
                                list(parts, "other"),
                                key.text("on_delete"),
                                key.text("on_update"));
    }

    private String constraint(TextRow row) {
        return "ALTER TABLE " + own(row, "rel") + " ADD CONSTRAINT " + session.quote(row.text("name")) + " ";
    }

    private String own(TextRow row, String label) {
        return session.quote(schema) + "." + session.quote(row.text(label));
    }

    private List<TextRow> query(String sql) {
        return TextRow.query(session, sql, schema);
    }

    private static String list(List<TextRow> rows, String label) {
        return "(" + String.join(", ", TextRow.texts(rows, label)) + ")";
    }

    private static String literal(String text) {
        return "N'" + text.replace("'", "''") + "'";
    }
}
