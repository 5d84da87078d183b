package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Json;
import dev.rookery.engines.Engines;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The tools on a fake of Redash's API. */
class RedashTest {
    @AutoClose
    private final FakeRedash redash = new FakeRedash();

    RedashTest() throws IOException {}

    @Test
    void aQueryIsRunAfreshAndItsValuesAreExact() {
        try (Engine.Link link = connect(1)) {
            assertThat(link.text("db.query", "sql", "SELECT * FROM exact")
                            .lines()
                            .skip(2))
                    .containsExactly(
                            "|9007199254740993|12345678901234567890.1234567890|ann@example.com|true|{\"n\":[1.10,\"é\"]}|",
                            "|-1|1e-07|NULL|NULL|NULL|");
            assertThat(link.text("db.ping")).contains("Redash (pg)", "25.8.0");
        }
        assertThat(redash.heard())
                .containsSubsequence(
                        "POST /org/api/query_results {\"query\":\"SELECT * FROM exact\\nLIMIT 101\",\"data_source_id\":1,\"max_age\":0}",
                        "GET /org/api/jobs/exact",
                        "GET /org/api/jobs/exact",
                        "GET /org/api/query_results/7");
    }

    @Test
    void theCapCutsAWholeResultAndSaysSo() {
        try (Engine.Link link = connect(1)) {
            JsonNode reply =
                    link.call("db.execute_sql", "sql", "SELECT * FROM many").ok();

            assertThat(reply.findValue("rows")).hasSize(1_000);
            assertThat(reply.findValue("truncated").asBoolean()).isTrue();
        }
    }

    @Test
    void aReplyHasItsLimit() {
        try (Engine.Link link = connect(1)) {
            assertThat(link.text("db.query", "sql", "SELECT * FROM padded_255")).contains("ann@example.com");
            assertThat(link.call("db.query", "sql", "SELECT * FROM padded_257").error())
                    .contains("256 MiB");
        }
    }

    @Test
    void tablesAreBrowsedFromACachedListOrAJob() {
        for (int source : List.of(1, 2)) {
            try (Engine.Link link = connect(source)) {
                assertThat(link.call("db.list_objects").ok().findValuesAsString("name"))
                        .containsExactly("exact", "sales.exact_orders");
                assertThat(link.text("db.get_schema", "schema_name", "sales")).contains("exact_orders", "total");
                assertThat(link.call("db.get_object_details", "object_name", "exact")
                                .ok()
                                .at("/columns/1"))
                        .isEqualTo(Json.MAPPER.readTree("{\"name\": \"email\", \"datatype\": \"text\"}"));
                assertThat(link.text("db.search_objects", "pattern", "tot*")).contains("total");
                link.call("db.get_table_sample", "object_name", "sales.exact_orders")
                        .ok();
            }
        }
        assertThat(redash.heard().toString()).contains("\\\"sales\\\".\\\"exact_orders\\\"", "`sales`.`exact_orders`");
        try (Engine.Link link = connect(3)) {
            assertThat(link.call("db.list_objects").error()).contains("No schema for this type");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            1 | DELETE FROM exact                                   | read-only
            1 | SELECT 1; DELETE FROM exact                         | second statement
            1 | SELECT '{{x}}' FROM exact                           | parameter of its own
            2 | SELECT 'a\\'; DELETE FROM exact; -- '               | read another way
            3 | SHOW TABLES                                         | only one SELECT or WITH
            3 | SELECT ''' ' '''; DELETE FROM exact WHERE true; --' | only one SELECT or WITH
            """)
    void nothingButAReadIsSentWhateverTheProfileSays(int source, String sql, String reason) {
        try (Engine.Link link = connect(source)) {
            assertThat(link.call("db.execute_sql", "sql", sql).error()).contains(reason);
        }
        assertThat(redash.heard()).noneMatch(request -> request.startsWith("POST"));
    }

    @Test
    void failuresNameTheirCauseAndATimeoutCancelsTheJob() {
        try (Engine.Link link = connect(1)) {
            assertThat(link.call("db.query", "sql", "SELECT * FROM broken").error())
                    .contains("relation does not exist");
            assertThat(link.call("db.query", "sql", "SELECT * FROM forbidden").error())
                    .contains("403", "No permission");
            assertThat(link.call("db.query", "sql", "SELECT * FROM cut").error())
                    .contains("not one of Redash's API");
            assertThat(link.call("db.query", "sql", "SELECT ?", "params", List.of(1))
                            .error())
                    .contains("takes no params");

            assertThat(link.call("db.query", "sql", "SELECT * FROM slow", "timeout", 1)
                            .error())
                    .contains("1 s");
            await().until(() -> redash.heard().contains("DELETE /org/api/jobs/slow"));
            link.call("db.query", "sql", "SELECT * FROM exact").ok();
        }
    }

    @Test
    void aConnectionThatCannotWorkSaysWhy() {
        assertThatThrownBy(() -> connect(9)).hasMessageContainingAll("no data source 9", "1 (shop)");
        assertThatThrownBy(() -> connect(4)).hasMessageContaining("takes no SQL");
        assertThatThrownBy(() -> Engine.connect(uri(1, "login"), true)).hasMessageContaining("login page");
        assertThatThrownBy(() ->
                        Engines.open(new Endpoint(ConnectionUri.parse(uri(1, "org")), new Secret("hunter2"), true)))
                .hasMessageContaining("API key")
                .hasMessageNotContaining("hunter2");

        redash.heard().clear();
        assertThatThrownBy(() -> Engine.connect(uri(1, "moved"), true))
                .hasMessageContaining("redirects to http://localhost")
                .hasMessageNotContaining("state=x");
        assertThat(redash.heard()).containsExactly("GET /moved/api/data_sources");
    }

    private Engine.Link connect(int source) {
        return Engine.connect(uri(source, "org"), false);
    }

    private String uri(int source, String path) {
        return "redash://127.0.0.1:%d?data_source_id=%d&path=%s".formatted(redash.port(), source, path);
    }
}
