package dev.rookery.engines.clickhouse;

import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.DependencyOrder;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.IndexOutline;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectDetails.Basic;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.Outlines;
import dev.rookery.engines.catalog.RelationalCatalog;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableKeys;
import dev.rookery.engines.catalog.TableOutline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The catalogue of ClickHouse, which has no foreign keys, routines or triggers. */
final class ClickHouseCatalog implements Catalog {
    private static final int ACCESS_DENIED = 497;
    private static final String TABLES = """
            SELECT name AS rel, engine LIKE '%View' AS is_view, comment AS remark, engine, partition_key, sorting_key, primary_key, sampling_key
            FROM system.tables WHERE database = ? AND NOT startsWith(name, '.inner')""";
    private static final String COLUMNS = """
            SELECT table AS rel, name AS col, type AS datatype, NOT match(type, '^(LowCardinality[(])?Nullable') AS not_null,
                is_in_primary_key AS is_primary, default_kind IN ('MATERIALIZED', 'ALIAS') AS is_generated, comment AS remark,
                nullIf(default_expression, '') AS dflt
            FROM system.columns WHERE database = ?""";
    private static final String INDEXES =
            "SELECT table AS rel, name AS idx, type AS method, expr AS col FROM system.data_skipping_indices WHERE database = ?";

    private final SqlSession session;

    ClickHouseCatalog(SqlSession session) {
        this.session = session;
    }

    @Override
    public List<SchemaInfo> schemas() {
        return TextRow.query(session, "SELECT name, comment FROM system.databases").stream()
                .map(row -> {
                    String name = row.text("name");
                    SchemaInfo.Kind kind = name.equals("system") ? SchemaInfo.Kind.SYSTEM : SchemaInfo.Kind.USER;
                    return new SchemaInfo(
                            name,
                            name.equalsIgnoreCase("information_schema") ? SchemaInfo.Kind.INFORMATION : kind,
                            row.text("comment"));
                })
                .toList();
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.of(TextRow.query(session, "SELECT currentDatabase() AS name")
                .getFirst()
                .text("name"));
    }

    @Override
    public List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern) {
        return TextRow.query(session, TABLES, schema).stream()
                .filter(row -> typeOf(row) == type)
                .map(row -> new ObjectSummary(row.text("rel"), row.text("remark"), null))
                .toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        return TextRow.query(session, TABLES + " AND name = ?", schema, name).stream()
                .filter(row -> typeOf(row) == type)
                .findFirst()
                .map(row -> {
                    Basic basic = new Basic(schema, name, type, row.text("remark"));
                    List<ObjectDetails.TableColumn> columns = RelationalCatalog.columns(
                            TextRow.query(session, COLUMNS + " AND table = ? ORDER BY position", schema, name),
                            TableKeys.NONE);
                    ObjectDetails.StorageFacts storage = new ObjectDetails.StorageFacts(
                            row.text("engine"),
                            row.text("partition_key"),
                            row.text("sorting_key"),
                            row.text("primary_key"),
                            row.text("sampling_key"));
                    return type == ObjectType.VIEW
                            ? new ObjectDetails.View(basic, columns)
                            : new ObjectDetails.ColumnStore(basic, columns, storage, indexesOf(schema, name));
                });
    }

    @Override
    public List<TableOutline> outlines(String schema, Glob pattern) {
        return Outlines.tables(
                schema,
                TextRow.query(session, TABLES, schema),
                TextRow.query(session, COLUMNS + " ORDER BY position", schema),
                List.of());
    }

    @Override
    public List<IndexOutline> indexes(String schema) {
        return Outlines.indexes(TextRow.query(session, INDEXES, schema));
    }

    @Override
    public String export(String schema) {
        Map<String, String> definitions = new LinkedHashMap<>();
        String sql =
                "SELECT name, create_table_query AS ddl FROM system.tables WHERE database = ? AND NOT startsWith(name, '.inner') ORDER BY engine LIKE '%View', name";
        TextRow.query(session, sql, schema).forEach(row -> definitions.put(row.text("name"), row.text("ddl")));
        StringJoiner script =
                new StringJoiner(";\n\n", "", ";\n").add("CREATE DATABASE IF NOT EXISTS " + session.quote(schema));
        DependencyOrder.of(definitions.keySet(), name -> qualifiedNames(definitions.getOrDefault(name, "")))
                .forEach(name -> script.add(definitions.get(name)));
        return script.toString();
    }

    /** The server writes every table's name after its database's. */
    private List<String> qualifiedNames(String definition) {
        return DependencyOrder.namesAfter(definition, session.syntax(), token -> token.is("."));
    }

    private @Nullable List<ObjectDetails.Index> indexesOf(String schema, String table) {
        try {
            return Outlines.indexes(TextRow.query(session, INDEXES + " AND table = ?", schema, table)).stream()
                    .map(IndexOutline::index)
                    .toList();
        } catch (RookeryException e) {
            Failure.ServerError error = e.failure().serverError();
            if (error != null && error.errorCode() == ACCESS_DENIED) {
                return null;
            }
            throw e;
        }
    }

    private static ObjectType typeOf(TextRow table) {
        return table.flag("is_view") ? ObjectType.VIEW : ObjectType.TABLE;
    }
}
