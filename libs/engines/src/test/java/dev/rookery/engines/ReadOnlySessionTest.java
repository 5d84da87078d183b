package dev.rookery.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The database's own refusal, with no guard in front of it. */
class ReadOnlySessionTest {
    @ParameterizedTest
    @EnumSource(TestingServer.Vendor.class)
    void theServerRefusesWritesEvenAfterAFunctionSwitchedTheSession(TestingServer.Vendor vendor) {
        TestingServer server = TestingServer.shared(vendor);
        String variable = vendor == TestingServer.Vendor.MYSQL ? "transaction_read_only" : "tx_read_only";
        server.execute(
                "CREATE DATABASE guarded",
                "USE guarded",
                "CREATE TABLE t (n INT)",
                "CREATE FUNCTION writes() RETURNS INT DETERMINISTIC BEGIN INSERT INTO t VALUES (1); RETURN 1; END",
                "CREATE FUNCTION unlocks() RETURNS INT DETERMINISTIC BEGIN SET SESSION " + variable
                        + " = 0; RETURN 1; END");
        Endpoint endpoint =
                new Endpoint(ConnectionUri.parse(server.uri() + "/guarded"), new Secret(TestingServer.PASSWORD), true);

        try (SqlSession session = (SqlSession) Engines.open(endpoint)) {
            for (String write : List.of("INSERT INTO t VALUES (1)", "DROP TABLE t", "SELECT writes()")) {
                assertThatThrownBy(() -> TextRow.query(session, write)).hasMessageContaining("1792");
                TextRow.query(session, "SELECT unlocks()");
                assertThatThrownBy(() -> TextRow.query(session, write)).hasMessageContaining("1792");
            }
        }
        assertThat(server.value("SELECT COUNT(*) FROM guarded.t")).isEqualTo("0");
    }

    @Test
    void aServersQuotingModesAreTakenOffSoThatTheGuardReadsAsItDoes() {
        try (TestingServer server =
                        TestingServer.start(TestingServer.Vendor.MARIADB, "--sql-mode=ANSI,NO_BACKSLASH_ESCAPES");
                SqlSession session = (SqlSession) Engines.open(
                        new Endpoint(ConnectionUri.parse(server.uri()), new Secret(TestingServer.PASSWORD), true))) {
            assertThat(TextRow.query(session, "SELECT \"a\\\"b\" AS s")
                            .getFirst()
                            .text("s"))
                    .isEqualTo("a\"b");
            assertThat(session.syntax().backslashEscapes() && !session.syntax().ansiQuotes())
                    .isTrue();
        }
    }

    @Test
    void sqliteOpensTheFileReadOnly(@TempDir Path folder) throws IOException {
        ConnectionUri uri = ConnectionUri.parse("sqlite://" + Files.createFile(folder.resolve("a.db")));

        try (SqlSession session = (SqlSession) Engines.open(new Endpoint(uri, Secret.EMPTY, true))) {
            assertThatThrownBy(() -> TextRow.query(session, "CREATE TABLE t (n)"))
                    .hasMessageContaining("readonly database");
        }
    }
}
