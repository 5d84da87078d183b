package dev.rookery.engines.mongo;

import dev.rookery.engines.StatementFailure;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** MongoDB has no read-only session, so two independent checks stand in for one. */
final class MongoGuard {
    private static final Set<String> REFUSED =
            Set.of("$out", "$merge", "$where", "$function", "$accumulator", "$changeStream");
    private static final List<String> STAGES =
            Stream.of("""
            match project addFields set unset group sort limit skip unwind lookup graphLookup unionWith facet count sortByCount \
            bucket bucketAuto replaceRoot replaceWith sample redact geoNear setWindowFields densify fill documents collStats \
            indexStats search searchMeta vectorSearch""".split(" ")).map(name -> "$" + name).toList();

    private MongoGuard() {}

    /** No operator that writes, waits or runs JavaScript, at any depth. */
    static void checkOperators(JsonNode node) {
        for (String name : node.propertyNames()) {
            if (REFUSED.contains(name)) {
                throw StatementFailure.notARead(
                        name + " writes, waits or runs JavaScript.", "Leave it out; $expr can replace most scripts.");
            }
        }
        node.forEach(MongoGuard::checkOperators);
    }

    /** Only stages that are known to read, also in the pipelines inside them. */
    static void checkStages(JsonNode pipeline) {
        for (JsonNode stage : pipeline) {
            if (!stage.isObject() || stage.size() != 1 || !STAGES.containsAll(stage.propertyNames())) {
                throw StatementFailure.notARead(
                        "%.200s is not one stage that reads."
                                .formatted(stage.isObject() ? stage.propertyNames() : stage.getNodeType()),
                        "Each stage is an object with one of these keys: " + String.join(" ", STAGES));
            }
            stage.path("$facet").forEach(MongoGuard::checkStages);
            checkStages(stage.at("/$lookup/pipeline"));
            checkStages(stage.at("/$unionWith/pipeline"));
        }
    }
}
