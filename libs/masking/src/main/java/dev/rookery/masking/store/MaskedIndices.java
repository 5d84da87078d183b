package dev.rookery.masking.store;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.JsonItems;
import dev.rookery.engines.catalog.ObjectDetails;
import dev.rookery.engines.catalog.ObjectType;
import dev.rookery.engines.search.IndexSession;
import dev.rookery.masking.value.MaskedSession;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A search session that masks fields by name: in hits, highlights, sort values, bucket keys and metrics. */
public final class MaskedIndices extends MaskedSession<IndexSession> implements IndexSession {
    public MaskedIndices(IndexSession clear, MaskRules rules) {
        super(clear, rules);
    }

    @Override
    public ObjectNode search(String index, @Nullable JsonNode body, JsonItems hits) {
        JsonNode request = body == null ? Json.MAPPER.createObjectNode() : body;
        // A name can be an alias or a pattern, so a rule that is narrowed to any index counts.
        FieldNames names = new FieldNames(rules, "", "");
        if (clear.catalog().details("", index, ObjectType.TABLE).orElse(null)
                instanceof ObjectDetails.SearchIndex found) {
            // Twice, since an alias can lead to a field that another is copied to.
            followMapping(found.mapping(), "", names);
            followMapping(found.mapping(), "", names);
        }
        Set<String> masked = new TreeSet<>();
        SearchReview review = new SearchReview(names, rules.strict(), masked);
        review.check(request);
        ObjectNode result;
        try {
            result = clear.search(index, request, hits.through(review::hit));
        } catch (RookeryException e) {
            throw Refusals.withheld(e, "it can quote a document's values");
        }
        review.results(request, result.path("aggregations"));
        result.path("suggest").findValues("options").forEach(options -> options.forEach(review::hit));
        return FieldNames.listing(result, masked);
    }

    @Override
    public Optional<ObjectNode> sample(String schema, String name, JsonItems items) {
        return Optional.of(search(name, Json.MAPPER.createObjectNode().put("size", items.most()), items));
    }

    /** A mapping can show a field under another name: as an alias, by copy_to, or through a script. */
    private static void followMapping(JsonNode node, String path, FieldNames names) {
        String name = path.substring(path.lastIndexOf('.') + 1);
        if (node.path("path").isString()) {
            names.add(name, names.path(node.get("path").asString()));
        }
        if (node.has("script")
                && !node.get("script").has("type")
                && !node.get("script").has("properties")) {
            names.add(name, Taint.unknown("a script fills `" + name + "`"));
        }
        if (node.path("type").isString() && node.get("type").asString().matches("flattened|flat_object")) {
            names.add(name, Taint.unknown("`" + name + "` gives the values within it without their names"));
        }
        JsonNode targets = node.path("copy_to");
        for (JsonNode target : targets.isString() ? List.of(targets) : targets) {
            String copy = target.asString("");
            names.add(
                    copy.substring(copy.lastIndexOf('.') + 1), names.path(path).derived());
        }
        for (Map.Entry<String, JsonNode> child : node.properties()) {
            if (Set.of("properties", "fields", "runtime", "derived").contains(child.getKey())) {
                child.getValue()
                        .properties()
                        .forEach(field -> followMapping(field.getValue(), path + "." + field.getKey(), names));
            } else if (path.isEmpty()) {
                followMapping(child.getValue(), path, names);
            }
        }
    }
}
