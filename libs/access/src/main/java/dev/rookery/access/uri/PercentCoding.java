package dev.rookery.access.uri;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;

/** RFC 3986 percent coding, over the JDK's form coding, which treats plus signs and blanks otherwise. */
final class PercentCoding {
    private PercentCoding() {}

    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    static String decode(String text) {
        try {
            return whole(URLDecoder.decode(text.replace("+", "%2B"), UTF_8));
        } catch (IllegalArgumentException quotesTheText) {
            throw TypedUri.invalid("a % must be followed by two hex digits (write %25 for the sign itself)");
        }
    }

    /** A server would end a name at a NUL, and the decoder puts U+FFFD for bytes that it cannot read. */
    private static String whole(String text) {
        if (text.indexOf('\0') >= 0
                || text.indexOf('\uFFFD') >= 0
                || !UTF_8.newEncoder().canEncode(text)) {
            throw TypedUri.invalid("it holds a NUL, or something that is not UTF-8");
        }
        return text;
    }

    /** A path may stand in parentheses instead of being percent-encoded. */
    static String decodePath(String text) {
        return text.startsWith("(") && text.endsWith(")") ? whole(text.substring(1, text.length() - 1)) : decode(text);
    }
}
