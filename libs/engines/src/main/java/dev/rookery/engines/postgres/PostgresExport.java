package dev.rookery.engines.postgres;

import dev.rookery.engines.SqlSession;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.DependencyOrder;
import dev.rookery.engines.catalog.SqlResource;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A schema's DDL. PostgreSQL prints only parts of it, so queries put each object's statements together. */
final class PostgresExport {
    private PostgresExport() {}

    static String script(SqlSession session, String schema) {
        List<TextRow> unsupported = query(session, "unsupported", schema);
        if (!unsupported.isEmpty()) {
            throw StatementFailure.unsupported(
                    "The schema holds what Rookery cannot write out: "
                            + String.join(", ", TextRow.texts(unsupported, "what")),
                    "Use pg_dump --schema-only.");
        }
        Map<String, String> objects = new LinkedHashMap<>();
        query(session, "objects", schema).forEach(row -> objects.put(row.text("id"), row.text("ddl")));
        Map<List<String>, List<TextRow>> needs = TextRow.groups(query(session, "dependencies", schema), "id");
        // The bodies of routines may name tables that come later.
        StringJoiner script = new StringJoiner(";\n\n", "", ";\n").add("SET check_function_bodies = false");
        DependencyOrder.of(objects.keySet(), id -> TextRow.texts(needs.getOrDefault(List.of(id), List.of()), "needed"))
                .forEach(id -> script.add(objects.get(id)));
        TextRow.texts(query(session, "attachments", schema), "ddl").forEach(script::add);
        return script.add("RESET check_function_bodies")
                .add("RESET search_path")
                .toString();
    }

    private static List<TextRow> query(SqlSession session, String name, String schema) {
        return TextRow.query(
                session,
                SqlResource.read(PostgresExport.class, "schema") + SqlResource.read(PostgresExport.class, name),
                schema);
    }
}
