package dev.rookery.masking.store;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.mongo.DocumentSession;
import dev.rookery.engines.mongo.MongoSession;
import dev.rookery.masking.value.MaskedSession;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Shapes;
import dev.rookery.masking.value.Taint;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A MongoDB session that masks fields by name, and follows them through projections, stages and views. */
public final class MaskedDocuments extends MaskedSession<MongoSession> implements DocumentSession {
    public MaskedDocuments(MongoSession clear, MaskRules rules) {
        super(clear, rules);
    }

    @Override
    public ObjectNode find(String database, String collection, Find find, JsonItems items) {
        Request request = new Request(database, collection, find.filter());
        Optional.ofNullable(find.sort()).ifPresent(request.review::sort);
        Optional.ofNullable(find.projection()).ifPresent(fields -> request.review.assign(fields, true));
        return request.listing(() -> clear.find(database, collection, find, items.through(request::mask)));
    }

    @Override
    public ObjectNode aggregate(String database, String collection, JsonNode pipeline, JsonItems items) {
        Request request = new Request(database, collection, null);
        request.review.pipeline(pipeline);
        return request.listing(() -> clear.aggregate(database, collection, pipeline, items.through(request::mask)));
    }

    @Override
    public long count(String database, String collection, @Nullable JsonNode filter) {
        return new Request(database, collection, filter).send(() -> clear.count(database, collection, filter));
    }

    @Override
    public ObjectNode distinct(
            String database, String collection, String field, @Nullable JsonNode filter, JsonItems items) {
        Request request = new Request(database, collection, filter);
        request.names.widenIfParentIn(JsonNodeFactory.instance.stringNode(field));
        Taint taint = request.names.path(field);
        if (!taint.isClear()) {
            request.masked.add(field);
        }
        String parent = field.substring(field.lastIndexOf('.') + 1);
        items.through(
                value -> taint.isClear() ? request.names.mask(value, parent, request.masked) : Shapes.of(value, taint));
        return request.listing(() -> clear.distinct(database, collection, field, filter, items));
    }

    @Override
    public Optional<ObjectNode> sample(String schema, String name, JsonItems items) {
        Request request = new Request(schema, name, null);
        return request.send(() -> clear.sample(schema, name, items.through(request::mask)))
                .map(result -> FieldNames.listing(result, request.masked));
    }

    @Override
    public void requireCollection(String database, String name) {
        clear.requireCollection(database, name);
    }

    @Override
    public Catalog catalog() {
        return new SamplingCatalog(clear.catalog());
    }

    static <T> T withholdingErrors(Supplier<T> call) {
        try {
            return call.get();
        } catch (RookeryException e) {
            throw Refusals.withheld(e, "it can quote a whole document");
        }
    }

    private final class Request {
        private final FieldNames names;
        private final PipelineReview review;
        private final Set<String> masked = new TreeSet<>();

        Request(String database, String collection, @Nullable JsonNode filter) {
            names = new FieldNames(rules, database, collection);
            review = new PipelineReview(names, rules.strict(), name -> clear.view(database, name));
            review.collection(collection);
            Optional.ofNullable(filter).ifPresent(review::filter);
        }

        JsonNode mask(JsonNode document) {
            return names.mask(document, "", masked);
        }

        ObjectNode listing(Supplier<ObjectNode> call) {
            return FieldNames.listing(send(call), masked);
        }

        <T> T send(Supplier<T> call) {
            return withholdingErrors(call);
        }
    }
}
