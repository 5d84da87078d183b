package dev.rookery.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.RookeryException;
import dev.rookery.testing.TestCertificates;
import dev.rookery.testing.TestingServer;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TlsTest {
    @TempDir
    static Path folder;

    static TestingServer secure;

    @BeforeAll
    static void startAServerWithTls() {
        TestCertificates pem = TestCertificates.in(folder);
        secure = TestingServer.start(
                TestingServer.Vendor.MARIADB,
                "--ssl-ca=" + pem.file("ca.pem"),
                "--ssl-cert=" + pem.file("server.pem"),
                "--ssl-key=" + pem.file("server.key"));
        secure.execute("CREATE USER certified IDENTIFIED BY '" + TestingServer.PASSWORD + "' REQUIRE X509");
    }

    @AfterAll
    static void stop() {
        secure.close();
    }

    /** The cipher, as the server reports it. */
    private static String cipher(TestingServer server, String login, String options) {
        String uri = "%s:%d?%s".formatted(login, server.port(), options.replace("$", folder.toString()));
        try (SqlSession session = (SqlSession)
                Engines.open(new Endpoint(ConnectionUri.parse(uri), new Secret(TestingServer.PASSWORD), false))) {
            return TextRow.query(session, "SHOW SESSION STATUS LIKE 'Ssl_cipher'")
                    .getFirst()
                    .text("Value");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tester@127.0.0.1    | ''                                                           | TLS_.+
            tester@127.0.0.1    | ssl-mode=DISABLED                                            | ''
            tester@127.0.0.1    | ssl=true                                                     | TLS_.+
            tester@127.0.0.1    | ssl-ca=$/ca.pem&ssl-crl=$/clean.crl                          | TLS_.+
            tester@127.0.0.1    | ssl-capath=$                                                 | TLS_.+
            tester@localhost    | ssl-ca=$/ca.pem&ssl-mode=VERIFY_IDENTITY                     | TLS_.+
            tester@127.0.0.1    | tls-version=TLSv1.2&ssl-cipher=ECDHE-RSA-AES128-GCM-SHA256   | ECDHE-RSA-AES128-GCM-SHA256
            certified@127.0.0.1 | ssl-cert=$/client.pem&ssl-key=$/client.key                   | TLS_.+
            """)
    void connects(String login, String options, String expectedCipher) {
        assertThat(cipher(secure, login, options)).matches(expectedCipher);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tester@127.0.0.1    | ssl-ca=$/other-ca.pem                      | certif
            tester@127.0.0.1    | ssl-mode=VERIFY_CA                         | certif
            tester@127.0.0.1    | ssl-ca=$/ca.pem&ssl-mode=VERIFY_IDENTITY   | hostname verification
            tester@127.0.0.1    | ssl-ca=$/ca.pem&ssl-crl=$/revoked.crl      | revoked
            tester@127.0.0.1    | ssl-ca=$/missing.pem                       | does not exist
            tester@127.0.0.1    | ssl-ca=$/ca.key                            | holds no certificate
            tester@127.0.0.1    | ssl-cipher=ROT13                           | ROT13 is not available
            certified@127.0.0.1 | ssl=true                                   | Access denied
            """)
    void refuses(String login, String options, String reason) {
        assertThatThrownBy(() -> cipher(secure, login, options))
                .isInstanceOf(RookeryException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void onlyPreferredFallsBackToPlainText() {
        try (TestingServer plain = TestingServer.start(TestingServer.Vendor.MARIADB, "--skip-ssl")) {
            assertThat(cipher(plain, "tester@127.0.0.1", "")).isEmpty();
            assertThatThrownBy(() -> cipher(plain, "tester@127.0.0.1", "ssl-mode=REQUIRED"))
                    .hasMessageContaining("ssl not enabled");
        }
    }

    @Test
    void mysqlTakesAFirstLoginWithTlsWithoutItAndOnItsSocket() {
        TestingServer mysql = TestingServer.shared(TestingServer.Vendor.MYSQL);
        Stream.of("one", "two", "three")
                .forEach(user ->
                        mysql.execute("CREATE USER " + user + " IDENTIFIED BY '" + TestingServer.PASSWORD + "'"));

        assertThat(cipher(mysql, "one@127.0.0.1", "")).isNotEmpty();
        assertThat(cipher(mysql, "two@127.0.0.1", "ssl=false")).isEmpty();
        ConnectionUri socket = ConnectionUri.parse("three@(" + mysql.socket() + ")");
        try (SqlSession session =
                (SqlSession) Engines.open(new Endpoint(socket, new Secret(TestingServer.PASSWORD), false))) {
            assertThat(TextRow.query(session, "SELECT USER() AS login")
                            .getFirst()
                            .text("login"))
                    .isEqualTo("three@localhost");
        }
    }
}
