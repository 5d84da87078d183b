package dev.rookery.access.profile;

import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.TypedUri;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Turns one entry of connections.yaml into a profile. */
final class ProfileReader {
    private ProfileReader() {}

    /** @throws IllegalArgumentException with the reason why the entry is no profile */
    static Profile read(YamlMapping entry) {
        entry.allowingOnly("name", "env", "url", "password", "db", "redash", "read_only", "mask", "ssh", "sandbox");
        String name = entry.text("name").orElseThrow(() -> new IllegalArgumentException("it has no `name`"));
        Environment env = entry.text("env").map(ProfileReader::environment).orElse(Environment.PRODUCTION);
        ConnectionUri uri = uri(entry);
        return new Profile(
                name,
                env,
                uri,
                ProfileTarget.secret(entry).orElse(null),
                entry.flag("read_only").orElse(Profile.readOnlyByDefault(uri, env))
                        || !uri.kind().takesWrites(),
                MaskEntry.read(entry),
                uri.tunnelled(),
                entry.text("sandbox").map(Path::of).orElse(null));
    }

    static boolean pointsAt(YamlMapping entry, ConnectionUri uri) {
        try {
            return ProfileTarget.read(entry).uri().equals(uri);
        } catch (IllegalArgumentException unreadable) {
            return false;
        }
    }

    private static Environment environment(String label) {
        return Stream.of(Environment.values())
                .filter(env -> env.label().equalsIgnoreCase(label))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("`env` must be production, staging or development"));
    }

    private static ConnectionUri uri(YamlMapping entry) {
        TypedUri typed = ProfileTarget.read(entry);
        if (typed.password() != null) {
            throw new IllegalArgumentException("its `url` holds a password in clear; store that with `rookery setup`");
        }
        return typed.uri();
    }
}
