package dev.rookery.gateway.cli;

import dev.rookery.access.Secret;
import dev.rookery.access.profile.Environment;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileEditor;
import dev.rookery.access.uri.ConnectionUri;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a person chose to protect a profile. What is null keeps its stored value, or takes the default. */
record Safeguards(
        @Nullable Environment env,
        @Nullable Boolean readOnly,
        @Nullable MaskRules mask) {

    /** Adds what it takes for new rules to be in force, and for a read-only profile to stay so at {@code uri}. */
    Safeguards over(Optional<Profile> stored, ConnectionUri uri) {
        boolean masks = mask != null && !mask.isEmpty();
        Usage.require(
                !masks || env != Environment.DEVELOPMENT,
                "A development connection is never masked.",
                "Pass --env=staging or --env=production, or leave --mask out.");
        Environment masking =
                stored.map(Profile::env).filter(Environment.STAGING::equals).orElse(Environment.PRODUCTION);
        // The default of read_only follows the environment and the engine.
        boolean pinned = readOnly == null
                && stored.filter(old ->
                                old.readOnly() && (env != null || old.uri().kind() != uri.kind()))
                        .isPresent();
        return new Safeguards(env == null && masks ? masking : env, pinned ? Boolean.TRUE : readOnly, mask);
    }

    ProfileChange change(ConnectionUri uri, Secret password, @Nullable String name) {
        return new ProfileChange(uri, password, name, env, readOnly, mask);
    }

    ProfileEditor.Edit edit(String name, ConnectionUri uri) {
        return new ProfileEditor.Edit(name, uri, null, env, readOnly, mask);
    }
}
