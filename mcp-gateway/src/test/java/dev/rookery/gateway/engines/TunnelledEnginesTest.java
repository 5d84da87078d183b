package dev.rookery.gateway.engines;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.rookery.access.PemFiles;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.TestCertificates;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingSsh;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The gateway reaches each engine through a real sshd. */
class TunnelledEnginesTest {
    @AutoClose
    private static final TestingSsh SSH = new TestingSsh();

    private final String name = Engine.newName();

    @AfterEach
    void theTunnelEndsWithTheLastConnection() {
        await().pollInterval(Duration.ofMillis(20)).until(() -> SSH.sessions().isEmpty());
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL", "CLICKHOUSE", "MONGODB", "REDIS", "OPENSEARCH"})
    void readsShareOneLoginAndRecoverFromItsLoss(Engine engine) {
        Store store = engine.store();
        store.create(name, 3);
        String uri = store.uri(TestingServer.USER);
        long logins = SSH.logins();

        try (Engine.Link link = Engine.connect(SSH.tunnel(uri), false)) {
            assertThat(store.items(link.call(store.readAll(name)).ok())).hasSize(3);
            assertThat(SSH.logins() - logins).isEqualTo(1);
            assertThat(SSH.forwardsTo(((Address.Tcp) ConnectionUri.parse(uri).address()).port()))
                    .isPositive();

            SSH.sessions().forEach(ProcessHandle::destroyForcibly);
            // The call that meets the broken link may fail, as it would without a tunnel.
            link.call(store.readAll(name));
            assertThat(store.items(link.call(store.readAll(name)).ok())).hasSize(3);
            assertThat(SSH.logins() - logins).isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL"})
    void aCancelReachesTheServerThroughTheTunnel(Engine engine) {
        Store store = engine.store();
        try (Engine.Link link = Engine.connect(SSH.tunnel(store.uri(TestingServer.USER)), true)) {
            CompletableFuture<String> failure = CompletableFuture.supplyAsync(
                    () -> link.call(store.slowRead(), "timeout", 1).error());
            await().pollInterval(Duration.ofMillis(20)).until(store::runsSlowRead);

            assertThat(failure.join()).contains("1 s");
            await().until(() -> !store.runsSlowRead());
        }
    }

    @Test
    void sqlServersDriverFollowsIt() throws IOException {
        try (FakeSqlServer server = new FakeSqlServer();
                Engine.Link link = Engine.connect(
                        SSH.tunnel("mssql://tester@127.0.0.1:" + server.port() + "?encrypt=false"), true)) {
            assertThat(link.text("db.query", "sql", "SELECT * FROM exact")).contains("9007199254740993");
            assertThat(SSH.forwardsTo(server.port())).isPositive();
        }
    }

    /** The certificate names localhost, and not the address at which the tunnel begins. */
    @Test
    void tlsIsCheckedAgainstTheServersOwnName(@TempDir Path folder) throws IOException, GeneralSecurityException {
        TestCertificates pem = TestCertificates.in(folder);
        HttpsServer https = httpsServer(pem);
        try (TestingServer mariadb = TestingServer.start(
                TestingServer.Vendor.MARIADB,
                "--ssl-cert=" + pem.file("server.pem"),
                "--ssl-key=" + pem.file("server.key"))) {
            int port = https.getAddress().getPort();
            for (String start : List.of(
                    "mariadb://tester@HOST:" + mariadb.port() + "?ssl-mode=VERIFY_IDENTITY&",
                    "redash+https://HOST:" + port + "?data_source_id=1&",
                    "clickhouse+https://tester@HOST:" + port + "?")) {
                String uri = SSH.tunnel(start + "ssl-ca=" + pem.file("ca.pem"));
                long forwards = SSH.forwardsTo(port) + SSH.forwardsTo(mariadb.port());

                Engine.connect(uri.replace("HOST", "localhost"), true).close();

                assertThat(SSH.forwardsTo(port) + SSH.forwardsTo(mariadb.port()))
                        .isGreaterThan(forwards);
                assertThatThrownBy(() -> Engine.connect(uri.replace("HOST", "127.0.0.1"), true))
                        .hasMessageFindingMatch("(?i)subject alt|correspond");
            }
        } finally {
            https.stop(0);
        }
    }

    /** Answers just the first request of a Redash or a ClickHouse session. */
    private static HttpsServer httpsServer(TestCertificates pem) throws IOException, GeneralSecurityException {
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(PemFiles.identity(pem.file("server.pem"), pem.file("server.key")), null, null);
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, 0);
                boolean redash = exchange.getRequestURI().getPath().startsWith("/api");
                exchange.getResponseBody()
                        .write((redash ? "[{\"id\": 1, \"type\": \"pg\"}]" : "level\nUInt8\n1\n").getBytes(UTF_8));
            }
        });
        server.start();
        return server;
    }
}
