package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads and changes settings.json. The file holds only what differs from the defaults. Thread-safe. */
public final class SettingsStore {
    private static final String FILE = "settings.json";

    private final Home home;
    private final WatchedFile<Settings> watched;

    /** Loaded only when there is a file. */
    private static final class Format {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }

    public SettingsStore(Home home) {
        this.home = home;
        watched = new WatchedFile<>(home.file(FILE), Settings.DEFAULTS, this::parse);
    }

    /** The settings as they stand now. A damaged file is an error, never the defaults. */
    public Settings get() {
        return watched.get();
    }

    /** Returns the folder as stored. Adding it twice is harmless. */
    public Path allowPath(Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    folder + " is not an existing folder.",
                    "Create it first, or name another.");
        }
        Path entry = tidy(folder);
        change(stored -> {
            if (!get().allowedPaths().contains(entry.toString())) {
                stored.withArrayProperty("allowedPaths").add(entry.toString());
            }
        });
        return entry;
    }

    public void removePath(Path folder) {
        change(stored -> {
            List<String> known = get().allowedPaths();
            List<String> kept = known.stream()
                    .filter(entry ->
                            !PathGuard.realPath(UserPaths.absolute(entry)).equals(PathGuard.realPath(folder)))
                    .toList();
            if (kept.size() == known.size()) {
                throw new RookeryException(
                        ErrorCode.NOT_FOUND,
                        folder + " is not an allowed path.",
                        known.isEmpty() ? "There are none." : "The allowed paths are: " + String.join(", ", known));
            }
            kept.forEach(stored.putArray("allowedPaths")::add);
        });
    }

    public void setToolNameSeparator(String separator) {
        change(stored -> stored.put("toolNameSeparator", separator));
    }

    // Dropping ".." by text would name another folder when a link precedes it.
    private static Path tidy(Path folder) {
        Path real = PathGuard.realPath(folder);
        return real.equals(PathGuard.realPath(folder.normalize())) ? folder.normalize() : real;
    }

    private void change(Consumer<ObjectNode> edit) {
        home.locked(() -> {
            get();
            ObjectNode stored =
                    new WatchedFile<>(home.file(FILE), Format.MAPPER.createObjectNode(), SettingsStore::tree).get();
            edit.accept(stored.put("version", Settings.VERSION));
            byte[] content = (stored.toPrettyString() + "\n").getBytes(UTF_8);
            Settings checked = parse(content);
            home.write(FILE, content);
            return checked;
        });
    }

    private static ObjectNode tree(byte[] content) {
        return Format.MAPPER.readTree(content).asObject();
    }

    private Settings parse(byte[] content) {
        try {
            JsonNode defaults = Format.MAPPER.valueToTree(Settings.DEFAULTS);
            JsonNode merged = Format.MAPPER.readerForUpdating(defaults).readValue(tree(content));
            return Format.MAPPER.treeToValue(merged, Settings.class);
        } catch (UnrecognizedPropertyException e) {
            throw damaged("`" + e.getPropertyName() + "` is not a setting", e);
        } catch (JacksonException e) {
            throw damaged(
                    e.getCause() instanceof IllegalArgumentException rule ? rule.getMessage() : e.getOriginalMessage(),
                    e);
        }
    }

    private RookeryException damaged(@Nullable String reason, Exception cause) {
        return new RookeryException(
                ErrorCode.BAD_CONFIGURATION,
                "%s cannot be read: %s".formatted(home.file(FILE), reason),
                "Correct the file. Calls that depend on it are refused until then.",
                cause);
    }
}
