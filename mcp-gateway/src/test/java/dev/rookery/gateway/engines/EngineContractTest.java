package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.rookery.testing.TestingServer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What holds on every engine. */
@ParameterizedClass
@EnumSource(Engine.class)
class EngineContractTest {
    static final List<String> EXACT = List.of(
            "9007199254740993",
            "3f2504e0-4f89-41d3-9a0c-0305e82c3301",
            "2024-02-29",
            "12345678901234567890.1234567890");

    private final Engine engine;
    private final String name = Engine.newName();
    private Store store;
    private Engine.Link link;

    EngineContractTest(Engine engine) {
        this.engine = engine;
    }

    @BeforeEach
    void connect() {
        store = engine.store();
        link = engine.connect(false);
    }

    @AfterEach
    void disconnect() {
        link.close();
        assertThat(Engine.gateway()
                        .log()
                        .lines()
                        .filter(line -> line.contains(TestingServer.PASSWORD) || line.contains("SEVERE")))
                .isEmpty();
    }

    @Test
    void pingNamesTheProduct() {
        JsonNode pong = link.call("db.ping").ok();

        assertThat(pong.get("engine").asString()).isEqualTo(store.product());
        assertThat(pong.get("version").asString()).matches("\\d+\\.\\d+.*");
    }

    @Test
    void valuesAreExactAndQuoted() {
        store.createExact(name);

        String items = store.items(link.call(store.readAll(name)).ok()).toString();

        assertThat(EXACT)
                .allSatisfy(value -> assertThat(items).containsPattern("\"\\Q" + value + "\\E(T00:00:00Z)?\""));
    }

    @Test
    void aReadSeesAnotherClientsCommit() {
        store.create(name, 2);
        assertThat(store.items(link.call(store.readAll(name)).ok())).hasSize(2);

        store.add(name, 2);

        assertThat(store.items(link.call(store.readAll(name)).ok())).hasSize(3);
    }

    @Test
    void onlyMoreThanTheCapIsTruncated() {
        needs(Store.Lack.ITEM_CAP);
        store.create(name, 100);
        JsonNode whole = link.call(store.readAll(name)).ok();
        store.add(name, 100);
        JsonNode cut = link.call(store.readAll(name)).ok();

        assertThat(store.items(whole)).hasSize(100);
        assertThat(whole.findValues("truncated")).isEmpty();
        assertThat(store.items(cut)).hasSize(100);
        assertThat(cut.findValue("truncated").asBoolean()).isTrue();
    }

    @Test
    void anObjectCanBeFoundDescribedAndSampled() {
        store.create(name, 20);

        browse(link);

        assertThat(link.call("db.get_object_details", "object_name", "nowhere").error())
                .contains("nowhere");
        assertThat(link.call("db.get_table_sample", "object_name", "nowhere").error())
                .contains("nowhere");
    }

    @Test
    void theManualsReadOnlyAccountIsEnough() {
        needs(Store.Lack.ACCOUNTS);
        store.create(name, 20);

        try (Engine.Link reader = Engine.connect(store.uri(Store.READER), true)) {
            reader.call("db.ping").ok();
            browse(reader);
            assertThat(store.items(reader.call(store.readAll(name)).ok())).hasSize(20);
        }
    }

    @Test
    void theWrongToolNamesTheRightOne() {
        String right = store.readAll(name).tool();
        Store.Call wrong = store instanceof SqlStore
                ? new Store.Call("redis.command", "command", "PING")
                : SqlStore.query("SELECT 1");

        assertThat(link.call(wrong).error()).contains(right.replace('.', '_'));
    }

    @Test
    void aTimeoutEndsTheWorkOnTheServer() {
        needs(Store.Lack.SLOW_READS);
        store.create(name, 1);
        Store.Call slow = store.slowRead();

        CompletableFuture<String> failure = CompletableFuture.supplyAsync(
                () -> link.call(slow, "timeout", 2).error());
        await().pollInterval(Duration.ofMillis(50)).until(store::runsSlowRead);

        assertThat(failure.join()).containsPattern("2 s");
        await().until(() -> !store.runsSlowRead());
        assertThat(store.items(link.call(store.readAll(name)).ok())).hasSize(1);
    }

    @Test
    void aDeadServerDisturbsNoOtherAndRecoversUnaided() {
        needs(Store.Lack.RESTART);
        store.create(name, 3);
        link.call(store.readAll(name)).ok();

        store.server().kill();
        try (Engine.Link other = Engine.SQLITE.connect(true)) {
            assertThat(link.call(store.readAll(name)).error()).contains("127.0.0.1");
            other.call("db.ping").ok();
        } finally {
            store.server().restart();
        }

        assertThat(store.items(link.call(store.readAll(name)).ok())).hasSize(3);
    }

    private void browse(Engine.Link through) {
        String pattern = name.toUpperCase(Locale.ROOT).replace('T', '?') + "*";
        through.call("db.list_schemas").ok();
        assertThat(through.call("db.list_objects", "pattern", pattern).ok().findValuesAsString("name"))
                .containsExactly(name);
        assertThat(through.call("db.search_objects", "pattern", pattern, "object_type", "table", "detail", "full")
                        .ok()
                        .get("result"))
                .singleElement()
                .satisfies(match -> assertThat(match.get("name").asString()).isEqualTo(name));
        assertThat(through.text("db.get_object_details", "object_name", name)).contains(name);
        JsonNode sample = through.call("db.get_table_sample", "object_name", name, "output_format", "json")
                .ok();
        assertThat(sample.has("value") ? sample.get("value") : store.items(sample))
                .hasSize(5);
    }

    private void needs(Store.Lack ability) {
        assumeFalse(store.lacks().contains(ability), engine + " declares that it lacks this");
    }
}
