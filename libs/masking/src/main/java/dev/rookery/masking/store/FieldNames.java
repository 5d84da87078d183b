package dev.rookery.masking.store;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.masking.value.Shapes;
import dev.rookery.masking.value.Taint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The protected field names of one request on a store without a schema. A name counts at any depth, and a request can
 * add to them by renaming or computing.
 */
final class FieldNames {
    private final MaskRules rules;
    private final String database;
    private final Map<String, Taint> added = new HashMap<>();
    private String collection;

    /** An empty collection stands for any. */
    FieldNames(MaskRules rules, String database, String collection) {
        this.rules = rules;
        this.database = database;
        this.collection = collection;
    }

    /** From now on a rule that is narrowed to any collection counts. */
    void widen() {
        collection = "";
    }

    /** With the rule contact.phone, a request that names contact could rename it, or reach into it by position. */
    void widenIfParentIn(JsonNode part) {
        MaskRules parents = MaskRules.of(
                Stream.concat(rules.columns().stream(), rules.patterns().stream())
                        .map(rule -> rule.split("\\."))
                        .filter(names -> names.length > 1)
                        .map(names -> names[names.length - 2])
                        .toList(),
                false);
        if (!collection.isEmpty()
                && new FieldNames(parents, database, collection)
                        .anywhereIn(part, true)
                        .isProtected()) {
            widen();
        }
    }

    void add(String name, Taint taint) {
        if (taint.isProtected()) {
            added.merge(name, taint, Taint::or);
        }
    }

    /** Of a dotted path: what lies within a protected field is protected too. */
    Taint path(String path) {
        Taint taint = Taint.CLEAR;
        String parent = "";
        for (String name : path.split("\\.", -1)) {
            boolean byRule =
                    rules.protects(database, collection, name) || rules.protectsEverywhere(parent + "." + name);
            for (Taint found :
                    List.of(byRule ? Taint.bare(name) : Taint.CLEAR, added.getOrDefault(name, Taint.CLEAR))) {
                taint = found.isClear() ? taint : taint.isClear() ? found : taint.or(found);
            }
            parent = name;
        }
        return taint;
    }

    /** Of "$field" or "$$variable". Any later dollar sign is part of a name. */
    Taint reference(String text) {
        return path(text.replaceFirst("^\\$+", ""));
    }

    /** The first protected name among the keys and strings of a request's part, as derived from it. */
    Taint anywhereIn(JsonNode part, boolean stringsToo) {
        Taint taint = stringsToo && part.isString() ? reference(part.asString()) : Taint.CLEAR;
        for (String key : part.propertyNames()) {
            taint = taint.or(path(key));
        }
        for (JsonNode child : part) {
            taint = taint.or(anywhereIn(child, stringsToo));
        }
        return taint.derived();
    }

    /** Masks a document in place. Adds the name of each field that it changes to {@code masked}. */
    JsonNode mask(JsonNode node, String parent, Set<String> masked) {
        if (node instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                Taint taint = path(field.getKey());
                if (taint.isClear() && rules.protectsEverywhere(parent + "." + field.getKey())) {
                    taint = Taint.bare(field.getKey());
                }
                if (taint.isClear()) {
                    mask(field.getValue(), field.getKey(), masked);
                } else {
                    field.setValue(Shapes.of(field.getValue(), taint));
                    masked.add(field.getKey());
                }
            }
        } else {
            node.forEach(item -> mask(item, parent, masked));
        }
        return node;
    }

    static ObjectNode listing(ObjectNode result, Set<String> masked) {
        if (!masked.isEmpty()) {
            masked.forEach(result.putArray("masked_columns")::add);
        }
        return result;
    }
}
