package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.Base64;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One HTTP request before it is signed. It has no {@code toString}, since its address may hold a token. */
final class Request {
    private static final Pattern ILLEGAL = Pattern.compile("[^!-~]+|[\"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})");

    private final String method;
    private final String address;
    private final SortedMap<String, String> query = new TreeMap<>();
    private final SortedMap<String, String> headers = new TreeMap<>();
    private byte[] body = new byte[0];
    private Duration work = Duration.ZERO;

    /** @param address already encoded; it may have a query */
    Request(String method, String address) {
        this.method = method;
        this.address = address;
    }

    /** Leaves only the characters that no server reads another way. */
    static String encode(String text) {
        return URLEncoder.encode(text, UTF_8)
                .replace("+", "%20")
                .replace("*", "%2A")
                .replace("%7E", "~");
    }

    static String encodePath(String key) {
        return encode(key).replace("%2F", "/");
    }

    /** For an address from elsewhere, which is encoded already or mostly so. */
    static String encodeIllegal(String address) {
        return ILLEGAL.matcher(address).replaceAll(found -> encode(found.group()));
    }

    Request query(String name, Object value) {
        query.put(name, value.toString());
        return this;
    }

    /** For a page's token, which the first page does not have. */
    Request queryIfAny(String name, String value) {
        return value.isEmpty() ? this : query(name, value);
    }

    /** @param name in small letters */
    Request header(String name, String value) {
        headers.put(name, value);
        return this;
    }

    Request unlessPresent(boolean overwrite) {
        return overwrite ? this : header("if-none-match", "*");
    }

    /** With a digest, by which the server refuses bytes that were damaged on the way. */
    Request data(byte[] bytes) {
        body = bytes;
        return header("content-md5", digest("MD5"));
    }

    Request text(String contentType, String text) {
        body = text.getBytes(UTF_8);
        return header("content-type", contentType);
    }

    /** For a request that the server may take this much longer to answer. */
    Request work(Duration time) {
        work = time;
        return this;
    }

    Duration work() {
        return work;
    }

    /** Of the body, in Base64. */
    String digest(String algorithm) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance(algorithm).digest(body));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    String method() {
        return method;
    }

    URI uri() {
        StringJoiner parameters = new StringJoiner("&", address.contains("?") ? "&" : "?", "").setEmptyValue("");
        query.forEach((name, value) -> parameters.add(name + "=" + encode(value)));
        return URI.create(address + parameters);
    }

    SortedMap<String, String> query() {
        return query;
    }

    SortedMap<String, String> headers() {
        return headers;
    }

    byte[] body() {
        return body;
    }
}
