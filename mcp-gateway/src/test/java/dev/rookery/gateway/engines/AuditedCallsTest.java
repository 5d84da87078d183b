package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.contracts.Json;
import dev.rookery.gateway.audit.AuditEntry;
import dev.rookery.gateway.audit.AuditReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What the audit log holds after calls on each kind of engine. */
class AuditedCallsTest {
    private final String name = Engine.newName();

    private static AuditEntry lastLogged() {
        List<AuditReader.Found> last = new ArrayList<>();
        new AuditReader(new Home(Engine.newFile().resolveSibling("home"))).read(any -> true, 1, last::add);
        assertThat(last.getFirst().json()).doesNotContain("planted", "734173");
        return last.getFirst().entry();
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "POSTGRESQL", "SQLITE"})
    void sqlIsLoggedWithItsRowsAndWithoutItsValues(Engine engine) {
        try (Engine.Link link = engine.connect(false)) {
            link.text(
                    "db.execute_sql_script",
                    "sql_script",
                    "CREATE TABLE T (n int, s text); INSERT INTO T VALUES (734173, 'planted'); INSERT INTO T VALUES (2, 'b');"
                            .replace(" T ", " " + name + " "));
            assertThat(lastLogged())
                    .extracting(AuditEntry::statement, AuditEntry::affectedRows, AuditEntry::outcome, AuditEntry::via)
                    .containsExactly(
                            "CREATE TABLE %1$s (n int, s text);\nINSERT INTO %1$s VALUES (?, ?)".formatted(name),
                            2L,
                            "ok",
                            "stdio");

            link.text(
                    "db.query",
                    "sql",
                    "SELECT * FROM " + name + " WHERE s <> ? -- planted",
                    "params",
                    List.of("planted too"),
                    "limit",
                    1);
            assertThat(lastLogged())
                    .extracting(AuditEntry::tool, AuditEntry::statement, AuditEntry::rows)
                    .containsExactly("db.query", "SELECT * FROM " + name + " WHERE s <> ?", 1L);

            link.call("db.query", "sql", "DELETE FROM " + name + " WHERE s = 'planted'")
                    .error();
            assertThat(lastLogged())
                    .extracting(AuditEntry::statement, AuditEntry::outcome)
                    .containsExactly("DELETE FROM " + name + " WHERE s = ?", "read_only");

            assertThat(link.call("db.execute_sql", "sql", "SELECT 1 FROM " + name + " 'planted' 'planted'")
                            .error())
                    .contains("planted");
            assertThat(lastLogged().outcome()).isEqualTo("statement_failed");
        }
        Engine.gateway().call("db.connect", "uri", "app:planted@127.0.0.1:1").error();
        assertThat(lastLogged().outcome()).isEqualTo("connection_not_allowed");
    }

    @Test
    void behindRedashAnyQuoteMayOpenAString() throws IOException {
        String start = "SELECT a FROM \"s\".\"exact\" WHERE b ";
        try (FakeRedash redash = new FakeRedash();
                Engine.Link link = Engine.connect(
                        "redash://127.0.0.1:%d?data_source_id=3&path=org".formatted(redash.port()), true)) {
            link.call("db.execute_sql", "sql", start + "IS DISTINCT FROM \"planted\"");
            assertThat(lastLogged().statement()).isEqualTo(start + "IS DISTINCT FROM ?");
            for (String quote : List.of("'", "\"")) {
                link.call("db.execute_sql", "sql", start + "= ~~~it is ~ planted ~ now~~~".replace("~", quote));
                assertThat(lastLogged().statement()).isEqualTo(start + "= …");
            }
        }
    }

    @Test
    void mongoKeepsFieldsOperatorsAndCollections() {
        Engine.MONGODB.store().create(name, 3);
        try (Engine.Link link = Engine.MONGODB.connect(true)) {
            link.text(
                    "mongo.aggregate",
                    "collection",
                    name,
                    "pipeline",
                    json("[{'$match': {'from': {'$nin': ['planted', 734173]}}}, {'$unionWith': 'other'}]"));

            assertThat(lastLogged())
                    .extracting(AuditEntry::object, AuditEntry::rows, entry -> json(entry.statement()))
                    .containsExactly(
                            name,
                            3L,
                            json("{'pipeline': [{'$match': {'from': {'$nin': ['?']}}}, {'$unionWith': 'other'}]}"));
            link.call("mongo.find_documents", "collection", name, "filter", "{\"a\": \"planted\"");
            assertThat(lastLogged().tool()).isEqualTo("mongo.find_documents");
        }
    }

    @Test
    void redisKeepsTheCommandAndTheFamilyOfItsKey() {
        try (Engine.Link link = Engine.REDIS.connect(true)) {
            link.text("redis.command", "command", "hget", "args", List.of("session:planted", "planted"));
            assertThat(lastLogged().statement()).isEqualTo("HGET session:? ?");
            link.call("redis.command", "command", "AUTH planted", "args", List.of("planted:x"))
                    .error();
            assertThat(lastLogged().statement()).isEqualTo("AUTH ?");
            link.call("db.get_table_sample", "object_name", "user:planted").error();
            assertThat(lastLogged().object()).isEqualTo("user:?");
        }
    }

    @Test
    void aSearchKeepsItsShape() {
        Engine.OPENSEARCH.store().create(name, 2);
        try (Engine.Link link = Engine.OPENSEARCH.connect(true)) {
            link.text("search.query", "index", name, "body", json("{'query': {'range': {'n': {'lt': 734173}}}}"));

            assertThat(lastLogged())
                    .extracting(AuditEntry::object, AuditEntry::rows, entry -> json(entry.statement()))
                    .containsExactly(name, 2L, json("{'body': {'query': {'range': {'n': {'lt': '?'}}}}}"));
        }
    }
}
