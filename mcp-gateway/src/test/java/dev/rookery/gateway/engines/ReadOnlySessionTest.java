package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Engines;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.testing.TestingServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Through the tools, the guard stops a write first. So only this shows that the database would have too. */
class ReadOnlySessionTest {
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"MONGODB", "REDIS", "VALKEY", "OPENSEARCH"})
    void theDatabaseItselfRefusesAWrite(Engine engine) {
        String table = Engine.newName();
        engine.sql().create(table, 3);
        Endpoint endpoint = new Endpoint(
                ConnectionUri.parse(engine.store().uri(TestingServer.USER)), new Secret(TestingServer.PASSWORD), true);

        try (SqlSession session = (SqlSession) Engines.open(endpoint)) {
            assertThat(TextRow.query(session, "SELECT n FROM " + table)).hasSize(3);
            assertThatThrownBy(() -> TextRow.query(session, "INSERT INTO " + table + " VALUES (9)"))
                    .isInstanceOf(RookeryException.class);
        }

        assertThat(engine.sql().column("SELECT n FROM " + table)).hasSize(3);
    }
}
