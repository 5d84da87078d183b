package dev.rookery.masking.store;

import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Shapes;
import dev.rookery.masking.value.Taint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Checks the body of one search. Whatever can reach a field without naming it, such as a script, is refused. */
final class SearchReview {
    private static final Set<String> UNFOLLOWED = Set.of("""
            script _script script_fields script_score scripted_metric runtime_mappings derived wrapper percolate more_like_this
            query_string explain significant_text categorize_text sparse_vector collate""".split("\\s+"));
    private static final Set<String> PARTS = Set.of("""
            query post_filter aggs aggregations knn rescore suggest size from sort search_after collapse _source fields
            docvalue_fields stored_fields highlight track_total_hits track_scores min_score timeout terminate_after version
            seq_no_primary_term indices_boost""".split("\\s+"));
    private static final Set<String> EQUALITIES = Set.of("term", "terms", "match", "match_phrase");
    private static final Set<String> SEARCHES_ALL_FIELDS =
            Set.of("multi_match", "simple_query_string", "combined_fields");
    private static final Set<String> NESTED_QUERIES = Set.of("bool", "constant_score", "dis_max", "boosting");
    private static final Set<String> COUNTS = Set.of("cardinality", "value_count", "missing");
    private static final Set<String> METRICS = Set.of("min", "max", "avg", "sum");
    private static final List<String> AGGREGATIONS = List.of("aggs", "aggregations");

    private final FieldNames names;
    private final boolean strict;
    private final Set<String> masked;
    private boolean masksSortValues;
    private boolean masksMetrics;
    private boolean masksKeys;

    SearchReview(FieldNames names, boolean strict, Set<String> masked) {
        this.names = names;
        this.strict = strict;
        this.masked = masked;
    }

    void check(JsonNode body) {
        refuseUnfollowed(body);
        for (String part : body.propertyNames()) {
            if (!PARTS.contains(part)) {
                throw Refusals.of("fields cannot be followed through `%.40s`".formatted(part), "Leave it out.");
            }
        }
        hitOptions(body);
        query(body.path("query"));
        query(body.path("post_filter"));
        aggregations(body);
        Stream.of("knn", "rescore", "suggest").forEach(part -> clear(body.path(part), part));
        // max_bucket and its like repeat the keys of the buckets that they choose.
        if (((masksMetrics || masksKeys) && body.findValue("buckets_path") != null)
                || (masksMetrics && ordersByMetric(body))) {
            throw Refusals.of(
                    "a value that is computed from a protected field would be used further", "Leave that metric out.");
        }
    }

    /** Masks a hit in place, with its inner hits. */
    JsonNode hit(JsonNode hit) {
        if (hit instanceof ObjectNode own) {
            names.mask(own.path("_source"), own.at("/_nested/field").asString(""), masked);
            Stream.of("fields", "highlight", "ignored_field_values")
                    .forEach(part -> names.mask(own.path(part), "", masked));
            own.path("inner_hits").forEach(inner -> inner.at("/hits/hits").forEach(this::hit));
            if (masksSortValues && own.get("sort") instanceof ArrayNode values) {
                IntStream.range(0, values.size()).forEach(index -> values.set(index, Shapes.FULL));
            }
        }
        return hit;
    }

    /** Masks, in place, the results of the aggregations that {@code request} holds. */
    void results(JsonNode request, JsonNode results) {
        for (Map.Entry<String, JsonNode> aggregation : children(request)) {
            JsonNode asked = aggregation.getValue();
            JsonNode result = results.path(aggregation.getKey());
            result.at("/hits/hits").forEach(this::hit);
            results(asked, result);
            Taint terms = field(asked.path("terms"));
            for (JsonNode bucket : result.path("buckets")) {
                shape(bucket, "key", terms, asked.path("terms"));
                shape(bucket, "key_as_string", terms.derived(), asked.path("terms"));
                composite(asked, bucket.path("key"));
                results(asked, bucket);
            }
            composite(asked, result.path("after_key"));
            for (String metric : METRICS) {
                shape(result, "value", field(asked.path(metric)).derived(), asked.path(metric));
                shape(result, "value_as_string", field(asked.path(metric)).derived(), asked.path(metric));
            }
        }
    }

    private void composite(JsonNode asked, JsonNode key) {
        for (JsonNode source : asked.at("/composite/sources")) {
            source.properties().forEach(part -> {
                JsonNode terms = part.getValue().path("terms");
                shape(key, part.getKey(), field(terms), terms);
            });
        }
    }

    private void shape(JsonNode owner, String key, Taint taint, JsonNode asked) {
        if (taint.isProtected() && owner instanceof ObjectNode object && object.has(key)) {
            object.set(key, Shapes.of(object.get(key), taint));
            masked.add(asked.path("field").asString(""));
        }
    }

    private void query(JsonNode query) {
        if (query.isArray()) {
            query.forEach(this::query);
        }
        for (Map.Entry<String, JsonNode> clause : query.properties()) {
            String type = clause.getKey();
            JsonNode body = clause.getValue();
            if (NESTED_QUERIES.contains(type)) {
                body.forEach(this::query);
            } else if (type.equals("nested")) {
                allow(names.path(body.path("path").asString("")), "a nested query");
                query(body.path("query"));
                hitOptions(body.path("inner_hits"));
            } else if (EQUALITIES.contains(type)) {
                body.properties().forEach(test -> equality(names.path(test.getKey()), test.getValue()));
            } else if (!type.equals("exists")) {
                clear(query, "`" + type + "`");
            }
        }
    }

    private void equality(Taint field, JsonNode given) {
        if (field.isClear()) {
            allow(names.path(given.path("path").asString("")), "a lookup of terms");
            clear(
                    given.path("query").isObject() ? given.path("query") : JsonNodeFactory.instance.missingNode(),
                    "a lookup of terms");
            return;
        }
        if (!Set.of("value", "query", "boost").containsAll(given.propertyNames())
                || field.level() != Taint.Level.BARE) {
            allow(field, "the condition");
        }
        if (strict) {
            throw Refusals.guess(field);
        }
    }

    /** What a search, inner hits and top hits have in common. */
    private void hitOptions(JsonNode options) {
        JsonNode sort = options.path("sort");
        for (JsonNode key : sort.isArray() ? sort : List.of(sort)) {
            Taint taint = names.anywhereIn(key, true);
            // A plain order gives the caller no value of its own to compare with.
            boolean plain = key.isString()
                    || key.valueStream().allMatch(how -> how.isString() || (how.size() == 1 && how.has("order")));
            if (!plain || strict || options.has("search_after")) {
                clear(key, "this way of sorting");
            }
            masksSortValues |= taint.isProtected();
        }
        // Each format would bring another part of a date or number to the front, which is shown.
        Stream.of("fields", "docvalue_fields")
                .flatMap(list -> options.path(list).findParents("format").stream())
                .forEach(field -> clear(field, "a format"));
        if (options.path("highlight").findValue("require_field_match") != null) {
            throw Refusals.of(
                    "highlighting would run the query on protected fields too", "Leave require_field_match out.");
        }
        options.path("highlight").findValues("highlight_query").forEach(this::query);
        options.path("highlight").findValues("matched_fields").forEach(fields -> clear(fields, "matched_fields"));
        JsonNode inner = options.at("/collapse/inner_hits");
        (inner.isObject() ? List.of(inner) : inner).forEach(this::hitOptions);
    }

    private void aggregations(JsonNode parent) {
        for (Map.Entry<String, JsonNode> aggregation : children(parent)) {
            for (Map.Entry<String, JsonNode> part : aggregation.getValue().properties()) {
                if (!AGGREGATIONS.contains(part.getKey())) {
                    aggregation(part.getKey(), part.getValue());
                }
            }
            aggregations(aggregation.getValue());
        }
    }

    private void aggregation(String type, JsonNode body) {
        boolean onlyField = Set.of("field", "size", "min_doc_count").containsAll(body.propertyNames());
        if (type.equals("filter")) {
            query(body);
        } else if (type.equals("filters")) {
            body.path("filters").forEach(this::query);
        } else if (type.equals("top_hits")) {
            hitOptions(body);
        } else if (type.equals("composite") && !body.has("after")) {
            body.path("sources")
                    .forEach(source -> source.forEach(
                            part -> part.properties().forEach(kind -> aggregation(kind.getKey(), kind.getValue()))));
        } else if (onlyField && METRICS.contains(type)) {
            masksMetrics |= field(body).isProtected();
        } else if (!onlyField || !(type.equals("terms") || COUNTS.contains(type))) {
            clear(body, "this use of `" + type + "`");
        } else {
            masksKeys |= type.equals("terms") && field(body).isProtected();
        }
    }

    private static boolean ordersByMetric(JsonNode body) {
        return body.findValues("order").stream()
                .anyMatch(order -> order.isArray() || !Set.of("_count", "_key").containsAll(order.propertyNames()));
    }

    private static List<Map.Entry<String, JsonNode>> children(JsonNode parent) {
        return AGGREGATIONS.stream()
                .flatMap(key -> parent.path(key).propertyStream())
                .toList();
    }

    private Taint field(JsonNode body) {
        return body.has("field") ? names.path(body.get("field").asString("")) : Taint.CLEAR;
    }

    /** For a part that is not followed: it must name no protected field, and search none without naming it. */
    private void clear(JsonNode part, String use) {
        allow(names.anywhereIn(part, true), use);
        for (String type : SEARCHES_ALL_FIELDS) {
            for (JsonNode search : part.findValues(type)) {
                if (search.path("fields").isEmpty()) {
                    throw Refusals.of("`" + type + "` would search protected fields too", "List its fields.");
                }
            }
        }
        for (String list : List.of("fields", "field")) {
            for (JsonNode fields : part.findValues(list)) {
                if (fields.toString().contains("*")) {
                    throw Refusals.of("a pattern of fields could match a protected one", "List the fields.");
                }
                fields.forEach(field -> allow(names.path(field.asString("").replaceFirst("\\^.*", "")), use));
            }
        }
    }

    private static void allow(Taint taint, String use) {
        if (taint.isProtected()) {
            throw Refusals.spelling(use, taint);
        }
    }

    private static void refuseUnfollowed(JsonNode part) {
        for (String key : part.propertyNames()) {
            if (UNFOLLOWED.contains(key)) {
                throw Refusals.of(
                        "fields cannot be followed through `" + key + "`",
                        "Name the fields in a query such as term, match or range.");
            }
        }
        part.forEach(SearchReview::refuseUnfollowed);
    }
}
