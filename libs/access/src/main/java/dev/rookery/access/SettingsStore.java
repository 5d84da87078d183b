package dev.rookery.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.users.OAuthSettings;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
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
    private static final String PATHS = "allowedPaths";

    private final Home home;
    private final WatchedFile<Settings> watched;
    // These two serve a tenant's view of the home.
    private final @Nullable UserStore users;
    private volatile @Nullable TenantView view;

    private record TenantView(Settings shared, Settings own) {}

    /** Loaded only when there is a file. */
    private static final class Format {
        static final JsonMapper MAPPER = JsonMapper.builder()
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
    }

    public SettingsStore(Home home) {
        this.home = home;
        watched = new WatchedFile<>(home.file(FILE), Settings.DEFAULTS, this::parse);
        users = home.user().isPresent() ? new UserStore(home) : null;
    }

    /** The settings as they stand now. A damaged file is an error, never the defaults. */
    public Settings get() {
        Settings shared = watched.get();
        if (users == null) {
            return shared;
        }
        List<String> paths =
                home.user().flatMap(users.get()::withId).map(User::allowedPaths).orElse(List.of());
        TenantView known = view;
        if (known == null
                || !known.shared().equals(shared)
                || !known.own().allowedPaths().equals(paths)) {
            ObjectNode own = Format.MAPPER.valueToTree(shared);
            paths.forEach(own.putArray(PATHS)::add);
            known = new TenantView(shared, Format.MAPPER.treeToValue(own, Settings.class));
            view = known;
        }
        return known.own();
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
        changePaths(known -> Stream.concat(known.stream(), Stream.of(entry.toString()))
                .distinct()
                .toList());
        return entry;
    }

    public void removePath(Path folder) {
        changePaths(known -> {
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
            return kept;
        });
    }

    public void setMultiTenant(boolean multiTenant) {
        change(stored -> stored.put("multiTenant", multiTenant));
    }

    /** Null for {@code oauth} leaves API keys as the only way in. */
    public void setOAuth(@Nullable OAuthSettings oauth, @Nullable String publicUrl) {
        change(stored -> stored.put("publicUrl", publicUrl).set("oauth", Format.MAPPER.valueToTree(oauth)));
    }

    public void setToolNameSeparator(String separator) {
        change(stored -> stored.put("toolNameSeparator", separator));
    }

    // Dropping ".." by text would name another folder when a link precedes it.
    private static Path tidy(Path folder) {
        Path real = PathGuard.realPath(folder);
        return real.equals(PathGuard.realPath(folder.normalize())) ? folder.normalize() : real;
    }

    private void changePaths(UnaryOperator<List<String>> edit) {
        home.locked(() -> {
            List<String> paths = edit.apply(get().allowedPaths());
            if (users == null) {
                change(stored -> paths.forEach(stored.putArray(PATHS)::add));
            } else {
                users.setAllowedPaths(home.user().orElseThrow(), paths);
            }
            return paths;
        });
    }

    void change(Consumer<ObjectNode> edit) {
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
