package dev.rookery.sandbox;

import static dev.rookery.sandbox.Workbench.MARIADB;
import static dev.rookery.sandbox.Workbench.freePort;
import static dev.rookery.sandbox.Workbench.value;
import static dev.rookery.testing.StdioClient.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.service.Wire;
import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** What gateways, the service's process and sandboxes do to each other. */
class PackagingTest {
    private final int port = freePort();
    private Workbench bench;

    @BeforeEach
    void makeHome(@TempDir Path folder) throws IOException {
        bench = new Workbench(folder);
    }

    @AfterEach
    void stop() {
        bench.close();
    }

    @Test
    void tenGatewaysShareOneHostWhichOutlivesThemAndLeavesSandboxesAlone() throws SQLException {
        assertThat(status().get("service_host").isNull()).isTrue();
        List<StdioClient> agents =
                Stream.generate(() -> bench.agent(MARIADB)).limit(10).toList();

        agents.stream()
                .map(agent -> agent.start("sandbox.list_instances"))
                .toList()
                .forEach(call -> call.reply().ok());

        assertThat(bench.services.log())
                .containsOnlyOnce("The service host starts")
                .doesNotContain("already");
        agents.getFirst().call("sandbox.deploy", "port", port, "password", "pw").ok();
        agents.forEach(StdioClient::close);
        JsonNode status = status();
        assertThat(bench.services.hosts())
                .extracting(ProcessHandle::pid)
                .containsExactly(status.at("/service_host/pid").asLong());
        assertThat(status.at("/service_host/services").valueStream().map(JsonNode::asString))
                .contains("sandbox-service");
        assertThat(bench.services.sandboxServers())
                .extracting(ProcessHandle::pid)
                .containsExactly(status.at("/sandboxes/0/pid").asLong());

        assertThat(bench.services.rookery().succeed("stop")).contains("has ended");
        assertThat(bench.services.hosts()).isEmpty();
        assertThat(Workbench.column(port, "pw", "SELECT 1")).containsExactly("1");
        bench.agent().call("sandbox.stop", "port", port).ok();
        assertThat(bench.services.sandboxServers()).isEmpty();
    }

    @Test
    void listingToolsStartsAndLoadsNothingOfAService() throws IOException {
        Path classes = bench.allowed.resolve("classes.txt");
        try (StdioClient agent = bench.services
                .rookery()
                .withVariable("_JAVA_OPTIONS", "-Xlog:class+load:file=" + classes)
                .stdio()) {
            assertThat(agent.request("tools/list", Map.of())
                            .await()
                            .at("/result/tools")
                            .valueStream()
                            .map(tool -> tool.get("name").asString()))
                    .filteredOn(name -> name.startsWith("sandbox_"))
                    .hasSize(12);
        }

        assertThat(Files.readString(classes))
                .contains("SandboxApi")
                .doesNotContain("HttpURLConnection", "java.net.http", "jakarta.enterprise", "jersey", "org.jboss");
        assertThat(bench.services.hosts()).isEmpty();
    }

    @Test
    void onAContainerNetworkSandboxesAreReachedByTheServicesAddressAndOutliveIt() throws Exception {
        RunningProgram service = bench.runSeparately("ROOKERY_SANDBOX_HOST", "127.0.0.2");
        StdioClient agent = bench.agent();
        String uri = agent.call("sandbox.deploy", "port", port).ok().get("uri").asString();
        assertThat(uri).isEqualTo("mariadb://root@127.0.0.2:" + port);
        assertThatThrownBy(() -> new Socket("127.0.0.1", port).close()).isInstanceOf(IOException.class);
        JsonNode openApi = Json.MAPPER.readTree(openApi());
        assertThat(openApi.get("paths").propertyNames()).hasSize(15).contains("/sandbox/deploy");
        assertThat(openApi.at("/components/schemas/Deploy/properties").propertyNames())
                .contains("mariadbd_options");

        service.close();

        assertThat(agent.call("sandbox.list_instances").error()).contains("sandbox-service cannot be reached");
        assertThat(status().at("/services/0/answering").asBoolean()).isFalse();
        assertThat(value(agent, agent.connect(uri), "SELECT COUNT(*) FROM mysql.user WHERE Host = '%'"))
                .isEqualTo("1");
        assertThat(bench.services.hosts()).isEmpty();
    }

    @Test
    void aDeployThatIsCancelledOrCutOffCanBeCleanedUp() throws IOException {
        // It tells its version as the real one does, and then never gets ready.
        Path slow = Files.createDirectories(bench.allowed.resolve("slow/bin")).resolve("mariadbd");
        Files.writeString(slow, """
                #!/bin/sh
                case $2 in --version) exec %s "$@" ;; esac
                while :; do sleep 0.1; done
                """.formatted(MARIADB));
        Folders.restrict(slow, "rwx------");
        StdioClient agent = bench.agent(MARIADB);
        int other = freePort();
        agent.call("sandbox.deploy", "port", other).ok();
        agent.call("sandbox.kill", "port", other).ok();
        Path folder = bench.sandbox(port);

        assertThat(agent.call("sandbox.deploy", "port", port, "mariadbd_path", slow, "timeout", 1)
                        .error())
                .contains("within 1 s");
        bench.assertNothingLeft(folder);

        StdioClient.Pending cancelled = agent.start("sandbox.deploy", "port", port, "mariadbd_path", slow);
        await().until(() -> Files.exists(folder.resolve(port + ".pid")));
        agent.cancel(cancelled);
        await().untilAsserted(() -> bench.assertNothingLeft(folder));

        StdioClient.Pending cutOff = agent.start("sandbox.deploy", "port", port, "mariadbd_path", slow);
        await().until(() -> Files.exists(folder.resolve(port + ".pid")));
        bench.services.hosts().forEach(ProcessHandle::destroyForcibly);
        assertThat(cutOff.reply().error()).contains("sandbox-service failed");
        assertThat(agent.call("sandbox.start", "port", port).error()).contains("was cut off");
        agent.call("sandbox.kill", "port", port).ok();
        agent.call("sandbox.delete", "port", port).ok();
        bench.assertNothingLeft(folder);
    }

    @Test
    void aDiskThatTakesNoMoreFailsTheDeployWithTheCause() {
        StdioClient agent = bench.agent(MARIADB);
        agent.call("sandbox.list_instances").ok();
        String host = Long.toString(bench.services.hosts().getFirst().pid());

        // A limit on file size stands in for a full disk: first for the installer, then for the server's redo log.
        for (String bytes : List.of("1000000", "30000000")) {
            assertThat(TestingRookery.finish(new ProcessBuilder("prlimit", "--pid", host, "--fsize=" + bytes + ":"), "")
                            .exitCode())
                    .isZero();
            assertThat(agent.call("sandbox.deploy", "port", port, "sandbox_dir", bench.allowed)
                            .error())
                    .containsPattern("failed with exit code|ended as it started");
            bench.assertNothingLeft(bench.allowed.resolve(Integer.toString(port)));
        }
        assertThat(bench.allowed.toFile().list()).singleElement().asString().startsWith("myboilerplate-");
    }

    @Test
    void aDiskWithoutRoomIsNamedWithItsFigures() {
        assertThatThrownBy(() ->
                        Folders.requireRoom(bench.allowed.resolve("new/1234"), Long.MAX_VALUE, "give a sandbox_dir"))
                .hasMessageContainingAll(bench.allowed + " is too full", "MB are free");
    }

    @Test
    void theUserCanAllowAFolderWhenAsked() throws Exception {
        Path project = Files.createDirectory(bench.allowed.resolveSibling("project"));
        try (StdioClient agent = bench.services
                .rookery()
                .withVariable("PATH", Workbench.searchPath(MARIADB))
                .spawn()) {
            agent.initialize(object("elicitation", object()));
            StdioClient.Pending deploy =
                    agent.start("sandbox.deploy", "port", port, "sandbox_dir", project.resolve("new/db"));
            JsonNode question = agent.nextUnasked();
            assertThat(project).isEmptyDirectory();
            agent.send(object(
                    "jsonrpc",
                    "2.0",
                    "id",
                    question.get("id"),
                    "result",
                    object("action", "accept", "content", object("trust", true))));

            assertThat(deploy.reply().ok().get("sandbox_dir").asString())
                    .isEqualTo(project.resolve("new/db").toString());
        }
    }

    private JsonNode status() {
        return Json.MAPPER.readTree(bench.services.rookery().succeed("status", "--json"));
    }

    private String openApi() throws IOException {
        java.net.URLConnection http = URI.create(
                        bench.services.rookery().environment().get("ROOKERY_SANDBOX_SERVICE_URL") + "/openapi")
                .toURL()
                .openConnection();
        http.setRequestProperty(
                "Authorization",
                "Bearer " + new Home(bench.home).token(Wire.TOKEN_FILE).reveal());
        http.setRequestProperty("Accept", "application/json");
        try (InputStream document = http.getInputStream()) {
            return new String(document.readAllBytes(), UTF_8);
        }
    }
}
