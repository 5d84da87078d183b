package dev.rookery.db.connection;

import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.SqlSession;
import dev.rookery.masking.Masking;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The connections that a gateway may open: the home's profiles and the demo database, or one tenant's profiles. */
public final class ConnectionSource {
    private final ProfileStore store;
    private final @Nullable DemoDatabase demo;
    private final @Nullable String role;
    private final BooleanSupplier inForce;
    private final Function<Profile, MaskRules> mask;

    public ConnectionSource(ProfileStore store, @Nullable DemoDatabase demo) {
        this(store, demo, null, () -> true, Profile::activeMask);
    }

    private ConnectionSource(
            ProfileStore store,
            @Nullable DemoDatabase demo,
            @Nullable String role,
            BooleanSupplier inForce,
            Function<Profile, MaskRules> mask) {
        this.mask = mask;
        this.store = store;
        this.demo = demo;
        this.role = role;
        this.inForce = inForce;
    }

    /**
     * @param role the database role that each session takes
     * @param inForce once it is false the source allows nothing, which ends the connections opened from it
     */
    public static ConnectionSource ofTenant(ProfileStore store, @Nullable String role, BooleanSupplier inForce) {
        return new ConnectionSource(store, null, role, inForce, Profile::activeMask);
    }

    /** For the command line only, where a person has chosen masked or clear, whatever the profile's environment says. */
    public static ConnectionSource ofPerson(ProfileStore store, boolean masked) {
        return new ConnectionSource(store, null, null, () -> true, profile -> masked ? profile.mask() : MaskRules.NONE);
    }

    public AllowList allowList() {
        if (!inForce.getAsBoolean()) {
            return new AllowList(List.of(), List.of());
        }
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
                    return sameUri.size() == 1
                                    && (sameUri.getFirst().readOnly() || !earlier.readOnly())
                                    && (!earlier.masked()
                                            || sameUri.getFirst().activeMask().equals(earlier.activeMask()))
                            ? Optional.of(sameUri.getFirst())
                            : Optional.empty();
                });
    }

    Endpoint endpoint(Profile profile) {
        if (demo != null && profile.equals(demo.profile())) {
            demo.install();
        }
        return store.endpoint(profile).withMask(mask.apply(profile));
    }

    DatabaseSession open(Endpoint endpoint) {
        if (role == null) {
            return Masking.open(endpoint);
        }
        // MariaDB checks the schema at login, before the role that may be what grants it.
        String schema =
                endpoint.uri().kind() == DatabaseKind.MARIADB ? endpoint.uri().schema() : "";
        DatabaseSession session = Masking.open(schema.isEmpty() ? endpoint : endpoint.inDatabase(""));
        try {
            if (session instanceof SqlSession sql) {
                sql.useRole(role);
                if (!schema.isEmpty()) {
                    sql.useSchema(schema);
                }
            }
            return session;
        } catch (RookeryException e) {
            session.close();
            throw new RookeryException(
                    ErrorCode.CONNECTION_FAILED,
                    "The session cannot work under the default role `%s`: %s"
                            .formatted(role, e.failure().problem()),
                    "Ask the administrator to grant that role to the account, or to change it.",
                    e);
        }
    }
}
