package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.engines.Engines;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.TextRow;
import dev.rookery.testing.TestingServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefaultRoleTest {
    private static SqlSession open(Engine engine, boolean readOnly) {
        return (SqlSession) Engines.open(new Endpoint(
                ConnectionUri.parse(engine.store().uri(TestingServer.USER)),
                new Secret(TestingServer.PASSWORD),
                readOnly));
    }

    @ParameterizedTest
    @CsvSource({
        "MYSQL, true, CURRENT_ROLE()",
        "POSTGRESQL, false, current_user",
        "POSTGRESQL, true, current_user",
        "PGBOUNCER, true, current_user"
    })
    void aRoleHoldsForEveryStatementOfItsSessionAlone(Engine engine, boolean readOnly, String currentRole) {
        String role = Engine.newName();
        String question = "SELECT " + currentRole + " AS r";
        try (SqlSession other = open(engine, false);
                SqlSession session = open(engine, readOnly)) {
            assertThatThrownBy(() -> session.useRole(role)).hasMessageContaining(role);
            TextRow.query(other, "CREATE ROLE " + role);
            TextRow.query(other, "GRANT " + role + " TO CURRENT_USER");
            session.useRole(role);

            for (int i = 0; i < 2; i++) {
                assertThat(TextRow.query(session, question).getFirst().text("r"))
                        .contains(role);
                assertThat(TextRow.query(other, question).getFirst().text("r")).doesNotContain(role);
            }
        }
    }
}
