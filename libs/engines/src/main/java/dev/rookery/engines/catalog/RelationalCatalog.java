package dev.rookery.engines.catalog;

import dev.rookery.engines.ExactInteger;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.ObjectDetails.Basic;
import java.math.BigInteger;
import java.util.List;
import java.util.Optional;

/**
 * Tables and views for an engine that can describe them in five queries with agreed labels. Each query covers a whole
 * schema, and has its rows in the order of its last label; to describe one table, it is narrowed from outside.
 */
public abstract class RelationalCatalog implements Catalog {
    /**
     * Each has one placeholder, for the schema, but {@code keyParts}, which covers every schema.
     *
     * @param relations rel, is_view, remark
     * @param columns rel, col, datatype, not_null, is_primary, is_generated, is_auto, remark, dflt, charset, coll, ordinal
     * @param indexParts rel, idx, is_unique, is_primary, method, col, ordinal
     * @param keyParts own_schema, rel, name, col, col_ordinal, in_primary, primary_size, ref_schema, ref_rel, ref_col, ordinal
     * @param checks rel, name
     */
    public record Queries(String relations, String columns, String indexParts, String keyParts, String checks) {}

    private final SqlSession session;
    private final Queries queries;

    protected RelationalCatalog(SqlSession session, Queries queries) {
        this.session = session;
        this.queries = queries;
    }

    /** The objects that are neither tables nor views. */
    protected abstract List<ObjectSummary> otherObjects(String schema, ObjectType type);

    protected abstract Optional<ObjectDetails> otherDetails(String schema, String name, ObjectType type);

    protected final List<TextRow> query(String sql, String... parameters) {
        return TextRow.query(session, sql, parameters);
    }

    protected final List<ObjectSummary> names(String sql, String... parameters) {
        return query(sql, parameters).stream()
                .map(row -> new ObjectSummary(row.text("name"), null, row.optional("datatype")))
                .toList();
    }

    @Override
    public final List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern) {
        if (type != ObjectType.TABLE && type != ObjectType.VIEW) {
            return otherObjects(schema, type);
        }
        return query(queries.relations(), schema).stream()
                .filter(row -> row.flag("is_view") == (type == ObjectType.VIEW))
                .map(row -> new ObjectSummary(row.text("rel"), row.text("remark"), null))
                .toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        if (type != ObjectType.TABLE && type != ObjectType.VIEW) {
            return otherDetails(schema, name, type);
        }
        return rowsOf(queries.relations(), schema, name, "rel").stream()
                .filter(row -> row.flag("is_view") == (type == ObjectType.VIEW))
                .findFirst()
                .map(row -> relation(new Basic(schema, row.text("rel"), type, row.text("remark"))));
    }

    @Override
    public final List<TableOutline> outlines(String schema, Glob pattern) {
        return Outlines.tables(
                schema, query(queries.relations(), schema), allColumns(schema), keyParts("own_schema = ?", schema));
    }

    @Override
    public final List<IndexOutline> indexes(String schema) {
        return Outlines.indexes(query("SELECT * FROM (" + queries.indexParts() + ") q ORDER BY ordinal", schema));
    }

    private List<TextRow> allColumns(String schema) {
        return query("SELECT * FROM (" + queries.columns() + ") q ORDER BY ordinal", schema);
    }

    private ObjectDetails relation(Basic basic) {
        List<TextRow> columns = rowsOf(queries.columns(), basic.schema(), basic.name(), "ordinal");
        if (basic.type() == ObjectType.VIEW) {
            return new ObjectDetails.View(basic, columns(columns, TableKeys.NONE));
        }
        List<TextRow> indexParts =
                rowsOf(queries.indexParts(), basic.schema(), basic.name(), "is_primary DESC, idx, ordinal");
        TableKeys keys = new TableKeys(
                indexParts.stream()
                        .filter(part -> part.flag("is_primary"))
                        .map(part -> part.text("idx"))
                        .findFirst()
                        .orElse(""),
                Outlines.indexes(indexParts).stream().map(IndexOutline::index).toList(),
                foreignKeys(keyParts("own_schema = ? AND rel = ?", basic.schema(), basic.name())),
                foreignKeys(keyParts("ref_schema = ? AND ref_rel = ?", basic.schema(), basic.name())),
                TextRow.texts(rowsOf(queries.checks(), basic.schema(), basic.name(), "name"), "name"));
        return keys.table(basic, columns(columns, keys));
    }

    private List<TextRow> rowsOf(String sql, String schema, String relation, String order) {
        return query("SELECT * FROM (" + sql + ") q WHERE rel = ? ORDER BY " + order, schema, relation);
    }

    private List<TextRow> keyParts(String condition, String... values) {
        return query("SELECT * FROM (" + queries.keyParts() + ") q WHERE " + condition + " ORDER BY ordinal", values);
    }

    public static List<ObjectDetails.TableColumn> columns(List<TextRow> rows, TableKeys keys) {
        return rows.stream()
                .map(row -> new ObjectDetails.TableColumn(
                        row.text("col"),
                        row.text("datatype"),
                        row.flag("not_null"),
                        row.flag("is_primary"),
                        keys.isUnique(row.text("col")),
                        row.flag("is_generated"),
                        row.flag("is_auto") ? "auto_inc" : null,
                        row.text("remark"),
                        row.optional("dflt"),
                        row.optional("charset"),
                        row.optional("coll")))
                .toList();
    }

    private static List<ForeignKey> foreignKeys(List<TextRow> keyParts) {
        return TextRow.groups(keyParts, "own_schema", "rel", "name").values().stream()
                .map(parts -> {
                    TextRow first = parts.getFirst();
                    return new ForeignKey(
                            first.text("name"),
                            first.text("own_schema"),
                            first.text("rel"),
                            TextRow.texts(parts, "col"),
                            parts.stream()
                                    .mapToInt(part -> part.number("col_ordinal"))
                                    .max()
                                    .orElse(0),
                            first.number("primary_size") == parts.size()
                                    && parts.stream().allMatch(part -> part.flag("in_primary")),
                            first.text("ref_schema"),
                            first.text("ref_rel"),
                            TextRow.texts(parts, "ref_col"));
                })
                .toList();
    }

    /** From rows labelled id, remark, returns, and for each parameter name, mode, datatype, dflt. */
    protected static Optional<ObjectDetails> routine(Basic basic, List<TextRow> rows) {
        List<ObjectDetails.Signature> signatures = TextRow.groups(rows, "id").values().stream()
                .map(parts -> new ObjectDetails.Signature(
                        parts.stream()
                                .filter(part -> part.optional("datatype") != null)
                                .map(part -> new ObjectDetails.RoutineParameter(
                                        part.text("name"),
                                        part.text("mode"),
                                        part.text("datatype"),
                                        part.optional("dflt")))
                                .toList(),
                        parts.getFirst().optional("returns")))
                .toList();
        return rows.stream().findFirst().map(first -> {
            Basic commented = new Basic(basic.schema(), basic.name(), basic.type(), first.text("remark"));
            ObjectDetails.Signature only = signatures.getFirst();
            return signatures.size() > 1
                    ? new ObjectDetails.Overloads(commented, signatures)
                    : new ObjectDetails.Routine(commented, only.parameters(), only.returns());
        });
    }

    /** From a row labelled datatype, start_value, increment_by. */
    protected static ObjectDetails sequence(Basic basic, TextRow row) {
        return new ObjectDetails.Sequence(
                basic,
                new ObjectDetails.SequenceFacts(
                        row.text("datatype"),
                        new ExactInteger(new BigInteger(row.text("start_value"))),
                        new ExactInteger(new BigInteger(row.text("increment_by")))));
    }

    /** From a row labelled rel, orientation, definition. These engines keep a trigger only as its whole text. */
    protected static ObjectDetails trigger(Basic basic, String timing, String events, TextRow row) {
        return new ObjectDetails.Trigger(
                new Basic(basic.schema(), basic.name(), basic.type(), null),
                new ObjectDetails.TriggerFacts(
                        events,
                        timing,
                        row.text("orientation"),
                        null,
                        basic.schema(),
                        row.text("rel"),
                        null,
                        row.optional("definition"),
                        null,
                        null,
                        null));
    }
}
