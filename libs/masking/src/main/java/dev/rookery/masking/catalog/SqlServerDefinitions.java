package dev.rookery.masking.catalog;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.masking.value.SystemValues;
import dev.rookery.sql.Dialect;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** It knows the session's own database. A synonym, a temporary table or a name in another database stays unknown. */
final class SqlServerDefinitions implements Definitions {
    private static final String RELATION = """
            SELECT SCHEMA_NAME(o.schema_id) AS own_schema, o.name AS rel, RTRIM(o.type) AS kind, c.name AS col,
              c.is_computed AS computed, c.is_column_set AS column_set, f.definition AS filled_by,
              CASE WHEN c.column_id = 1 THEN OBJECT_DEFINITION(o.object_id) END AS ddl
            FROM sys.all_objects o JOIN sys.all_columns c ON c.object_id = o.object_id
            LEFT JOIN sys.computed_columns f ON f.object_id = c.object_id AND f.column_id = c.column_id
            WHERE o.object_id = OBJECT_ID(?) AND o.type IN ('U', 'V') ORDER BY c.column_id""";

    private final SqlSession session;

    SqlServerDefinitions(SqlSession session) {
        this.session = session;
    }

    @Override
    public Stamped<Optional<Definition>> relation(List<String> name) {
        return Stamped.once(read(name));
    }

    private Optional<Definition> read(List<String> name) {
        String quoted = name.stream().map(session::quote).collect(Collectors.joining("."));
        List<TextRow> rows = name.size() > 2 ? List.of() : TextRow.query(session, RELATION, quoted);
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        String schema = rows.getFirst().text("own_schema");
        String own = rows.getFirst().text("rel");
        // A computed column with a dot in it calls a stored function.
        List<Definition.Part> columns = rows.stream()
                .map(row -> new Definition.Part(
                        row.text("col"),
                        false,
                        Ddl.names(row.text("filled_by"), session.syntax()),
                        row.flag("column_set")
                                || (row.flag("computed")
                                        && row.text("filled_by").matches("(?s)|.*]\\.\\[.*"))))
                .toList();
        if (rows.getFirst().text("kind").equals("V") && !SystemValues.isSystem(schema, own)) {
            String ddl = String.join("", TextRow.texts(rows, "ddl"));
            return Optional.of(Ddl.view(schema, own, columns, ddl, session.syntax(), schema));
        }
        // A history table has the columns of the table that it follows.
        return Optional.of(Definition.table(
                schema, own, columns, Set.of(Definition.Trait.TRIGGERS, Definition.Trait.SHARES_ROWS)));
    }

    /** The server shows a DDL trigger only to those who may read its definition. */
    @Override
    public boolean hasTriggersOn(String verb) {
        return !verb.equals("TRUNCATE");
    }

    @Override
    public Stamped<Behaviour> function(String name, boolean asTable) {
        return Stamped.lasting(BuiltIns.behaviour(Dialect.SQLSERVER, name, asTable));
    }
}
