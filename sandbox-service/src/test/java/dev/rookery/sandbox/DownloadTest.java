package dev.rookery.sandbox;

import static dev.rookery.sandbox.Workbench.MARIADB;
import static dev.rookery.sandbox.Workbench.MYSQL;
import static dev.rookery.sandbox.Workbench.freePort;
import static dev.rookery.testing.StdioClient.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Disk;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Version;
import dev.rookery.contracts.service.Call;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** An agent with no server on its PATH, and a mirror that serves this machine's MariaDB packed as a release. */
class DownloadTest {
    private static Version version;
    private static byte[] archive;
    private static Workbench bench;
    private static StdioClient agent;

    private final int port = freePort();
    private Mirror mirror;
    private Path servers;

    @BeforeAll
    static void packTheInstalledServer(@TempDir Path folder) throws IOException {
        ServerBinary server = ServerBinary.ask(MARIADB, new Cancellation());
        version = server.version();
        ProcessBuilder pack = new ProcessBuilder(
                "sh", "-ec", """
                mkdir -p top/bin top/sbin top/scripts top/share
                cp "$0" top/sbin
                cp "$1/bin/my_print_defaults" "$1/bin/resolveip" top/bin
                ln -s mariadbd top/sbin/mysqld
                cp "$1/bin/mariadb-install-db" top/scripts
                for share in mysql mariadb; do [ ! -d "$1/share/$share" ] || cp -rL "$1/share/$share" top/share; done
                rm -rf top/share/*/*-test
                tar -cf - top | gzip -1 >server.tar.gz
                """, MARIADB.toString(), server.basedir().toString());
        assertThat(TestingRookery.finish(pack.directory(folder.toFile()), "").err())
                .isEmpty();
        archive = Files.readAllBytes(folder.resolve("server.tar.gz"));
        bench = new Workbench(folder.resolve("bench"));
        agent = bench.agent();
    }

    @AfterAll
    static void stop() {
        bench.close();
    }

    @BeforeEach
    void serve() throws Exception {
        mirror = new Mirror(archive);
        mirror.writeIndex(bench.index, version, mirror.sha256());
        servers = bench.home.resolve("servers");
        Disk.delete(servers);
    }

    @AfterEach
    void stopServing() {
        mirror.close();
        bench.services.sandboxServers().forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void theServerIsDownloadedOnceWithProgressAndThenReused() throws Exception {
        assertThat(agent.call("sandbox.list_available_versions")
                        .ok()
                        .at("/result/0")
                        .asString())
                .isEqualTo(version.toString());
        mirror.secondHalf = new CountDownLatch(1);
        StdioClient.Pending first = deployWithProgress();
        JsonNode progress = agent.nextUnasked().get("params");
        assertThat(progress.get("total").asLong()).isEqualTo(archive.length);
        assertThat(progress.get("progress").asLong()).isBetween(1L, archive.length / 2L);
        StdioClient.Pending second = agent.start("sandbox.deploy", "port", freePort());
        mirror.secondHalf.countDown();

        JsonNode deployed = first.reply().ok();
        second.reply().ok();
        Path binary = servers.resolve(version + "/sbin/mariadbd");
        assertThat(deployed.get("source").asString()).isEqualTo("downloaded");
        assertThat(deployed.get("mariadbd_path").asString()).isEqualTo(binary.toString());
        assertThat(binary.resolveSibling("mysqld")).isSymbolicLink();
        assertThat(servers.toFile().list()).containsExactly(version.toString());
        agent.call("sandbox.stop", "port", port).ok();
        agent.call("sandbox.start", "port", port).ok();
        assertThat(Workbench.value(agent, agent.connect(deployed.get("uri").asString()), "SELECT @@basedir"))
                .startsWith(servers.toString());

        String series = "v" + version.major() + "." + version.minor();
        assertThat(source(bench.agent(MYSQL), "server_version", series)).isEqualTo("installed");
        assertThat(source(bench.agent(MARIADB), "server_version", series)).isEqualTo("path");
        assertThat(source(agent, "mariadbd_path", servers.resolve(version.toString())))
                .isEqualTo("installed");
        assertThat(mirror.downloads).hasValue(1);

        agent.call("sandbox.stop", "port", port).ok();
        Disk.delete(servers);
        assertThat(agent.call("sandbox.start", "port", port).error()).contains("is gone", "mariadbd_path");
        bench.agent(MARIADB)
                .call("sandbox.start", "port", port, "mariadbd_path", MARIADB)
                .ok();
        agent.call("sandbox.stop", "port", port).ok();
        agent.call("sandbox.start", "port", port).ok();
    }

    @Test
    void aWrongChecksumReportsBothDigests() throws Exception {
        mirror.writeIndex(bench.index, version, "0".repeat(64));

        assertThat(agent.call("sandbox.deploy", "port", port).error()).contains(mirror.sha256(), "0".repeat(64));
        assertNothingLeft();
    }

    @Test
    void anArchiveOfAnotherVersionIsRefused() throws Exception {
        mirror.writeIndex(bench.index, new Version(99, 0, 1), mirror.sha256());

        assertThat(agent.call("sandbox.deploy", "port", port).error()).contains("holds version " + version);
        assertNothingLeft();
    }

    @Test
    void aDownloadThatBreaksOffSaysSo() {
        mirror.breakOff = true;

        assertThat(agent.call("sandbox.deploy", "port", port).error()).contains("Cannot download " + mirror.url());
        assertNothingLeft();
    }

    @Test
    void anArchiveThatIsTooLargeIsRefusedBeforeItComes() {
        mirror.announcedBytes = (4L << 30) + 1;
        mirror.secondHalf = new CountDownLatch(1);

        assertThat(agent.call("sandbox.deploy", "port", port).error()).contains("larger than 4 GiB");
        assertNothingLeft();
    }

    @Test
    void aTakenPortIsFoundBeforeAnyDownload() throws IOException {
        try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            assertThat(agent.call("sandbox.deploy", "port", taken.getLocalPort())
                            .error())
                    .contains("not free");
        }
        assertThat(mirror.downloads).hasValue(0);
    }

    @Test
    void cancellingEndsAStalledDownload() {
        mirror.secondHalf = new CountDownLatch(1);
        StdioClient.Pending deploy = agent.start("sandbox.deploy", "port", port);
        await().atMost(Duration.ofMinutes(1)).until(() -> mirror.downloads.get() == 1);

        agent.cancel(deploy);

        await().untilAsserted(this::assertNothingLeft);
    }

    @Test
    void aStalledDownloadGivesUp(@TempDir Path folder) throws Exception {
        mirror.secondHalf = new CountDownLatch(1);
        Download download = new Download(
                new ServerIndex.Release(version, mirror.url(), mirror.sha256()), Duration.ofMillis(300), Call.start());

        assertThatThrownBy(() -> download.to(folder.resolve("archive"))).hasMessageContaining("stalled");
    }

    private StdioClient.Pending deployWithProgress() {
        return agent.request(
                "tools/call",
                object(
                        "name",
                        "sandbox.deploy",
                        "arguments",
                        object("port", port),
                        "_meta",
                        object("progressToken", "p")));
    }

    private static String source(StdioClient client, String argument, Object value) {
        return client.call("sandbox.deploy", "port", freePort(), argument, value)
                .ok()
                .get("source")
                .asString();
    }

    private void assertNothingLeft() {
        assertThat(servers).isEmptyDirectory();
        bench.assertNothingLeft(bench.sandbox(port));
    }
}
