package dev.rookery.access.users;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The content of users.json at one moment. */
public final class Users {
    static final Users NONE = new Users(List.of());

    private static final int MOST_NAMED = 20;

    private final List<User> all;
    // By id and by each identity; no identity looks like an id.
    private final Map<String, User> byName = new HashMap<>();

    Users(List<User> all) {
        this.all = List.copyOf(all);
        for (User user : all) {
            byName.put(user.id().toString(), user);
            for (String identity : user.identities()) {
                if (byName.put(identity, user) != null) {
                    throw new IllegalArgumentException("the identity " + identity + " is given twice");
                }
            }
        }
    }

    public List<User> all() {
        return all;
    }

    public Optional<User> withId(UUID id) {
        return Optional.ofNullable(byName.get(id.toString()));
    }

    /** Takes the stored form, as {@link Identities} gives it. */
    public Optional<User> withIdentity(String identity) {
        return Optional.ofNullable(byName.get(identity));
    }

    /** By an id or identity as an administrator types it. */
    public User named(String typed) {
        return withIdentity(Identities.canonical(typed)
                        .orElseGet(() -> typed.strip().toLowerCase(Locale.ROOT)))
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "There is no user `%.200s`.".formatted(typed),
                        all.isEmpty()
                                ? "Add one with `rookery setup --addUser=<email>`."
                                : all.size() > MOST_NAMED
                                        ? "`rookery setup --show --allUsers` lists them."
                                        : "The users are: " + all));
    }
}
