package dev.rookery.access.uri;

import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The options that each kind of URI takes. Anything else is refused, so that a misspelt one is never ignored. */
final class UriOptions {
    static final String CONNECT_TIMEOUT = "connect-timeout";

    private static final List<String> ANY = List.of();
    private static final List<String> FLAG = List.of("true", "false");

    private static final Map<String, List<String>> POSTGRESQL = Map.of(
            "sslmode", List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full"),
            "sslrootcert", ANY,
            "sslcert", ANY,
            "sslkey", ANY,
            "channel_binding", List.of("disable", "prefer", "require"),
            "application_name", ANY);
    private static final Map<String, List<String>> SQLSERVER = Map.of(
            "encrypt", List.of("true", "false", "strict"),
            "trustservercertificate", FLAG,
            "applicationintent", List.of("ReadOnly", "ReadWrite"));
    // The driver's, but for those that hold a secret or have it ask a cloud's metadata service.
    private static final String MONGODB_OPTIONS = """
            appname authsource compressors connecttimeoutms heartbeatfrequencyms localthresholdms maxconnecting \
            maxidletimems maxlifetimems maxpoolsize maxstalenessseconds minpoolsize readconcernlevel readpreference \
            readpreferencetags replicaset servermonitoringmode serverselectiontimeoutms sockettimeoutms srvmaxhosts \
            srvservicename tlscafile tlscertificatekeyfile uuidrepresentation w waitqueuetimeoutms wtimeoutms \
            zlibcompressionlevel""";
    private static final String MONGODB_FLAGS = """
            directconnection journal loadbalanced retryreads retrywrites ssl sslinvalidhostnameallowed tls \
            tlsallowinvalidhostnames tlsinsecure""";

    private UriOptions() {}

    /** Checks typed options and gives each its one spelling. */
    static SortedMap<String, String> canonical(Scheme scheme, boolean tunnelled, SortedMap<String, String> typed) {
        SortedMap<String, List<String>> known = known(scheme);
        if (tunnelled) {
            SshOptions.NAMES.forEach(name -> known.put(name, ANY));
        } else if (typed.keySet().stream().anyMatch(SshOptions.NAMES::contains)) {
            throw TypedUri.invalid("the ssh options need the scheme " + scheme + SshOptions.SUFFIX);
        }
        SortedMap<String, String> options = new TreeMap<>();
        typed.forEach((name, value) -> {
            List<String> choices = known.get(name);
            if (choices == null) {
                throw TypedUri.invalid(
                        "the option %s is not one of %s".formatted(name, String.join(", ", known.keySet())));
            }
            options.put(name, value(name, value, choices));
        });
        if (!options.getOrDefault(CONNECT_TIMEOUT, "1").matches("[1-9]\\d{0,6}")) {
            throw TypedUri.invalid(CONNECT_TIMEOUT + " is in milliseconds, from 1 to 9999999");
        }
        return scheme.kind() == DatabaseKind.MARIADB ? ServerOptions.canonical(options) : options;
    }

    private static String value(String name, String typed, List<String> choices) {
        if (typed.isBlank()) {
            throw TypedUri.invalid("the option " + name + " has no value");
        }
        return choices.isEmpty()
                ? typed
                : choices.stream()
                        .filter(typed::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> TypedUri.invalid(name + " must be one of " + String.join(", ", choices)));
    }

    private static SortedMap<String, List<String>> known(Scheme scheme) {
        SortedMap<String, List<String>> known = new TreeMap<>(Map.of(CONNECT_TIMEOUT, ANY));
        switch (scheme.kind()) {
            case MARIADB -> ServerOptions.NAMES.forEach(name -> known.put(name, name.equals("ssl") ? FLAG : ANY));
            case POSTGRESQL -> known.putAll(POSTGRESQL);
            case SQLSERVER -> known.putAll(SQLSERVER);
            case MONGODB -> {
                Stream.of(MONGODB_OPTIONS.split(" ")).forEach(name -> known.put(name, ANY));
                Stream.of(MONGODB_FLAGS.split(" ")).forEach(name -> known.put(name, FLAG));
                known.put("authmechanism", List.of("SCRAM-SHA-1", "SCRAM-SHA-256", "MONGODB-X509", "PLAIN"));
            }
            case REDASH -> known.putAll(Map.of(RedashUri.DATA_SOURCE, ANY, RedashUri.PATH, ANY));
            case SQLITE, CLICKHOUSE, REDIS, SEARCH -> {}
        }
        if (scheme.tls()) {
            known.put("ssl-ca", ANY);
        }
        return known;
    }
}
