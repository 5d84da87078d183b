package dev.rookery.access.profile;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * One entry of the allow-list.
 *
 * @param sealedPassword as {@link dev.rookery.access.SecretBox} wrote it
 * @param masked the profile has mask rules
 * @param tunnelled the profile names an SSH host
 * @param sandbox the folder of the sandbox that registered the profile, and removes it
 */
public record Profile(
        String name,
        Environment env,
        ConnectionUri uri,
        @Nullable String sealedPassword,
        boolean readOnly,
        boolean masked,
        boolean tunnelled,
        @Nullable Path sandbox) {

    /** Only MariaDB and MySQL outside production take writes unasked. */
    public static boolean readOnlyByDefault(ConnectionUri uri, Environment env) {
        return uri.kind() != DatabaseKind.MARIADB || env == Environment.PRODUCTION;
    }

    @Override
    public String toString() {
        return name;
    }
}
