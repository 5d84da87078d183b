package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.util.regex.Pattern;

/** URLs as users give them. Their user, query and pre-authenticated part may be secrets. */
public final class Urls {
    private static final Pattern WEB = Pattern.compile("(?is)\\s*https?://.*");

    private Urls() {}

    public static boolean isWeb(String location) {
        return WEB.matcher(location).matches();
    }

    /** Fit for titles, messages and logs. */
    public static String shown(String location) {
        return !isWeb(location)
                ? location
                : location.strip()
                        .replaceFirst("(?s)[?#].*", "")
                        .replaceFirst("//[^/]*@", "//")
                        .replaceFirst("/p/.+?/n/", "/p/***/n/");
    }

    static URI parse(String url) {
        try {
            return new URI(Request.encodeIllegal(url.strip().replaceFirst("(?s)#.*", "")));
        } catch (URISyntaxException e) {
            // The exception quotes the URL, so it is not kept as the cause.
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "A URL is not valid: " + e.getReason() + ".", "Correct it.");
        }
    }

    static String decode(String path) {
        return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
    }
}
