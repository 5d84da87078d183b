package dev.rookery.db;

import static dev.rookery.contracts.tool.Effect.READ_ONLY;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Settings;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.tool.Default;
import dev.rookery.contracts.tool.Doc;
import dev.rookery.contracts.tool.LongText;
import dev.rookery.contracts.tool.Range;
import dev.rookery.contracts.tool.Tool;
import dev.rookery.db.connection.Databases;
import dev.rookery.db.connection.Purpose;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.mongo.DocumentSession;
import dev.rookery.engines.redis.KeySession;
import dev.rookery.engines.search.IndexSession;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.ToolDefinition;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** The tools for MongoDB, Redis and search servers. Each is listed only while a connection of its engine is configured. */
final class StoreTools {
    static final int MOST_ITEMS = 100;
    static final String COLLECTION = "From db.list_objects.";
    static final String FILTER = "Extended JSON, with $oid and $date.";
    static final String DATABASE = "If the URI names none.";
    static final String LIMIT = "Default: 100. It also raises the size cap.";

    @Tool(name = "mongo.find_documents", effect = READ_ONLY, doc = "Finds documents in a MongoDB collection.")
    record FindDocuments(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,
            @Doc(value = COLLECTION, listed = false) String collection,
            @Doc(FILTER) @Nullable ObjectNode filter,
            @Doc("Fields to keep or drop.") @Nullable ObjectNode projection,
            @Doc("Fields, each 1 or -1.") @Nullable ObjectNode sort,

            @Doc("Documents to skip.") @Range(min = 0) @Default("0")
            int skip,

            @Doc(LIMIT) @Range(min = 1, max = MOST_ITEMS) @Nullable
            Integer limit,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout,

            @Doc(value = DATABASE, listed = false) @Nullable String database) {}

    @Tool(name = "mongo.aggregate", effect = READ_ONLY, doc = "Runs a MongoDB pipeline of stages that read.")
    record Aggregate(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,
            @Doc(value = COLLECTION, listed = false) String collection,
            @Doc(FILTER) ArrayNode pipeline,

            @Doc(LIMIT) @Range(min = 1, max = MOST_ITEMS) @Nullable
            Integer limit,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout,

            @Doc(value = DATABASE, listed = false) @Nullable String database) {}

    @Tool(name = "mongo.count_documents", effect = READ_ONLY, doc = "Counts documents in a MongoDB collection.")
    record CountDocuments(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,
            @Doc(value = COLLECTION, listed = false) String collection,
            @Doc(FILTER) @Nullable ObjectNode filter,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout,

            @Doc(value = DATABASE, listed = false) @Nullable String database) {}

    @Tool(
            name = "mongo.distinct_values",
            effect = READ_ONLY,
            doc = "Lists up to 100 distinct values of a field in a MongoDB collection.")
    record DistinctValues(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,
            @Doc(value = COLLECTION, listed = false) String collection,
            @Doc("A dotted path.") String field,
            @Doc(FILTER) @Nullable ObjectNode filter,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout,

            @Doc(value = DATABASE, listed = false) @Nullable String database) {}

    @Tool(name = "redis.command", effect = READ_ONLY, doc = "Runs one Redis command that reads.")
    record Command(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,
            @Doc("One word, such as HGETALL.") String command,

            @Doc("Each is sent as it is.") @LongText @Nullable
            List<String> args,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout,

            @Doc(value = DATABASE, listed = false) @Nullable String database) {}

    @Tool(
            name = "search.query",
            effect = READ_ONLY,
            doc = "Searches Elasticsearch or OpenSearch. To count, use size 0 and track_total_hits.")
    record Search(
            @Doc(value = Docs.CONNECTION, listed = false) String connectionId,
            @Doc("A name, or a pattern such as logs-*.") String index,
            @Doc("The body of _search.") @Nullable ObjectNode body,

            @Doc(LIMIT) @Range(min = 1, max = MOST_ITEMS) @Nullable
            Integer limit,

            @Doc(Docs.TIMEOUT) @Range(min = 1) @Default("30")
            int timeout) {}

    private final Databases databases;
    private final Supplier<Settings.Limits> limits;

    /** Where a call goes, and for how long. */
    private record Target(String connectionId, @Nullable String database, int timeout, CallContext context) {}

    StoreTools(Databases databases, Supplier<Settings.Limits> limits) {
        this.databases = databases;
        this.limits = limits;
    }

    List<ToolDefinition<?>> definitions(Predicate<DatabaseKind> isConfigured) {
        BiFunction<DatabaseKind, ToolDefinition<?>, ToolDefinition<?>> of =
                (kind, tool) -> tool.inGroup(DbTools.GROUP).listedWhile(() -> isConfigured.test(kind));
        return List.of(
                of.apply(DatabaseKind.MONGODB, new ToolDefinition<>(FindDocuments.class, this::find)),
                of.apply(DatabaseKind.MONGODB, new ToolDefinition<>(Aggregate.class, this::aggregate)),
                of.apply(DatabaseKind.MONGODB, new ToolDefinition<>(CountDocuments.class, this::count)),
                of.apply(DatabaseKind.MONGODB, new ToolDefinition<>(DistinctValues.class, this::distinct)),
                of.apply(DatabaseKind.REDIS, new ToolDefinition<>(Command.class, this::command)),
                of.apply(DatabaseKind.SEARCH, new ToolDefinition<>(Search.class, this::search)));
    }

    private Object find(FindDocuments call, CallContext context) {
        DocumentSession.Find find =
                new DocumentSession.Find(call.filter(), call.projection(), call.sort(), call.skip());
        return onCollection(
                call.collection(),
                new Target(call.connectionId(), call.database(), call.timeout(), context),
                (mongo, database) -> mongo.find(database, call.collection(), find, items(call.limit())));
    }

    private Object aggregate(Aggregate call, CallContext context) {
        return onCollection(
                call.collection(),
                new Target(call.connectionId(), call.database(), call.timeout(), context),
                (mongo, database) ->
                        mongo.aggregate(database, call.collection(), call.pipeline(), items(call.limit())));
    }

    private Object count(CountDocuments call, CallContext context) {
        return onCollection(
                call.collection(),
                new Target(call.connectionId(), call.database(), call.timeout(), context),
                (mongo, database) -> Map.of("count", mongo.count(database, call.collection(), call.filter())));
    }

    private Object distinct(DistinctValues call, CallContext context) {
        return onCollection(
                call.collection(),
                new Target(call.connectionId(), call.database(), call.timeout(), context),
                (mongo, database) ->
                        mongo.distinct(database, call.collection(), call.field(), call.filter(), items(null)));
    }

    private Object onCollection(String collection, Target target, BiFunction<DocumentSession, String, Object> work) {
        return on(DocumentSession.class, target, (mongo, database) -> {
            mongo.requireCollection(database, collection);
            return work.apply(mongo, database);
        });
    }

    private Object command(Command call, CallContext context) {
        List<String> words = Stream.concat(
                        Stream.of(call.command().strip()), requireNonNullElse(call.args(), List.<String>of()).stream())
                .toList();
        return on(
                KeySession.class,
                new Target(call.connectionId(), call.database(), call.timeout(), context),
                (redis, database) -> redis.command(database, words, limits.get().bytes()));
    }

    private Object search(Search call, CallContext context) {
        return on(
                IndexSession.class,
                new Target(call.connectionId(), null, call.timeout(), context),
                (search, database) -> search.search(call.index(), call.body(), items(call.limit())));
    }

    private JsonItems items(@Nullable Integer limit) {
        return limit == null
                ? new JsonItems(MOST_ITEMS, limits.get().bytes())
                : new JsonItems(limit, limits.get().bytesWithLimit());
    }

    private <S extends DatabaseSession> Object on(Class<S> type, Target target, BiFunction<S, String, Object> work) {
        return databases.use(
                target.connectionId(),
                Purpose.browsing(target.database(), ""),
                target.context(),
                Duration.ofSeconds(target.timeout()),
                lease -> lease.on(
                        type,
                        session -> work.apply(
                                session,
                                Optional.ofNullable(target.database())
                                        .or(session.catalog()::currentSchema)
                                        .orElseThrow(() -> new RookeryException(
                                                ErrorCode.INVALID_ARGUMENT,
                                                "`database` is missing, and the connection names none.",
                                                "db.list_schemas shows the databases.")))));
    }
}
