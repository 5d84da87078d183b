package dev.rookery.migrator;

import static dev.rookery.migrator.Rig.MARIADB;
import static dev.rookery.migrator.Rig.MYSQL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.contracts.Json;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** The six modes, from the call to the rows on the target. */
class ModesTest {
    private static final String SHOP = """
            CREATE TABLE item (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(40), price DECIMAL(8, 2), twice DECIMAL(9, 2) AS (price * 2) STORED, KEY (name));
            INSERT INTO item (name, price) VALUES ('Zoë', 1.50), ('nest', 20), (NULL, NULL);
            CREATE TABLE sale (item INT, note TEXT, FOREIGN KEY (item) REFERENCES item (id));
            INSERT INTO sale SELECT a.id, 'same' FROM item a, item b, item c, item d, item e;
            CREATE FUNCTION gross(p DECIMAL(8, 2)) RETURNS DECIMAL(9, 2) DETERMINISTIC RETURN p * 1.2;
            CREATE VIEW priced AS SELECT id, gross(price) AS gross FROM item;
            CREATE VIEW cheap AS SELECT * FROM priced WHERE gross < 5;
            CREATE TRIGGER noted BEFORE INSERT ON sale FOR EACH ROW SET NEW.note = CONCAT(NEW.note, '!');
            """;
    private static final List<String> QUESTIONS = List.of(
            "SELECT * FROM item ORDER BY id",
            "SELECT item, note, COUNT(*) FROM sale GROUP BY 1, 2 ORDER BY 1, 2",
            "SELECT * FROM cheap ORDER BY id");

    @Test
    void sakilaArrivesFromEachSourceWithWorkingViewsRoutinesAndTriggers() throws IOException {
        Path sakila = TestPrograms.sampleData("sakila");
        for (TestingServer source : Rig.sources()) {
            MariaDbClient.run(
                    source,
                    Files.readString(sakila.resolve("sakila-schema.sql"))
                            + Files.readString(sakila.resolve("sakila-data.sql")));
            JsonNode result = Rig.succeeded(Rig.run(
                    source.equals(MYSQL) ? "one_step" : "two_step",
                    Rig.env(source, "sakila", "ALLOW_TARGET_DB_OVERWRITE", true)));

            assertThat(result.at("/report/validation")).hasSize(16);
            for (String sql : List.of(
                    "SELECT COUNT(*), SUM(amount), MAX(payment_date) FROM payment",
                    "SELECT address_id, address, HEX(location) FROM address ORDER BY 1",
                    "SELECT staff_id, LENGTH(picture), CRC32(picture) FROM staff ORDER BY 1",
                    "SELECT * FROM sales_by_film_category ORDER BY category",
                    "SELECT * FROM customer_list ORDER BY ID",
                    "SELECT COUNT(*), SUM(LENGTH(actors)) FROM nicer_but_slower_film_list",
                    "SELECT LENGTH(film_info) FROM actor_info WHERE actor_id = 1",
                    "SELECT get_customer_balance(16, '2006-01-01'), inventory_in_stock(9), inventory_held_by_customer(9)",
                    "CALL film_in_stock(1, 1, @n)",
                    "INSERT INTO film (title, language_id) VALUES ('ROOKERY', 1)",
                    "SELECT film_id FROM film_text WHERE MATCH (title, description) AGAINST ('rookery')")) {
                assertThat(Rig.answer(MARIADB, "sakila", sql))
                        .as(sql)
                        .doesNotContain("refused")
                        .isEqualTo(Rig.answer(source, "sakila", sql));
            }
        }
    }

    @Test
    void aStagedDumpLoadsWithoutItsSourceButNotOnceAFileHasChanged() throws IOException {
        String schema = Rig.schema(MYSQL, SHOP);
        Path dump = Rig.FILES.resolve("travels/dump");
        JsonNode dumped = Rig.succeeded(Rig.run(
                "staged",
                Rig.env(
                        MYSQL,
                        schema,
                        "STAGED_PHASE",
                        "dump_only",
                        "STAGED_DUMP_DIR",
                        dump.toString(),
                        "STAGED_COMPRESS",
                        false)));
        assertThat(statuses(dumped)).containsExactly("DONE", "DONE", "DONE", "SKIPPED", "SKIPPED", "SKIPPED");
        assertThat(Files.getPosixFilePermissions(dump)).isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(Files.getPosixFilePermissions(dump.resolve("@.migration.json")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        Path rows;
        try (Stream<Path> files = Files.list(dump)) {
            rows = files.filter(file -> file.toString().matches(".*@item@.*\\.tsv"))
                    .findFirst()
                    .orElseThrow();
        }
        String intact = Files.readString(rows);
        Files.writeString(rows, intact.replace("nest", "next"));

        Map<String, Object> load = Rig.env(MYSQL, "", "STAGED_PHASE", "load_only", "STAGED_DUMP_DIR", dump.toString());
        load.keySet().removeIf(key -> key.startsWith("SRC_"));
        JsonNode refused = Rig.run("staged", load);
        assertThat(Rig.failed(refused, 3)).contains(rows.getFileName().toString());
        assertThat(Rig.schemas(MARIADB)).doesNotContain(schema);

        Files.writeString(rows, intact, StandardOpenOption.TRUNCATE_EXISTING);
        JsonNode loaded = Rig.succeeded(Rig.resume(refused));
        assertThat(loaded.at("/report/steps/0/details/resumed").asBoolean()).isTrue();
        assertThat(loaded.get("stderr").asString()).isEmpty();
        assertSame(MYSQL, MARIADB, schema);
    }

    @Test
    void whatDiffersOnTheTargetFailsValidationByName() {
        String schema = Rig.schema(MYSQL, SHOP);
        JsonNode stopped = stopBeforeValidation(schema);
        MARIADB.execute(
                "USE " + schema,
                "UPDATE sale SET note = 'Same' LIMIT 1",
                "DROP TRIGGER noted",
                "CREATE OR REPLACE FUNCTION gross(p DECIMAL(8, 2)) RETURNS DECIMAL(9, 2) DETERMINISTIC RETURN p * 1.3",
                "ALTER TABLE item DROP KEY name",
                "RENAME TABLE priced TO renamed");

        JsonNode result = Rig.resume(stopped);
        assertThat(Rig.failed(result, 3))
                .contains(
                        "`sale` has other values",
                        "`noted` is missing",
                        "`gross` has other code",
                        "`item` lacks the key name",
                        "`cheap` cannot be read",
                        "`renamed` is not the source's");
        assertThat(result.at("/report/validation")
                        .valueStream()
                        .map(table -> table.get("table").asString() + " " + table.get("match")))
                .containsExactly("sale false", "item true");

        MARIADB.execute(
                "USE " + schema,
                "UPDATE sale SET note = 'same'",
                "CREATE TRIGGER noted BEFORE INSERT ON sale FOR EACH ROW SET NEW.note = CONCAT(NEW.note, '!')",
                "CREATE OR REPLACE FUNCTION gross(p DECIMAL(8, 2)) RETURNS DECIMAL(9, 2) DETERMINISTIC RETURN p * 1.2",
                "ALTER TABLE item ADD KEY (name)",
                "RENAME TABLE renamed TO priced");
        long now = Long.parseLong(MYSQL.value("SELECT UNIX_TIMESTAMP()"));
        await().until(() -> Long.parseLong(MYSQL.value("SELECT UNIX_TIMESTAMP()")) > now);
        MYSQL.execute("INSERT INTO " + schema + ".item (name) VALUES ('late')");
        assertThat(Rig.failed(Rig.resume(stopped), 3)).contains("may lack changes to `" + schema + "`.`item`.");

        Rig.agent()
                .call("migrator_set_config", "mode", "one_step", "merge", true, "env", Map.of("ALLOW_SOURCE_WRITES", 1))
                .ok();
        assertThat(Rig.succeeded(Rig.resume(stopped)).at("/report/message").asString())
                .contains("has not arrived");
    }

    @Test
    void aTargetThatWouldAnswerOrTakeWritesDifferentlyFailsValidation() {
        String schema = Rig.schema(MYSQL, """
                CREATE TABLE t (a INT DEFAULT 1, s VARCHAR(9) COLLATE utf8mb4_bin, e ENUM('x', 'y'), at TIMESTAMP NULL ON UPDATE NOW(),
                  f DOUBLE DEFAULT 1e30, b BINARY(2) DEFAULT x'00ff', d TIMESTAMP DEFAULT '2020-02-02', CONSTRAINT c CHECK (a > 0));
                CREATE TABLE u (a INT) COLLATE latin1_bin;
                CREATE TABLE w (a INT) PARTITION BY HASH (a) PARTITIONS 2;
                CREATE VIEW v AS SELECT a FROM t WHERE s <> 'é' AND a NOT IN (1, 2) WITH CHECK OPTION;
                CREATE SQL SECURITY INVOKER VIEW own AS SELECT COUNT(*) AS n FROM v;
                CREATE TRIGGER g BEFORE INSERT ON u FOR EACH ROW SET @a = 1;
                """);
        JsonNode stopped = stopBeforeValidation(schema);
        MARIADB.execute(
                "USE " + schema,
                "ALTER DATABASE COLLATE latin1_bin",
                "ALTER TABLE t ALTER a SET DEFAULT 2, MODIFY s VARCHAR(9), MODIFY e ENUM('x', 'z'), MODIFY at TIMESTAMP NULL",
                "ALTER TABLE t DROP CONSTRAINT c, ADD CONSTRAINT c CHECK (a >= 0)",
                "ALTER TABLE u COLLATE latin1_general_ci",
                "ALTER TABLE w ENGINE MyISAM REMOVE PARTITIONING",
                "ALTER VIEW v AS SELECT a FROM t WHERE s <> 'è' AND a NOT IN (1, 2) WITH CHECK OPTION",
                "ALTER SQL SECURITY DEFINER VIEW own AS SELECT COUNT(*) AS n FROM v",
                "DROP TRIGGER g",
                "CREATE TRIGGER g AFTER INSERT ON u FOR EACH ROW SET @a = 1",
                "CREATE VIEW `rookery twin 1` AS SELECT 1");

        JsonNode result = Rig.resume(stopped);

        assertThat(Rig.failed(result, 3))
                .contains(
                        "has the collation latin1_bin",
                        "`t` has `a` int(11) DEFAULT 2",
                        "should have `s` varchar(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin",
                        "enum('x','z')",
                        "ON UPDATE current_timestamp()",
                        "lacks the check (`a` > 0)",
                        "`u` has the collation latin1_general_ci",
                        "`w` has another engine than InnoDB",
                        "`w` is partitioned",
                        "`v` has another definition",
                        "`own` has another definition",
                        "`g` has other code")
                .doesNotContain("`f`", "`b`", "`d`", "twin");
        assertThat(MARIADB.column("SHOW TABLES FROM " + schema)).containsExactlyInAnyOrder("t", "u", "w", "v", "own");
    }

    @Test
    void aResumeLeavesAloneASchemaThatHasTakenItsPlace() throws SQLException {
        String schema = Rig.schema(MYSQL, SHOP);
        JsonNode cancelled;
        try (Connection writer = MYSQL.connect()) {
            writer.createStatement().execute("CREATE DATABASE IF NOT EXISTS elsewhere");
            writer.createStatement().execute("CREATE TABLE elsewhere.held (a INT)");
            writer.createStatement().execute("LOCK TABLES elsewhere.held WRITE");
            Rig.configure(Rig.env(MYSQL, schema));
            JsonNode running = Rig.agent()
                    .call("migrator_run", "mode", "one_step", "timeout", 0)
                    .ok();
            assertThat(running.get("status").asString()).isEqualTo("running");
            assertThat(running.get("exit_code").isNull()).isTrue();
            String id = running.get("task_id").asString();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> status(running, "one_step_dump_restore").equals("RUNNING"));
            assertThat(Rig.agent()
                            .call(
                                    "migrator_resume",
                                    "mode",
                                    "one_step",
                                    "out",
                                    running.get("out_dir").asString())
                            .error())
                    .contains(id, "util");

            Rig.agent().call("util_cancel_task", "task_id", id).ok();
            assertThat(awaitEnd(id).get("status").asString()).isEqualTo("cancelled");
            cancelled = running;
        }
        MARIADB.execute("CREATE DATABASE " + schema, "CREATE TABLE " + schema + ".live (a INT)");

        assertThat(Rig.failedGates(Rig.resume(cancelled))).containsExactly("target_databases_absent");
        assertThat(MARIADB.column("SHOW TABLES FROM " + schema)).containsExactly("live");
    }

    /** With -Drookery.kills=all, every step of every mode that copies. */
    static Stream<String> modesToKill() {
        return System.getProperty("rookery.kills") != null
                ? Stream.of("one_step", "two_step", "staged")
                : Stream.of("one_step");
    }

    @ParameterizedTest
    @MethodSource("modesToKill")
    void aRunThatIsKilledInItsStepsEndsTheSame(String mode) {
        String schema = Rig.schema(MYSQL, SHOP + """
                CREATE TABLE bulk (id INT AUTO_INCREMENT PRIMARY KEY, pad VARCHAR(64), KEY (pad));
                INSERT INTO bulk (pad) SELECT SHA2(RAND(7), 256) FROM sale a, sale b LIMIT 20000;
                CREATE USER $SCHEMA IDENTIFIED BY 'x';
                GRANT SELECT ON $SCHEMA.item TO $SCHEMA;
                """);
        Rig.configure(Rig.env(MYSQL, schema, "MIGRATE_APP_USERS", true));
        JsonNode run =
                Rig.agent().call("migrator_run", "mode", mode, "timeout", 0).ok();
        List<String> steps = run.at("/report/plan/steps")
                .valueStream()
                .map(step -> step.get("id").asString())
                .toList();
        String task = run.get("task_id").asString();
        int kills = 0;
        for (String step : System.getProperty("rookery.kills") == null ? steps.subList(2, 4) : steps) {
            List<ProcessHandle> hosts = Rig.SERVICES.hosts();
            // The load has begun once its tables show.
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(1))
                    .until(() -> status(run, step).equals("DONE")
                            || (status(run, step).equals("RUNNING")
                                    && (!step.matches(".*(_restore|_load)") || hasTable(schema, "bulk"))));
            hosts.forEach(ProcessHandle::destroyForcibly);
            await().until(() -> Rig.SERVICES.hosts().isEmpty());
            // The worker gives a task up at its fourth death, and a resume starts another.
            if (++kills % 4 == 0) {
                awaitEnd(task);
            }
            task = Rig.agent()
                    .call(
                            "migrator_resume",
                            "mode",
                            mode,
                            "out",
                            run.get("out_dir").asString(),
                            "timeout",
                            0)
                    .json()
                    .path("task_id")
                    .asString(task);
        }

        assertThat(awaitEnd(task).at("/result/details/succeeded").asBoolean(false))
                .as(Rig.read(run, "run.log"))
                .isTrue();
        assertSame(MYSQL, MARIADB, schema);
        String bulk = "SELECT COUNT(*), SUM(CRC32(CONCAT(id, pad))) FROM bulk";
        assertThat(Rig.answer(MARIADB, schema, bulk)).isEqualTo(Rig.answer(MYSQL, schema, bulk));
        assertThat(MARIADB.column("SHOW GRANTS FOR " + schema))
                .anyMatch(grant -> grant.startsWith("GRANT SELECT ON `" + schema + "`.`item`"));
    }

    @Test
    @DisabledIfSystemProperty(
            named = "rookery.mysql",
            matches = "9.*",
            disabledReason = "MariaDB 10.11 cannot log in to MySQL 9")
    void writesDuringAndAfterTheCopyArriveByReplication() {
        String schema = Rig.schema(
                MYSQL,
                SHOP + "CREATE TABLE tick (id INT AUTO_INCREMENT PRIMARY KEY, s VARCHAR(9), KEY ((LOWER(s))));\n");
        String other = Rig.schema(MYSQL, "CREATE TABLE t (a INT);\n");
        AtomicBoolean migrating = new AtomicBoolean(true);
        CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> {
            while (migrating.get()) {
                MYSQL.execute(
                        "USE " + schema,
                        "INSERT INTO tick (s) VALUES ('Ä')",
                        "INSERT INTO sale VALUES (1, 'during')",
                        "INSERT INTO " + other + ".t VALUES (1)");
            }
        });
        try {
            JsonNode result = Rig.succeeded(Rig.run("binlog", replicating(schema)));
            assertThat(result.toString() + Rig.read(result, "state.json")).doesNotContain("replica's secret");
            migrating.set(false);
            writer.join();
            MYSQL.execute(
                    "SET NAMES utf8mb4",
                    "USE " + schema,
                    "UPDATE item SET price = 2 WHERE id = 1",
                    "DELETE FROM tick WHERE id = 1",
                    "INSERT INTO tick VALUES (0, 'last')");

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Rig.answer(MARIADB, schema, "SELECT s FROM tick WHERE s = 'last'")
                            .equals(List.of("last")));
            assertSame(MYSQL, MARIADB, schema);
            assertThat(Rig.answer(MARIADB, schema, "SELECT * FROM tick ORDER BY id"))
                    .isEqualTo(Rig.answer(MYSQL, schema, "SELECT * FROM tick ORDER BY id"));
            assertThat(Rig.schemas(MARIADB)).doesNotContain(other);
            assertThat(Rig.failedGates(Rig.plan("binlog", replicating(other)))).containsExactly("binlog_target_ready");
        } finally {
            migrating.set(false);
            MARIADB.execute("STOP SLAVE", "RESET SLAVE ALL");
        }
    }

    @Test
    @DisabledIfSystemProperty(
            named = "rookery.mysql",
            matches = "9.*",
            disabledReason = "MariaDB 10.11 cannot log in to MySQL 9")
    void anOldReplicaIsBackedUpAndReplacedOnceTheOperatorHasActed() throws IOException {
        String schema = Rig.schema(MYSQL, SHOP);
        try (TestingServer replica = TestingServer.startMySql("5.7")) {
            String own = Rig.schema(replica, "CREATE TABLE t (a INT);\n");
            Rig.allow(replica);
            Map<String, Object> env = replicating(schema);
            env.put("TGT_PORT", replica.port());
            env.put("BINLOG_MASTER_SSL", true);
            JsonNode first = waiting(Rig.run("replace_slave", env), "replace_slave_install_mariadb");
            assertThat(Rig.read(first, "backup/" + own + "@t.sql")).contains("CREATE TABLE");

            replica.replaceWithMariaDb(false, Rig.FOR_REPLICAS);
            assertThat(statuses(Rig.succeeded(Rig.resume(first)))).endsWith("DONE", "DONE", "DONE", "SKIPPED");
            MYSQL.execute("INSERT INTO " + schema + ".sale VALUES (2, 'after')");
            await().untilAsserted(() -> assertSame(MYSQL, replica, schema));
        }
    }

    @Test
    @DisabledIfSystemProperty(
            named = "rookery.mysql",
            matches = "9.*",
            disabledReason = "MariaDB 10.11 cannot log in to MySQL 9")
    void replicationTrustsNoCertificateThatTheAccountsConnectionWouldNot() {
        MYSQL.execute(
                "CREATE USER wary IDENTIFIED WITH mysql_native_password BY 'x'",
                "GRANT REPLICATION SLAVE ON *.* TO wary");
        Rig.allow(
                "mariadb://wary@127.0.0.1:%d?ssl-mode=VERIFY_CA&ssl-ca=%sca.pem"
                        .formatted(MYSQL.port(), MYSQL.value("SELECT @@datadir")),
                "x");
        Map<String, Object> env = Rig.env(
                MYSQL,
                Rig.schema(MYSQL, "CREATE TABLE t (a INT);\n"),
                "REPL_USER",
                "wary",
                "BINLOG_VERIFY_POLL_SECS",
                0,
                "BINLOG_VERIFY_TIMEOUT_SECS",
                1);
        try {
            // The target does not know the authority that the connection names.
            assertThat(Rig.failed(Rig.run("binlog", env), 3)).contains("certificate");
        } finally {
            MARIADB.execute("STOP SLAVE", "RESET SLAVE ALL");
        }
    }

    @Test
    void anUpgradeInPlaceWaitsForTheOperatorAndIsValidatedAgainstTheBackup() throws IOException {
        try (TestingServer server = TestingServer.startMySql("5.7")) {
            String schema = Rig.schema(
                    server, SHOP + "CREATE TABLE docs (j JSON);\nINSERT INTO docs VALUES ('{\"a\": [1, \"é\"]}');\n");
            Rig.allow(server);
            Map<String, Object> env = Rig.env(server, schema);
            env.keySet().removeIf(key -> key.startsWith("TGT_"));
            JsonNode first = waiting(Rig.run("inplace", env), "inplace_install_mariadb");

            server.replaceWithMariaDb(true);
            waiting(Rig.resume(first), "inplace_upgrade");
            TestingRookery.Finished upgrade =
                    TestingRookery.finish(new ProcessBuilder(MariaDbClient.command("mariadb-upgrade", server)), "");
            assertThat(upgrade.exitCode()).as(upgrade.err()).isZero();

            assertThat(Rig.succeeded(Rig.resume(first)).at("/report/validation"))
                    .hasSize(3);
        }
    }

    private static Map<String, Object> replicating(String schema) {
        MYSQL.execute(
                "CREATE USER IF NOT EXISTS replica IDENTIFIED WITH mysql_native_password BY 'replica''s secret'",
                "GRANT REPLICATION SLAVE ON *.* TO replica");
        Rig.allow(MYSQL, "replica", "replica's secret");
        return Rig.env(
                MYSQL, schema, "REPL_USER", "replica", "BINLOG_VERIFY_POLL_SECS", 0, "BINLOG_VERIFY_TIMEOUT_SECS", 30);
    }

    /** The target refuses the step before it, as the admin may not pass on what the new account is to get. */
    private static JsonNode stopBeforeValidation(String schema) {
        MYSQL.execute("CREATE USER " + schema + " IDENTIFIED BY 'x'");
        MARIADB.execute("CREATE OR REPLACE USER clerk IDENTIFIED BY 'x'", "GRANT ALL ON *.* TO clerk");
        Rig.allow(MARIADB, "clerk", "x");
        MYSQL.execute("GRANT SELECT ON " + schema + ".* TO " + schema);
        JsonNode stopped = Rig.run(
                "one_step",
                Rig.env(MYSQL, schema, "TGT_ADMIN_USER", "clerk", "MIGRATE_APP_USERS", true, "STRIP_DEFINERS", true));
        assertThat(Rig.failed(stopped, 3)).contains("migrate_app_users");
        MARIADB.execute("GRANT ALL ON *.* TO clerk WITH GRANT OPTION");
        return stopped;
    }

    private static JsonNode waiting(JsonNode result, String step) {
        assertThat(result.get("status").asString())
                .as(result.get("stdout").asString())
                .isEqualTo("waiting");
        assertThat(result.get("succeeded").asBoolean()).isFalse();
        assertThat(result.get("exit_code").isNull()).isTrue();
        assertThat(status(result, step)).as(result.get("stdout").asString()).isEqualTo("WAITING");
        return result;
    }

    private static void assertSame(TestingServer source, TestingServer target, String schema) {
        QUESTIONS.forEach(sql -> assertThat(Rig.answer(target, schema, sql))
                .as(sql)
                .doesNotContain("refused")
                .isEqualTo(Rig.answer(source, schema, sql)));
    }

    private static boolean hasTable(String schema, String table) {
        return !MARIADB.column("SELECT 1 FROM information_schema.TABLES WHERE TABLE_SCHEMA = '%s' AND TABLE_NAME = '%s'"
                        .formatted(schema, table))
                .isEmpty();
    }

    private static JsonNode awaitEnd(String task) {
        StdioClient agent = Rig.agent();
        return await().atMost(Duration.ofMinutes(1))
                .pollInSameThread()
                .until(
                        () -> agent.call("util_get_task", "task_id", task).ok(),
                        state -> !state.get("finished_at").isNull());
    }

    private static String status(JsonNode result, String step) {
        return Json.MAPPER
                .readTree(Rig.read(result, "state.json"))
                .at("/steps/" + step + "/status")
                .asString();
    }

    private static List<String> statuses(JsonNode result) {
        return result.at("/report/steps")
                .valueStream()
                .map(step -> step.get("status").asString())
                .toList();
    }
}
