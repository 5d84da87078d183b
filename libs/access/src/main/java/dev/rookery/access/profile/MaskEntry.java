package dev.rookery.access.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** The {@code mask} key of a profile in YAML. */
final class MaskEntry {
    private static final Logger LOG = Logger.getLogger(MaskEntry.class.getName());

    private MaskEntry() {}

    static MaskRules read(YamlMapping profile) {
        YamlMapping mask = profile.mapping("mask").orElseGet(YamlMapping::empty);
        mask.allowingOnly("columns", "patterns", "strict");
        List<String> entries = Stream.of("columns", "patterns")
                .flatMap(key -> mask.get(key).stream().flatMap(rules -> entries(key, rules)))
                .toList();
        MaskRules.warnings(entries)
                .forEach(warning -> LOG.warning(
                        "Profile `%s`: %s".formatted(profile.text("name").orElse(""), warning)));
        return MaskRules.of(entries, mask.flag("strict").orElse(false));
    }

    static void write(YamlMapping profile, MaskRules rules) {
        YamlMapping mask = YamlMapping.empty();
        mask.put("columns", list(rules.columns()));
        mask.put("patterns", list(rules.patterns()));
        if (rules.strict()) {
            mask.put("strict", Tag.BOOL, "true");
        }
        profile.put("mask", mask.node());
    }

    // "columns: email, phone" is one text to YAML, which as one name would protect nothing.
    private static Stream<String> entries(String key, Node rules) {
        return switch (rules) {
            case ScalarNode text -> Stream.of(text.getValue().split(",", -1));
            case SequenceNode list -> list.getValue().stream().flatMap(item -> entries(key, item));
            default -> throw new IllegalArgumentException("`" + key + "` must be a list of names");
        };
    }

    private static Node list(List<String> entries) {
        List<Node> items = new ArrayList<>();
        entries.forEach(entry -> items.add(new ScalarNode(Tag.STR, entry, ScalarStyle.PLAIN)));
        return new SequenceNode(Tag.SEQ, items, FlowStyle.FLOW);
    }
}
