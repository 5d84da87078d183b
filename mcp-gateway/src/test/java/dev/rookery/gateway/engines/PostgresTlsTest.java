package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.PemFiles;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Engines;
import dev.rookery.testing.TestCertificates;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** What the driver shows and checks in a handshake, as the other end sees it. */
@Isolated("It moves user.home")
class PostgresTlsTest {
    private static final int TLS_REQUEST_BYTES = 8;

    @TempDir
    Path folder;

    @Test
    void onlyTheFilesThatTheUriNamesCount() throws IOException {
        TestCertificates.in(folder);
        assertThat(TestingRookery.finish(new ProcessBuilder("sh", "-e").directory(folder.toFile()), """
                umask 077; mkdir .postgresql; cp client.pem .postgresql/postgresql.crt; cat server.pem server.key >both.pem
                openssl pkcs8 -topk8 -nocrypt -in client.key -outform DER -out .postgresql/postgresql.pk8
                """)
                        .exitCode())
                .isZero();
        String home = System.setProperty("user.home", folder.toString());
        try {
            assertThat(handshake("sslmode=require")).isEqualTo("anonymous");
            assertThat(handshake(
                            "sslrootcert=%1$s/ca.pem&sslcert=%1$s/client.pem&sslkey=%1$s/.postgresql/postgresql.pk8"))
                    .isEqualTo("CN=client");
            assertThat(handshake("sslmode=require&sslrootcert=%s/other-ca.pem")).isEqualTo("refused");
        } finally {
            System.setProperty("user.home", home);
        }
    }

    private String handshake(String options) throws IOException {
        SSLContext tls = PemFiles.clientContext(Optional.of(folder + "/ca.pem"), Optional.of(folder + "/both.pem"));
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            CompletableFuture<String> seen =
                    CompletableFuture.supplyAsync(() -> answer(server, tls), Thread::startVirtualThread);
            ConnectionUri uri = ConnectionUri.parse(
                    "postgres://ann@127.0.0.1:" + server.getLocalPort() + "/db?" + options.formatted(folder));
            assertThatThrownBy(() -> Engines.open(new Endpoint(uri, Secret.EMPTY, true)))
                    .isInstanceOf(RookeryException.class);
            return seen.join();
        }
    }

    private static String answer(ServerSocket server, SSLContext tls) {
        try (Socket plain = server.accept()) {
            plain.getInputStream().skipNBytes(TLS_REQUEST_BYTES);
            plain.getOutputStream().write('S');
            SSLSocket socket = (SSLSocket) tls.getSocketFactory().createSocket(plain, null, true);
            socket.setWantClientAuth(true);
            socket.startHandshake();
            return socket.getSession().getPeerPrincipal().getName();
        } catch (SSLPeerUnverifiedException none) {
            return "anonymous";
        } catch (IOException e) {
            return "refused";
        }
    }
}
