package dev.rookery.access.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Present;
import org.snakeyaml.engine.v2.api.lowlevel.Serialize;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** The document in connections.yaml. Entries that are not valid profiles stay in it untouched. */
final class ProfileFile {
    private static final String VERSION = "1";

    private final YamlMapping root;
    private final SequenceNode entries;

    private ProfileFile(YamlMapping root) {
        this.root = root.allowingOnly("version", "connections");
        if (root.get("version").isEmpty()) {
            root.put("version", Tag.INT, VERSION);
        }
        requireKnownVersion(root);
        Node list =
                root.get("connections").orElseGet(() -> new SequenceNode(Tag.SEQ, new ArrayList<>(), FlowStyle.BLOCK));
        if (!(list instanceof SequenceNode sequence)) {
            throw new IllegalArgumentException("`connections` must be a list");
        }
        entries = sequence;
        root.put("connections", entries);
    }

    static ProfileFile empty() {
        return new ProfileFile(YamlMapping.empty());
    }

    static ProfileFile parse(Path file, byte[] content) {
        try {
            return new Compose(LoadSettings.builder().setParseComments(true).build())
                    .composeInputStream(new ByteArrayInputStream(content))
                    .filter(root -> !root.getTag().equals(Tag.COMMENT))
                    .map(root -> new ProfileFile(YamlMapping.of(root, "it")))
                    .orElseGet(ProfileFile::empty);
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw damaged(file, reason(e));
        }
    }

    static String reason(RuntimeException e) {
        // The library's own message quotes the line, which may hold a secret.
        return e instanceof MarkedYamlEngineException marked
                ? marked.getProblemMark()
                                .map(mark -> "line " + (mark.getLine() + 1) + ": ")
                                .orElse("")
                        + marked.getProblem()
                : e.getCause() instanceof CharacterCodingException ? "it is not UTF-8" : String.valueOf(e.getMessage());
    }

    static void requireKnownVersion(YamlMapping root) {
        if (!root.text("version").orElse(VERSION).equals(VERSION)) {
            throw new IllegalArgumentException("this Rookery reads version " + VERSION + " only");
        }
    }

    AllowList allowList() {
        return profilesOf(entries, ProfileReader::read);
    }

    static AllowList profilesOf(SequenceNode entries, Function<YamlMapping, Profile> reader) {
        Map<String, Profile> profiles = new HashMap<>();
        List<AllowList.Skipped> skipped = new ArrayList<>();
        int position = 0;
        for (Node node : entries.getValue()) {
            position++;
            String name = nameOf(node).orElse("number " + position);
            try {
                if (profiles.putIfAbsent(name, reader.apply(YamlMapping.of(node, "it"))) != null) {
                    skipped.add(new AllowList.Skipped(name, "an earlier profile has the same name"));
                }
            } catch (IllegalArgumentException e) {
                skipped.add(new AllowList.Skipped(name, String.valueOf(e.getMessage())));
            }
        }
        return new AllowList(List.copyOf(profiles.values()), skipped);
    }

    Optional<YamlMapping> entry(String name) {
        return entries.getValue().stream()
                .filter(node -> nameOf(node).filter(name::equals).isPresent())
                .findFirst()
                .map(node -> YamlMapping.of(node, name));
    }

    /** The entries, valid or not, that point at a URI. */
    List<String> namesOf(ConnectionUri uri) {
        return entries.getValue().stream()
                .filter(node -> nameOf(node).isPresent() && ProfileReader.pointsAt(YamlMapping.of(node, "it"), uri))
                .map(node -> nameOf(node).orElseThrow())
                .toList();
    }

    YamlMapping append() {
        YamlMapping entry = YamlMapping.empty();
        if (entries.getValue().isEmpty()) {
            entries.setFlowStyle(FlowStyle.BLOCK);
            // A block list has no line for the remark on its "[]".
            entries.setInLineComments(List.of());
        }
        entries.getValue().add(entry.node());
        return entry;
    }

    void remove(String name) {
        entries.getValue().removeIf(node -> nameOf(node).filter(name::equals).isPresent());
    }

    byte[] bytes() {
        return bytes(root.node(), 2);
    }

    static byte[] bytes(Node document, int listIndent) {
        DumpSettings settings = DumpSettings.builder()
                .setDumpComments(true)
                .setSplitLines(false)
                .setIndicatorIndent(listIndent)
                .setIndentWithIndicator(true)
                .build();
        return new Present(settings)
                .emitToString(new Serialize(settings).serializeOne(document).iterator())
                .getBytes(UTF_8);
    }

    private static Optional<String> nameOf(Node entry) {
        try {
            return YamlMapping.of(entry, "it").text("name");
        } catch (IllegalArgumentException nameless) {
            return Optional.empty();
        }
    }

    private static RookeryException damaged(Path file, String reason) {
        return new RookeryException(
                ErrorCode.BAD_CONFIGURATION,
                "%s cannot be read: %s".formatted(file, reason),
                "Correct the file. Every connection is refused until then.");
    }
}
