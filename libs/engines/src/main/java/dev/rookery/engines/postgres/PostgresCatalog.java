package dev.rookery.engines.postgres;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectDetails.Basic;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.RelationalCatalog;
import dev.rookery.engines.catalog.SchemaInfo;
import java.util.List;
import java.util.Optional;

/** The catalogue of PostgreSQL, from pg_catalog, which unlike information_schema also shows a reader the constraints. */
final class PostgresCatalog extends RelationalCatalog {
    private static final String RELATION = "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace";
    private static final String OWN = "n.nspname = ? AND c.relkind IN ('r', 'p', 'f', 'v', 'm')";
    private static final Queries QUERIES = new Queries(
            """
            SELECT c.relname AS rel, c.relkind IN ('v', 'm') AS is_view, d.description AS remark FROM %s
            LEFT JOIN pg_description d ON (d.objoid, d.classoid, d.objsubid) = (c.oid, c.tableoid, 0) WHERE %s""".formatted(RELATION, OWN),
            """
            SELECT c.relname AS rel, a.attname AS col, format_type(a.atttypid, a.atttypmod) AS datatype, a.attnotnull AS not_null,
                coalesce((SELECT a.attnum = ANY (i.indkey) FROM pg_index i WHERE i.indrelid = c.oid AND i.indisprimary), false) AS is_primary,
                a.attgenerated <> '' AS is_generated,
                a.attidentity <> '' OR coalesce(pg_get_expr(d.adbin, d.adrelid) LIKE 'nextval(%%', false) AS is_auto,
                r.description AS remark, CASE WHEN a.attgenerated = '' THEN pg_get_expr(d.adbin, d.adrelid) END AS dflt,
                nullif(l.collname, 'default') AS coll, a.attnum AS ordinal
            FROM %s JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            LEFT JOIN pg_attrdef d ON (d.adrelid, d.adnum) = (c.oid, a.attnum)
            LEFT JOIN pg_description r ON (r.objoid, r.classoid, r.objsubid) = (c.oid, c.tableoid, a.attnum)
            LEFT JOIN pg_collation l ON l.oid = a.attcollation WHERE %s""".formatted(RELATION, OWN),
            """
            SELECT c.relname AS rel, x.relname AS idx, i.indisunique AND i.indpred IS NULL AS is_unique, i.indisprimary AS is_primary,
                upper(m.amname) AS method, a.attname AS col, part.ordinal
            FROM %s JOIN pg_index i ON i.indrelid = c.oid JOIN pg_class x ON x.oid = i.indexrelid JOIN pg_am m ON m.oid = x.relam
            CROSS JOIN unnest(i.indkey::int2[]) WITH ORDINALITY part (attnum, ordinal)
            LEFT JOIN pg_attribute a ON (a.attrelid, a.attnum) = (c.oid, part.attnum)
            WHERE part.ordinal <= i.indnkeyatts AND %s""".formatted(RELATION, OWN),
            """
            SELECT n.nspname AS own_schema, c.relname AS rel, k.conname AS name, a.attname AS col, a.attnum AS col_ordinal,
                coalesce((SELECT a.attnum = ANY (i.indkey) FROM pg_index i WHERE i.indrelid = c.oid AND i.indisprimary), false) AS in_primary,
                coalesce((SELECT i.indnkeyatts FROM pg_index i WHERE i.indrelid = c.oid AND i.indisprimary), 0) AS primary_size,
                rn.nspname AS ref_schema, r.relname AS ref_rel, ra.attname AS ref_col, part.ordinal
            FROM %s JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'f' AND k.conparentid = 0
            CROSS JOIN unnest(k.conkey, k.confkey) WITH ORDINALITY part (own, other, ordinal)
            JOIN pg_attribute a ON (a.attrelid, a.attnum) = (c.oid, part.own)
            JOIN pg_class r ON r.oid = k.confrelid JOIN pg_namespace rn ON rn.oid = r.relnamespace
            JOIN pg_attribute ra ON (ra.attrelid, ra.attnum) = (r.oid, part.other)""".formatted(RELATION),
            "SELECT c.relname AS rel, k.conname AS name FROM %s JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'c' WHERE %s"
                    .formatted(RELATION, OWN));

    private static final String SEQUENCES = """
            SELECT c.relname AS name, format_type(s.seqtypid, NULL) AS datatype, s.seqstart AS start_value, s.seqincrement AS increment_by,
                obj_description(c.oid, 'pg_class') AS remark
            FROM %s JOIN pg_sequence s ON s.seqrelid = c.oid WHERE n.nspname = ?""".formatted(RELATION);
    private static final String ROUTINES =
            "FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace %s WHERE n.nspname = ? AND (p.prokind = 'p') = ?::bool";
    private static final String PARAMETERS = """
            SELECT p.oid AS id, obj_description(p.oid, 'pg_proc') AS remark, pg_get_function_result(p.oid) AS returns,
                p.proargnames[a.ordinal] AS name, format_type(a.type, NULL) AS datatype, pg_get_function_arg_default(p.oid, a.ordinal::int) AS dflt,
                CASE p.proargmodes[a.ordinal] WHEN 'o' THEN 'OUT' WHEN 't' THEN 'OUT' WHEN 'b' THEN 'INOUT' WHEN 'v' THEN 'VARIADIC' ELSE 'IN' END AS mode
            """
            + ROUTINES.formatted(
                    "LEFT JOIN unnest(coalesce(p.proallargtypes, p.proargtypes::oid[])) WITH ORDINALITY a (type, ordinal) ON true")
            + " AND p.proname = ? ORDER BY p.oid, a.ordinal";
    private static final String TRIGGERS = """
            SELECT t.tgname AS name, c.relname AS rel, pg_get_triggerdef(t.oid) AS definition,
                CASE WHEN t.tgtype & 1 > 0 THEN 'ROW' ELSE 'STATEMENT' END AS orientation,
                CASE WHEN t.tgtype & 2 > 0 THEN 'BEFORE' WHEN t.tgtype & 64 > 0 THEN 'INSTEAD OF' ELSE 'AFTER' END AS timing,
                concat_ws(' OR ', CASE WHEN t.tgtype & 4 > 0 THEN 'INSERT' END, CASE WHEN t.tgtype & 16 > 0 THEN 'UPDATE' END,
                    CASE WHEN t.tgtype & 8 > 0 THEN 'DELETE' END, CASE WHEN t.tgtype & 32 > 0 THEN 'TRUNCATE' END) AS events
            FROM %s JOIN pg_trigger t ON t.tgrelid = c.oid WHERE NOT t.tgisinternal AND n.nspname = ?""".formatted(RELATION);

    private final SqlSession session;

    PostgresCatalog(SqlSession session) {
        super(session, QUERIES);
        this.session = session;
    }

    @Override
    public List<SchemaInfo> schemas() {
        return query("SELECT nspname AS name, obj_description(oid, 'pg_namespace') AS remark FROM pg_namespace")
                .stream()
                .map(row -> {
                    String name = row.text("name");
                    SchemaInfo.Kind kind = name.startsWith("pg_") ? SchemaInfo.Kind.SYSTEM : SchemaInfo.Kind.USER;
                    return new SchemaInfo(
                            name,
                            name.equals("information_schema") ? SchemaInfo.Kind.INFORMATION : kind,
                            row.text("remark"));
                })
                .toList();
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.ofNullable(
                query("SELECT current_schema() AS name").getFirst().optional("name"));
    }

    @Override
    public Optional<List<String>> databases() {
        return Optional.of(TextRow.texts(
                query("SELECT datname AS name FROM pg_database WHERE datallowconn AND NOT datistemplate ORDER BY 1"),
                "name"));
    }

    @Override
    public String export(String schema) {
        return PostgresExport.script(session, schema);
    }

    @Override
    protected List<ObjectSummary> otherObjects(String schema, ObjectType type) {
        return switch (type) {
            case SEQUENCE -> names(SEQUENCES, schema);
            case FUNCTION, PROCEDURE ->
                names("SELECT DISTINCT p.proname AS name " + ROUTINES.formatted(""), schema, isProcedure(type));
            case TRIGGER -> names(TRIGGERS, schema);
            case TABLE, VIEW, EVENT -> List.of();
        };
    }

    @Override
    protected Optional<ObjectDetails> otherDetails(String schema, String name, ObjectType type) {
        Basic basic = new Basic(schema, name, type, "");
        return switch (type) {
            case SEQUENCE ->
                query(SEQUENCES + " AND c.relname = ?", schema, name).stream()
                        .findFirst()
                        .map(row -> sequence(new Basic(schema, name, type, row.text("remark")), row));
            case FUNCTION, PROCEDURE -> routine(basic, query(PARAMETERS, schema, isProcedure(type), name));
            case TRIGGER ->
                query(TRIGGERS + " AND t.tgname = ?", schema, name).stream()
                        .findFirst()
                        .map(row -> trigger(basic, row.text("timing"), row.text("events"), row));
            case TABLE, VIEW, EVENT -> Optional.empty();
        };
    }

    private static String isProcedure(ObjectType type) {
        return Boolean.toString(type == ObjectType.PROCEDURE);
    }
}
