package dev.rookery.engines.mariadb;

import static dev.rookery.engines.mariadb.InformationSchema.Filter.ALL;

import dev.rookery.engines.ExactInteger;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.catalog.Glob;
import dev.rookery.engines.catalog.IndexOutline;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectDetails.Basic;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.Outlines;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.engines.catalog.TableOutline;
import dev.rookery.engines.mariadb.InformationSchema.Filter;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The catalogue of MariaDB and MySQL. Where versions differ in their columns, a query takes all and reads what is there. */
final class MariaDbCatalog implements Catalog {
    private static final Set<String> SYSTEM_SCHEMAS = Set.of("mysql", "performance_schema", "sys");

    private final SqlSession session;
    private final InformationSchema server;

    /** Where information_schema lists one type of object. */
    private record Listing(
            String view, String schemaColumn, String nameColumn, String commentColumn, String condition) {
        static Listing of(ObjectType type) {
            return switch (type) {
                case TABLE -> tables("'BASE TABLE', 'SYSTEM VERSIONED'");
                case VIEW -> tables("'VIEW', 'SYSTEM VIEW'");
                case SEQUENCE -> tables("'SEQUENCE'");
                case FUNCTION, PROCEDURE ->
                    new Listing(
                            "ROUTINES",
                            "ROUTINE_SCHEMA",
                            "ROUTINE_NAME",
                            "ROUTINE_COMMENT",
                            "ROUTINE_TYPE = '" + type.name() + "'");
                case TRIGGER -> new Listing("TRIGGERS", "TRIGGER_SCHEMA", "TRIGGER_NAME", "NULL", "TRUE");
                case EVENT -> new Listing("EVENTS", "EVENT_SCHEMA", "EVENT_NAME", "EVENT_COMMENT", "TRUE");
            };
        }

        private static Listing tables(String types) {
            return new Listing(
                    "TABLES", "TABLE_SCHEMA", "TABLE_NAME", "TABLE_COMMENT", "TABLE_TYPE IN (" + types + ")");
        }

        Filter in(String schema) {
            return ALL.exactly(schemaColumn, schema).and(condition);
        }
    }

    MariaDbCatalog(SqlSession session) {
        this.session = session;
        server = new InformationSchema(session);
    }

    @Override
    public List<SchemaInfo> schemas() {
        return server.select("*", "SCHEMATA", ALL, "SCHEMA_NAME").stream()
                .map(row -> new SchemaInfo(
                        row.text("SCHEMA_NAME"), kind(row.text("SCHEMA_NAME")), row.text("SCHEMA_COMMENT")))
                .toList();
    }

    @Override
    public List<ObjectSummary> objects(String schema, ObjectType type, Glob pattern) {
        Listing listing = Listing.of(type);
        List<TextRow> rows = server.select(
                "%s AS name, %s AS remark".formatted(listing.nameColumn(), listing.commentColumn()),
                listing.view(),
                listing.in(schema),
                "1");
        Map<String, String> sequenceTypes =
                type == ObjectType.SEQUENCE && !rows.isEmpty() ? sequenceTypes(schema) : Map.of();
        return rows.stream()
                .map(row -> new ObjectSummary(
                        row.text("name"),
                        type == ObjectType.TABLE || type == ObjectType.VIEW ? comment(row, "remark", type) : null,
                        sequenceTypes.get(row.text("name"))))
                .toList();
    }

    @Override
    public Optional<ObjectDetails> details(String schema, String name, ObjectType type) {
        Listing listing = Listing.of(type);
        // Routines and events are named without regard to case.
        Filter filter = listing.view().equals("TABLES") || type == ObjectType.TRIGGER
                ? listing.in(schema).exactly(listing.nameColumn(), name)
                : listing.in(schema).and(listing.nameColumn() + " = ?", name);
        return server.select("*", listing.view(), filter, listing.nameColumn()).stream()
                .findFirst()
                .map(row -> {
                    Basic basic = new Basic(
                            row.text(listing.schemaColumn()),
                            row.text(listing.nameColumn()),
                            type,
                            comment(row, listing.commentColumn(), type));
                    return switch (type) {
                        case TABLE -> new MariaDbTables(server).table(basic);
                        case VIEW -> new MariaDbTables(server).view(basic);
                        case SEQUENCE -> sequence(basic);
                        case FUNCTION, PROCEDURE -> routine(basic, row);
                        case TRIGGER -> trigger(basic, row);
                        case EVENT -> event(basic, row);
                    };
                });
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.ofNullable(
                TextRow.query(session, "SELECT DATABASE() AS name").getFirst().optional("name"));
    }

    @Override
    public List<TableOutline> outlines(String schema, Glob pattern) {
        Filter tables = ALL.exactly("TABLE_SCHEMA", schema);
        return Outlines.tables(
                schema,
                server.select(
                        "TABLE_NAME AS rel, TABLE_TYPE LIKE '%VIEW' AS is_view, IF(TABLE_TYPE = 'VIEW', '', TABLE_COMMENT) AS remark",
                        "TABLES", tables.and("TABLE_TYPE <> 'SEQUENCE'"), "1"),
                server.select(
                        "TABLE_NAME AS rel, COLUMN_NAME AS col, COLUMN_TYPE AS datatype, IS_NULLABLE = 'NO' AS not_null, COLUMN_KEY = 'PRI' AS is_primary, COLUMN_COMMENT AS remark",
                        "COLUMNS",
                        tables,
                        "ORDINAL_POSITION"),
                server.select(
                        "TABLE_NAME AS rel, COLUMN_NAME AS col, REFERENCED_TABLE_SCHEMA AS ref_schema, REFERENCED_TABLE_NAME AS ref_rel, REFERENCED_COLUMN_NAME AS ref_col",
                        "KEY_COLUMN_USAGE",
                        tables.and("REFERENCED_TABLE_NAME IS NOT NULL"),
                        "1"));
    }

    @Override
    public List<IndexOutline> indexes(String schema) {
        return Outlines.indexes(server.select(
                "TABLE_NAME AS rel, INDEX_NAME AS idx, NON_UNIQUE = 0 AS is_unique, INDEX_TYPE AS method, COLUMN_NAME AS col",
                "STATISTICS",
                ALL.exactly("TABLE_SCHEMA", schema),
                "SEQ_IN_INDEX"));
    }

    @Override
    public String export(String schema) {
        return new MariaDbExport(session, this, schema).script();
    }

    private static SchemaInfo.Kind kind(String schema) {
        if (schema.equalsIgnoreCase("information_schema")) {
            return SchemaInfo.Kind.INFORMATION;
        }
        return SYSTEM_SCHEMAS.contains(schema) ? SchemaInfo.Kind.SYSTEM : SchemaInfo.Kind.USER;
    }

    private static @Nullable String comment(TextRow row, String column, ObjectType type) {
        // A view can have no comment. The server says VIEW there, or why the view is broken.
        return type == ObjectType.VIEW && row.text(column).equals("VIEW") ? "" : row.optional(column);
    }

    private Map<String, String> sequenceTypes(String schema) {
        Filter filter = ALL.exactly("TABLE_SCHEMA", schema).and("COLUMN_NAME = 'next_not_cached_value'");
        return server.select("TABLE_NAME, COLUMN_TYPE", "COLUMNS", filter, "1").stream()
                .collect(Collectors.toMap(
                        row -> row.text("TABLE_NAME"),
                        row -> row.text("COLUMN_TYPE").replaceAll("\\(\\d+\\)", "")));
    }

    private ObjectDetails sequence(Basic basic) {
        TextRow row = server.sequence(basic.schema(), basic.name());
        return new ObjectDetails.Sequence(
                basic,
                new ObjectDetails.SequenceFacts(
                        sequenceTypes(basic.schema()).getOrDefault(basic.name(), "bigint"),
                        new ExactInteger(new BigInteger(row.text("start_value"))),
                        new ExactInteger(new BigInteger(row.text("increment")))));
    }

    private ObjectDetails routine(Basic basic, TextRow routine) {
        Filter filter = ALL.exactly("SPECIFIC_SCHEMA", basic.schema())
                .and(
                        "SPECIFIC_NAME = ? AND ROUTINE_TYPE = ? AND ORDINAL_POSITION > 0",
                        basic.name(),
                        basic.type().name());
        List<ObjectDetails.RoutineParameter> parameters =
                server.select("*", "PARAMETERS", filter, "ORDINAL_POSITION").stream()
                        .map(row -> new ObjectDetails.RoutineParameter(
                                row.text("PARAMETER_NAME"),
                                row.text("PARAMETER_MODE"),
                                row.text("DTD_IDENTIFIER"),
                                row.optional("PARAMETER_DEFAULT")))
                        .toList();
        return new ObjectDetails.Routine(
                basic, parameters, basic.type() == ObjectType.FUNCTION ? routine.optional("DTD_IDENTIFIER") : null);
    }

    private static ObjectDetails trigger(Basic basic, TextRow row) {
        return new ObjectDetails.Trigger(
                basic,
                new ObjectDetails.TriggerFacts(
                        row.text("EVENT_MANIPULATION"),
                        row.text("ACTION_TIMING"),
                        row.text("ACTION_ORIENTATION"),
                        row.number("ACTION_ORDER"),
                        row.text("EVENT_OBJECT_SCHEMA"),
                        row.text("EVENT_OBJECT_TABLE"),
                        row.optional("ACTION_CONDITION"),
                        row.optional("ACTION_STATEMENT"),
                        row.optional("DEFINER"),
                        row.optional("CREATED"),
                        row.optional("SQL_MODE")));
    }

    private static ObjectDetails event(Basic basic, TextRow row) {
        return new ObjectDetails.Event(
                basic,
                new ObjectDetails.EventFacts(
                        row.text("EVENT_TYPE"),
                        row.optional("EVENT_DEFINITION"),
                        row.optional("EXECUTE_AT"),
                        row.optional("INTERVAL_VALUE"),
                        row.optional("INTERVAL_FIELD"),
                        row.optional("STARTS"),
                        row.optional("ENDS"),
                        row.text("STATUS"),
                        row.text("ON_COMPLETION"),
                        row.optional("LAST_EXECUTED"),
                        row.text("DEFINER"),
                        row.text("TIME_ZONE")));
    }
}
