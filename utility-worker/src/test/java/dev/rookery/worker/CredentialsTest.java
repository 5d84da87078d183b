package dev.rookery.worker;

import static dev.rookery.worker.Workbench.SOURCE;
import static dev.rookery.worker.Workbench.TARGET;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.DataKey;
import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingSsh;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Transfers through SSH, with a key that only the caller's agent holds, in a home under a master password. */
class CredentialsTest {
    private static final String MASTER = "correct-horse";

    @Test
    @SuppressWarnings("try")
    void aResumedCopyWaitsForEachCredentialAndSaysSo(@TempDir Path folder) throws IOException {
        try (TestingSsh ssh = new TestingSsh();
                RunningProgram agent = ssh.agent("unlocked");
                Workbench bench = new Workbench(folder)) {
            Home home = new Home(bench.home());
            Path config = ssh.config("agent_only", "IdentityFile $/locked\nIdentityAgent SSH_AUTH_SOCK");
            Map.of("far", SOURCE, "further", TARGET)
                    .forEach((name, server) -> new ProfileStore(home)
                            .put(new ProfileChange(
                                    ConnectionUri.parse(server.uri())
                                            .throughTunnel(Map.of(
                                                    "ssh-host", "bastion", "ssh-config-file", config.toString())),
                                    new Secret(TestingServer.PASSWORD),
                                    name,
                                    null,
                                    null)));
            new DataKey(home).protect(new Secret(MASTER));
            TestingRookery bare = bench.services
                    .rookery()
                    .withVariable("SSH_AUTH_SOCK", "")
                    .withVariable("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + folder.resolve("no-bus"));
            TestingRookery withMaster = bare.withVariable("ROOKERY_MASTER_PASSWORD", MASTER);
            TestingRookery withBoth =
                    withMaster.withVariable("SSH_AUTH_SOCK", ssh.file("agent").toString());
            String schema = "guarded";
            // At the rate below it takes over a second, so the kill comes in the middle.
            SOURCE.execute(
                    "CREATE DATABASE guarded",
                    "CREATE TABLE guarded.t (id INT PRIMARY KEY, pad TEXT)",
                    "INSERT INTO guarded.t SELECT seq, REPEAT(MD5(seq), 30) FROM guarded.seq_1_to_600");

            try (StdioClient caller = withBoth.stdio();
                    StdioClient stranger = bare.stdio()) {
                String id = caller.call(
                                "util_copy_schemas",
                                "connection_id",
                                "far",
                                "target_connection_id",
                                "further",
                                "schemas",
                                List.of(schema),
                                "options",
                                Map.of("bytesPerChunk", "128k", "maxRate", "400k", "threads", 1))
                        .ok()
                        .get("task_id")
                        .asString();
                awaitTask(caller, id, "\"items\":\"");
                ProcessHandle host = bench.services.hosts().getFirst();
                host.destroyForcibly();
                host.onExit().join();

                assertThat(awaitTask(stranger, id, "Waiting for credentials").toString())
                        .contains("ROOKERY_MASTER_PASSWORD");
                withMaster.succeed("unlock");
                assertThat(awaitTask(stranger, id, "has a passphrase")
                                .get("status")
                                .asString())
                        .isEqualTo("running");
                awaitTask(caller, id, "\"result\":{");
            }

            Workbench.assertSame(schema);
            assertThat(List.of(ssh.forwardsTo(SOURCE.port()), ssh.forwardsTo(TARGET.port())))
                    .allMatch(count -> count > 1);
            await().until(() -> ssh.sessions().isEmpty());
            try (Stream<Path> files = Files.walk(bench.home())) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    assertThat(Files.readString(file, StandardCharsets.ISO_8859_1)
                                    .contains(MASTER))
                            .as("%s", file)
                            .isFalse();
                }
            }
        }
    }

    private static JsonNode awaitTask(StdioClient client, String id, String text) {
        JsonNode task = await().atMost(Duration.ofMinutes(2))
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(100))
                .until(
                        () -> client.call("util_get_task", "task_id", id).ok(),
                        state -> state.toString().contains(text)
                                || !state.get("finished_at").isNull());
        assertThat(task.toString()).contains(text);
        return task;
    }
}
