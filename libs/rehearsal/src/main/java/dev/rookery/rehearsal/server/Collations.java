package dev.rookery.rehearsal.server;

import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The collation of each table and text column of a schema. */
public final class Collations {
    private final Map<List<String>, String> byColumn = new HashMap<>();

    public Collations(Session session, String schema) {
        for (Row row : session.query(
                "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLLATION_NAME FROM information_schema.COLUMNS WHERE TABLE_SCHEMA = "
                        + Names.literal(schema))) {
            byColumn.put(List.of(row.text(0), row.text(1), row.text(2)), row.text(3));
        }
        for (Row row : session.query(
                "SELECT TABLE_SCHEMA, TABLE_NAME, TABLE_COLLATION FROM information_schema.TABLES WHERE TABLE_SCHEMA = "
                        + Names.literal(schema))) {
            byColumn.put(List.of(row.text(0), row.text(1), ""), row.text(2));
        }
    }

    /** Empty if it holds no text. */
    public String of(SchemaObject table, String column) {
        return byColumn.getOrDefault(List.of(table.schema(), table.name(), column), "");
    }

    public String of(SchemaObject table) {
        return of(table, "");
    }

    public static String charsetOf(String collation) {
        return collation.split("_", 2)[0];
    }

    /** As in CREATE DATABASE. */
    public static String clause(String collation) {
        return "CHARACTER SET %s COLLATE %s"
                .formatted(charsetOf(collation), collation.equals("binary") ? "`binary`" : collation);
    }
}
