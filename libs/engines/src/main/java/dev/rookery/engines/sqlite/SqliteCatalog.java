package dev.rookery.engines.sqlite;

import static dev.rookery.engines.sqlite.SqliteSession.SCHEMA;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectSummary;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.catalog.RelationalCatalog;
import dev.rookery.engines.catalog.SchemaInfo;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The catalogue of a SQLite file, which is one schema. SQLite keeps no comments and names no CHECK constraints. */
final class SqliteCatalog extends RelationalCatalog {
    private static final String OWN = "lower(?) = 'main' AND substr(s.name, 1, 7) <> 'sqlite_'";
    // A primary key without an index of its own is the row id, which SQLite fills in.
    private static final String ROW_ID =
            "(c.pk > 0 AND NOT EXISTS (SELECT 1 FROM pragma_index_list(s.name) WHERE origin = 'pk'))";
    private static final Queries QUERIES = new Queries(
            "SELECT s.name COLLATE NOCASE AS rel, type = 'view' AS is_view FROM sqlite_schema s WHERE type IN ('table', 'view') AND "
                    + OWN,
            """
            SELECT s.name AS rel, c.name AS col, c.type AS datatype, c."notnull" OR %1$s AS not_null, c.pk > 0 AS is_primary,
                c.hidden > 1 AS is_generated, %1$s AS is_auto, c.dflt_value AS dflt, c.cid AS ordinal
            FROM sqlite_schema s JOIN pragma_table_xinfo(s.name) c WHERE s.type IN ('table', 'view') AND c.hidden <> 1 AND %2$s""".formatted(ROW_ID, OWN),
            """
            SELECT * FROM (
                SELECT s.name AS rel, s.name, 'PRIMARY' AS idx, 1 AS is_unique, 1 AS is_primary, 'BTREE' AS method, c.name AS col, c.pk AS ordinal
                FROM sqlite_schema s JOIN pragma_table_info(s.name) c WHERE s.type = 'table' AND c.pk > 0
                UNION ALL
                SELECT s.name, s.name, i.name, i."unique" AND NOT i.partial, 0, 'BTREE', part.name, part.seqno
                FROM sqlite_schema s JOIN pragma_index_list(s.name) i JOIN pragma_index_info(i.name) part
                WHERE s.type = 'table' AND i.origin <> 'pk'
            ) s WHERE\s""" + OWN,
            // A key that names no parent column means the parent's primary key.
            """
            SELECT 'main' COLLATE NOCASE AS own_schema, s.name AS rel, s.name || '_fk_' || k.id AS name, c.name AS col, c.cid + 1 AS col_ordinal,
                c.pk > 0 AS in_primary, (SELECT count(*) FROM pragma_table_info(s.name) WHERE pk > 0) AS primary_size,
                'main' COLLATE NOCASE AS ref_schema, coalesce((SELECT name FROM pragma_table_list(k."table")), k."table") AS ref_rel,
                (SELECT p.name FROM pragma_table_info(k."table") p
                    WHERE iif(k."to" IS NULL, p.pk = k.seq + 1, p.name = k."to" COLLATE NOCASE)) AS ref_col, k.seq AS ordinal
            FROM sqlite_schema s JOIN pragma_foreign_key_list(s.name) k JOIN pragma_table_xinfo(s.name) c ON c.name = k."from" COLLATE NOCASE
            WHERE s.type = 'table'""",
            "SELECT '' AS rel, '' AS name WHERE ? IS NULL");
    private static final String TRIGGERS =
            "SELECT name, tbl_name AS rel, 'ROW' AS orientation, sql AS definition FROM sqlite_schema s WHERE type = 'trigger' AND "
                    + OWN;

    private final SqlSession session;

    SqliteCatalog(SqlSession session) {
        super(session, QUERIES);
        this.session = session;
    }

    @Override
    public List<SchemaInfo> schemas() {
        return List.of(new SchemaInfo(SCHEMA, SchemaInfo.Kind.USER, ""));
    }

    @Override
    public Optional<String> currentSchema() {
        return Optional.of(SCHEMA);
    }

    @Override
    protected List<ObjectSummary> otherObjects(String schema, ObjectType type) {
        return type == ObjectType.TRIGGER ? names(TRIGGERS, schema) : List.of();
    }

    @Override
    protected Optional<ObjectDetails> otherDetails(String schema, String name, ObjectType type) {
        return type != ObjectType.TRIGGER
                ? Optional.empty()
                : query(TRIGGERS + " AND name = ? COLLATE NOCASE", schema, name).stream()
                        .findFirst()
                        .map(this::trigger);
    }

    /** SQLite checks a name only when it is used, so this order is for the reader. A virtual table makes its own helpers. */
    @Override
    public String export(String schema) {
        String sql = "SELECT sql FROM sqlite_schema s WHERE sql IS NOT NULL AND " + OWN
                + " AND tbl_name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')"
                + " ORDER BY instr('table index view trigger', type), rowid";
        // On a line of its own where the text may end in a comment.
        return TextRow.texts(query(sql, schema), "sql").stream()
                .map(ddl -> ddl + (ddl.contains("--") ? "\n" : "") + ";\n\n")
                .collect(Collectors.joining());
    }

    /** Timing and event are the words before the first ON. */
    private ObjectDetails trigger(TextRow row) {
        Lexer lexer = Lexer.ofStatement(row.text("definition").getBytes(UTF_8), session.syntax());
        String timing = "BEFORE";
        String event = "";
        while (event.isEmpty() && lexer.nextCode() != TokenType.END) {
            timing = lexer.is("AFTER") ? "AFTER" : lexer.is("INSTEAD") ? "INSTEAD OF" : timing;
            event = Stream.of("INSERT", "UPDATE", "DELETE")
                    .filter(lexer::is)
                    .findFirst()
                    .orElse("");
        }
        return trigger(new ObjectDetails.Basic(SCHEMA, row.text("name"), ObjectType.TRIGGER, null), timing, event, row);
    }
}
