package dev.rookery.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServices;
import dev.rookery.testing.ToolReply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The tools as an agent calls them, and the command as CI runs it. */
class SchemaToolsTest {
    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);

    private static TestingServices services;
    private static StdioClient agent;
    private static Path allowed;
    private static String connection;

    @TempDir
    static Path folder;

    @BeforeAll
    static void start() throws IOException {
        allowed = Files.createDirectories(folder.toRealPath().resolve("allowed"));
        services = new TestingServices(folder.toRealPath());
        String password = "--password=" + TestingServer.PASSWORD;
        services.rookery()
                .succeed(
                        "setup",
                        "--addPaths=" + allowed,
                        "--addConnection=" + SERVER.uri(),
                        "--connectionName=db",
                        password);
        services.rookery()
                .succeed(
                        "setup",
                        "--addConnection=" + SERVER.uri() + "/mysql",
                        "--connectionName=reader",
                        "--readOnly",
                        password);
        agent = services.rookery().stdio();
        connection = agent.connect("db");
    }

    @AfterAll
    static void stop() {
        agent.close();
        services.close();
    }

    private static ToolReply call(Path project, String tool, Object... arguments) {
        return agent.call(
                "msm." + tool,
                Stream.concat(Stream.of("schema_project_path", project), Stream.of(arguments))
                        .toArray());
    }

    private static StdioClient.Pending edit(Object file, String section, String sql) {
        return agent.start("msm.set_section_sql_content", "file_path", file, "section_id", section, "sql_content", sql);
    }

    @Test
    void anAgentCreatesReleasesAndDeploysAndCiUpgrades() {
        Path project = Path.of(agent.call("msm.create_project", "schema_name", "story", "target_path", allowed)
                .ok()
                .get("result")
                .asString());
        JsonNode information = call(project, "get_project_information").ok();
        assertThat(information.get("lastReleasedVersion").isNull()).isTrue();
        assertThat(call(project, "get_last_released_version").ok()).hasToString("{\"result\":null}");
        String development = information.get("schemaDevelopmentFilePath").asString();
        edit(development, "140", "CREATE TABLE t (a INT);").reply().ok();
        call(project, "prepare_release", "version", "1.0.0").ok();
        assertThat(call(project, "generate_deployment_script", "version", "1.0.0")
                        .ok()
                        .propertyNames())
                .containsExactly("result");
        assertThat(call(project, "deploy_schema", "connection_id", agent.connect("reader"))
                        .error())
                .contains("read-only");
        assertThat(call(project, "deploy_schema", "connection_id", connection).text())
                .contains("created at version 1.0.0");

        edit(development, "140", "CREATE TABLE t (a INT, b INT);").reply().ok();
        JsonNode release = call(project, "prepare_release", "version", "1.1.0").ok();
        assertThat(release.at("/warnings/0").asString()).contains("changed: `t`");
        assertThat(call(project, "generate_deployment_script", "version", "1.1.0")
                        .error())
                .contains("changed: `t`");
        edit(release.at("/result/1").asString(), "240", "ALTER TABLE t ADD b INT;")
                .reply()
                .ok();
        call(project, "set_development_version", "version", "2.0.0").ok();
        assertThat(call(project, "get_project_information")
                        .ok()
                        .get("currentDevelopmentVersion")
                        .asString())
                .isEqualTo("2.0.0");
        assertThat(call(project, "get_released_versions").ok()).hasToString("{\"result\":[[1,0,0],[1,1,0]]}");
        assertThat(call(project, "get_deployment_script_versions").ok()).hasToString("{\"result\":[[1,0,0]]}");
        assertThat(call(project, "get_last_deployment_version").ok()).hasToString("{\"result\":[1,0,0]}");

        TestingRookery ci = services.rookery();
        assertThat(TestingRookery.finish(ci.process("msm", "generate", "1.1.0").directory(project.toFile()), "")
                        .out())
                .endsWith("story_deployment_1.1.0.sql\n");
        assertThat(ci.succeed("msm", "deploy", "db", "--backup", "-p", project.toString()))
                .contains("upgraded from version 1.0.0 to 1.1.0");
        assertThat(SERVER.column("SHOW COLUMNS FROM story.t")).containsExactly("a", "b");
    }

    @Test
    void deployingIsOfferedOnlyWithTheDatabaseTools() {
        try (StdioClient files = services.rookery().stdio("--functionGroups=msm")) {
            assertThat(files.request("tools/list", Map.of()).await().at("/result/tools"))
                    .hasSize(11)
                    .noneMatch(tool -> tool.get("name").asString().equals("msm_deploy_schema"));
        }
    }

    @Test
    void editsThatRaceAreAllKept() {
        Path file = new Workshop(allowed, "race").project().developmentFile();
        Workshop.rewrite(file, text -> text.replace("\n", "\r\n"));
        List<String> sections = List.of("130", "140", "150", "160", "170", "180", "190");

        sections.stream()
                .map(section -> edit(file, section, "DO " + section + ";\nDO 0;"))
                .toList()
                .forEach(edit -> edit.reply().ok());

        assertThat(sections)
                .allSatisfy(section -> assertThat(
                                agent.call("msm.get_sql_content_from_section", "file_path", file, "section_id", section)
                                        .ok()
                                        .get("result")
                                        .asString())
                        .isEqualTo("DO " + section + ";\nDO 0;"));
        assertThat(Workshop.read(file).replace("\r\n", "")).doesNotContain("\n");
    }

    @Test
    void noPathLeadsOutOfTheAllowedOnes() throws IOException {
        Workshop outside = new Workshop(folder, "outside");
        Workshop inside =
                new Workshop(allowed, "inside").develop("140", "SOURCE '" + outside.folder.resolve("README.md") + "';");
        Map<Path, String> before = outside.image();
        List<ToolReply> refusals = new ArrayList<>(List.of(
                agent.call(
                        "msm.create_project",
                        "schema_name",
                        "outside",
                        "target_path",
                        folder,
                        "overwrite_existing",
                        true),
                call(outside.folder, "get_released_versions"),
                edit(outside.project().developmentFile(), "140", "DO 1;").reply(),
                call(inside.folder, "prepare_release", "version", "1.0.0"),
                call(
                        inside.folder,
                        "deploy_schema",
                        "connection_id",
                        connection,
                        "backup",
                        true,
                        "backup_directory",
                        folder)));
        Path versions = inside.develop("140", "").folder.resolve("releases/versions");
        Files.move(versions, versions.resolveSibling("moved"));
        Files.createSymbolicLink(versions, outside.folder);
        refusals.add(call(inside.folder, "prepare_release", "version", "1.0.0"));

        assertThat(refusals).allSatisfy(reply -> assertThat(reply.error()).contains("not under an allowed path"));
        assertThat(outside.image()).isEqualTo(before);
    }

    @Test
    void aServiceKilledInADeploymentLeavesAStateThatTheNextCallExplains() throws SQLException, IOException {
        Workshop project = new Workshop(allowed, "crash")
                .develop("140", "CREATE TABLE t AS SELECT 1 AS a;")
                .ship("1.0.0");
        call(project.folder, "deploy_schema", "connection_id", connection).ok();
        project.ship("1.1.0", "240", "DELETE FROM t; DO GET_LOCK('crash runs', 0); DO GET_LOCK('crash waits', 600);");
        try (Connection gate = SERVER.connect();
                Statement statement = gate.createStatement()) {
            statement.execute("DO GET_LOCK('crash waits', 0)");
            StdioClient.Pending doomed = agent.start(
                    "msm.deploy_schema",
                    "schema_project_path",
                    project.folder,
                    "connection_id",
                    connection,
                    "backup",
                    true);
            await().atMost(Duration.ofMinutes(1))
                    .until(() ->
                            SERVER.value("SELECT IS_FREE_LOCK('crash runs')").equals("0"));
            assertThat(services.rookery().run("stop").err()).contains("being deployed", "--force");
            services.hosts().forEach(ProcessHandle::destroyForcibly);
            assertThat(doomed.reply().isError()).isTrue();
        }
        Path backup = services.rookery().home().resolve("backups/crash_backup_1.0.0");

        assertThat(call(project.folder, "deploy_schema", "connection_id", connection)
                        .error())
                .contains("half-deployed", "upgrade from 1.0.0 to 1.1.0", "backup is kept in " + backup);
        assertThat(backup.resolve("@.done.json")).exists();
    }
}
