package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Json;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.Engines;
import dev.rookery.testing.ToolReply;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** The tools of MongoDB, Redis and search servers. */
class StoreToolsTest {
    private static final int MIB = 1 << 20;

    private final String name = Engine.newName();

    @Test
    void mongoReadsAndItsOutputIsAFilter() {
        Engine.MONGODB.store().create(name, 10);
        try (Engine.Link link = Engine.MONGODB.connect(false)) {
            JsonNode found = link.call("mongo.find_documents", "collection", name, "sort", json("{'n': -1}"), "skip", 1)
                    .ok()
                    .at("/documents/0");

            assertThat(found.get("n").asInt()).isEqualTo(8);
            assertThat(link.call("mongo.count_documents", "collection", name, "filter", found)
                            .ok())
                    .isEqualTo(json("{'count': 1}"));
            assertThat(link.call(
                                    "mongo.distinct_values",
                                    "collection",
                                    name,
                                    "field",
                                    "n",
                                    "filter",
                                    json("{'n': {'$lt': 2}}"))
                            .ok())
                    .isEqualTo(json("{'values': [0, 1]}"));
            assertThat(link.call(
                                    "mongo.aggregate",
                                    "collection",
                                    name,
                                    "pipeline",
                                    json("[{'$group': {'_id': null, 's': {'$sum': '$n'}}}]"))
                            .ok()
                            .at("/documents/0/s")
                            .asInt())
                    .isEqualTo(45);
            assertThat(link.call("mongo.count_documents", "collection", "nowhere")
                            .error())
                    .contains("no collection");
            assertThat(link.text("db.get_schema", "pattern", name)).contains("n int");
        }
    }

    @Test
    void mongoRefusesWritesAndScriptsAtAnyDepth() {
        MongoStore store = (MongoStore) Engine.MONGODB.store();
        store.create(name, 1);
        try (Engine.Link link = Engine.MONGODB.connect(false)) {
            Map.of(
                            "$out", "[{'$out': 'written'}]",
                            "$merge", "[{'$facet': {'a': [{'$merge': 'written'}]}}]",
                            "$where", "[{'$match': {'$or': [{'$where': 'true'}]}}]",
                            "$currentOp", "[{'$unionWith': {'coll': 'a', 'pipeline': [{'$currentOp': {}}]}}]")
                    .forEach((word, pipeline) -> assertThat(
                                    link.call("mongo.aggregate", "collection", name, "pipeline", json(pipeline))
                                            .error())
                            .contains(word));
        }
        assertThat(store.database().listCollectionNames()).contains(name).doesNotContain("written");
    }

    @ParameterizedTest
    @EnumSource(
            value = Engine.class,
            names = {"REDIS", "VALKEY"})
    void redisRunsOnlyReads(Engine engine) {
        RedisStore store = (RedisStore) engine.store();
        String key = name + " [a]*";
        store.with(jedis -> jedis.hset(key, "f", "é"));
        try (Engine.Link link = engine.connect(false)) {
            assertThat(link.call("redis.command", "command", "HGET", "args", List.of(key, "f"))
                            .ok())
                    .isEqualTo(json("{'result': 'é'}"));
            assertThat(link.text("redis.command", "command", "object", "args", List.of("encoding", key)))
                    .contains("listpack");
            assertThat(link.text("redis.command", "command", "PING")).contains("PONG");
            assertThat(link.text("db.list_objects", "pattern", name + " [a]?")).contains(key);
            assertThat(link.call("redis.command", "command", "DBSIZE", "database", "3")
                            .ok())
                    .isEqualTo(json("{'result': 0}"));
            assertThat(link.call("redis.command", "command", "KEYS", "args", List.of("*"))
                            .error())
                    .contains("SCAN");
            assertThat(link.call("redis.command", "command", "SRANDMEMBER", "args", List.of(key, "-100000"))
                            .error())
                    .contains("-99999");
            for (String refused : List.of("DEL", "GETDEL", "SORT", "CONFIG", "EVAL", "BLPOP")) {
                assertThat(link.call("redis.command", "command", refused, "args", List.of(key))
                                .error())
                        .contains(refused);
            }
        }
        assertThat(store.<Boolean>with(jedis -> jedis.exists(key))).isTrue();
    }

    @Test
    void aRedisReplyIsCutByItsSizeAsJsonAndBetweenValues() {
        RedisStore store = (RedisStore) Engine.REDIS.store();
        store.with(jedis -> jedis.rpush(name, Collections.nCopies(30_000, "a").toArray(String[]::new)));
        store.with(jedis -> jedis.setbit(name + "zeros", 8 * 60_000, false));
        store.with(jedis -> jedis.setbit(name + "binary", 8 * 60_000, true));
        store.with(jedis -> jedis.setbit(name + "most", 8 * (32 * MIB - 20), false));
        store.with(jedis -> jedis.setbit(name + "more", 8 * 32 * MIB, false));
        try (Engine.Link link = Engine.REDIS.connect(false)) {
            Function<List<String>, ToolReply> send = words ->
                    link.call("redis.command", "command", words.getFirst(), "args", words.subList(1, words.size()));

            assertThat(send.apply(List.of("GET", name + "more")).error()).contains("larger than 32 MiB");
            assertThat(send.apply(List.of("LRANGE", name, "0", "-1")).ok().get("result"))
                    .containsOnly(json("'a'"));
            for (String large : List.of("zeros", "most")) {
                assertThat(send.apply(List.of("MGET", name + large))
                                .ok()
                                .get("note")
                                .asString())
                        .contains("The next value alone", "GET");
            }
            for (List<String> words : List.of(
                    List.of("LPOS", name, "a", "COUNT", "0"),
                    List.of("GET", name + "zeros"),
                    List.of("GET", name + "binary"),
                    List.of("GET", name + "most"))) {
                JsonNode reply = send.apply(words).ok();
                assertThat(reply.get("truncated").asBoolean()).isTrue();
                assertThat(reply.get("result").toString().length()).isBetween(65_000, 65_536);
            }
        } finally {
            store.with(jedis -> jedis.del(name + "most", name + "more"));
        }
    }

    @Test
    void aMongoPasswordMayHoldBlanksAndPlusSigns() {
        MongoStore store = (MongoStore) Engine.MONGODB.store();
        store.database()
                .runCommand(
                        new Document("createUser", name).append("pwd", "a b+c").append("roles", List.of()));
        ConnectionUri uri = ConnectionUri.parse(store.uri(name).replace("authSource=admin&", ""));

        try (DatabaseSession session = Engines.open(new Endpoint(uri, new Secret("a b+c"), true))) {
            assertThat(session.product().engine()).isEqualTo("mongodb");
        }
    }

    @Test
    void aSearchCountsAggregatesAndLeavesNoState() {
        Engine.OPENSEARCH.store().create(name, 10);
        try (Engine.Link link = Engine.OPENSEARCH.connect(false)) {
            JsonNode reply = link.call(
                            "search.query",
                            "index",
                            name + "*",
                            "body",
                            json("{'size': 0, 'track_total_hits': true, 'aggs': {'s': {'sum': {'field': 'n'}}}}"))
                    .ok();

            assertThat(reply.at("/total/value").asInt()).isEqualTo(10);
            assertThat(reply.at("/aggregations/s/value").asDouble()).isEqualTo(45);
            assertThat(link.call("search.query", "index", name, "body", json("{'pit': {}}"))
                            .error())
                    .contains("search_after");
            assertThat(link.call("search.query", "index", name, "body", json("{'query': {'nonsense': {}}}"))
                            .error())
                    .contains("nonsense");
            for (String index : List.of("_all", "..", name + "/_delete_by_query?x=")) {
                link.call("search.query", "index", index).error();
            }
            assertThat(link.call("search.query", "index", name).ok().get("hits"))
                    .hasSize(10);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "rookery.large", matches = "true")
    void aSearchReplyMayHave64MiB() {
        SearchStore store = (SearchStore) Engine.OPENSEARCH.store();
        store.put("/" + name, "{\"mappings\": {\"dynamic\": false}}");
        for (int id = 0; id < 64; id++) {
            store.put("/" + name + "/_doc/" + id + "?refresh=true", "{\"text\": \"" + "x".repeat(MIB) + "\"}");
        }
        try (Engine.Link link = Engine.OPENSEARCH.connect(false)) {
            JsonNode below =
                    link.call("search.query", "index", name, "limit", 62).ok();

            assertThat(below.get("hits")).hasSize(7);
            assertThat(below.get("note").asString()).contains(8 * MIB + " bytes");
            assertThat(link.call("search.query", "index", name, "limit", 63).error())
                    .contains("larger than 64 MiB", "fewer hits");
            link.call("search.query", "index", name, "limit", 1).ok();
        }
    }

    @Test
    void aggregationsAreWholeOrRefused() {
        Engine.OPENSEARCH.store().create(name, 2);
        JsonNode buckets =
                json("{'size': 0, 'aggs': {'h': {'histogram': {'field': 'n', 'interval': 0.000244140625}}}}");
        try (Engine.Link link = Engine.OPENSEARCH.connect(false)) {
            assertThat(link.call("search.query", "index", name, "body", buckets).error())
                    .contains("65536 bytes", "pass limit");
            assertThat(link.call("search.query", "index", name, "body", buckets, "limit", 1)
                            .ok()
                            .at("/aggregations/h/buckets"))
                    .hasSize(4097);
        }
    }

    @Test
    @EnabledIfSystemProperty(named = "rookery.large", matches = "true")
    void mongosLargestDocumentsAreLeftOutWhole() {
        MongoStore store = (MongoStore) Engine.MONGODB.store();
        for (int n = 0; n < 20; n++) {
            store.database()
                    .getCollection(name)
                    .insertOne(new Document("_id", n).append("text", n + "x".repeat((n == 0 ? 8 : 16) * MIB - 100)));
        }
        try (Engine.Link link = Engine.MONGODB.connect(false)) {
            JsonNode found = link.call("mongo.find_documents", "collection", name, "limit", 100)
                    .ok();

            assertThat(found.get("documents")).hasSize(1);
            assertThat(found.get("note").asString()).contains(8 * MIB + " bytes");
            assertThat(link.text("db.get_object_details", "object_name", name)).contains("text");
            assertThat(link.call("mongo.distinct_values", "collection", name, "field", "text")
                            .error())
                    .contains("$group");
        }
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text.replace('\'', '"'));
    }
}
