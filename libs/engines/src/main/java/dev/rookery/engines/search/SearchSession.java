package dev.rookery.engines.search;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.ExactInteger;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.catalog.Catalog;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A session on Elasticsearch or OpenSearch. */
public final class SearchSession implements IndexSession {
    private static final List<String> BODY_KEYS = List.of("""
            query size from sort _source fields docvalue_fields stored_fields script_fields runtime_mappings aggs aggregations \
            post_filter highlight collapse search_after track_total_hits min_score knn rescore suggest explain version \
            seq_no_primary_term indices_boost timeout terminate_after""".split(" "));

    private final SearchClient client;

    private SearchSession(SearchClient client) {
        this.client = client;
    }

    public static DatabaseSession open(Endpoint endpoint) {
        SearchSession session = new SearchSession(new SearchClient(endpoint));
        try {
            session.product();
            return session;
        } catch (RookeryException | IllegalArgumentException e) {
            session.close();
            // The JDK quotes a header that it refuses, and ours holds the key.
            throw StatementFailure.cannotConnect(
                    endpoint.uri(),
                    e instanceof RookeryException known
                            ? known.failure().problem()
                            : "the host or key has a character that HTTP forbids",
                    null);
        }
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.SEARCH;
    }

    @Override
    public void startCall(Duration timeout) {
        client.timeout(timeout);
    }

    @Override
    public ObjectNode search(String index, @Nullable JsonNode body, JsonItems hits) {
        ObjectNode request =
                body == null ? Json.MAPPER.createObjectNode() : body.asObject().deepCopy();
        for (String key : request.propertyNames()) {
            if (!BODY_KEYS.contains(key)) {
                throw new RookeryException(
                        ErrorCode.READ_ONLY,
                        "`%.64s` is not a key of a search that leaves no state on the server.".formatted(key),
                        "Page with search_after. The keys are: " + String.join(", ", BODY_KEYS));
            }
        }
        if (!request.has("size") || request.get("size").asLong(0) > hits.most()) {
            request.put("size", hits.most() + 1);
        }
        JsonNode reply = exact(client.search(index, request));
        if (reply.path("timed_out").asBoolean(false)) {
            throw new RookeryException(
                    ErrorCode.TIMED_OUT,
                    "The search ran past the timeout in its body.",
                    "Raise it, or narrow the search.");
        }
        // The server leaves out a remote cluster that it cannot reach, whatever allow_partial_search_results says.
        JsonNode clusters = reply.path("_clusters");
        if (clusters.path("successful").asInt(0) < clusters.path("total").asInt(0)) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "Only %s of %s clusters answered in full."
                            .formatted(clusters.path("successful"), clusters.get("total")),
                    "Call again, or name only the clusters that are up.");
        }
        ObjectNode result =
                Json.MAPPER.createObjectNode().set("total", reply.at("/hits").get("total"));
        reply.at("/hits/hits").forEach(hits::add);
        hits.into(result, "hits");
        for (String key : List.of("aggregations", "suggest", "terminated_early")) {
            if (Json.MAPPER.writeValueAsBytes(reply.path(key)).length > hits.mostBytes()) {
                throw new RookeryException(
                        ErrorCode.LIMIT_REACHED,
                        "The %s are larger than %d bytes.".formatted(key, hits.mostBytes()),
                        "Ask for fewer buckets, or pass limit, which raises the cap.");
            }
            reply.optional(key).ifPresent(part -> result.set(key, part));
        }
        return result;
    }

    @Override
    public Optional<ObjectNode> sample(String schema, String name, JsonItems items) {
        return Optional.of(search(name, Json.MAPPER.createObjectNode().put("size", items.most()), items));
    }

    @Override
    public Product product() {
        JsonNode version = client.root().path("version");
        if (!version.has("number")) {
            throw new RookeryException(
                    ErrorCode.CONNECTION_FAILED,
                    "The server is neither Elasticsearch nor OpenSearch.",
                    "Check the URI.");
        }
        return new Product(
                version.path("distribution").asString("elasticsearch"),
                version.get("number").asString());
    }

    @Override
    public Catalog catalog() {
        return new SearchCatalog(client);
    }

    @Override
    public void interrupt() {
        client.abort();
    }

    @Override
    public boolean isOpen() {
        return client.isOpen();
    }

    @Override
    public void close() {
        client.close();
    }

    /** Numbers that a client would round become strings. */
    private static JsonNode exact(JsonNode node) {
        switch (node) {
            case ObjectNode object -> object.properties().forEach(field -> field.setValue(exact(field.getValue())));
            case ArrayNode array -> IntStream.range(0, array.size()).forEach(i -> array.set(i, exact(array.get(i))));
            default -> {
                return node.isNumber() && !survivesAsDouble(node)
                        ? JsonNodeFactory.instance.stringNode(node.asString())
                        : node;
            }
        }
        return node;
    }

    private static boolean survivesAsDouble(JsonNode number) {
        if (number.isIntegralNumber()) {
            return number.canConvertToLong() && ExactInteger.isSafe(number.longValue());
        }
        // Seventeen digits are what a server prints for a double.
        return number.decimalValue().precision() <= 17;
    }
}
