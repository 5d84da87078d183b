package dev.rookery.tools;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A result that is text for the model to read. It is sent once, with no JSON form beside it. */
public record PlainText(EncodedJson utf8) {
    public static PlainText of(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new PlainText(new EncodedJson(bytes, bytes.length));
    }
}
