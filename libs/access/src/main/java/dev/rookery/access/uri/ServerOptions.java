package dev.rookery.access.uri;

import dev.rookery.access.UserPaths;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of a MariaDB or MySQL URI, typed. */
public record ServerOptions(
        SslMode sslMode,
        @Nullable Path caFile,
        @Nullable Path caFolder,
        @Nullable Path crlFile,
        @Nullable Path crlFolder,
        @Nullable Path certificate,
        @Nullable Path key,
        List<String> ciphers,
        List<String> tlsVersions) {

    private static final List<String> TRUST = List.of("ssl-ca", "ssl-capath", "ssl-crl", "ssl-crlpath");
    private static final List<String> HANDSHAKE = List.of("ssl-cert", "ssl-key", "ssl-cipher", "tls-version");
    static final List<String> NAMES = Stream.of(List.of("ssl", "ssl-mode"), TRUST, HANDSHAKE)
            .flatMap(List::stream)
            .toList();
    private static final List<String> TLS_VERSIONS = List.of("TLSv1.2", "TLSv1.3");

    public static ServerOptions of(ConnectionUri uri) {
        return read(uri.options());
    }

    /** Checks that the options agree, and spells ssl as ssl-mode. */
    static SortedMap<String, String> canonical(SortedMap<String, String> typed) {
        SortedMap<String, String> options = new TreeMap<>(typed);
        options.computeIfPresent(
                "ssl-mode", (name, mode) -> mode.toUpperCase(Locale.ROOT).replace('-', '_'));
        String ssl = options.remove("ssl");
        if (ssl != null) {
            boolean demanded = Boolean.parseBoolean(ssl);
            options.putIfAbsent(
                    "ssl-mode",
                    (!demanded ? SslMode.DISABLED : namesCa(options) ? SslMode.VERIFY_CA : SslMode.REQUIRED).name());
            if (demanded != (mode(options).compareTo(SslMode.REQUIRED) >= 0)) {
                throw TypedUri.invalid("ssl and ssl-mode disagree");
            }
        }
        read(options);
        return options;
    }

    private static ServerOptions read(Map<String, String> options) {
        SslMode mode = mode(options);
        for (String name : options.keySet()) {
            if (TRUST.contains(name) && mode.compareTo(SslMode.VERIFY_CA) < 0) {
                throw TypedUri.invalid(name + " needs ssl-mode VERIFY_CA or VERIFY_IDENTITY");
            }
            if (HANDSHAKE.contains(name) && mode == SslMode.DISABLED) {
                throw TypedUri.invalid(name + " has no use with ssl-mode DISABLED");
            }
        }
        if (options.containsKey("ssl-cert") != options.containsKey("ssl-key")) {
            throw TypedUri.invalid("ssl-cert and ssl-key go together");
        }
        List<String> versions = list(options.get("tls-version"));
        if (!TLS_VERSIONS.containsAll(versions)) {
            throw TypedUri.invalid("tls-version takes " + String.join(" and ", TLS_VERSIONS));
        }
        return new ServerOptions(
                mode,
                path(options.get("ssl-ca")),
                path(options.get("ssl-capath")),
                path(options.get("ssl-crl")),
                path(options.get("ssl-crlpath")),
                path(options.get("ssl-cert")),
                path(options.get("ssl-key")),
                list(options.get("ssl-cipher")),
                versions);
    }

    private static SslMode mode(Map<String, String> options) {
        String named = options.get("ssl-mode");
        if (named == null) {
            return namesCa(options) ? SslMode.VERIFY_CA : SslMode.PREFERRED;
        }
        return Stream.of(SslMode.values())
                .filter(mode -> mode.name().equals(named))
                .findFirst()
                .orElseThrow(() -> TypedUri.invalid("ssl-mode must be one of " + Arrays.toString(SslMode.values())));
    }

    private static boolean namesCa(Map<String, String> options) {
        return options.containsKey("ssl-ca") || options.containsKey("ssl-capath");
    }

    private static @Nullable Path path(@Nullable String value) {
        return value == null ? null : UserPaths.absolute(value);
    }

    private static List<String> list(@Nullable String value) {
        return value == null ? List.of() : List.of(value.split("[,:]"));
    }
}
