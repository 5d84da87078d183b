package dev.rookery.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.service.Call;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.SchemaImage;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServices;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** An agent clones, tries, compares and verifies, over MCP and on real sandboxes. */
class RehearsalToolsTest {
    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);
    private static final String TABLES = """
            CREATE TABLE customer (id INT PRIMARY KEY, email VARCHAR(60) UNIQUE, city VARCHAR(20));
            CREATE TABLE orders (id INT PRIMARY KEY, customer INT, FOREIGN KEY (customer) REFERENCES customer (id));
            """;

    private static TestingServices services;
    private static StdioClient agent;
    private static Path allowed;
    private static String real;

    @TempDir
    static Path folder;

    @BeforeAll
    static void start() throws IOException {
        MariaDbClient.run(SERVER, "CREATE DATABASE stage; USE stage;" + TABLES + """
                CREATE VIEW cities AS SELECT city FROM customer;
                INSERT INTO customer VALUES (1, 'ann@real.org', 'Oslo'), (2, 'bob@real.org', 'Oslo'); INSERT INTO orders VALUES (1, 2)""");
        allowed = Files.createDirectories(folder.toRealPath().resolve("allowed"));
        services = new TestingServices(folder.toRealPath());
        services.rookery()
                .succeed(
                        "setup",
                        "--addPaths=" + allowed,
                        "--addConnection=" + SERVER.uri() + "/stage",
                        "--connectionName=real",
                        "--readOnly",
                        "--password=" + TestingServer.PASSWORD);
        services.rookery()
                .succeed(
                        "setup",
                        "--addConnection=" + SERVER.uri(),
                        "--connectionName=masked",
                        "--mask",
                        "--password=" + TestingServer.PASSWORD);
        agent = services.rookery()
                .withVariable(
                        "PATH",
                        TestPrograms.onPath("mariadbd").getParent() + File.pathSeparator + System.getenv("PATH"))
                .stdio();
        real = agent.connect("real");
    }

    @AfterAll
    static void stop() {
        agent.close();
        services.close();
    }

    @AfterEach
    void noSandboxIsLeft() {
        assertThat(agent.call("sandbox.list_instances").ok().get("result")).isEmpty();
        assertThat(services.sandboxServers()).isEmpty();
    }

    private static JsonNode finished(StdioClient client, JsonNode started) {
        JsonNode task = started;
        while (!task.has("finished_at") || task.get("finished_at").isNull()) {
            task = client.call(
                            "util.get_task",
                            "task_id",
                            started.get("task_id").asString(),
                            "since",
                            task.path("next_since").asLong(0),
                            "wait_ms",
                            5000)
                    .ok();
        }
        return task;
    }

    private static String value(String connection, String sql) {
        return agent.call("db.query", "connection_id", connection, "sql", sql).text();
    }

    @Test
    void anAgentClonesTriesAndGoesBack() throws IOException {
        JsonNode task = finished(
                agent,
                agent.call("sandbox.clone", "connection_id", agent.connect("masked"), "schemas", List.of("stage"))
                        .ok());
        assertThat(task.at("/result/rows").asLong(0)).as("%s", task).isEqualTo(3);
        int port = task.at("/result/details/port").asInt();
        String clone = agent.connect(task.at("/result/details/uri").asString());

        assertThat(task.at("/result/details/stand_ins")).hasToString("[\"stage.customer.email\"]");
        assertThat(value(clone, "SELECT email FROM stage.customer"))
                .contains("@example.invalid")
                .doesNotContain("real.org");

        agent.call(
                        "db.execute_sql_script",
                        "connection_id",
                        clone,
                        "sql_script",
                        "BEGIN; UPDATE stage.customer SET city = 'Bern'")
                .ok();
        assertThat(agent.call("sandbox.snapshot", "port", port, "name", "clean").error())
                .contains("open transaction");
        agent.call("db.execute_sql", "connection_id", clone, "sql", "COMMIT").ok();
        assertThat(agent.call("sandbox.snapshot", "port", port, "name", "clean")
                        .ok()
                        .get("snapshots"))
                .hasToString("[\"clean\"]");
        assertThat(agent.call("sandbox.snapshot", "port", port, "name", "clean").error())
                .contains("already has");
        assertThat(agent.call("sandbox.snapshot", "port", port, "name", "../up").error())
                .contains("no name for a snapshot");

        agent.call("db.execute_sql", "connection_id", clone, "sql", "DROP TABLE stage.orders")
                .ok();
        JsonNode diff = agent.call(
                        "db.diff_schema",
                        "from",
                        Map.of("connection_id", real),
                        "to",
                        Map.of("connection_id", clone, "schema_name", "stage"))
                .ok();
        assertThat(diff.get("sql").asString())
                .isEqualTo("USE `stage`;\n-- DATA LOSS: `orders`: its rows are dropped\nDROP TABLE `orders`;\n");

        assertThat(agent.call("sandbox.restore", "port", port, "name", "dirty").error())
                .contains("It has: clean");
        agent.call("sandbox.restore", "port", port, "name", "clean").ok();
        assertThat(value(clone, "SELECT city FROM stage.orders o JOIN stage.customer c ON c.id = o.customer"))
                .contains("Bern");

        Path sandbox = services.rookery().home().resolve("sandboxes/" + port);
        Files.createDirectories(sandbox.resolve("snapshots/spoilt/data"));
        Files.copy(sandbox.resolve("snapshots/clean/format"), sandbox.resolve("snapshots/spoilt/format"));
        assertThat(agent.call("sandbox.restore", "port", port, "name", "spoilt").error())
                .contains("does not start");
        assertThat(value(clone, "SELECT 1")).contains("was lost");
        assertThat(value(clone, "SELECT city FROM stage.customer")).contains("Bern");

        agent.call("sandbox.kill", "port", port).ok();
        // As a restore leaves it that is cut off between its two moves.
        Files.move(sandbox.resolve("sandboxdata"), sandbox.resolve("snapshots/.outgoing"));
        agent.call("sandbox.restore", "port", port, "name", "dirty").error();
        assertThat(sandbox.resolve("sandboxdata/stage")).isNotEmptyDirectory();
        agent.call("sandbox.delete", "port", port).ok();
    }

    @Test
    void aCloneThatFailsGivesTheCause() {
        assertThat(finished(
                                agent,
                                agent.call("sandbox.clone", "connection_id", real, "schemas", List.of("Stage"))
                                        .ok())
                        .get("error")
                        .asString())
                .contains("no schema `Stage`");
        assertThat(agent.call("sandbox.clone", "connection_id", real, "port", SERVER.port())
                        .error())
                .contains("not free");

        SERVER.execute(
                "CREATE DATABASE torn",
                "CREATE TABLE torn.t (a INT)",
                "CREATE VIEW torn.v AS SELECT a FROM torn.t",
                "DROP TABLE torn.t");
        assertThat(finished(
                                agent,
                                agent.call("sandbox.clone", "connection_id", real, "schemas", List.of("torn"))
                                        .ok())
                        .get("error")
                        .asString())
                .contains("is broken");

        SandboxApi sandboxes = new ServiceClient(new Home(services.rookery().home()))
                .of(
                        SandboxApi.class,
                        new Call(
                                "test",
                                TestPrograms.onPath("mariadbd").getParent().toString(),
                                new Cancellation(),
                                progress -> {}));
        assertThatThrownBy(() -> sandboxes.lend(new SandboxApi.Lend("test", null, 1L << 60)))
                .hasMessageContaining("too full");

        try (StdioClient bare =
                services.rookery().withVariable("PATH", allowed.toString()).stdio()) {
            assertThat(bare.call("db.rehearse", "connection_id", bare.connect("real"), "sql_script", "DO 1")
                            .error())
                    .contains("no server like MariaDB");
        }
    }

    @Test
    void aRehearsalReportsAndLeavesTheRealDatabaseAlone() {
        Map<String, String> before = SchemaImage.of(SERVER, "stage");
        JsonNode report = agent.call("db.rehearse", "connection_id", real, "sql_script", """
                ALTER TABLE customer CHANGE city town VARCHAR(20);
                DELETE FROM orders;
                ALTER TABLE customer ADD UNIQUE (town);
                DROP TABLE orders""")
                .ok();

        assertThat(report.get("succeeded").asBoolean()).isFalse();
        assertThat(report.get("statements")).hasSize(3);
        assertThat(report.at("/statements/0/algorithm").asString()).isEqualTo("instant");
        assertThat(report.at("/statements/1/rows_changed").asInt()).isEqualTo(1);
        assertThat(report.at("/statements/2/error").asString()).contains("Duplicate entry 'Oslo'");
        assertThat(report.at("/differences/stage").findValuesAsString("name")).containsExactly("city", "town");
        assertThat(report.get("broken_views")).hasToString("[\"stage.cities\"]");
        assertThat(SchemaImage.of(SERVER, "stage")).isEqualTo(before);
    }

    @Test
    void aRehearsalReachesNeitherTheOriginalsFoldersNorItsServer() throws IOException {
        Path disk = Files.createDirectory(folder.resolve("disk"));
        Path other = Files.createDirectory(folder.resolve("other"));
        SERVER.execute(
                "INSTALL SONAME 'ha_archive'",
                "CREATE DATABASE outlying",
                "CREATE TABLE outlying.old (a INT) ENGINE = ARCHIVE",
                "CREATE TABLE outlying.apart (a INT) DATA DIRECTORY = '%s'".formatted(disk),
                "INSERT INTO outlying.apart VALUES (1)");
        String script = """
                CREATE TABLE here (a INT) DATA DIRECTORY = '%s';
                INSTALL SONAME 'ha_federatedx';
                CREATE TABLE link (a INT) ENGINE = FEDERATED CONNECTION = 'mysql://nobody@127.0.0.1:%d/outlying/apart'""".formatted(other, SERVER.port());
        JsonNode report = agent.call(
                        "db.rehearse", "connection_id", real, "schemas", List.of("outlying"), "sql_script", script)
                .ok();

        assertThat(report.get("rows_cloned").asInt()).isEqualTo(1);
        assertThat(report.at("/statements/2/error").asString()).as("%s", report).contains("Unknown storage engine");
        assertThat(other).isEmptyDirectory();
        SERVER.execute("DROP DATABASE outlying", "UNINSTALL SONAME 'ha_archive'");
    }

    @Test
    void aRehearsalOnAMaskedConnectionShowsNoOriginal() {
        JsonNode report = agent.call(
                        "db.rehearse",
                        "connection_id",
                        agent.connect("masked"),
                        "schemas",
                        List.of("stage"),
                        "sql_script",
                        "ALTER TABLE customer MODIFY email INT")
                .ok();
        assertThat(report.toString()).contains("@example.invalid").doesNotContain("real.org");
    }

    @Test
    void aRehearsalThatHangsEndsByItsTimeoutOrACancel() {
        String script = "ALTER TABLE orders ADD a INT; LOCK TABLES orders WRITE; DO BENCHMARK(1e12, MD5('a'))";
        JsonNode report = agent.call("db.rehearse", "connection_id", real, "sql_script", script, "timeout", 1)
                .ok();
        assertThat(report.at("/statements/2/error").asString()).contains("stopped after 1 s");
        assertThat(report.at("/differences/stage")).hasSize(1);

        StdioClient.Pending pending = agent.start("db.rehearse", "connection_id", real, "sql_script", "DO SLEEP(600)");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> !services.sandboxServers().isEmpty());
        agent.cancel(pending);
        await().atMost(Duration.ofMinutes(2))
                .until(() ->
                        agent.call("sandbox.list_instances").ok().get("result").isEmpty());
    }

    @Test
    void aFileIsJudgedByAServer() throws IOException {
        Path file = Files.writeString(
                allowed.resolve("next.sql"),
                "\uFEFF"
                        + (TABLES.replace("INT", "int(11)").replace("city VARCHAR(20)", "city VARCHAR(30)")
                                        + "CREATE VIEW cities AS SELECT city FROM customer")
                                .replace("\n", "\r\n"));
        Map<String, String> live = Map.of("connection_id", real);

        assertThat(agent.call("db.diff_schema", "from", live, "to", Map.of("file_path", file.toString()))
                        .ok()
                        .get("sql")
                        .asString())
                .isEqualTo("USE `stage`;\nALTER TABLE `customer` MODIFY COLUMN `city` varchar(30) DEFAULT NULL;\n");
        assertThat(agent.call(
                                "db.diff_schema",
                                "from",
                                live,
                                "to",
                                Map.of("file_path", folder.resolve("other.sql").toString()))
                        .error())
                .contains("not under an allowed path");
        assertThat(agent.call("db.diff_schema", "from", live, "to", Map.of("schema_name", "stage"))
                        .error())
                .contains("names no one schema");
        Files.writeString(file, "CREATE TABLE a (b INT);\nCREATE TABLE oops;");
        assertThat(agent.call("db.diff_schema", "from", Map.of("file_path", file.toString()), "to", live)
                        .error())
                .contains("line 2", "1113");
    }

    @Test
    void aDraftFillsTheUpdateAndAForgottenAlterIsCaught() {
        Workshop project = new Workshop(allowed, "shop")
                .develop("140", TABLES)
                .develop(
                        "150",
                        "CREATE OR REPLACE VIEW cities AS SELECT city FROM customer;\nCREATE OR REPLACE PROCEDURE tidy() DELETE FROM orders;")
                .develop("170", "CREATE ROLE IF NOT EXISTS clerk; GRANT SELECT ON orders TO clerk;")
                .ship("1.0.0");
        String second = TABLES.replace("city VARCHAR(20)", "city VARCHAR(20), phone TEXT");
        project.develop("140", second).develop("150", "").release("1.1.0");

        JsonNode draft = agent.call("msm.draft_update_script", "schema_project_path", project.folder)
                .ok();
        assertThat(Workshop.read(project.lastUpdate()))
                .contains("ADD COLUMN `phone`", "DROP VIEW IF EXISTS `cities`", "DROP PROCEDURE IF EXISTS `tidy`")
                .contains(draft.at("/sections/240").asString());
        assertThat(project.generate()).isEmpty();
        Map<Path, String> drafted = project.image();
        assertThat(agent.call("msm.draft_update_script", "schema_project_path", project.folder)
                        .error())
                .contains("is filled");
        assertThat(project.image()).isEqualTo(drafted);

        project.develop("140", second.replace("customer INT", "customer INT, paid BOOL, total INT"))
                .ship("1.2.0", "240", "ALTER TABLE orders ADD paid BOOL;");
        JsonNode failed = agent.call("msm.verify_release", "schema_project_path", project.folder)
                .ok();
        assertThat(failed.get("verified").asBoolean()).isFalse();
        assertThat(failed.get("upgrades"))
                .hasSize(2)
                .allSatisfy(upgrade -> assertThat(upgrade.get("differences").findValuesAsString("name"))
                        .containsExactly("total"));

        project.update(
                "240",
                "ALTER TABLE orders ADD paid BOOL;\n"
                        + failed.at("/upgrades/0/missing_sql").asString());
        assertThat(agent.call("msm.verify_release", "schema_project_path", project.folder)
                        .ok()
                        .get("verified")
                        .asBoolean())
                .isTrue();
        assertThat(agent.call(
                                "db.diff_schema",
                                "from",
                                Map.of("connection_id", real),
                                "to",
                                Map.of("schema_project_path", project.folder.toString(), "version", "1.0.0"))
                        .ok()
                        .get("differences")
                        .findValuesAsString("name"))
                .containsExactlyInAnyOrder("msm_schema_version", "tidy");
    }
}
