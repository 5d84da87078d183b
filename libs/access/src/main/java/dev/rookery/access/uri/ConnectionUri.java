package dev.rookery.access.uri;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * A connection URI in canonical form: two spellings of one target are equal and print alike. It holds no password.
 *
 * @param user empty when the URI names none
 * @param schema the database in the URI's path; empty when it names none
 * @param options by lower-case name
 * @param tunnelled the way leads over SSH, as {@link SshOptions} tells
 */
public record ConnectionUri(
        Scheme scheme,
        String user,
        Address address,
        String schema,
        SortedMap<String, String> options,
        boolean tunnelled) {

    public ConnectionUri {
        options = Collections.unmodifiableSortedMap(new TreeMap<>(options));
    }

    public ConnectionUri(
            Scheme scheme, String user, Address address, String schema, SortedMap<String, String> options) {
        this(scheme, user, address, schema, options, false);
    }

    /** Reads a URI and drops its password. */
    public static ConnectionUri parse(String text) {
        return TypedUri.parse(text).uri();
    }

    public DatabaseKind kind() {
        return scheme.kind();
    }

    public Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    public Duration connectTimeout() {
        return Duration.ofMillis(
                option(UriOptions.CONNECT_TIMEOUT).map(Long::parseLong).orElse(10_000L));
    }

    public ConnectionUri withSchema(String other) {
        return new ConnectionUri(scheme, user, address, other, options, tunnelled);
    }

    public ConnectionUri withUser(String other) {
        return parse(new ConnectionUri(scheme, other, address, schema, options, tunnelled).toString());
    }

    /** Those that would lead another URI through the same SSH host. */
    public Map<String, String> sshOptions() {
        Map<String, String> ssh = new TreeMap<>(options);
        ssh.keySet().retainAll(SshOptions.NAMES);
        ssh.put(SshOptions.HOST, SshOptions.of(this).host());
        return ssh;
    }

    /** Over SSH, with these {@link SshOptions} added to any that it has. */
    public ConnectionUri throughTunnel(Map<String, String> sshOptions) {
        SortedMap<String, String> all = new TreeMap<>(options);
        all.putAll(sshOptions);
        return parse(new ConnectionUri(scheme, user, address, schema, all, true).toString());
    }

    /** Whether a password sent to either goes to the same server, over the same tunnel and under the same TLS. */
    public boolean sameWayAs(ConnectionUri other) {
        return way().equals(other.way());
    }

    private ConnectionUri way() {
        SortedMap<String, String> deciding = new TreeMap<>(options);
        deciding.keySet()
                .removeAll(List.of(
                        UriOptions.CONNECT_TIMEOUT, SshOptions.USER, SshOptions.IDENTITY_FILE, RedashUri.DATA_SOURCE));
        return new ConnectionUri(scheme, "", address, "", deciding, tunnelled);
    }

    /** The server as its driver is to see it. */
    public ConnectionUri withoutTunnel() {
        SortedMap<String, String> own = new TreeMap<>(options);
        own.keySet().removeAll(SshOptions.NAMES);
        return new ConnectionUri(scheme, user, address, schema, own, false);
    }

    @Override
    public String toString() {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        options.forEach((name, value) -> query.add(name + "=" + PercentCoding.encode(value)));
        return scheme + (tunnelled ? SshOptions.SUFFIX : "") + "://"
                + (user.isEmpty() ? "" : PercentCoding.encode(user) + "@") + address
                + (schema.isEmpty() ? "" : "/" + PercentCoding.encode(schema)) + query;
    }
}
