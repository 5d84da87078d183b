package dev.rookery.tunnel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.RookeryException;
import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServices;
import dev.rookery.testing.TestingSsh;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tunnels through OpenSSH's sshd to a server that echoes. */
class RouteTest {
    private static final AtomicInteger CONFIGS = new AtomicInteger();
    private static TestingSsh ssh;
    private static RunningProgram agent;
    private static ServerSocket echo;

    @BeforeAll
    static void start() throws IOException {
        ssh = new TestingSsh();
        // More strangers than sshd lets a client try.
        ssh.shell("""
                for n in 1 2 3 4 5 6; do ssh-keygen -q -N '' -t ed25519 -f other$n; done
                host="[127.0.0.1]:%d"
                echo "$host $(cat host_ecdsa.pub)" >only_ecdsa
                cp known_hosts hashed; ssh-keygen -q -H -f hashed 2>&1
                printf '\\357\\273\\277%%s\\r\\nnot a line\\r\\n' "$(cat known_hosts)" >from_windows
                echo "$host $(cat stranger.pub)" >changed
                { cat known_hosts; echo "@revoked * $(cat host_ed25519.pub)"; } >revoked
                echo "alias $(cat host_ed25519.pub)" >aliased
                printf '# no line end' >fresh
                ssh-keygen -q -N '' -t ed25519 -f signed; ssh-keygen -q -N '' -t ed25519 -f ca
                ssh-keygen -q -s ca -I test -n %s signed.pub
                echo "cert-authority $(cat ca.pub)" >>authorized_keys
                """.formatted(ssh.port(), TestingSsh.USER));
        agent = ssh.agent("other1 other2 other3 other4 other5 other6 unlocked rsa");
        echo = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
        Thread.startVirtualThread(RouteTest::serveEcho);
    }

    @AfterEach
    void everyTunnelEndsWithItsLastRoute() {
        await().pollInterval(Duration.ofMillis(10)).until(() -> ssh.sessions().isEmpty());
    }

    @AfterAll
    static void stop() throws IOException {
        echo.close();
        agent.close();
        ssh.close();
    }

    @Test
    void aHostCertificateCountsOnlyForTheHostsThatItNames() throws Exception {
        ssh.shell("""
                cp stranger.pub web.pub; ssh-keygen -q -s ca -h -I web -n 127.0.0.1,web.internal web.pub
                echo "@cert-authority *.internal $(cat ca.pub)" >authority
                """);
        PublicKey shown = PublicKeyEntry.parsePublicKeyEntry(
                        Files.readString(ssh.file("web-cert.pub")).strip())
                .resolvePublicKey(null, Map.of(), PublicKeyEntryResolver.FAILING);

        assertThat(List.of("web.internal", "db.internal"))
                .filteredOn(host -> new KnownHosts(
                                new Hop(host, 22, "ops", List.of(), false, null, null, List.of(ssh.file("authority"))))
                        .objection(shown)
                        .isEmpty())
                .containsExactly("web.internal");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IdentityFile $/ecdsa;   UserKnownHostsFile $/only_ecdsa
            IdentityFile $/rsa;     UserKnownHostsFile $/missing $/hashed
            IdentityFile $/stranger; IdentityFile $/ed25519; UserKnownHostsFile $/from_windows
            IdentityFile $/ed25519; IdentityAgent $/agent; HostKeyAlias alias; UserKnownHostsFile $/aliased
            IdentityFile $/signed
            IdentityFile $/locked;  IdentityAgent $/agent
            IdentityFile $/rsa.pub; IdentityAgent $/agent; IdentitiesOnly yes
            """)
    void logsIn(String config) throws IOException {
        try (Route route = Route.to(uri(config))) {
            assertEchoes(route, 10);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            IdentityFile $/stranger                                   | was refused
            IdentityFile $/locked                                     | locked has a passphrase
            IdentityFile $/nothing                                    | nothing does not exist
            IdentityFile $/sshd_config                                | is not a private key
            IdentityFile $/ed25519; UserKnownHostsFile $/changed      | has changed to
            IdentityFile $/ed25519; UserKnownHostsFile $/revoked      | is revoked
            IdentityFile $/ed25519; UserKnownHostsFile $/missing; StrictHostKeyChecking no | is unknown
            IdentityFile $/ed25519; ProxyCommand false                | use ProxyJump
            IdentityFile $/ed25519; ProxyJump bastion                 | in a circle
            """)
    void saysWhyItCannot(String config, String reason) {
        long before = ssh.logins();

        assertThatThrownBy(() -> Route.to(uri(config)))
                .hasMessageStartingWith("SSH failed")
                .hasMessageContaining(reason);
        assertThat(ssh.logins()).isEqualTo(before);
    }

    @Test
    void onlyAnUnknownKeyCanBeAccepted() {
        ConnectionUri uri = uri("IdentityFile $/ed25519; UserKnownHostsFile $/fresh");
        ConnectionUri changed = uri("IdentityFile $/ed25519; UserKnownHostsFile $/changed");
        assertThat(NewHostKey.behind(catchThrowableOfType(RookeryException.class, () -> Route.to(changed))))
                .isEmpty();

        NewHostKey.behind(catchThrowableOfType(RookeryException.class, () -> Route.to(uri)))
                .orElseThrow()
                .accept();

        Route.to(uri).close();
        ssh.shell("ssh-keygen -f fresh -F '[127.0.0.1]:" + ssh.port() + "'");
    }

    @Test
    void aShutPortIsToldFromAFailedLogin() {
        int shut = TestPrograms.freePort();

        assertThatThrownBy(() -> Route.to(ConnectionUri.parse(ssh.tunnel("mariadb://127.0.0.1:" + shut))))
                .hasMessageContaining("bastion cannot reach 127.0.0.1:" + shut);
        assertThatThrownBy(() -> Route.to(uri("IdentityFile $/ed25519; Port " + shut)))
                .hasMessageContainingAll("SSH failed: cannot connect", "port " + shut);
    }

    @Test
    void jumpHostsAreLoggedInToInTurn() throws IOException {
        long logins = ssh.logins();
        long jumps = ssh.forwardsTo(ssh.port());

        try (Route route =
                Route.to(uri("IdentityFile $/ed25519; Host bastion; ProxyJump inner; Host inner; ProxyJump %s@outer:%d"
                        .formatted(TestingSsh.USER, ssh.port())))) {
            assertEchoes(route, 3_000_000);
        }

        assertThat(ssh.logins() - logins).isEqualTo(3);
        assertThat(ssh.forwardsTo(ssh.port())).isGreaterThan(jumps);
    }

    @Test
    void routesShareOneLoginWhichIsMadeAgainAfterADrop() throws IOException {
        ConnectionUri uri = uri("IdentityFile $/ed25519");
        long before = ssh.logins();
        try (Route staying = Route.to(uri)) {
            try (Route leaving = Route.to(uri)) {
                assertEchoes(leaving, 10);
            }
            assertEchoes(staying, 20_000_000);
            assertThat(ssh.logins() - before).isEqualTo(1);

            try (Socket open = connect(staying)) {
                open.getOutputStream().write(7);
                assertThat(open.getInputStream().read()).isEqualTo(7);
                ssh.sessions().forEach(ProcessHandle::destroyForcibly);
                assertThat(open.getInputStream().read()).isEqualTo(-1);
            }

            assertEchoes(staying, 10);
            assertThat(ssh.logins() - before).isEqualTo(2);
        }
    }

    @Test
    void aLoginThatHasGoneSilentIsReplaced() throws IOException {
        ConnectionUri uri = uri("IdentityFile $/ed25519");
        try (Route first = Route.to(uri)) {
            assertEchoes(first, 10);
            List<ProcessHandle> frozen = ssh.sessions();
            frozen.forEach(session -> TestingServices.signal("STOP", session.pid()));
            try (Route second = Route.to(ConnectionUri.parse(uri + "&connect-timeout=1500"))) {
                assertEchoes(second, 10);
            } finally {
                frozen.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static ConnectionUri uri(String config) {
        return ConnectionUri.parse("mariadb+ssh://127.0.0.1:%d?ssh-host=bastion&ssh-config-file=%s"
                .formatted(
                        echo.getLocalPort(),
                        ssh.config("config" + CONFIGS.incrementAndGet(), config.replace(';', '\n'))));
    }

    private static Socket connect(Route route) throws IOException {
        Socket socket = new Socket();
        socket.connect(route.entrance().orElseThrow());
        socket.setSoTimeout(60_000);
        return socket;
    }

    private static void assertEchoes(Route route, int size) throws IOException {
        byte[] sent = new byte[size];
        new Random(size).nextBytes(sent);
        try (Socket socket = connect(route)) {
            Thread.startVirtualThread(() -> {
                try {
                    socket.getOutputStream().write(sent);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            assertThat(Arrays.mismatch(socket.getInputStream().readNBytes(size), sent))
                    .isEqualTo(-1);
        }
    }

    private static void serveEcho() {
        try (Socket client = echo.accept()) {
            Thread.startVirtualThread(RouteTest::serveEcho);
            client.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException ended) {
            // The client has left, or the tests are over.
        }
    }
}
