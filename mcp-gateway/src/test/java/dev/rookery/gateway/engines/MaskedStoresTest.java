package dev.rookery.gateway.engines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.Json;
import dev.rookery.testing.ToolReply;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.bson.Document;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.StreamEntryID;
import tools.jackson.databind.JsonNode;

/** Masking on MongoDB, Redis and a search server. */
class MaskedStoresTest {
    private static final String PERSON = """
            {"n": 1, "city": "Oslo", "email": "aqzjxkv@example.com", "phone": 55598765431, "tags": ["x"],
             "boss": {"town": "Lima", "email": "bqzjxkv@example.com"}, "tokens": {"web": "qzjxkv"}}""".replace("\n", "");

    private final List<String> faults = new ArrayList<>();

    @Test
    void mongoFollowsProjectionsStagesAndViews() {
        MongoStore store = (MongoStore) Engine.MONGODB.store();
        store.database().getCollection("folk").insertOne(Document.parse(PERSON));
        store.database().createView("renamed", "folk", List.of(Document.parse("{$project: {who: '$email', city: 1}}")));
        store.database()
                .createView(
                        "shifted",
                        "folk",
                        List.of(Document.parse("{$setWindowFields: {output: {top: {$max: '$email'}}}}")));
        store.database().createView("failing", "folk", List.of(Document.parse("{$project: {n: {$toInt: '$email'}}}")));
        try (MaskedGateway.Session session = MaskedGateway.connect(Engine.MONGODB, MaskedGateway.RULES)) {
            each(
                    """
                    {"$match": {"email": "aqzjxkv@example.com"}} => "city":"Oslo","email":"a***@example.com","phone":"5***"
                    {"$project": {"boss": 1, "tokens": 1}} => {"town":"Lima","email":"b***@example.com"},"tokens":"***"
                    {"$project": {"e": "$email", "c": {"$toUpper": "$city"}}} => "e":"a***@example.com","c":"OSLO"
                    {"$project": {"w": "$tokens.web"}} => "w":"***"
                    {"$set": {"email": {"$substrCP": ["$email", 1, 9]}}} => "email":"***"
                    {"$set": {"e": "$boss.email"}}, {"$project": {"x": {"y": {"$toUpper": "$e"}}}} => "x":{"y":"***"}
                    {"$project": {"all": "$$ROOT"}} => "email":"a***@example.com"
                    {"$project": {"x": {"$let": {"vars": {"v": "$$ROOT"}, "in": "$$v.email"}}}} => "x":"***"
                    {"$project": {"x": {"$map": {"input": ["$boss"], "in": "$$this.email"}}}} => "x":"***"
                    {"$group": {"_id": "$email", "k": {"$sum": 1}, "all": {"$push": {"p": "$phone", "c": "$city"}}}} => {"_id":"a***@example.com","k":1,"all":[{"p":"5***","c":"Oslo"}]}
                    {"$sortByCount": "$phone"} => "_id":"5***"
                    {"$facet": {"a": [{"$project": {"e": "$email"}}]}} => "e":"a***@example.com"
                    {"$lookup": {"from": "renamed", "let": {"m": "$phone"}, "pipeline": [{"$set": {"z": "$$m"}}], "as": "r"}} => "who":"a***@example.com","z":"5***"
                    {"$unionWith": "renamed"} => "who":"a***@example.com"
                    {"$replaceWith": "$boss"} => "email":"b***@example.com"
                    {"$project": {"x": {"$toInt": "$email"}}} => is withheld
                    {"$replaceWith": "$city"} => is withheld
                    {"$replaceWith": "$tokens"} => Refused
                    {"$project": {"x": {"$objectToArray": "$boss"}}} => Refused
                    {"$project": {"x": {"$getField": "email"}}} => Refused
                    {"$match": {"email": {"$regex": "^aq"}}} => Refused
                    {"$match": {"boss": {"$gt": {"town": "Lima", "email": "bp"}}}} => Refused
                    {"$set": {"p": {"town": "Lima", "email": "bp"}}}, {"$match": {"$expr": {"$gt": ["$boss", "$p"]}}} => Refused
                    {"$set": {"x": {"$substrCP": ["$email", 1, 1]}}}, {"$match": {"x": "q"}} => Refused
                    {"$bucketAuto": {"groupBy": "$email", "buckets": 1}} => Refused
                    {"$sort": {"email": 1}} => Refused
                    {"$count": "n"} => "n":1
                    {"$count": "phone"}, {"$unionWith": "folk"}, {"$group": {"_id": null, "m": {"$max": "$$ROOT"}}}, {"$match": {"m.city": "Oslo"}} => Refused
                    {"$set": {"a": [0], "x.k": 1}}, {"$unwind": {"path": "$a", "includeArrayIndex": "x.email"}}, {"$match": {"$expr": {"$gt": ["$boss", "$x"]}}} => Refused
                    {"$set": {"a$b": "$email"}}, {"$project": {"z": "$a$b"}} => "z":"a***@example.com"
                    {"$set": {"a$b": "$email"}}, {"$bucketAuto": {"groupBy": "$a$b", "buckets": 1}} => Refused
                    {"$unionWith": "shifted"} => Refused
                    {"$planCacheStats": {}} => Refused
                    {"$bucketAuto": {"groupBy": "$city", "buckets": 1}} => "min":"Oslo"
                    """,
                    stages -> session.call(
                            "mongo.aggregate", "collection", "folk", "pipeline", json("[" + stages + "]")));
            expect(
                    "\"x\":\"***\"",
                    session.call(
                            "mongo.find_documents",
                            "collection",
                            "folk",
                            "projection",
                            json("{\"x\": {\"$concat\": [\"$email\"]}}")));
            expect("\"masked_columns\":[\"who\"]", session.call("mongo.find_documents", "collection", "renamed"));
            expect(
                    "[\"b***@example.com\"]",
                    session.call("mongo.distinct_values", "collection", "folk", "field", "boss.email"));
            expect(
                    "Refused",
                    session.call(
                            "mongo.count_documents",
                            "collection",
                            "folk",
                            "filter",
                            json("{\"phone\": {\"$gt\": 5}}")));
            expect("a***@example.com", session.call("db.get_table_sample", "object_name", "folk"));
            expect(
                    "is withheld",
                    session.call("db.get_object_details", "object_name", "failing", "object_type", "view"));
            store.database().getCollection("failing").drop();
        }
        mongoFollowsANarrowedRule();
    }

    private void mongoFollowsANarrowedRule() {
        try (MaskedGateway.Session session =
                MaskedGateway.connect(Engine.MONGODB, MaskRules.of(List.of("boss.email"), false))) {
            each(
                    """
                    {"$project": {"b": "$boss"}} => "email":"b***@example.com"
                    {"$replaceWith": "$boss"} => "email":"b***@example.com"
                    {"$match": {"boss": {"$elemMatch": {"email": {"$regex": "^bq"}}}}} => Refused
                    """,
                    stage ->
                            session.call("mongo.aggregate", "collection", "folk", "pipeline", json("[" + stage + "]")));
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void redisMasksByKeyHashFieldAndJsonField() {
        ((RedisStore) Engine.REDIS.store()).with(jedis -> {
            jedis.mset(
                    "u:1:email",
                    "aqzjxkv@example.com",
                    "u:1:city",
                    "Oslo",
                    "u:json",
                    PERSON,
                    "u:long",
                    "{\"email\": \"" + "qzjxkv".repeat(999) + "\"}");
            jedis.hset("u:hash", Map.of("email", "aqzjxkv@example.com", "city", "Oslo"));
            jedis.sadd("tokens", "qzjxkv");
            jedis.hset("vault:main", "db", "aqzjxkv");
            jedis.hset("u:card", "card:no", "aqzjxkv");
            jedis.set("u:spaced", "{\"email\" : \"" + "qzjxkv".repeat(999) + "\"}");
            jedis.set("u:marked", "\uFEFF" + PERSON);
            jedis.set(
                    "u:latin".getBytes(ISO_8859_1),
                    PERSON.replace("Oslo", "Tromsø").getBytes(ISO_8859_1));
            jedis.rpush("u:queue", PERSON);
            return jedis.xadd("u:log", StreamEntryID.NEW_ENTRY, Map.of("phone", "55598765431"));
        });
        try (MaskedGateway.Session session = MaskedGateway.connect(Engine.REDIS, MaskedGateway.RULES)) {
            each("""
                    GET u:1:email => "a***@example.com"
                    MGET u:1:city u:1:email none => ["Oslo","a***@example.com",null]
                    GET u:json => \\"city\\":\\"Oslo\\",\\"email\\":\\"a***@example.com\\"
                    LRANGE u:queue 0 -1 => b***@example.com
                    HGETALL u:hash => "email","a***@example.com"
                    HMGET u:hash city email => ["Oslo","a***@example.com"]
                    HVALS u:hash => "Oslo"
                    HSCAN u:hash 0 => "email","a***@example.com"
                    HRANDFIELD u:hash 9 WITHVALUES => "city","Oslo"
                    XRANGE u:log - + => ["phone","5***"]
                    XINFO STREAM u:log => ["phone","5***"]
                    SMEMBERS tokens => ["***"]
                    SCARD tokens => 1
                    SUNION none tokens => Refused
                    SSCAN tokens 0 MATCH q* => Refused
                    GETRANGE u:json 30 60 => Refused
                    LCS u:1:email u:1:email => Refused
                    SORT_RO u:queue BY nosort GET u:hash->email => Refused
                    HSTRLEN u:hash email => Refused
                    GET u:marked => "***"
                    GET u:latin => "***"
                    """, line -> command(session, line));
            for (String key :
                    List.of("u:1:email", "u:json", "u:long", "u:spaced", "u:hash", "tokens", "u:queue", "u:log")) {
                expect("***", session.call("db.get_table_sample", "object_name", key));
            }
        }
        try (MaskedGateway.Session session =
                MaskedGateway.connect(Engine.REDIS, MaskRules.of(List.of("vault:main", "card:no"), false))) {
            each("""
                    HGETALL vault:main => ["db","a***"]
                    HGET vault:main db => "a***"
                    HMGET u:card card:no => ["a***"]
                    """, line -> command(session, line));
        }
        assertThat(faults).isEmpty();
    }

    private static ToolReply command(MaskedGateway.Session session, String line) {
        List<String> words = List.of(line.split(" "));
        return session.call("redis.command", "command", words.getFirst(), "args", words.subList(1, words.size()));
    }

    @Test
    void searchMasksHitsHighlightsSortValuesAndBuckets() {
        SearchStore store = (SearchStore) Engine.OPENSEARCH.store();
        store.put("/folk", """
                {"mappings": {"properties": {"email": {"type": "keyword", "copy_to": "everything"}, "everything": {"type": "keyword"},
                  "contact": {"type": "alias", "path": "email"}, "city": {"type": "keyword"}, "bag": {"type": "flat_object"}}}}""");
        store.put(
                "/folk/_doc/1?refresh=true", PERSON.replace("\"tags\"", "\"bag\": {\"email\": \"cqzjxkv\"}, \"tags\""));
        try (MaskedGateway.Session session = MaskedGateway.connect(Engine.OPENSEARCH, MaskedGateway.RULES)) {
            each("""
                    {"query": {"bool": {"filter": [{"prefix": {"city": "Os"}}]}}} => "city":"Oslo","email":"a***@example.com"
                    {"query": {"term": {"email": "aqzjxkv@example.com"}}, "highlight": {"fields": {"*": {}}}} => "highlight":{
                    {"docvalue_fields": ["contact", "everything", "boss.email.keyword"], "fields": ["*"]} => "contact":"***"
                    {"sort": [{"contact": "asc"}]} => "sort":["***"]
                    {"collapse": {"field": "email", "inner_hits": {"name": "i", "sort": ["phone"]}}} => "inner_hits"
                    {"aggs": {"a": {"terms": {"field": "contact"}, "aggs": {"t": {"top_hits": {}}}}}} => "key":"a***@example.com","doc_count":1
                    {"aggs": {"a": {"terms": {"field": "city"}, "aggs": {"m": {"max": {"field": "phone"}}}}}} => "key":"Oslo","doc_count":1,"m":{"value":"***"}
                    {"aggs": {"a": {"composite": {"sources": [{"e": {"terms": {"field": "everything"}}}]}}}} => "after_key":{"e":"***"}
                    {"aggs": {"a": {"histogram": {"field": "phone", "interval": 1}}}} => Refused
                    {"aggs": {"a": {"terms": {"field": "email", "include": "aq.*"}}}} => Refused
                    {"aggs": {"a": {"multi_terms": {"terms": [{"field": "email"}, {"field": "city"}]}}}} => Refused
                    {"sort": ["email"], "search_after": ["ap"]} => Refused
                    {"aggs": {"a": {"terms": {"field": "email"}}, "m": {"max_bucket": {"buckets_path": "a>_count"}}}} => Refused
                    {"aggs": {"a": {"terms": {"field": "city"}}, "m": {"max_bucket": {"buckets_path": "a>_count"}}}} => "keys":["Oslo"]
                    {"search_pipeline": {"response_processors": [{"rename_field": {"field": "email", "target_field": "e"}}]}} => Refused
                    {"query": {"prefix": {"bag": "cq"}}} => Refused
                    {"docvalue_fields": [{"field": "phone", "format": "#"}]} => Refused
                    {"query": {"prefix": {"contact": "aq"}}} => Refused
                    {"query": {"query_string": {"query": "aq*"}}} => Refused
                    {"query": {"multi_match": {"query": "aq", "type": "phrase_prefix"}}} => Refused
                    {"script_fields": {"x": {"script": "doc['email'].value"}}} => Refused
                    {"suggest": {"s": {"text": "aqzjxk", "term": {"field": "email"}}}} => Refused
                    """, body -> session.call("search.query", "index", "folk", "body", json(body)));
            expect("b***@example.com", session.call("db.get_table_sample", "object_name", "folk"));
        }
        assertThat(faults).isEmpty();
    }

    private void each(String cases, Function<String, ToolReply> call) {
        cases.lines().map(line -> line.split(" => ")).forEach(parts -> expect(parts[1], call.apply(parts[0])));
    }

    private void expect(String part, ToolReply reply) {
        MaskedGateway.assertNothingPlanted(reply.text(), part);
        if (!reply.text().contains(part)) {
            faults.add("%n%s is not in %s".formatted(part, reply.text()));
        }
    }

    private static JsonNode json(String text) {
        return Json.MAPPER.readTree(text);
    }
}
