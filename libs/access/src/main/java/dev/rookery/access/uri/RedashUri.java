package dev.rookery.access.uri;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A Redash data source as a URI: {@code redash+https://host:port?data_source_id=3[&path=org]}. */
public final class RedashUri {
    public static final String DATA_SOURCE = "data_source_id";
    /** Where Redash lies on its host, if not at the root. */
    public static final String PATH = "path";

    private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)(https?)://([^/?#@]+)/*([^?#]*?)/*");

    private RedashUri() {}

    /** From the address that a browser shows. */
    public static ConnectionUri of(String webAddress, String dataSourceId) {
        Matcher parts = WEB_ADDRESS.matcher(webAddress.strip());
        if (!parts.matches()) {
            throw TypedUri.invalid("Redash's address must be http[s]://host[:port][/path]");
        }
        Scheme scheme = parts.group(1).toLowerCase(Locale.ROOT).equals("https") ? Scheme.REDASH_TLS : Scheme.REDASH;
        return ConnectionUri.parse("%s://%s?%s=%s%s"
                .formatted(
                        scheme,
                        parts.group(2),
                        DATA_SOURCE,
                        PercentCoding.encode(dataSourceId),
                        parts.group(3).isEmpty() ? "" : "&" + PATH + "=" + PercentCoding.encode(parts.group(3))));
    }

    static void check(ConnectionUri uri) {
        if (!uri.user().isEmpty() || !uri.schema().isEmpty()) {
            throw TypedUri.invalid("Redash takes an API key in place of a user, and its sub-path as the option path");
        }
        if (!uri.option(DATA_SOURCE).orElse("").matches("[1-9]\\d{0,8}")) {
            throw TypedUri.invalid("Redash needs " + DATA_SOURCE + ", which is a number");
        }
        if (!uri.option(PATH).orElse("p").matches("\\w[\\w.~/-]*(?<!/)")) {
            throw TypedUri.invalid("Redash's path is plain names, with / only between them");
        }
    }
}
