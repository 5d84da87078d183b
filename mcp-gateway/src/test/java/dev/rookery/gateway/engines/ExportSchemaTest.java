package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.Servers;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The exported DDL replays into an empty database, and the server's own account of both is the same. */
class ExportSchemaTest {
    @ParameterizedTest
    @EnumSource(
            value = Engine.class,
            names = {"MARIADB", "MYSQL"})
    void mariaDb(Engine engine) {
        engine.sql().execute("CREATE DATABASE original");
        engine.sql().execute("CREATE DATABASE replayed");
        String uri = engine.store().uri(TestingServer.USER);

        replay(uri.replace("/contract", "/original"), uri.replace("/contract", "/replayed"), """
                CREATE TABLE zoo (id INT PRIMARY KEY AUTO_INCREMENT, boss INT, name VARCHAR(9) DEFAULT 'it''s' COMMENT 'a;b');
                CREATE TABLE `odd ``name` (id INT PRIMARY KEY, zoo INT, CHECK (id > 0), FOREIGN KEY (zoo) REFERENCES zoo (id));
                ALTER TABLE zoo ADD FOREIGN KEY (boss) REFERENCES `odd ``name` (id) ON DELETE SET NULL;
                CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n;
                CREATE VIEW inner_view AS SELECT twice(id) AS n FROM zoo;
                CREATE VIEW a_view AS SELECT n FROM inner_view;
                CREATE EVENT sweep ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DO DELETE FROM zoo;
                DELIMITER //
                CREATE PROCEDURE feed() BEGIN SELECT 1; SELECT '$$;//'; END//
                CREATE TRIGGER named BEFORE INSERT ON zoo FOR EACH ROW BEGIN SET NEW.name = 'x'; END//
                """);

        for (String view : List.of(
                "CONCAT_WS('|', table_name, column_name, column_type, is_nullable, column_default, extra, column_comment) FROM information_schema.columns WHERE table_schema",
                "CONCAT_WS('|', table_name, constraint_name, constraint_type) FROM information_schema.table_constraints WHERE table_schema",
                "CONCAT_WS('|', table_name, REPLACE(view_definition, table_schema, '')) FROM information_schema.views WHERE table_schema",
                "CONCAT_WS('|', routine_name, routine_definition, sql_mode) FROM information_schema.routines WHERE routine_schema",
                "CONCAT_WS('|', trigger_name, action_statement) FROM information_schema.triggers WHERE trigger_schema",
                "CONCAT_WS('|', event_name, event_definition, starts) FROM information_schema.events WHERE event_schema")) {
            assertThat(engine.sql().column("SELECT " + view + " = 'replayed' ORDER BY 1"))
                    .isNotEmpty()
                    .isEqualTo(engine.sql().column("SELECT " + view + " = 'original' ORDER BY 1"));
        }
    }

    @Test
    void postgres() {
        SqlStore store = Engine.POSTGRESQL.sql();
        store.execute("CREATE DATABASE original");
        store.execute("CREATE DATABASE replayed");
        String server = store.uri(TestingServer.USER).replaceFirst("/postgres$", "/");

        replay(server + "original", server + "replayed", """
                CREATE TYPE mood AS ENUM ('sad', 'it''s ok');
                CREATE TYPE pair AS (a int, b text);
                CREATE DOMAIN positive AS numeric(9,2) NOT NULL DEFAULT 1 CHECK (VALUE > 0);
                CREATE SEQUENCE tickets AS integer START 5 INCREMENT 2 CACHE 3 CYCLE;
                CREATE FUNCTION twice(n int) RETURNS int IMMUTABLE LANGUAGE sql AS $$ SELECT 2 * n; $$;
                CREATE TABLE zoo (
                  id serial PRIMARY KEY, code bigint GENERATED ALWAYS AS IDENTITY (START 10), boss int, mood mood[], price positive,
                  name text COLLATE "C" DEFAULT 'a;b' UNIQUE, doubled int GENERATED ALWAYS AS (twice(boss)) STORED, pair pair,
                  ticket int DEFAULT nextval('tickets')) WITH (fillfactor = 70);
                CREATE TABLE "Odd ""name" (id int PRIMARY KEY CHECK (id > 0), zoo int REFERENCES zoo DEFERRABLE);
                ALTER TABLE zoo ADD FOREIGN KEY (boss) REFERENCES "Odd ""name" ON DELETE SET NULL;
                CREATE INDEX by_name ON zoo (lower(name) DESC) INCLUDE (boss) WHERE boss > 1;
                CREATE TABLE visits (day date, n int, PRIMARY KEY (day, n)) PARTITION BY RANGE (day);
                CREATE TABLE visits_2024 PARTITION OF visits FOR VALUES FROM ('2024-01-01') TO ('2025-01-01');
                CREATE INDEX ON visits (n);
                CREATE VIEW inner_view WITH (security_barrier) AS SELECT twice(id) AS n FROM zoo;
                CREATE VIEW a_view AS SELECT n FROM inner_view;
                CREATE MATERIALIZED VIEW kept AS SELECT n FROM a_view;
                CREATE UNIQUE INDEX ON kept (n);
                CREATE FUNCTION all_zoos() RETURNS SETOF zoo LANGUAGE sql BEGIN ATOMIC SELECT * FROM zoo; END;
                CREATE FUNCTION named() RETURNS trigger LANGUAGE plpgsql AS $body$ BEGIN NEW.name := 'x'; RETURN NEW; END $body$;
                CREATE TRIGGER named BEFORE INSERT ON zoo FOR EACH ROW EXECUTE FUNCTION named();
                ALTER TABLE zoo ENABLE ROW LEVEL SECURITY;
                CREATE POLICY own ON zoo FOR SELECT USING (name = current_user);
                COMMENT ON TABLE zoo IS 'it''s a zoo';
                COMMENT ON COLUMN zoo.name IS 'a name';
                """);

        assertThat(pgDump(server + "replayed")).contains("CREATE POLICY").isEqualTo(pgDump(server + "original"));
    }

    @Test
    void sqlite() throws IOException {
        SqliteStore original = new SqliteStore(Engine.newFile());
        SqliteStore replayed = new SqliteStore(Engine.newFile());
        replayed.execute("DROP TABLE first");

        replay(original.uri(""), replayed.uri(""), """
                CREATE TABLE "odd ""name" (id INTEGER PRIMARY KEY AUTOINCREMENT, n INT UNIQUE REFERENCES first (n)); -- why
                CREATE VIRTUAL TABLE words USING fts5(body);
                CREATE INDEX by_n ON first (n DESC) WHERE n > 1;
                CREATE VIEW a_view AS SELECT n FROM first;
                CREATE TRIGGER named AFTER INSERT ON first BEGIN DELETE FROM first; SELECT ';'; END;
                """);

        String catalogue = "SELECT name || ifnull(sql, '') FROM sqlite_schema ORDER BY 1";
        assertThat(replayed.column(catalogue)).hasSizeGreaterThan(5).isEqualTo(original.column(catalogue));
    }

    @Test
    void clickHouse() {
        SqlStore store = Engine.CLICKHOUSE.sql();
        store.execute("CREATE DATABASE original");
        String uri = store.uri(TestingServer.USER) + "/original";
        String catalogue =
                "SELECT create_table_query FROM system.tables WHERE database = 'original' AND name NOT LIKE '.%' ORDER BY name";
        String script = export(uri, """
                CREATE TABLE zoo (id UInt64, day Date COMMENT 'a;b', INDEX by_day day TYPE minmax GRANULARITY 1)
                  ENGINE = MergeTree PARTITION BY toYear(day) ORDER BY id;
                CREATE VIEW inner_view AS SELECT id FROM zoo;
                CREATE VIEW a_view AS SELECT id FROM inner_view;
                CREATE MATERIALIZED VIEW kept ENGINE = Memory AS SELECT id FROM zoo;
                """);
        List<String> before = store.column(catalogue);
        store.execute("DROP DATABASE original SYNC");
        store.execute("CREATE DATABASE original");

        export(uri, script);

        assertThat(store.column(catalogue)).hasSize(4).isEqualTo(before);
    }

    private static void replay(String from, String into, String definitions) {
        export(into, export(from, definitions));
    }

    /** Runs the script, then exports what it made. */
    private static String export(String uri, String script) {
        try (Engine.Link link = Engine.connect(uri, false)) {
            link.call("db.execute_sql_script", "sql_script", script).ok();
            return link.text("db.export_schema");
        }
    }

    private static String pgDump(String uri) {
        ProcessBuilder dump =
                new ProcessBuilder(Servers.postgresProgram("pg_dump").toString(), "--schema-only", uri);
        dump.environment().put("PGPASSWORD", TestingServer.PASSWORD);
        // Its \restrict lines hold a random key.
        return TestingRookery.finish(dump, "").out().replaceAll("(?m)^\\\\(un)?restrict .*", "");
    }
}
