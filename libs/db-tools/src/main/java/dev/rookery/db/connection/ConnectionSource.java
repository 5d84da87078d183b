package dev.rookery.db.connection;

import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections that a gateway may open: the home's profiles, and the demo database when it was asked for. */
public final class ConnectionSource {
    private final ProfileStore store;
    private final @Nullable DemoDatabase demo;

    public ConnectionSource(ProfileStore store, @Nullable DemoDatabase demo) {
        this.store = store;
        this.demo = demo;
    }

    public AllowList allowList() {
        AllowList stored = store.allowList();
        if (demo == null || stored.named(DemoDatabase.NAME).isPresent()) {
            return stored;
        }
        return new AllowList(
                Stream.concat(stored.profiles().stream(), Stream.of(demo.profile()))
                        .toList(),
                stored.skipped());
    }

    /** The profile that allows the same URI now. It is found also after a rename, unless that leaves a doubt. */
    Optional<Profile> successorOf(Profile earlier) {
        AllowList list = allowList();
        return list.named(earlier.name())
                .filter(profile -> profile.uri().equals(earlier.uri()))
                .or(() -> {
                    List<Profile> sameUri = list.profiles().stream()
                            .filter(profile -> profile.uri().equals(earlier.uri()))
                            .toList();
                    // Of two profiles for one URI, the survivor must not lend its wider rights.
                    return sameUri.size() == 1 && (sameUri.getFirst().readOnly() || !earlier.readOnly())
                            ? Optional.of(sameUri.getFirst())
                            : Optional.empty();
                });
    }

    Endpoint endpoint(Profile profile) {
        if (demo != null && profile.equals(demo.profile())) {
            demo.install();
        }
        return store.endpoint(profile);
    }
}
