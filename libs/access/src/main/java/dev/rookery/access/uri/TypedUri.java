package dev.rookery.access.uri;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Secret;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.net.URI;
import java.net.URISyntaxException;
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
    private static final String API_KEY = "api_key";
    private static final int MOST_CHARACTERS = 8192;
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+]*)://");
    private static final Pattern HOST_AND_PORT =
            Pattern.compile("(?:\\[([0-9A-Fa-f.]*:[0-9A-Fa-f:.]*)]|([\\w.-]+))(?::(\\d{1,5}))?");
    // A path in parentheses follows "@" or starts the text, and may hold any separator.
    private static final Pattern SERVER = Pattern.compile(
            "(?:(?<login>[^/?]*)@)?(?<place>\\([^)]*\\)|[^/?@]*)(?:/(?<schema>[^/?@]*)/?)?(?:\\?(?<query>.*))?");
    private static final Pattern OPTION = Pattern.compile("\\G([\\w-]+)=(\\([^)]*\\)|[^&@]*)(?:&|$)");

    public static TypedUri parse(String typed) {
        TypedUri parsed = read(withinLimit(typed).strip());
        // It is stored with its names percent-encoded, and must be read again.
        withinLimit(parsed.uri().toString());
        return parsed;
    }

    private static String withinLimit(String text) {
        if (text.length() > MOST_CHARACTERS) {
            throw invalid("it is longer than " + MOST_CHARACTERS + " characters");
        }
        return text;
    }

    private static TypedUri read(String text) {
        Matcher scheme = SCHEME.matcher(text);
        if (!scheme.lookingAt()) {
            return server(Scheme.MARIADB, false, text);
        }
        String spelling = scheme.group(1).toLowerCase(Locale.ROOT);
        boolean tunnelled = spelling.endsWith(SshOptions.SUFFIX);
        Scheme named =
                schemeOf(spelling.substring(0, spelling.length() - (tunnelled ? SshOptions.SUFFIX.length() : 0)));
        if (tunnelled && named == Scheme.SQLITE) {
            throw invalid("SQLite reads a local file, so it takes no SSH tunnel");
        }
        String rest = text.substring(scheme.end());
        return named == Scheme.SQLITE ? file(rest) : server(named, tunnelled, rest);
    }

    static RookeryException invalid(String reason) {
        return new RookeryException(
                ErrorCode.INVALID_ARGUMENT,
                "The connection URI is not valid: " + reason + ".",
                "Write it as scheme://user@host:port/database?option=value or sqlite:///path/to/file.db.");
    }

    private static Scheme schemeOf(String typed) {
        return Scheme.spelt(typed)
                .orElseThrow(
                        () -> invalid("the scheme %s is not one of %s".formatted(typed, List.of(Scheme.values()))));
    }

    private static TypedUri file(String rest) {
        if (!rest.startsWith("(") && rest.contains("?")) {
            throw invalid(
                    "sqlite takes no options, so `%s` is unknown".formatted(rest.replaceAll("^[^?]*\\?|[=&].*", "")));
        }
        String path = PercentCoding.decodePath(rest).replaceAll("/+$", "");
        if (path.isEmpty()) {
            throw invalid("it names no file");
        }
        return new TypedUri(
                new ConnectionUri(Scheme.SQLITE, "", new Address.LocalFile(path), "", new TreeMap<>()), null);
    }

    private static TypedUri server(Scheme scheme, boolean tunnelled, String rest) {
        Matcher parts = SERVER.matcher(rest);
        if (!parts.matches()) {
            throw invalid(
                    "it has a stray / or @ (percent-encode these in a password or name, or give the password apart)");
        }
        String[] login = requireNonNullElse(parts.group("login"), "").split(":", 2);
        SortedMap<String, String> options = options(requireNonNullElse(parts.group("query"), ""));
        // A key is stored as the password of no user.
        String apiKey = scheme.kind() == DatabaseKind.SEARCH || scheme.kind() == DatabaseKind.REDASH
                ? options.remove(API_KEY)
                : null;
        if (apiKey != null && parts.group("login") != null) {
            throw invalid("it has both a login and an " + API_KEY);
        }
        ConnectionUri uri = new ConnectionUri(
                scheme,
                PercentCoding.decode(login[0]),
                address(scheme, PercentCoding.decodePath(parts.group("place"))),
                database(scheme.kind(), PercentCoding.decode(requireNonNullElse(parts.group("schema"), ""))),
                UriOptions.canonical(scheme, tunnelled, options),
                tunnelled);
        if (tunnelled) {
            SshOptions.check(uri);
        }
        if (uri.kind() == DatabaseKind.REDASH) {
            RedashUri.check(uri);
        }
        String secret = login.length == 2 ? PercentCoding.decode(login[1]) : apiKey;
        return new TypedUri(uri, secret == null ? null : new Secret(secret));
    }

    private static String database(DatabaseKind kind, String name) {
        if (kind == DatabaseKind.SEARCH && !name.isEmpty()) {
            throw invalid("a search server has no databases, so the URI ends after the port");
        }
        if (kind == DatabaseKind.REDIS && !name.matches("\\d{0,9}")) {
            throw invalid("a Redis database is a number");
        }
        return name;
    }

    private static Address address(Scheme scheme, String place) {
        if (scheme == Scheme.MARIADB && place.contains("/")) {
            return new Address.UnixSocket(place);
        }
        if (scheme == Scheme.MONGODB && place.contains(",")) {
            return new Address.Hosts(Stream.of(place.split(",", -1))
                    .map(host -> tcp(host, scheme.defaultPort()))
                    .toList());
        }
        if (scheme == Scheme.MONGODB_SRV) {
            if (place.contains(":")) {
                throw invalid(scheme + " takes no port");
            }
            return new Address.ServiceName(tcp(place, 1).host());
        }
        return tcp(place, scheme.defaultPort());
    }

    private static Address.Tcp tcp(String place, int defaultPort) {
        Matcher tcp = HOST_AND_PORT.matcher(place);
        if (!tcp.matches() || (tcp.group(1) != null && !isIpv6(tcp.group(1)))) {
            throw invalid("host[:port] is missing or malformed (an IPv6 address goes in brackets)");
        }
        int port = tcp.group(3) == null ? defaultPort : Integer.parseInt(tcp.group(3));
        if (port < 1 || port > 65_535) {
            throw invalid("the port must be from 1 to 65535");
        }
        return new Address.Tcp(requireNonNullElse(tcp.group(1), tcp.group(2)).toLowerCase(Locale.ROOT), port);
    }

    private static boolean isIpv6(String address) {
        try {
            return new URI("//[" + address + "]").getHost() != null;
        } catch (URISyntaxException malformed) {
            return false;
        }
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
