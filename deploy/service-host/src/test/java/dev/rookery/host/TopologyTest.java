package dev.rookery.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One story across every service of deploy/compose.yaml: as processes, or under -Pcontainers as containers. */
class TopologyTest {
    private static final boolean CONTAINERS = Boolean.getBoolean("rookery.containers");

    @TempDir
    private Path folder;

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void aDatabaseOnTheHostIsCopiedToASandboxDumpedAndDeployedTo() throws IOException {
        Path workspace = Files.createDirectory(folder.resolve("workspace")).toRealPath();
        Map<String, ?> variables = Map.of(
                "COMPOSE_PROFILES",
                "migrator",
                "ROOKERY_WORKSPACE",
                workspace,
                "ROOKERY_USER",
                Files.getAttribute(workspace, "unix:uid") + ":" + Files.getAttribute(workspace, "unix:gid"));
        // A container cannot reach the host's loopback.
        try (TestingServer host = TestingServer.start(
                        TestingServer.Vendor.MARIADB, "--bind-address=" + (CONTAINERS ? "0.0.0.0" : "127.0.0.1"));
                Topology topology =
                        CONTAINERS ? new ContainerTopology(variables) : new ProcessTopology(folder, variables)) {
            host.execute("CREATE SCHEMA birds", "CREATE TABLE birds.seen (name TEXT) SELECT 'rook' AS name");
            topology.inGateway(
                    "rookery",
                    "setup",
                    "--addConnection=" + host.uri().replace("127.0.0.1", "host.docker.internal"),
                    "--connectionName=host",
                    "--password=" + TestingServer.PASSWORD);
            Agent agent = Agent.overHttp(topology.published("gateway").resolve("/mcp"), secret(topology, "http.token"));

            String sandbox = agent.deploySandbox(TestPrograms.freePort());
            List<String> birds = List.of("birds");
            agent.complete(
                    "util.copy_schemas",
                    "connection_id",
                    agent.connect("host"),
                    "schemas",
                    birds,
                    "target_connection_id",
                    sandbox);
            assertThat(agent.query(sandbox, "SELECT name FROM birds.seen")).contains("|rook|");

            Path dump = workspace.resolve("dump");
            String task =
                    agent.complete("util.dump_schemas", "connection_id", sandbox, "schemas", birds, "output_url", dump);
            assertThat(dump.resolve("birds@seen.sql")).content().contains("CREATE TABLE");
            assertThat(agent.call("sql.outline", "file_path", dump.resolve("birds@seen.sql"))
                            .ok()
                            .toString())
                    .contains("seen");

            deployAProject(agent, sandbox, workspace);

            URI dashboard = topology.published("dashboard");
            String password = secret(topology, "dashboard.token");
            assertThat(Agent.dashboard(dashboard, password, "/api/jobs/" + task)
                            .get("jobName")
                            .asString())
                    .contains("birds");
            await().until(
                            () -> Agent.dashboard(dashboard, password, "/api/servers")
                                    .size(),
                            workers -> workers == Topology.WORKERS);
            assertThat(topology.inGateway("rookery", "doctor"))
                    .contains("ok      Connection host", "ok      sql-service: at http://sql-service:7001", "dumps");
        }
    }

    private static void deployAProject(Agent agent, String sandbox, Path workspace) {
        String project = agent.call("msm.create_project", "schema_name", "nests", "target_path", workspace)
                .ok()
                .get("result")
                .asString();
        for (String step : List.of("msm.prepare_release", "msm.generate_deployment_script")) {
            agent.call(step, "version", "1.0.0", "schema_project_path", project).ok();
        }
        agent.call("msm.deploy_schema", "connection_id", sandbox, "schema_project_path", project)
                .ok();
        assertThat(agent.query(sandbox, "SELECT * FROM nests.msm_schema_version"))
                .contains("|1|0|0|");
    }

    private static String secret(Topology topology, String file) {
        return topology.inGateway("sh", "-c", "cat \"$ROOKERY_HOME/" + file + "\"")
                .strip();
    }
}
