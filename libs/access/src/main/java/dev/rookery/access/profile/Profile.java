package dev.rookery.access.profile;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the allow-list.
 *
 * @param sealedPassword as {@link dev.rookery.access.SecretBox} wrote it
 * @param mask the rules as configured; {@link #activeMask} tells which are in force
 * @param tunnelled the profile names an SSH host
 * @param sandbox the folder of the sandbox that registered the profile, and removes it
 */
public record Profile(
        String name,
        Environment env,
        ConnectionUri uri,
        @Nullable String sealedPassword,
        boolean readOnly,
        MaskRules mask,
        boolean tunnelled,
        @Nullable Path sandbox) {

    /** Only MariaDB and MySQL outside production take writes unasked. */
    public static boolean readOnlyByDefault(ConnectionUri uri, Environment env) {
        return uri.kind() != DatabaseKind.MARIADB || env == Environment.PRODUCTION;
    }

    /** A development profile is never masked. */
    public MaskRules activeMask() {
        return env == Environment.DEVELOPMENT || mask.isEmpty() ? MaskRules.NONE : mask;
    }

    public boolean masked() {
        return !activeMask().isEmpty();
    }

    @Override
    public String toString() {
        return name;
    }
}
