package dev.rookery.access.profile;

import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.Scheme;
import dev.rookery.access.uri.TypedUri;
import dev.rookery.contracts.RookeryException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns one entry of connections.yaml into a profile. */
final class ProfileReader {
    private ProfileReader() {}

    /** @throws IllegalArgumentException with the reason why the entry is no profile */
    static Profile read(YamlMapping entry) {
        entry.allowingOnly("name", "env", "url", "password", "db", "read_only", "mask", "ssh", "sandbox");
        String name = entry.text("name").orElseThrow(() -> new IllegalArgumentException("it has no `name`"));
        Environment env = entry.text("env").map(ProfileReader::environment).orElse(Environment.PRODUCTION);
        ConnectionUri uri = uri(entry);
        return new Profile(
                name,
                env,
                uri,
                passwordHolder(entry).text("password").orElse(null),
                entry.flag("read_only").orElse(Profile.readOnlyByDefault(uri, env))
                        || !uri.kind().speaksSql(),
                MaskEntry.read(entry),
                entry.get("ssh").isPresent(),
                entry.text("sandbox").map(Path::of).orElse(null));
    }

    static YamlMapping passwordHolder(YamlMapping entry) {
        return entry.get("password").isPresent() ? entry : entry.mapping("db").orElse(entry);
    }

    static boolean pointsAt(YamlMapping entry, ConnectionUri uri) {
        try {
            return typedUri(entry).uri().equals(uri);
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
        TypedUri typed = typedUri(entry);
        if (typed.password() != null) {
            throw new IllegalArgumentException("its `url` holds a password in clear; store that with `rookery setup`");
        }
        return typed.uri();
    }

    private static TypedUri typedUri(YamlMapping entry) {
        Optional<String> url = entry.text("url");
        Optional<YamlMapping> db = entry.mapping("db");
        if (url.isPresent() == db.isPresent()) {
            throw new IllegalArgumentException("it needs exactly one of `url` and `db`");
        }
        try {
            return TypedUri.parse(url.orElseGet(() -> asUrl(db.orElseThrow())));
        } catch (RookeryException e) {
            throw new IllegalArgumentException(e.failure().problem(), e);
        }
    }

    private static String asUrl(YamlMapping db) {
        db.allowingOnly("host", "port", "user", "database", "password", "driver");
        String host = db.text("host").orElseThrow(() -> new IllegalArgumentException("`db` has no `host`"));
        String port = db.text("port").orElse("3306");
        if (!port.matches("\\d{1,5}")) {
            throw new IllegalArgumentException("`port` must be a number");
        }
        Address address =
                host.startsWith("/") ? new Address.UnixSocket(host) : new Address.Tcp(host, Integer.parseInt(port));
        return new ConnectionUri(
                        Scheme.MARIADB,
                        db.text("user").orElse(""),
                        address,
                        db.text("database").orElse(""),
                        new TreeMap<>())
                .toString();
    }
}
