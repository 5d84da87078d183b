package dev.rookery.migrator.config;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.AllowList;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.access.uri.ServerOptions;
import dev.rookery.access.uri.SslMode;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The configured connection of each account that a configuration names. Passwords and TLS come from those alone. */
public final class Logins {
    private final Map<Key, Profile> profiles = new EnumMap<>(Key.class);

    public Logins(Config config, AllowList allowed) {
        List<String> problems = new ArrayList<>();
        find(config, allowed, problems, Key.SRC_HOST, Key.SRC_PORT, Key.SRC_ADMIN_USER, Key.SRC_USER, Key.REPL_USER);
        find(config, allowed, problems, Key.TGT_HOST, Key.TGT_PORT, Key.TGT_ADMIN_USER, Key.TGT_USER);
        if (config.has(Key.SRC_HOST) && problems.isEmpty()) {
            SslMode asked = SslMode.valueOf(config.text(Key.SRC_SSL_MODE).toUpperCase(Locale.ROOT));
            SslMode own = ServerOptions.of(source().uri()).sslMode();
            if (asked.compareTo(own) > 0) {
                problems.add(
                        "SRC_SSL_MODE is %s, and the connection `%s` demands only %s".formatted(asked, source(), own));
            }
        }
        Config.refuse(problems);
    }

    public Profile source() {
        return either(Key.SRC_ADMIN_USER, Key.SRC_USER);
    }

    public Profile target() {
        return either(Key.TGT_ADMIN_USER, Key.TGT_USER);
    }

    public Profile replication() {
        return requireNonNull(profiles.get(Key.REPL_USER));
    }

    /** URIs by user key. */
    public Map<String, String> connections() {
        Map<String, String> uris = new TreeMap<>();
        profiles.forEach((key, profile) -> uris.put(key.name(), profile.uri().toString()));
        return uris;
    }

    /** URIs by the password key that each stands in for. */
    public Map<String, String> passwordsFrom() {
        Map<String, String> uris = new TreeMap<>();
        connections().forEach((key, uri) -> uris.put(key.replace("_USER", "_PASS"), uri));
        return uris;
    }

    private Profile either(Key key, Key alias) {
        return requireNonNull(profiles.getOrDefault(key, profiles.get(alias)));
    }

    /** The first two users are the admin and its alias. */
    private void find(Config config, AllowList allowed, List<String> problems, Key host, Key port, Key... users) {
        List<Key> given = Stream.of(users).filter(config::has).toList();
        if (!config.has(host)) {
            given.forEach(user -> problems.add(user + " needs " + host));
            return;
        }
        if (!config.has(users[0]) && !config.has(users[1])) {
            problems.add(host + " needs " + users[0]);
        }
        Address address = new Address.Tcp(
                config.text(host).toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", ""), (int) config.number(port));
        for (Key user : given) {
            String account = config.text(user) + "@" + address;
            profiles.put(
                    user,
                    allowed.profiles().stream()
                            .filter(profile -> profile.uri().kind() == DatabaseKind.MARIADB
                                    && profile.uri().user().equals(config.text(user))
                                    && profile.uri().address().equals(address))
                            .min(Comparator.comparing(Profile::readOnly)
                                    .thenComparing(profile -> profile.uri().schema()))
                            .orElseThrow(() -> new RookeryException(
                                    ErrorCode.CONNECTION_NOT_ALLOWED,
                                    "%s is %s, which is not a configured connection. Nothing was written."
                                            .formatted(user, account),
                                    "Ask the user to run `rookery setup --addConnection=mariadb://%s`."
                                            .formatted(account))));
        }
    }
}
