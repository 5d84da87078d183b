package dev.rookery.masking.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What is shown in place of a protected value. */
public final class Shapes {
    public static final String FULL = "***";

    private static final int MOST_FULLY_HIDDEN = 3;
    private static final int LONGEST_CHARACTER = 4;
    private static final int LONGEST_DOMAIN = 1_024;
    private static final byte[] STARS = FULL.getBytes(UTF_8);

    private Shapes() {}

    public static String of(String value, Taint taint) {
        byte[] bytes = value.getBytes(UTF_8);
        byte[] shown = new byte[room(bytes.length)];
        return new String(shown, 0, write(bytes, 0, bytes.length, taint, shown), UTF_8);
    }

    /** The most bytes that are shown for a value of this length. */
    public static int room(int length) {
        return Math.min(length, LONGEST_CHARACTER + LONGEST_DOMAIN) + STARS.length;
    }

    /**
     * Writes what is shown of a UTF-8 value, and returns its length. Only an untouched value keeps a part of itself:
     * otherwise SUBSTRING would spell it out.
     */
    public static int write(byte[] value, int from, int to, Taint taint, byte[] shown) {
        boolean bare = taint.level() == Taint.Level.BARE;
        if (bare && from == to) {
            return 0;
        }
        boolean partly = bare && !taint.secret() && isLong(value, from, to) && !looksLikeJson(value, from, to);
        int first = partly ? next(value, from, to) - from : 0;
        int domain = partly ? to - domainStart(value, from, to) : 0;
        System.arraycopy(value, from, shown, 0, first);
        System.arraycopy(STARS, 0, shown, first, STARS.length);
        System.arraycopy(value, to - domain, shown, first + STARS.length, domain);
        return first + STARS.length + domain;
    }

    private static boolean isLong(byte[] value, int from, int to) {
        int at = from;
        for (int count = 0; count < MOST_FULLY_HIDDEN && at < to; count++) {
            at = next(value, at, to);
        }
        return at < to;
    }

    /** Where the next character starts. */
    private static int next(byte[] value, int at, int to) {
        int end = at + 1;
        while (value[at] < 0 && end < Math.min(to, at + LONGEST_CHARACTER) && (value[end] & 0xC0) == 0x80) {
            end++;
        }
        return end;
    }

    /** At the @ if the whole value is one e-mail address, else at its end. */
    private static int domainStart(byte[] value, int from, int to) {
        int at = from;
        while (at < to && value[at] != '@' && value[at] != ' ') {
            at++;
        }
        if (at == from || at + 1 >= to || value[at] != '@' || value[at + 1] == '.' || to - at > LONGEST_DOMAIN) {
            return to;
        }
        boolean dotted = false;
        for (int i = at + 1; i < to; i = next(value, i, to)) {
            int letter = value[i] >= 0 ? value[i] : new String(value, i, next(value, i, to) - i, UTF_8).codePointAt(0);
            dotted |= letter == '.';
            if (letter != '.' && letter != '-' && !Character.isLetterOrDigit(letter)) {
                return to;
            }
        }
        return dotted ? at : to;
    }

    private static boolean looksLikeJson(byte[] value, int from, int to) {
        return value[from] > ' '
                ? value[from] == '{' || value[from] == '['
                : looksLikeJson(new String(value, from, to - from, UTF_8));
    }

    public static JsonNode of(JsonNode value, Taint taint) {
        if (value.isNull() && taint.level() == Taint.Level.BARE) {
            return value;
        }
        return JsonNodeFactory.instance.stringNode(
                value.isString() || value.isNumber() ? of(value.asString(), taint) : FULL);
    }

    public static boolean looksLikeJson(String value) {
        String start = (value.startsWith("\uFEFF") ? value.substring(1) : value).stripLeading();
        return start.startsWith("{") || start.startsWith("[");
    }
}
