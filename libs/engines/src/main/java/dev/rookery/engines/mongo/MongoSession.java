package dev.rookery.engines.mongo;

import com.mongodb.MongoException;
import com.mongodb.MongoServerException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoIterable;
import com.mongodb.client.model.CountOptions;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Backstop;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.tunnel.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.logging.Logger;
import org.bson.BSONException;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.BsonString;
import org.bson.BsonValue;
import org.bson.Document;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A session on MongoDB. Filters and pipelines are Extended JSON. */
public final class MongoSession implements DocumentSession {
    private static final Logger LOG = Logger.getLogger(MongoSession.class.getName());
    /** The server builds all distinct values into one document, which can have 16 MB. */
    private static final int DISTINCT_TOO_BIG = 17_217;

    private final ConnectionUri uri;
    private final Route route;
    private final MongoClient client;
    // Every operation carries it, so that a stop can find the one that is running.
    private final String comment = "rookery-" + UUID.randomUUID();
    private long limitMillis;
    private volatile boolean open = true;

    private MongoSession(ConnectionUri uri, Route route, MongoClient client) {
        this.route = route;
        this.uri = uri;
        this.client = client;
    }

    public static DatabaseSession open(Endpoint endpoint) {
        Route route = Route.to(endpoint.uri());
        MongoSession session = null;
        try {
            session = new MongoSession(endpoint.uri(), route, MongoConnector.connect(endpoint, route));
            session.product();
            return session;
        } catch (RookeryException | MongoException | IllegalArgumentException e) {
            if (session != null) {
                session.close();
            }
            route.close();
            throw StatementFailure.cannotConnect(endpoint.uri(), StatementFailure.rootMessage(e), e);
        }
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.MONGODB;
    }

    @Override
    public void startCall(Duration timeout) {
        limitMillis = Backstop.after(timeout).toMillis();
    }

    @Override
    public ObjectNode find(String database, String collection, Find find, JsonItems items) {
        BsonDocument filter = ExtendedJson.parse("filter", find.filter());
        BsonDocument projection = ExtendedJson.parse("projection", find.projection());
        BsonDocument sort = ExtendedJson.parse("sort", find.sort());
        return call(() -> fill(
                        items,
                        collection(database, collection)
                                .find(filter)
                                .projection(projection)
                                .sort(sort)
                                .skip(find.skip())
                                .limit(items.most() + 1)
                                .comment(comment)
                                .maxTime(limitMillis, TimeUnit.MILLISECONDS)))
                .as("documents");
    }

    @Override
    public ObjectNode aggregate(String database, String collection, JsonNode pipeline, JsonItems items) {
        List<BsonDocument> stages = new ArrayList<>();
        MongoGuard.checkOperators(pipeline);
        MongoGuard.checkStages(pipeline);
        pipeline.forEach(stage -> stages.add(ExtendedJson.parse("pipeline", stage)));
        stages.add(new BsonDocument("$limit", new BsonInt32(items.most() + 1)));
        return call(() -> fill(items, pipeline(database, collection, stages))).as("documents");
    }

    @Override
    public long count(String database, String collection, @Nullable JsonNode filter) {
        BsonDocument query = ExtendedJson.parse("filter", filter);
        return call(() -> collection(database, collection)
                .countDocuments(
                        query, new CountOptions().comment(comment).maxTime(limitMillis, TimeUnit.MILLISECONDS)));
    }

    @Override
    public ObjectNode distinct(
            String database, String collection, String field, @Nullable JsonNode filter, JsonItems items) {
        BsonDocument query = ExtendedJson.parse("filter", filter);
        return call(() -> fill(
                        items,
                        collection(database, collection)
                                .distinct(field, query, BsonValue.class)
                                .comment(comment)
                                .maxTime(limitMillis, TimeUnit.MILLISECONDS)))
                .as("values");
    }

    @Override
    public Optional<ObjectNode> sample(String schema, String name, JsonItems items) {
        return collections(schema, new BsonDocument("name", new BsonString(name)))
                        .isEmpty()
                ? Optional.empty()
                : Optional.of(call(() -> fill(
                                items,
                                pipeline(
                                        schema,
                                        name,
                                        List.of(new BsonDocument("$limit", new BsonInt32(items.most()))))))
                        .as("documents"));
    }

    @Override
    public Product product() {
        return new Product(
                "mongodb",
                call(() -> client.getDatabase("admin")
                        .runCommand(new Document("buildInfo", 1))
                        .getString("version")));
    }

    @Override
    public Catalog catalog() {
        return new MongoCatalog(this, uri.schema());
    }

    @Override
    public void interrupt() {
        List<Document> own = List.of(
                new Document("$currentOp", new Document("allUsers", false)),
                new Document(
                        "$match",
                        new Document(
                                "$or",
                                List.of(
                                        new Document("command.comment", comment),
                                        new Document("cursor.originatingCommand.comment", comment)))));
        try {
            for (Document operation : client.getDatabase("admin").aggregate(own)) {
                client.getDatabase("admin").runCommand(new Document("killOp", 1).append("op", operation.get("opid")));
            }
        } catch (MongoException | IllegalStateException e) {
            LOG.warning("An operation on %s could not be stopped: %s"
                    .formatted(uri, e.getClass().getSimpleName()));
        }
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    // Closing says goodbye to the server, and would wait for one that is gone.
    @Override
    public void close() {
        open = false;
        Thread.startVirtualThread(() -> {
            try (route) {
                client.close();
            }
        });
    }

    List<String> databaseNames() {
        return call(() -> client.listDatabases()
                .nameOnly(true)
                .authorizedDatabasesOnly(true)
                .map(entry -> entry.getString("name"))
                .into(new ArrayList<>()));
    }

    List<BsonDocument> collections(String database, BsonDocument filter) {
        return call(() -> client.getDatabase(database)
                .listCollections(BsonDocument.class)
                .filter(filter)
                .into(new ArrayList<>()));
    }

    List<BsonDocument> indexes(String database, String collection) {
        return call(() ->
                collection(database, collection).listIndexes(BsonDocument.class).into(new ArrayList<>()));
    }

    /** Passes on a random sample, a document at a time, since one can be 16 MB. */
    void forEachSampled(String database, String collection, int size, Consumer<BsonDocument> action) {
        call(() -> {
            pipeline(
                            database,
                            collection,
                            List.of(new BsonDocument("$sample", new BsonDocument("size", new BsonInt32(size)))))
                    .forEach(action);
            return size;
        });
    }

    /** For a view: {@code viewOn} and {@code pipeline}. */
    public Optional<JsonNode> view(String database, String name) {
        return collections(database, new BsonDocument("name", new BsonString(name))).stream()
                .map(entry -> ExtendedJson.of(entry).path("options"))
                .filter(options -> options.has("pipeline"))
                .findFirst();
    }

    @Override
    public void requireCollection(String database, String name) {
        if (call(() -> client.getDatabase(database)
                        .listCollectionNames()
                        .authorizedCollections(true)
                        .filter(new Document("name", name))
                        .first()
                == null)) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "There is no collection `%.256s` in `%.256s`.".formatted(name, database),
                    "db.list_objects shows the collections.");
        }
    }

    private MongoCollection<BsonDocument> collection(String database, String name) {
        return client.getDatabase(database).getCollection(name, BsonDocument.class);
    }

    private MongoIterable<BsonDocument> pipeline(String database, String collection, List<BsonDocument> stages) {
        return collection(database, collection)
                .aggregate(stages)
                .comment(comment)
                .maxTime(limitMillis, TimeUnit.MILLISECONDS);
    }

    private static JsonItems fill(JsonItems items, MongoIterable<? extends BsonValue> values) {
        try (MongoCursor<? extends BsonValue> cursor = values.cursor()) {
            boolean room = true;
            while (room && cursor.hasNext()) {
                room = items.add(ExtendedJson.of(cursor.next()));
            }
        }
        return items;
    }

    private <T> T call(Supplier<T> operation) {
        try {
            return operation.get();
        } catch (MongoServerException e) {
            String message = e instanceof com.mongodb.MongoCommandException command
                    ? command.getErrorMessage()
                    : String.valueOf(e.getMessage());
            String advice = e.getCode() == DISTINCT_TOO_BIG
                    ? "Add a filter, or use mongo.aggregate with $group."
                    : "Remove the cause, then call again.";
            throw StatementFailure.of(message, e.getCode(), null, advice, e);
        } catch (IllegalArgumentException | BSONException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "MongoDB's driver refuses the call: " + e.getMessage(),
                    "Check the names in it, and that it is under 16 MB.",
                    e);
        } catch (MongoException | IllegalStateException e) {
            open = false;
            throw StatementFailure.lostLink(uri, StatementFailure.rootMessage(e), false, e);
        }
    }
}
