package dev.rookery.access.profile;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * Typed access to a YAML mapping, edited in place so that the user's comments, order and spellings survive a write.
 * A value of the wrong shape is an {@link IllegalArgumentException} that names the key and never quotes the value.
 */
record YamlMapping(MappingNode node) {
    static YamlMapping empty() {
        return new YamlMapping(new MappingNode(Tag.MAP, new ArrayList<>(), FlowStyle.BLOCK));
    }

    static YamlMapping of(Node node, String what) {
        if (node instanceof MappingNode mapping) {
            return new YamlMapping(mapping);
        }
        throw new IllegalArgumentException(what + " must hold keys and values");
    }

    /** A misspelt safety setting must not pass for an absent one. */
    YamlMapping allowingOnly(String... keys) {
        Set<String> seen = new HashSet<>();
        for (NodeTuple entry : node.getValue()) {
            String key = keyOf(entry);
            if (!List.of(keys).contains(key)) {
                // Without a blank after its colon, password:value is one key.
                throw new IllegalArgumentException("the key `%s` is not one of %s"
                        .formatted(key.replaceAll("(?s)[^\\w-].*", "…"), String.join(", ", keys)));
            }
            if (!seen.add(key)) {
                throw new IllegalArgumentException("the key `" + key + "` is given twice");
            }
        }
        return this;
    }

    Optional<Node> get(String key) {
        return node.getValue().stream()
                .filter(entry -> keyOf(entry).equals(key))
                .map(NodeTuple::getValueNode)
                .filter(value -> !value.getTag().equals(Tag.NULL))
                .findFirst();
    }

    Optional<String> text(String key) {
        return get(key).map(value -> {
            if (value instanceof ScalarNode scalar) {
                return scalar.getValue();
            }
            throw new IllegalArgumentException("`" + key + "` must be a single value");
        });
    }

    Optional<Boolean> flag(String key) {
        return text(key).map(value -> switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "on" -> true;
            case "false", "no", "off" -> false;
            default -> throw new IllegalArgumentException("`" + key + "` must be true or false");
        });
    }

    Optional<YamlMapping> mapping(String key) {
        return get(key).map(value -> of(value, "`" + key + "`"));
    }

    void put(String key, String value) {
        put(key, Tag.STR, value);
    }

    void put(String key, Tag type, String value) {
        ScalarNode scalar = new ScalarNode(type, value, ScalarStyle.PLAIN);
        get(key).ifPresent(old -> scalar.setInLineComments(old.getInLineComments()));
        put(key, scalar);
    }

    void put(String key, Node value) {
        List<NodeTuple> entries = node.getValue();
        for (int i = 0; i < entries.size(); i++) {
            if (keyOf(entries.get(i)).equals(key)) {
                entries.set(i, new NodeTuple(entries.get(i).getKeyNode(), value));
                return;
            }
        }
        entries.add(new NodeTuple(new ScalarNode(Tag.STR, key, ScalarStyle.PLAIN), value));
    }

    void remove(String key) {
        node.getValue().removeIf(entry -> keyOf(entry).equals(key));
    }

    private static String keyOf(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
    }
}
