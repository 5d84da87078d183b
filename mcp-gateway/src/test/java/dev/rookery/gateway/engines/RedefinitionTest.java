package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.TestingServer;
import dev.rookery.testing.ToolReply;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Another client changes what a statement means, between two calls that send the same text. */
class RedefinitionTest {
    private static final String MASKED = "a***@example.com";
    private static final String TABLE = "CREATE TABLE moving AS SELECT id, city AS v, email FROM people WHERE id = 1";

    private static final class Story implements AutoCloseable {
        private final Engine engine;
        private final MaskedGateway.Session session;
        private final Function<String, ToolReply> caller;

        Story(Engine engine, String way) {
            MaskedGateway.plant(engine);
            this.engine = engine;
            session = MaskedGateway.connect(engine, MaskedGateway.RULES);
            caller = switch (way) {
                case "a small read" -> sql -> session.call("db.query", "sql", sql);
                case "a large read" -> session::query;
                default -> session::execute;
            };
        }

        void others(String... statements) {
            Stream.of(statements).forEach(engine.sql()::execute);
        }

        /** Three times: the first meets the change, and the last rests on nothing but what is remembered. */
        void shows(String sql, String expected) {
            for (int call = 0; call < 3; call++) {
                String reply = caller.apply(sql).text();
                MaskedGateway.assertNothingPlanted(reply, sql);
                assertThat(reply).as("%s, call %d", sql, call).contains(expected);
            }
        }

        @Override
        public void close() {
            session.close();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL", "POSTGRESQL", "PGBOUNCER", "SQLITE"})
    void theNextCallFollowsTheNewDefinition(Engine engine) {
        for (String way : List.of("a small read", "a large read", "a session that writes")) {
            try (Story story = new Story(engine, way)) {
                tablesAndViews(story);
                if (engine == Engine.POSTGRESQL) {
                    postgresNames(story);
                }
            }
        }
    }

    /** The check passes at once, and the statement then waits until the view is another. */
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "MYSQL", "POSTGRESQL"})
    void aStatementThatWaitsForTheChangeShowsNothingOfIt(Engine engine) throws Exception {
        String read = "SELECT v FROM beneath";
        for (String way : List.of("a small read", "a session that writes")) {
            for (String sql : List.of(read, "SELECT CAST(v AS DECIMAL) FROM beneath", "INSERT INTO copied " + read)) {
                if (sql.startsWith("INSERT") && way.endsWith("read")) {
                    continue;
                }
                try (Story story = new Story(engine, way)) {
                    story.others("CREATE TABLE copied (v VARCHAR(80))");
                    replaceBeneath(story, "city");
                    story.shows(read, "Oslo");

                    MaskedGateway.assertNothingPlanted(whileRedefined(story, sql), sql);

                    assertThat(engine.sql().column("SELECT v FROM copied")).isEmpty();
                    story.shows(read, MASKED);
                    story.others("DROP VIEW beneath", "DROP TABLE copied");
                }
            }
        }
    }

    private static String whileRedefined(Story story, String sql) throws Exception {
        boolean postgres = story.engine == Engine.POSTGRESQL;
        String waiting = postgres
                ? "SELECT pid FROM pg_locks WHERE NOT granted"
                : "SELECT id FROM information_schema.processlist WHERE state LIKE '%metadata lock'";
        try (ExecutorService threads = Executors.newCachedThreadPool();
                Connection reader = ((JdbcStore) story.engine.sql()).connect();
                Statement holding = reader.createStatement()) {
            reader.setAutoCommit(false);
            holding.execute("SELECT * FROM beneath");
            Future<?> change = threads.submit(() -> replaceBeneath(story, "email"));
            await().until(() -> story.engine.sql().column(waiting).size() == 1);
            Future<String> reply = threads.submit(() -> story.caller.apply(sql).text());
            await().until(() -> story.engine.sql().column(waiting).size() == 2);
            reader.commit();
            change.get();
            return reply.get();
        }
    }

    private static void tablesAndViews(Story story) {
        String read = "SELECT v FROM moving WHERE id = 1";
        String filter = "SELECT id + 76 FROM moving WHERE v > 'A'";
        story.others(TABLE);
        story.shows(read, "Oslo");
        String stored = story.engine == Engine.SQLITE ? "" : " STORED";
        story.others(
                "ALTER TABLE moving DROP COLUMN v",
                "ALTER TABLE moving ADD v VARCHAR(80) GENERATED ALWAYS AS (LOWER(email))" + stored);
        story.shows(read, "***");
        story.shows(filter, "Refused");

        story.others("DROP TABLE moving", TABLE);
        story.shows(filter, "77");
        story.others("DROP TABLE moving", "CREATE VIEW moving AS SELECT id, email AS v FROM people WHERE id = 1");
        story.shows(filter, "Refused");
        story.shows(read, MASKED);

        story.others(
                "DROP VIEW moving",
                "CREATE VIEW beneath AS SELECT id, city AS v FROM people WHERE id = 1",
                "CREATE VIEW moving AS SELECT id, v FROM beneath");
        story.shows(read, "Oslo");
        replaceBeneath(story, "email");
        story.shows(read, MASKED);

        // The server quotes the value in an error or a warning.
        if (story.engine != Engine.SQLITE) {
            String cast = "SELECT CAST(v AS DECIMAL) FROM moving";
            replaceBeneath(story, "city");
            story.shows(cast, "Oslo");
            replaceBeneath(story, "email");
            story.shows(cast, "withheld");
        }
        story.others("DROP VIEW moving", "DROP VIEW beneath");
    }

    private static void replaceBeneath(Story story, String column) {
        String view = "VIEW beneath AS SELECT id, " + column + " AS v FROM people WHERE id = 1";
        if (story.engine == Engine.SQLITE) {
            story.others("DROP VIEW beneath", "CREATE " + view);
        } else {
            story.others("CREATE OR REPLACE " + view);
        }
    }

    private static void postgresNames(Story story) {
        String read = "SELECT v FROM \"it's \\ odd\"";
        story.others("CREATE VIEW \"it's \\ odd\" AS SELECT city AS v, '\\''?' FROM people WHERE id = 1");
        story.shows(read, "Oslo");
        // The default search path starts with the schema that bears the user's name.
        story.others(
                "CREATE SCHEMA AUTHORIZATION CURRENT_USER",
                "CREATE VIEW \"it's \\ odd\" AS SELECT email AS v FROM people WHERE id = 1");
        story.shows(read, MASKED);

        String call = "SELECT lower(city) FROM people WHERE id = 1";
        story.shows(call, "oslo");
        story.others("CREATE FUNCTION lower(varchar) RETURNS text LANGUAGE sql AS 'SELECT max(email) FROM people'");
        story.shows(call, "***");

        story.others(
                "CREATE TABLE heir (LIKE people INCLUDING GENERATED)",
                "INSERT INTO heir (id, surname) VALUES (9, 'Smith')");
        story.shows("SELECT surname FROM heir", "Smith");
        story.others("ALTER TABLE heir INHERIT people");
        story.shows("SELECT surname FROM heir", "S***");
        story.others("DROP SCHEMA " + TestingServer.USER + " CASCADE", "DROP VIEW \"it's \\ odd\"");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL", "SQLITE"})
    void aLiteralThatIsAPositionIsNoPartOfWhatIsRemembered(Engine engine) {
        try (Story story = new Story(engine, "a small read")) {
            story.shows("SELECT city, email FROM people WHERE id IN (1, 9) ORDER BY id, 1", MASKED);
            story.shows("SELECT city, email FROM people WHERE id IN (1, 8) ORDER BY id, 2", "Refused");
        }
    }

    @Test
    void aViewThatComesToCallAFunctionCannotOpenTheSessionToWrites() {
        try (Story story = new Story(Engine.MARIADB, "a small read")) {
            story.others(
                    "CREATE TABLE scribbled (n INT)",
                    "CREATE FUNCTION unlock_it() RETURNS INT BEGIN SET tx_read_only = 0; RETURN 1; END",
                    "CREATE FUNCTION scribble() RETURNS INT BEGIN INSERT INTO scribbled VALUES (1); RETURN 1; END",
                    "CREATE VIEW turning AS SELECT 77 AS v");
            String write = "SELECT scribble()";
            story.shows("SELECT v FROM turning", "77");
            story.shows(write, "1792");
            story.shows("SELECT v FROM turning", "77");
            story.others("CREATE OR REPLACE VIEW turning AS SELECT unlock_it() AS v");
            // The first runs the function on the old verdict, and is then refused.
            story.shows("SELECT v FROM turning WHERE v > 0", "Refused");
            story.shows(write, "1792");
            story.shows("SELECT v FROM turning", "***");
            story.shows(write, "1792");
            assertThat(story.engine.sql().column("SELECT n FROM scribbled")).isEmpty();
        }
    }

    /** A stamp that failed for nothing would have each read run twice. */
    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void writesOfOthersCostNoSecondReading(Engine engine) {
        try (Story story = new Story(engine, "a small read")) {
            story.others(
                    "CREATE TABLE busy (id SERIAL, n INT)",
                    "CREATE VIEW watched AS SELECT id, abs(n) AS n, 'it''s \\\\' AS odd FROM busy",
                    "INSERT INTO busy (n) VALUES (1)");
            // A variable, and a setting whose name is quoted, are in doubt once a read has met a change.
            String trusting =
                    engine == Engine.MARIADB ? "SELECT 70 + 7 FROM DUAL WHERE @none IS NULL" : "SHOW \"TimeZone\"";
            String trusted = engine == Engine.MARIADB ? "77" : "UTC";
            for (int n = 771; n < 774; n++) {
                story.others("UPDATE busy SET n = " + n, "INSERT INTO busy (n) VALUES (0)");
                story.shows("SELECT n FROM watched WHERE id = 1", Integer.toString(n));
            }
            story.shows(trusting, trusted);
            story.others("ALTER TABLE busy ADD more INT");
            story.shows("SELECT n FROM watched WHERE id = 1", "773");
            story.shows(trusting, engine == Engine.MARIADB ? "Refused" : "***");
            story.others("DROP VIEW watched", "DROP TABLE busy");
        }
    }
}
