package dev.rookery.testing;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** What a server says of a schema: each definition, and a count and checksum of each table's rows. Equal images, equal schemas. */
public final class SchemaImage {
    private final Statement statement;
    private final String schema;
    private final Map<String, String> facts = new TreeMap<>();

    private SchemaImage(Statement statement, String schema) {
        this.statement = statement;
        this.schema = schema;
    }

    public static Map<String, String> of(TestingServer server, String schema) {
        try (Connection connection = server.connect();
                Statement statement = connection.createStatement()) {
            connection.setCatalog(schema);
            statement.execute(
                    "SET time_zone = '+00:00', sql_mode = 'ALLOW_INVALID_DATES' /*!80003 , information_schema_stats_expiry = 0 */");
            return new SchemaImage(statement, schema).read();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Only the rows. */
    public static Map<String, String> ofRows(TestingServer server, String schema) {
        Map<String, String> facts = of(server, schema);
        facts.keySet().removeIf(key -> !key.startsWith("rows of "));
        return facts;
    }

    private Map<String, String> read() throws SQLException {
        facts.put("schema", rows("SELECT @@collation_database").toString());
        for (List<String> table : rows("SHOW FULL TABLES")) {
            String name = table.get(0);
            String type = table.get(1);
            show(type.equals("VIEW") ? "VIEW" : "TABLE", name);
            if (!type.equals("VIEW")) {
                facts.put("rows of " + name, checksum(name, type.equals("SYSTEM VERSIONED")));
            }
        }
        for (List<String> routine : rows(
                "SELECT ROUTINE_TYPE, ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA = DATABASE()")) {
            if (routine.get(0).startsWith("PACKAGE")) {
                statement.execute("SET @mode = @@sql_mode, sql_mode = 'ORACLE'");
                show(routine.get(0), routine.get(1));
                statement.execute("SET sql_mode = @mode");
            } else {
                show(routine.get(0), routine.get(1));
            }
        }
        for (List<String> event : rows("SHOW EVENTS")) {
            show("EVENT", event.get(1));
        }
        facts.put(
                "views",
                rows("SELECT TABLE_NAME, IS_UPDATABLE FROM information_schema.VIEWS WHERE TABLE_SCHEMA = DATABASE() ORDER BY 1")
                        .toString());
        facts.put("triggers", rows("""
                SELECT TRIGGER_NAME, EVENT_OBJECT_TABLE, ACTION_TIMING, EVENT_MANIPULATION, ACTION_ORDER, ACTION_STATEMENT, SQL_MODE, DEFINER, COLLATION_CONNECTION
                FROM information_schema.TRIGGERS WHERE EVENT_OBJECT_SCHEMA = DATABASE() ORDER BY 1""").toString());
        return facts;
    }

    private void show(String kind, String name) throws SQLException {
        facts.put(
                kind + " " + name,
                rows("SHOW CREATE " + kind + " " + quote(name)).toString().replace(quote(schema) + ".", ""));
    }

    /** A sum, since two equal rows would cancel out of an XOR. */
    private String checksum(String table, boolean versioned) throws SQLException {
        StringJoiner values = new StringJoiner(",");
        boolean implicitPeriod = versioned;
        for (List<String> column : rows("SHOW COLUMNS FROM " + quote(table))) {
            String name = quote(column.get(0));
            values.add("IFNULL(CRC32(CAST(%s AS BINARY)), 'null')"
                    .formatted(column.get(1).startsWith("float") ? name + " + 0e0" : name));
            implicitPeriod &= !column.get(5).contains("GENERATED");
        }
        if (implicitPeriod) {
            values.add("row_start, row_end");
        }
        return rows("SELECT COUNT(*), SUM(CRC32(CONCAT_WS('|', %s))) FROM %s%s"
                        .formatted(values, quote(table), versioned ? " FOR SYSTEM_TIME ALL" : ""))
                .toString();
    }

    private List<List<String>> rows(String sql) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        try (ResultSet result = statement.executeQuery(sql)) {
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(String.valueOf(result.getString(i)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    private static String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
