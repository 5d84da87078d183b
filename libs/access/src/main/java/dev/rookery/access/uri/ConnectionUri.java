package dev.rookery.access.uri;

import java.util.Collections;
import java.util.Optional;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * A connection URI in canonical form: two spellings of one target are equal and print alike. It holds no password.
 *
 * @param user empty when the URI names none
 * @param schema empty when the URI names none
 * @param options by lower-case name
 */
public record ConnectionUri(
        DatabaseKind kind, String user, Address address, String schema, SortedMap<String, String> options) {

    public ConnectionUri {
        options = Collections.unmodifiableSortedMap(new TreeMap<>(options));
    }

    /** Reads a URI and drops its password. */
    public static ConnectionUri parse(String text) {
        return TypedUri.parse(text).uri();
    }

    public Optional<String> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder(kind.scheme()).append("://");
        if (!user.isEmpty()) {
            text.append(PercentCoding.encode(user)).append('@');
        }
        text.append(
                switch (address) {
                    case Address.Tcp(String host, int port) ->
                        (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
                    case Address.UnixSocket(String path) -> PercentCoding.encode(path);
                    case Address.LocalFile(String path) ->
                        PercentCoding.encode(path).replace("%2F", "/");
                });
        if (!schema.isEmpty()) {
            text.append('/').append(PercentCoding.encode(schema));
        }
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        options.forEach((name, value) -> query.add(name + "=" + PercentCoding.encode(value)));
        return text.append(query).toString();
    }
}
