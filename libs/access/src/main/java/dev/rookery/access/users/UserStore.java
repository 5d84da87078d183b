package dev.rookery.access.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Disk;
import dev.rookery.access.Home;
import dev.rookery.access.WatchedFile;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Reads and changes users.json. A change by any process shows in the next call. Thread-safe. */
public final class UserStore {
    private static final String FILE = "users.json";
    private static final int VERSION = 1;
    private static final String IDENTITIES = "identities";
    private static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final Home home;
    private final WatchedFile<Users> watched;

    public UserStore(Home home) {
        this.home = home;
        watched = new WatchedFile<>(home.file(FILE), Users.NONE, this::parse);
    }

    /** The users as they stand now. A damaged file is an error, never an empty list. */
    public Users get() {
        return watched.get();
    }

    /** The new user has no API key yet. */
    public User add(List<String> identities, @Nullable String name, List<String> scopes) {
        UUID id = UUID.randomUUID();
        return edit(users -> {
                    ObjectNode user = users.putObject(id.toString()).put("name", name);
                    put(user, IDENTITIES, unclaimed(identities, id));
                    put(user, "scopes", known(scopes));
                    user.putNull("defaultRole").putArray("allowedPaths");
                    user.put("disabled", false).put("created", now());
                })
                .named(id.toString());
    }

    /** The passwords go first, so that a failure half-way leaves none without an owner. */
    public void remove(UUID id) {
        edit(users -> {
            Disk.delete(home.ofUser(id).ownFolder());
            users.remove(id.toString());
        });
    }

    /** Voids the key that the user had. */
    public ApiKey issueKey(UUID id) {
        ApiKey key = ApiKey.issue(id);
        change(id, user -> user.put("apiKeyCreated", now()).put("apiKeyHash", key.hash()));
        return key;
    }

    /** In one step, so that a user's only identity can be replaced. */
    public void changeIdentities(UUID id, List<String> removed, List<String> added) {
        change(id, user -> {
            List<String> identities = new ArrayList<>(get().named(id.toString()).identities());
            for (String typed : removed) {
                if (!identities.remove(Identities.parse(typed))) {
                    throw new RookeryException(
                            ErrorCode.NOT_FOUND,
                            typed + " is not an identity of this user.",
                            "Its identities are: " + identities);
                }
            }
            identities.addAll(added);
            put(user, IDENTITIES, unclaimed(identities, id));
        });
    }

    public void setScopes(UUID id, List<String> scopes) {
        change(id, user -> put(user, "scopes", known(scopes)));
    }

    public void setDefaultRole(UUID id, @Nullable String role) {
        change(id, user -> user.put("defaultRole", role));
    }

    public void setDisabled(UUID id, boolean disabled) {
        change(id, user -> user.put("disabled", disabled));
    }

    public void setAllowedPaths(UUID id, List<String> paths) {
        change(id, user -> put(user, "allowedPaths", paths));
    }

    /** Voids the OAuth tokens that were issued so far. */
    public void revokeTokens(UUID id) {
        change(id, user -> user.put("tokensRevoked", now()));
    }

    private List<String> unclaimed(List<String> typed, UUID claimant) {
        List<String> identities =
                typed.stream().map(Identities::parse).distinct().toList();
        if (identities.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "A user needs at least one identity.", "Give an email address.");
        }
        for (String identity : identities) {
            if (get().withIdentity(identity)
                    .filter(holder -> !holder.id().equals(claimant))
                    .isPresent()) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        identity + " belongs to a user already.",
                        "Give another; --rotateApiKey gives that user a new key.");
            }
        }
        return identities;
    }

    private static List<String> known(List<String> typed) {
        List<String> scopes = typed.stream()
                .map(String::strip)
                .filter(scope -> !scope.isEmpty())
                .distinct()
                .toList();
        for (String scope : scopes) {
            if (!scope.equals(User.DB_SCOPE)) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "`" + scope + "` is not a scope.",
                        "Give " + User.DB_SCOPE + ", or nothing.");
            }
        }
        return scopes;
    }

    private static void put(ObjectNode user, String key, List<String> values) {
        values.forEach(user.putArray(key)::add);
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private void change(UUID id, Consumer<ObjectNode> change) {
        edit(users -> change.accept(
                users.get(get().named(id.toString()).id().toString()).asObject()));
    }

    private Users edit(Consumer<ObjectNode> change) {
        return home.locked(() -> {
            get();
            ObjectNode stored = new WatchedFile<>(
                            home.file(FILE),
                            MAPPER.createObjectNode().put("version", VERSION),
                            content -> MAPPER.readTree(content).asObject())
                    .get();
            change.accept(stored.withObjectProperty("users"));
            byte[] content = (stored.toPrettyString() + "\n").getBytes(UTF_8);
            Users checked = parse(content);
            home.write(FILE, content);
            return checked;
        });
    }

    private Users parse(byte[] content) {
        try {
            JsonNode stored = MAPPER.readTree(content);
            if (stored.path("version").asInt(0) != VERSION
                    || !stored.path("users").isObject()) {
                throw new IllegalArgumentException("it needs `\"version\": " + VERSION + "` and the object `users`");
            }
            return new Users(stored.get("users").properties().stream()
                    .map(UserStore::user)
                    .toList());
        } catch (UnrecognizedPropertyException e) {
            throw damaged("`" + e.getPropertyName() + "` is not a key of a user", e);
        } catch (JacksonException e) {
            throw damaged(
                    e.getCause() == null ? e.getOriginalMessage() : e.getCause().getMessage(), e);
        } catch (IllegalArgumentException e) {
            throw damaged(e.getMessage(), e);
        }
    }

    private static User user(Map.Entry<String, JsonNode> entry) {
        if (!UUID.fromString(entry.getKey()).toString().equals(entry.getKey())) {
            throw new IllegalArgumentException(entry.getKey() + " is not a UUID in lower case");
        }
        ObjectNode user = MAPPER.createObjectNode().put("disabled", false);
        Stream.of(IDENTITIES, "scopes", "allowedPaths").forEach(user::putArray);
        return MAPPER.treeToValue(user.setAll(entry.getValue().asObject()).put("id", entry.getKey()), User.class);
    }

    private RookeryException damaged(@Nullable String reason, Exception cause) {
        return new RookeryException(
                ErrorCode.BAD_CONFIGURATION,
                "%s cannot be read: %s".formatted(home.file(FILE), reason),
                "Correct the file. Every user is refused until then.",
                cause);
    }
}
