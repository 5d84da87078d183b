package dev.rookery.masking.store;

import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Follows protected fields through one MongoDB request. A document that is moved whole keeps its field names, so it is
 * masked by them; a protected value that gets another name adds that name.
 */
final class PipelineReview {
    private static final Set<String> UNFOLLOWED = Set.of("""
            $objectToArray $arrayToObject $getField $setField $unsetField $bsonSize $toHashedIndexKey $meta $jsonSchema $text
            $search $searchMeta $vectorSearch $geoNear $hash $hexHash $serializeEJSON $deserializeEJSON CURRENT""".split("\\s+"));
    // Newer servers turn a whole document into text with these, and its field names are then gone.
    private static final Set<String> CONVERTS = Set.of("$toString", "$convert");
    private static final Pattern ORDERS =
            Pattern.compile("\\$(gte?|lte?|cmp|(min|max|top|bottom)N?|sortArray|set[A-Z]\\w+|addToSet)");
    private static final Set<String> GATHERS = Set.of("$push", "$first", "$last", "$literal", "$mergeObjects");
    private static final Set<String> TYPED_VALUES =
            Set.of("$oid", "$date", "$uuid", "$numberLong", "$numberInt", "$numberDouble", "$numberDecimal");
    private static final int MOST_NESTED_VIEWS = 20;

    private final FieldNames names;
    private final boolean strict;
    private final Function<String, Optional<JsonNode>> views;
    // Set once the request has put a value of its own under a protected name. Documents compare field by field, so
    // from then on any ordering could test the stored value against that one.
    private Taint forged = Taint.CLEAR;
    private int viewDepth;
    private boolean idReplaced;

    PipelineReview(FieldNames names, boolean strict, Function<String, Optional<JsonNode>> views) {
        this.names = names;
        this.strict = strict;
        this.views = views;
    }

    void collection(String name) {
        if (name.startsWith("system.") || name.startsWith("oplog.") || viewDepth > MOST_NESTED_VIEWS) {
            throw unfollowed(name);
        }
        views.apply(name).ifPresent(view -> {
            viewDepth++;
            other(view.path("viewOn"));
            pipeline(view.path("pipeline"));
            viewDepth--;
        });
    }

    void pipeline(JsonNode stages) {
        names.widenIfParentIn(stages);
        stages.forEach(stage -> stage.properties().forEach(only -> stage(only.getKey(), only.getValue())));
    }

    void sort(JsonNode keys) {
        names.widenIfParentIn(keys);
        refuseUnfollowed(keys);
        keys.propertyNames().forEach(key -> allow(names.path(key).or(forged), Taint.Level.CLEAR, "sorting"));
    }

    void filter(JsonNode filter) {
        names.widenIfParentIn(filter);
        refuseUnfollowed(filter);
        for (Map.Entry<String, JsonNode> test : filter.properties()) {
            switch (test.getKey()) {
                case "$and", "$or", "$nor" -> test.getValue().forEach(this::filter);
                case "$expr" -> condition(test.getValue());
                case "$elemMatch", "$not" -> filter(test.getValue());
                default -> test(names.path(test.getKey()), test.getValue());
            }
        }
    }

    /** Of find, $project, $addFields and the like. In a projection a number or a truth value only keeps or drops. */
    void assign(JsonNode fields, boolean projects) {
        names.widenIfParentIn(fields);
        refuseUnfollowed(fields);
        fields.properties().forEach(field -> assign(field.getKey(), field.getValue(), projects));
    }

    private void stage(String name, JsonNode body) {
        switch (name) {
            case "$match" -> filter(body);
            case "$sort" -> sort(body);
            case "$project" -> assign(body, true);
            case "$addFields", "$set" -> assign(body, false);
            case "$group" -> {
                group(body.path("_id"));
                assign(body, false);
            }
            case "$sortByCount" -> {
                group(body);
                assign("_id", body, false);
            }
            case "$replaceRoot" -> root(body.path("newRoot"));
            case "$replaceWith" -> root(body);
            case "$unwind" -> {
                allow(value(body.isString() ? body : body.path("path")), Taint.Level.BARE, "$unwind");
                counted(body.path("includeArrayIndex"));
            }
            case "$count" -> counted(body);
            case "$facet" -> body.forEach(this::pipeline);
            case "$lookup" -> lookup(body);
            case "$unionWith" -> {
                other(body.isString() ? body : body.path("coll"));
                pipeline(body.path("pipeline"));
            }
            case "$limit", "$skip", "$sample", "$unset", "$collStats", "$indexStats" -> {}
            case "$bucket",
                    "$bucketAuto",
                    "$graphLookup",
                    "$setWindowFields",
                    "$redact",
                    "$densify",
                    "$fill",
                    "$documents" -> {
                other(body.path("from"));
                refuseUnfollowed(body);
                Taint used = names.anywhereIn(body, true).or(value(body)).or(forged);
                // Also in a view, as the names that these stages give to values are not followed.
                if (!used.isClear()) {
                    throw Refusals.spelling(name, used);
                }
            }
            default -> throw unfollowed(name);
        }
    }

    /** The caller can steer a number that a stage puts under this name. */
    private void counted(JsonNode name) {
        if (name.isString()) {
            names.widenIfParentIn(name);
            assign(name.asString(), JsonNodeFactory.instance.numberNode(0), false);
        }
    }

    private void other(JsonNode collection) {
        if (collection.isString()) {
            names.widen();
            collection(collection.asString());
        } else if (!collection.isMissingNode()) {
            throw unfollowed("a collection of another database");
        }
    }

    private void lookup(JsonNode body) {
        other(body.path("from"));
        assign(body.path("let"), false);
        if (body.has("localField")) {
            Taint keys = names.path(body.path("localField").asString(""))
                    .or(names.path(body.path("foreignField").asString("")));
            allow(keys, Taint.Level.BARE, "a join with a field that is not protected");
        }
        pipeline(body.path("pipeline"));
        String as = body.path("as").asString("");
        if (names.path(as).isProtected()) {
            built(as, names.path(as).derived());
        }
    }

    private void root(JsonNode root) {
        if (isDocument(root)) {
            assign(root, false);
        } else if (root.has("$mergeObjects") && root.get("$mergeObjects").isArray()) {
            root.get("$mergeObjects").forEach(this::root);
        } else {
            refuseUnfollowed(root);
            Taint taint = value(root);
            if (taint.isProtected()) {
                throw Refusals.of(
                        "the new root's fields would lose their protected name, and " + taint.cause(),
                        "Project them instead.");
            }
        }
    }

    private void group(JsonNode key) {
        if (isDocument(key)) {
            key.forEach(this::group);
        } else {
            allow(value(key), Taint.Level.BARE, "grouping by an expression");
        }
    }

    private void assign(String path, JsonNode value, boolean projects) {
        if (projects && (value.isNumber() || value.isBoolean())) {
            return;
        }
        if (isDocument(value)) {
            value.properties().forEach(field -> assign(path + "." + field.getKey(), field.getValue(), projects));
        } else if (value.size() == 1
                && GATHERS.containsAll(value.propertyNames())
                && isDocument(value.iterator().next())) {
            assign(path, value.iterator().next(), false);
        } else if (value.has("$elemMatch")) {
            test(names.path(path), value);
        } else {
            Taint source = value(value);
            Taint own = names.path(path);
            idReplaced |= path.startsWith("_id");
            // A protected name that the caller has filled is no longer the stored value.
            built(path, own.isProtected() ? own.or(source) : source);
        }
    }

    private void built(String path, Taint taint) {
        if (taint.isProtected()) {
            List<String> parts = List.of(path.split("\\.", -1));
            if (taint.level() != Taint.Level.BARE && names.path(path).isProtected() && viewDepth == 0) {
                forged = taint.derived();
                if (strict) {
                    throw Refusals.guess(forged);
                }
            }
            names.add(parts.getLast(), taint.level() == Taint.Level.MIXED ? taint.derived() : taint);
            for (String parent : parts.subList(0, parts.size() - 1)) {
                // Within a protected field the value would pass for a stored one.
                names.add(parent, names.path(parent).isProtected() ? taint.derived() : Taint.CLEAR);
            }
        }
    }

    private Taint value(JsonNode expression) {
        if (expression.isString()) {
            return expression.asString().startsWith("$") ? names.reference(expression.asString()) : Taint.CLEAR;
        }
        Taint taint = Taint.CLEAR;
        for (String key : expression.propertyNames()) {
            taint = taint.or(
                    ORDERS.matcher(key).matches() ? forged : key.startsWith("$") ? Taint.CLEAR : names.path(key));
            if (CONVERTS.contains(key) && !isOwnId(expression.get(key))) {
                taint = Taint.unknown(key + " can turn a whole document into text");
            }
        }
        for (JsonNode operand : expression) {
            taint = taint.or(value(operand));
        }
        return taint.derived();
    }

    private boolean isOwnId(JsonNode operand) {
        return operand.isString() && operand.asString().equals("$_id") && !idReplaced;
    }

    private void condition(JsonNode expression) {
        JsonNode pair = expression.has("$eq") ? expression.get("$eq") : expression.path("$ne");
        if (expression.size() == 1 && (expression.has("$and") || expression.has("$or"))) {
            JsonNode operands = expression.iterator().next();
            (operands.isArray() ? operands : List.of(operands)).forEach(this::condition);
        } else if (expression.size() == 1 && pair.isArray() && pair.size() == 2) {
            if (isGiven(pair.get(1)) && !pair.get(1).asString("").startsWith("$")) {
                guess(value(pair.get(0)));
            } else {
                allow(value(pair.get(0)).or(value(pair.get(1))), Taint.Level.BARE, "the comparison");
            }
        } else {
            allow(value(expression), Taint.Level.CLEAR, "the condition");
        }
    }

    private void test(Taint field, JsonNode test) {
        if (field.isClear()) {
            if (test.size() == 1 && test.has("$elemMatch")) {
                filter(test.get("$elemMatch"));
            } else {
                allow(names.anywhereIn(test, false), Taint.Level.CLEAR, "comparing documents");
            }
        } else if (isGiven(test)) {
            compareWith(field, test);
        } else {
            allow(field, test.isObject() ? Taint.Level.BARE : Taint.Level.CLEAR, "the condition");
            for (Map.Entry<String, JsonNode> operator : test.properties()) {
                JsonNode operand = operator.getValue();
                switch (operator.getKey()) {
                    case "$exists" -> {}
                    case "$eq", "$ne" -> compareWith(field, operand);
                    case "$in", "$nin" -> operand.forEach(member -> compareWith(field, member));
                    default -> allow(field, Taint.Level.CLEAR, "the condition");
                }
            }
        }
    }

    private void compareWith(Taint field, JsonNode given) {
        allow(field, isGiven(given) ? Taint.Level.BARE : Taint.Level.CLEAR, "the condition");
        if (!given.isNull()) {
            guess(field);
        }
    }

    private void guess(Taint field) {
        allow(field, Taint.Level.BARE, "the condition");
        if (strict && field.isProtected() && viewDepth == 0) {
            throw Refusals.guess(field);
        }
    }

    private void allow(Taint taint, Taint.Level most, String use) {
        if (!taint.atMost(most) && viewDepth == 0) {
            throw Refusals.spelling(use, taint);
        }
    }

    private static boolean isGiven(JsonNode value) {
        return value.isValueNode()
                || (value.size() == 1 && value.isObject() && TYPED_VALUES.containsAll(value.propertyNames()));
    }

    private static boolean isDocument(JsonNode value) {
        return value.isObject()
                && !value.isEmpty()
                && value.propertyNames().stream().noneMatch(key -> key.startsWith("$"));
    }

    private static void refuseUnfollowed(JsonNode part) {
        part.propertyNames().stream()
                .filter(key -> UNFOLLOWED.contains(key) || key.startsWith("$_"))
                .findFirst()
                .ifPresent(operator -> {
                    throw unfollowed(operator);
                });
        part.forEach(PipelineReview::refuseUnfollowed);
    }

    private static RookeryException unfollowed(String what) {
        return Refusals.of(
                "fields cannot be followed through " + what, "Leave it out, and name the fields that you need.");
    }
}
