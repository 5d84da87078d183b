package dev.rookery.access.uri;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Secret;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection URI as someone typed it. Errors never quote the text, as any part of a broken URI may be a password. */
public record TypedUri(ConnectionUri uri, @Nullable Secret password) {
    private static final int DEFAULT_PORT = 3306;
    private static final int MOST_CHARACTERS = 8192;
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+]*)://");
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("(?:\\[([0-9A-Fa-f.]*:[0-9A-Fa-f:.]*)]|([\\w.-]+))(?::(\\d{1,5}))?");
    // A path in parentheses follows "@" or starts the text, and may hold any separator.
    private static final Pattern SERVER = Pattern.compile(
            "(?:(?<login>[^/?]*)@)?(?<place>\\([^)]*\\)|[^/?@]*)(?:/(?<schema>[^/?@]*)/?)?(?:\\?(?<query>.*))?");
    private static final Pattern OPTION = Pattern.compile("\\G([\\w-]+)=(\\([^)]*\\)|[^&@]*)(?:&|$)");

    public static TypedUri parse(String typed) {
        if (typed.length() > MOST_CHARACTERS) {
            throw invalid("it is longer than " + MOST_CHARACTERS + " characters");
        }
        String text = typed.strip();
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            return server(DatabaseKind.MARIADB, text);
        }
        DatabaseKind kind = kindOf(scheme.group(1).toLowerCase(Locale.ROOT));
        String rest = text.substring(scheme.end());
        return switch (kind) {
            case MARIADB -> server(kind, rest);
            case SQLITE -> file(kind, rest);
        };
    }

    static RookeryException invalid(String reason) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The connection URI is not valid: " + reason + ".",
                "Write it as mariadb://user@host:port/schema?option=value or sqlite:///path/to/file.db.");
    }

    private static DatabaseKind kindOf(String scheme) {
        for (DatabaseKind kind : DatabaseKind.values()) {
            if (kind.schemes().contains(scheme)) {
                return kind;
            }
        }
        if (scheme.endsWith("+ssh")) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "SSH tunnels are not supported.",
                    "Open one with `ssh -L` and connect to its local port.");
        }
        List<String> known = Stream.of(DatabaseKind.values())
                .flatMap(kind -> kind.schemes().stream())
                .toList();
        throw invalid("the scheme %s is not one of %s".formatted(scheme, String.join(", ", known)));
    }

    private static TypedUri file(DatabaseKind kind, String rest) {
        if (!rest.startsWith("(") && rest.contains("?")) {
            throw invalid("%s takes no options, so `%s` is unknown"
                    .formatted(kind.scheme(), rest.replaceAll("^[^?]*\\?|[=&].*", "")));
        }
        String path = PercentCoding.decodePath(rest).replaceAll("/+$", "");
        if (path.isEmpty()) {
            throw invalid("it names no file");
        }
        return new TypedUri(new ConnectionUri(kind, "", new Address.LocalFile(path), "", new TreeMap<>()), null);
    }

    private static TypedUri server(DatabaseKind kind, String rest) {
        Matcher parts = SERVER.matcher(rest);
        if (!parts.matches()) {
            throw invalid(
                    "it has a stray / or @ (percent-encode these in a password or name, or give the password apart)");
        }
        String[] login = requireNonNullElse(parts.group("login"), "").split(":", 2);
        ConnectionUri uri = new ConnectionUri(
                kind,
                PercentCoding.decode(login[0]),
                address(parts.group("place")),
                PercentCoding.decode(requireNonNullElse(parts.group("schema"), "")),
                ServerOptions.canonical(options(requireNonNullElse(parts.group("query"), ""))));
        return new TypedUri(uri, login.length == 2 ? new Secret(PercentCoding.decode(login[1])) : null);
    }

    private static Address address(String place) {
        String decoded = PercentCoding.decodePath(place);
        if (decoded.contains("/")) {
            return new Address.UnixSocket(decoded);
        }
        Matcher tcp = HOST_AND_PORT.matcher(decoded);
        if (!tcp.matches()) {
            throw invalid("host[:port] is missing or malformed (an IPv6 address goes in brackets)");
        }
        int port = tcp.group(3) == null ? DEFAULT_PORT : Integer.parseInt(tcp.group(3));
        if (port < 1 || port > 65_535) {
            throw invalid("the port must be from 1 to 65535");
        }
        return new Address.Tcp(requireNonNullElse(tcp.group(1), tcp.group(2)).toLowerCase(Locale.ROOT), port);
    }

    private static SortedMap<String, String> options(String query) {
        SortedMap<String, String> options = new TreeMap<>();
        Matcher option = OPTION.matcher(query);
        int end = 0;
        while (option.find()) {
            String name = option.group(1).toLowerCase(Locale.ROOT);
            if (options.put(name, PercentCoding.decodePath(option.group(2))) != null) {
                throw invalid("the option " + name + " is given twice");
            }
            end = option.end();
        }
        if (end < query.length()) {
            throw invalid("options are written name=value, joined by &, with any @ percent-encoded");
        }
        return options;
    }
}
