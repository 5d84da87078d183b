package dev.rookery.access.profile;

import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.RedashUri;
import dev.rookery.access.uri.Scheme;
import dev.rookery.access.uri.SshOptions;
import dev.rookery.access.uri.TypedUri;
import dev.rookery.contracts.RookeryException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * The keys of a profile that say where it leads, and hold its secret: {@code url}, {@code db} or {@code redash}, and
 * {@code ssh}. Together they are one URI, so two profiles that differ only in their tunnel are two connections.
 */
final class ProfileTarget {
    private static final String PASSWORD = "password";
    private static final String API_KEY = "api_key";
    private static final Map<String, String> SSH_KEYS = Map.of(
            "host", SshOptions.HOST, "port", SshOptions.PORT, "user", SshOptions.USER, "key", SshOptions.IDENTITY_FILE);

    private ProfileTarget() {}

    /** @throws IllegalArgumentException with the reason why the keys name no connection */
    static TypedUri read(YamlMapping entry) {
        Optional<String> url = entry.text("url");
        Optional<YamlMapping> redash = entry.mapping("redash");
        // Some tools write a blank `db` beside `redash`.
        Optional<YamlMapping> db = entry.mapping("db")
                .filter(keys -> redash.isEmpty() || given(keys, "host").isPresent());
        if (Stream.of(url, db, redash).filter(Optional::isPresent).count() != 1) {
            throw new IllegalArgumentException("it needs exactly one of `url`, `db` and `redash`");
        }
        try {
            TypedUri typed = TypedUri.parse(
                    url.or(() -> db.map(ProfileTarget::server)).orElseGet(() -> redash(redash.orElseThrow())));
            return new TypedUri(
                    entry.mapping("ssh").map(ssh -> through(ssh, typed.uri())).orElse(typed.uri()), typed.password());
        } catch (RookeryException e) {
            throw new IllegalArgumentException(e.failure().problem(), e);
        }
    }

    /** Leaves the user's own spelling where it already means this URI. The secret stays. */
    static void write(YamlMapping entry, ConnectionUri uri) {
        if (ProfileReader.pointsAt(entry, uri) && read(entry).password() == null) {
            return;
        }
        Optional<Node> secret = secretHolder(entry).get(secretKey(entry));
        Stream.of("db", "redash", "ssh").forEach(entry::remove);
        entry.put("url", uri.toString());
        secret.ifPresent(text -> entry.put(PASSWORD, text));
    }

    static Optional<String> secret(YamlMapping entry) {
        return secretHolder(entry).text(secretKey(entry));
    }

    static void putSecret(YamlMapping entry, String sealed) {
        secretHolder(entry).put(secretKey(entry), sealed);
    }

    static void removeSecrets(YamlMapping entry) {
        entry.remove(PASSWORD);
        entry.mapping("db").ifPresent(db -> db.remove(PASSWORD));
        entry.mapping("redash").ifPresent(redash -> redash.remove(API_KEY));
    }

    private static YamlMapping secretHolder(YamlMapping entry) {
        return entry.get(PASSWORD).isPresent()
                ? entry
                : entry.mapping("redash").or(() -> entry.mapping("db")).orElse(entry);
    }

    private static String secretKey(YamlMapping entry) {
        return entry.get(PASSWORD).isEmpty() && entry.get("redash").isPresent() ? API_KEY : PASSWORD;
    }

    private static String server(YamlMapping db) {
        db.allowingOnly("host", "port", "user", "database", PASSWORD, "driver");
        String host = given(db, "host").orElseThrow(() -> new IllegalArgumentException("`db` has no `host`"));
        String port = given(db, "port").orElse("3306");
        if (!port.matches("\\d{1,5}")) {
            throw new IllegalArgumentException("`port` must be a number");
        }
        Address address = host.startsWith("/")
                ? new Address.UnixSocket(host)
                : new Address.Tcp(host.toLowerCase(Locale.ROOT), Integer.parseInt(port));
        return new ConnectionUri(
                        Scheme.MARIADB,
                        db.text("user").orElse(""),
                        address,
                        db.text("database").orElse(""),
                        new TreeMap<>())
                .toString();
    }

    private static String redash(YamlMapping redash) {
        redash.allowingOnly("url", API_KEY, RedashUri.DATA_SOURCE);
        return RedashUri.of(
                        given(redash, "url").orElseThrow(() -> new IllegalArgumentException("`redash` has no `url`")),
                        given(redash, RedashUri.DATA_SOURCE).orElse("0"))
                .toString();
    }

    private static ConnectionUri through(YamlMapping ssh, ConnectionUri uri) {
        ssh.allowingOnly("host", "port", "user", "key");
        if (uri.tunnelled()) {
            throw new IllegalArgumentException("it has both `ssh` and a tunnel in its `url`");
        }
        if (given(ssh, "host").isEmpty()) {
            throw new IllegalArgumentException("`ssh` has no `host`");
        }
        Map<String, String> options = new HashMap<>();
        SSH_KEYS.forEach((key, option) -> given(ssh, key).ifPresent(value -> options.put(option, value)));
        return uri.throughTunnel(options);
    }

    /** Other tools write what is unset as an empty text, or as port 0. */
    private static Optional<String> given(YamlMapping keys, String key) {
        return keys.text(key).map(String::strip).filter(value -> !value.isEmpty() && !value.equals("0"));
    }
}
