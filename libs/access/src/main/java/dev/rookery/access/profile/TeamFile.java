package dev.rookery.access.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.access.uri.TypedUri;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Profiles to share: a bare YAML list of them, without secrets. */
public final class TeamFile {
    private TeamFile() {}

    /**
     * Also reads the form of connections.yaml. Secrets are left behind, and an entry that names no environment is for
     * production, with the default rules unless it has its own.
     *
     * @throws IllegalArgumentException with the reason why the file as a whole cannot be read
     */
    public static AllowList read(byte[] content) {
        Node root;
        try {
            root = new Compose(
                            LoadSettings.builder().setSchema(new CoreSchema()).build())
                    .composeInputStream(new ByteArrayInputStream(content))
                    .orElseThrow(() -> new IllegalArgumentException("it is empty"));
        } catch (YamlEngineException e) {
            throw new IllegalArgumentException(ProfileFile.reason(e));
        }
        if (root instanceof MappingNode mapping) {
            YamlMapping file = new YamlMapping(mapping);
            ProfileFile.requireKnownVersion(file);
            root = file.get("connections").orElse(root);
        }
        if (!(root instanceof SequenceNode list)) {
            throw new IllegalArgumentException("it is not a list of profiles, and has no list `connections`");
        }
        return ProfileFile.profilesOf(list, entry -> ProfileReader.read(forImport(entry)));
    }

    /** The stored entries of these profiles, with every key but the secrets. Comments stay behind: one may hold a secret. */
    public static String write(Home home, List<Profile> profiles) {
        ProfileFile file = new ProfileStore(home).read();
        List<Node> entries = new ArrayList<>();
        for (Profile profile : profiles) {
            file.entry(profile.name()).ifPresent(stored -> {
                YamlMapping entry = YamlMapping.of(bareCopy(stored.node()), "it");
                ProfileTarget.removeSecrets(entry);
                entry.remove("sandbox");
                // Without it, the import would add rules of its own.
                entry.put("env", profile.env().label());
                entries.add(entry.node());
            });
        }
        return new String(ProfileFile.bytes(new SequenceNode(Tag.SEQ, entries, FlowStyle.BLOCK), 0), UTF_8);
    }

    private static YamlMapping forImport(YamlMapping entry) {
        ProfileTarget.removeSecrets(entry);
        entry.remove("sandbox");
        TypedUri target = ProfileTarget.read(entry);
        ProfileTarget.write(entry, target.uri());
        Optional<String> env = entry.text("env").filter(label -> !label.isBlank());
        if (env.isEmpty()) {
            entry.remove("env");
            MaskRules own = MaskEntry.read(entry);
            if (own.isEmpty()) {
                MaskEntry.write(entry, MaskRules.DEFAULT.withStrict(own.strict()));
            }
        }
        return entry;
    }

    /** Of a valid profile, whose nodes form no circle. */
    private static Node bareCopy(Node node) {
        return switch (node) {
            case MappingNode mapping ->
                new MappingNode(
                        Tag.MAP,
                        new ArrayList<>(mapping.getValue().stream()
                                .map(pair -> new NodeTuple(bareCopy(pair.getKeyNode()), bareCopy(pair.getValueNode())))
                                .toList()),
                        FlowStyle.BLOCK);
            case SequenceNode list ->
                new SequenceNode(
                        Tag.SEQ,
                        list.getValue().stream().map(TeamFile::bareCopy).toList(),
                        FlowStyle.FLOW);
            case ScalarNode text -> new ScalarNode(text.getTag(), text.getValue(), text.getScalarStyle());
            default -> throw new IllegalStateException(node.getNodeType().name());
        };
    }
}
