package dev.rookery.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.HttpGateway;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** A newcomer's way in: the launcher, setup and other people's clients. */
class RealClientsTest {
    private final TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);

    @TempDir
    Path folder;

    TestingRookery rookery;

    @BeforeEach
    void setUpAConnection() {
        rookery = TestingRookery.launcher(folder.resolve("home"));
        rookery.succeed(
                "setup",
                "--addConnection=" + server.uri(),
                "--connectionName=db",
                "--password=" + TestingServer.PASSWORD);
    }

    private static String connect(RealClient.Kind kind, RealClient client) {
        // Over stdio the Inspector starts a gateway for each call, so no id lasts; the name stands in for one.
        return kind == RealClient.Kind.INSPECTOR_STDIO
                ? "db"
                : client.call("db_connect", "uri", "db").ok().get("result").asString();
    }

    @ParameterizedTest
    @EnumSource(RealClient.Kind.class)
    void loadsBrowsesAndQueriesSakila(RealClient.Kind kind) throws Exception {
        Path sakila = TestPrograms.sampleData("sakila");
        server.execute("DROP DATABASE IF EXISTS sakila");
        rookery.succeed("setup", "--addPaths=" + sakila);

        try (RealClient client = RealClient.of(kind, rookery, question -> false)) {
            String id = connect(kind, client);
            for (String file : List.of("sakila-schema.sql", "sakila-data.sql")) {
                client.call("db_execute_sql_script", "connection_id", id, "file_path", sakila.resolve(file))
                        .ok();
            }

            assertThat(client.call("db_list_objects", "connection_id", id, "schema_name", "sakila")
                            .ok()
                            .get("result"))
                    .hasSize(16);
            assertThat(client.call(
                                    "db_get_object_details",
                                    "connection_id",
                                    id,
                                    "schema_name",
                                    "sakila",
                                    "object_name",
                                    "film")
                            .ok()
                            .get("references"))
                    .hasSize(5);
            JsonNode row = client.call(
                            "db_execute_sql",
                            "connection_id",
                            id,
                            "sql",
                            "SELECT COUNT(*) AS n, SUM(amount) AS paid FROM sakila.payment")
                    .ok()
                    .at("/result_sets/0/rows/0");
            assertThat(row.get("n").asInt()).isEqualTo(16_049);
            assertThat(row.get("paid").asString()).isEqualTo(server.value("SELECT SUM(amount) FROM sakila.payment"));
        }
    }

    @ParameterizedTest
    @EnumSource(value = RealClient.Kind.class, mode = EnumSource.Mode.MATCH_ANY, names = ".*SDK.*")
    void theUserIsAskedAboutAFolderAndAYesIsKept(RealClient.Kind kind) throws Exception {
        Path scripts = Files.createDirectory(folder.toRealPath().resolve("scripts"));
        Path file = Files.writeString(scripts.resolve("one.sql"), "SELECT 1");
        List<String> questions = new CopyOnWriteArrayList<>();

        try (RealClient client =
                RealClient.of(kind, rookery, question -> questions.add(question) && questions.size() > 1)) {
            String id = connect(kind, client);
            assertThat(client.call("db_execute_sql_script", "connection_id", id, "file_path", file)
                            .error())
                    .contains("--addPaths=" + scripts);
            client.call("db_execute_sql_script", "connection_id", id, "file_path", file)
                    .ok();
            client.call("db_execute_sql_script", "connection_id", id, "file_path", file)
                    .ok();
        }

        assertThat(questions)
                .hasSize(2)
                .allSatisfy(question -> assertThat(question).contains(scripts.toString()));
        assertThat(rookery.succeed("setup", "--show")).contains(scripts.toString());
    }

    @Test
    void theConformanceSuitePasses() {
        try (HttpGateway gateway = rookery.http("--noAuth")) {
            for (String scenario : List.of("server-initialize", "ping", "tools-list", "dns-rebinding-protection")) {
                TestingRookery.Finished run = RealClient.node(
                        folder, "conformance", "server", "--url", gateway.url().toString(), "--scenario", scenario);

                assertThat(run.out()).as(run.err()).containsPattern("Passed: ([1-9]\\d*)/\\1, 0 failed");
            }
        }
    }

    @Test
    void theLauncherWorksInABareEnvironmentAndDoesNotRebuild() throws IOException {
        Path link = Files.createSymbolicLink(
                folder.resolve("rookery"), Path.of(rookery.command().getFirst()));
        ProcessBuilder bare =
                new ProcessBuilder(link.toString(), "start-server", "--transport=stdio").directory(folder.toFile());
        bare.environment().keySet().retainAll(Set.of("PATH", "JAVA_HOME", "HOME"));
        bare.environment().put("ROOKERY_HOME", rookery.home().toString());

        assertThat(TestingRookery.finish(bare, "")).isEqualTo(new TestingRookery.Finished(0, "", ""));
    }
}
