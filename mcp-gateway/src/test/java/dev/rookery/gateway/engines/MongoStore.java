package dev.rookery.gateway.engines;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCredential;
import com.mongodb.WriteConcern;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoDatabase;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.service.Call;
import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.Servers;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.bson.BsonDocument;
import org.bson.Document;
import tools.jackson.databind.JsonNode;

final class MongoStore implements Store {
    private final ServerProcess server = Engine.endingWithTheTests(Servers.mongo());
    private final MongoClient client;

    MongoStore() {
        ConnectionString address = new ConnectionString("mongodb://127.0.0.1:" + server.port());
        try (MongoClient first = MongoClients.create(address)) {
            createUser(first, USER, new Document("role", "root").append("db", "admin"));
        }
        client = MongoClients.create(MongoClientSettings.builder()
                .applyConnectionString(address)
                .credential(MongoCredential.createCredential(USER, "admin", PASSWORD.toCharArray()))
                .writeConcern(WriteConcern.JOURNALED)
                .build());
        createUser(client, READER, new Document("role", "read").append("db", "contract"));
    }

    private static void createUser(MongoClient client, String name, Document role) {
        client.getDatabase("admin")
                .runCommand(
                        new Document("createUser", name).append("pwd", PASSWORD).append("roles", List.of(role)));
    }

    MongoDatabase database() {
        return client.getDatabase("contract");
    }

    @Override
    public String product() {
        return "mongodb";
    }

    @Override
    public Set<Lack> lacks() {
        return Set.of();
    }

    @Override
    public String uri(String user) {
        return "mongodb://%s@127.0.0.1:%d/contract?authSource=admin&connectTimeoutMS=2000"
                .formatted(user, server.port());
    }

    @Override
    public void create(String name, int count) {
        database()
                .getCollection(name)
                .insertMany(IntStream.range(0, count)
                        .mapToObj(n -> new Document("n", n))
                        .toList());
    }

    @Override
    public void add(String name, int number) {
        database().getCollection(name).insertOne(new Document("n", number));
    }

    @Override
    public void createExact(String name) {
        database().getCollection(name, BsonDocument.class).insertOne(BsonDocument.parse("""
                {whole: {$numberLong: "%s"}, id: {$uuid: "%s"}, day: {$date: "%sT00:00:00Z"}, amount: {$numberDecimal: "%s"}}
                """.formatted(
                        EngineContractTest.EXACT.toArray())));
    }

    @Override
    public Call readAll(String name) {
        return new Call("mongo.find_documents", "collection", name);
    }

    @Override
    public JsonNode items(JsonNode reply) {
        return reply.get("documents");
    }

    @Override
    public Call slowRead() {
        create("slow", 1);
        String spread = """
                {"$set": {"n": {"$range": [0, 10000]}}}, {"$unwind": "$n"},""";
        return new Call(
                "mongo.aggregate",
                "collection",
                "slow",
                "pipeline",
                Json.MAPPER.readTree("[" + spread.repeat(3) + "{\"$count\": \"n\"}]"));
    }

    @Override
    public boolean runsSlowRead() {
        return !client.getDatabase("admin")
                .runCommand(new Document("currentOp", 1).append("command.aggregate", "slow"))
                .getList("inprog", Document.class)
                .isEmpty();
    }

    @Override
    public ServerProcess server() {
        return server;
    }
}
