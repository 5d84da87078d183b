package dev.rookery.access.profile;

import dev.rookery.access.Secret;
import dev.rookery.access.uri.ConnectionUri;
import org.jspecify.annotations.Nullable;

/** A connection to store. What is null keeps its stored value, or takes the default in a new profile. */
public record ProfileChange(
        ConnectionUri uri,
        Secret password,
        @Nullable String name,
        @Nullable Environment env,
        @Nullable Boolean readOnly,
        @Nullable MaskRules mask) {

    public ProfileChange(
            ConnectionUri uri,
            Secret password,
            @Nullable String name,
            @Nullable Environment env,
            @Nullable Boolean readOnly) {
        this(uri, password, name, env, readOnly, null);
    }
}
