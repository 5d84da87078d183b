package dev.rookery.engines.sqlserver;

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

/** The catalogue of SQL Server 2016 and later, from its sys views. */
final class SqlServerCatalog extends RelationalCatalog {
    /** The declared type of {@code c}, which may be a column or a parameter. */
    static final String TYPE = """
            TYPE_NAME(c.user_type_id) + CASE
                WHEN TYPE_NAME(c.user_type_id) IN ('varchar', 'char', 'varbinary', 'binary', 'nvarchar', 'nchar') THEN '(' + CASE
                    WHEN c.max_length = -1 THEN 'max'
                    WHEN TYPE_NAME(c.user_type_id) LIKE 'n%' THEN CAST(c.max_length / 2 AS varchar(9))
                    ELSE CAST(c.max_length AS varchar(9)) END + ')'
                WHEN TYPE_NAME(c.user_type_id) IN ('decimal', 'numeric') THEN CONCAT('(', c.precision, ',', c.scale, ')')
                WHEN TYPE_NAME(c.user_type_id) IN ('time', 'datetime2', 'datetimeoffset') THEN CONCAT('(', c.scale, ')')
                ELSE '' END""";

    static final String OBJECT = "sys.objects o JOIN sys.schemas s ON s.schema_id = o.schema_id";
    static final String OWN = "s.name = ? AND o.is_ms_shipped = 0";

    private static final String REMARK = """
            (SELECT CAST(p.value AS nvarchar(4000)) FROM sys.extended_properties p
                WHERE p.class = 1 AND p.major_id = o.object_id AND p.minor_id = %s AND p.name = 'MS_Description')""";
    private static final String PRIMARY_PARTS = """
            (SELECT COUNT(*) FROM sys.indexes pk JOIN sys.index_columns pc ON pc.object_id = pk.object_id AND pc.index_id = pk.index_id
                WHERE pk.object_id = o.object_id AND pk.is_primary_key = 1 AND pc.key_ordinal > 0%s)""";
    private static final String IN_PRIMARY = PRIMARY_PARTS.formatted(" AND pc.column_id = c.column_id");
    private static final Queries QUERIES = new Queries(
            "SELECT o.name AS rel, IIF(o.type = 'V', 1, 0) AS is_view, %s AS remark FROM %s WHERE o.type IN ('U', 'V') AND %s"
                    .formatted(REMARK.formatted("0"), OBJECT, OWN),
            """
            SELECT o.name AS rel, c.name AS col, %s AS datatype, IIF(c.is_nullable = 1, 0, 1) AS not_null, %s AS is_primary,
                c.is_computed AS is_generated, c.is_identity AS is_auto, %s AS remark, OBJECT_DEFINITION(c.default_object_id) AS dflt,
                c.collation_name AS coll, c.column_id AS ordinal
            FROM %s JOIN sys.columns c ON c.object_id = o.object_id WHERE o.type IN ('U', 'V') AND %s""".formatted(TYPE, IN_PRIMARY, REMARK.formatted("c.column_id"), OBJECT, OWN),
            """
            SELECT o.name AS rel, i.name AS idx, IIF(i.is_unique = 1 AND i.has_filter = 0, 1, 0) AS is_unique, i.is_primary_key AS is_primary,
                i.type_desc AS method, COL_NAME(o.object_id, part.column_id) AS col, part.key_ordinal AS ordinal
            FROM %s JOIN sys.indexes i ON i.object_id = o.object_id
            JOIN sys.index_columns part ON part.object_id = i.object_id AND part.index_id = i.index_id
            WHERE (part.key_ordinal > 0 OR i.type > 2) AND o.type IN ('U', 'V') AND %s""".formatted(OBJECT, OWN),
            """
            SELECT s.name AS own_schema, o.name AS rel, OBJECT_NAME(k.constraint_object_id) AS name, c.name AS col, c.column_id AS col_ordinal,
                %s AS in_primary, %s AS primary_size, OBJECT_SCHEMA_NAME(k.referenced_object_id) AS ref_schema,
                OBJECT_NAME(k.referenced_object_id) AS ref_rel, COL_NAME(k.referenced_object_id, k.referenced_column_id) AS ref_col,
                k.constraint_column_id AS ordinal
            FROM %s JOIN sys.foreign_key_columns k ON k.parent_object_id = o.object_id
            JOIN sys.columns c ON c.object_id = o.object_id AND c.column_id = k.parent_column_id""".formatted(IN_PRIMARY, PRIMARY_PARTS.formatted(""), OBJECT),
            "SELECT OBJECT_NAME(o.parent_object_id) AS rel, o.name FROM %s WHERE o.type = 'C' AND %s"
                    .formatted(OBJECT, OWN));

    static final String SEQUENCES = """
            SELECT o.name, TYPE_NAME(q.user_type_id) AS datatype, CAST(q.start_value AS varchar(40)) AS start_value,
                CAST(q.increment AS varchar(40)) AS increment_by, CAST(q.minimum_value AS varchar(40)) AS least,
                CAST(q.maximum_value AS varchar(40)) AS most, q.is_cycling
            FROM %s JOIN sys.sequences q ON q.object_id = o.object_id WHERE %s""".formatted(OBJECT, OWN);

    // Parameter 0 is a function's result.
    private static final String PARAMETERS = """
            SELECT o.object_id AS id, %1$s AS remark, c.name, IIF(c.is_output = 1, 'INOUT', 'IN') AS mode, %2$s AS datatype,
                IIF(o.type IN ('IF', 'TF', 'FT'), 'TABLE',
                    (SELECT %2$s FROM sys.parameters c WHERE c.object_id = o.object_id AND c.parameter_id = 0)) AS returns
            FROM %3$s LEFT JOIN sys.parameters c ON c.object_id = o.object_id AND c.parameter_id > 0 WHERE %4$s""".formatted(REMARK.formatted("0"), TYPE, OBJECT, OWN);
    private static final String TRIGGERS = """
            SELECT o.name, OBJECT_NAME(t.parent_id) AS rel, 'STATEMENT' AS orientation, OBJECT_DEFINITION(o.object_id) AS definition,
                IIF(t.is_instead_of_trigger = 1, 'INSTEAD OF', 'AFTER') AS timing, e.type_desc AS event
            FROM %s JOIN sys.triggers t ON t.object_id = o.object_id JOIN sys.trigger_events e ON e.object_id = o.object_id
            WHERE %s AND o.name = ? ORDER BY e.type""".formatted(OBJECT, OWN);

    private final SqlSession session;

    SqlServerCatalog(SqlSession session) {
        super(session, QUERIES);
        this.session = session;
    }

    @Override
    public List<SchemaInfo> schemas() {
        // The fixed roles have the schemas from this number on.
        return query(
                        "SELECT name, IIF(schema_id >= 16384 OR name IN ('sys', 'guest'), 1, 0) AS is_system FROM sys.schemas")
                .stream()
                .map(row -> {
                    SchemaInfo.Kind kind = row.flag("is_system") ? SchemaInfo.Kind.SYSTEM : SchemaInfo.Kind.USER;
                    return new SchemaInfo(
                            row.text("name"),
                            row.text("name").equals("INFORMATION_SCHEMA") ? SchemaInfo.Kind.INFORMATION : kind,
                            "");
                })
                .toList();
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.ofNullable(
                query("SELECT SCHEMA_NAME() AS name").getFirst().optional("name"));
    }

    @Override
    public Optional<List<String>> databases() {
        return Optional.of(TextRow.texts(
                query("SELECT name FROM sys.databases WHERE HAS_DBACCESS(name) = 1 ORDER BY name"), "name"));
    }

    @Override
    public String export(String schema) {
        return new SqlServerExport(session, schema).script();
    }

    @Override
    protected List<ObjectSummary> otherObjects(String schema, ObjectType type) {
        return type == ObjectType.SEQUENCE
                ? names(SEQUENCES, schema)
                : names("SELECT o.name FROM %s WHERE %s AND %s".formatted(OBJECT, OWN, isOf(type)), schema);
    }

    @Override
    protected Optional<ObjectDetails> otherDetails(String schema, String name, ObjectType type) {
        Basic basic = new Basic(schema, name, type, "");
        return switch (type) {
            case SEQUENCE ->
                query(SEQUENCES + " AND o.name = ?", schema, name).stream()
                        .findFirst()
                        .map(row -> sequence(basic, row));
            case FUNCTION, PROCEDURE ->
                routine(
                        basic,
                        query(
                                PARAMETERS + " AND o.name = ? AND " + isOf(type) + " ORDER BY c.parameter_id",
                                schema,
                                name));
            case TRIGGER -> {
                List<TextRow> events = query(TRIGGERS, schema, name);
                yield events.stream()
                        .findFirst()
                        .map(row -> trigger(
                                basic, row.text("timing"), String.join(" OR ", TextRow.texts(events, "event")), row));
            }
            case TABLE, VIEW, EVENT -> Optional.empty();
        };
    }

    private static String isOf(ObjectType type) {
        return switch (type) {
            case FUNCTION -> "o.type IN ('FN', 'IF', 'TF', 'FS', 'FT')";
            case PROCEDURE -> "o.type IN ('P', 'PC')";
            case TRIGGER -> "o.type IN ('TR', 'TA')";
            case TABLE, VIEW, SEQUENCE, EVENT -> "1 = 0";
        };
    }
}
