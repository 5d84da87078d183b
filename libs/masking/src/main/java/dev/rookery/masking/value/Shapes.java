package dev.rookery.masking.value;

import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What is shown in place of a protected value. */
public final class Shapes {
    public static final String FULL = "***";

    private static final int MOST_FULLY_HIDDEN = 3;

    private Shapes() {}

    /** Only an untouched value keeps a part of itself: otherwise SUBSTRING would spell it out. */
    public static String of(String value, Taint taint) {
        if (taint.level() != Taint.Level.BARE) {
            return FULL;
        }
        if (value.isEmpty()) {
            return value;
        }
        if (taint.secret() || looksLikeJson(value) || value.codePointCount(0, value.length()) <= MOST_FULLY_HIDDEN) {
            return FULL;
        }
        return value.substring(0, value.offsetByCodePoints(0, 1)) + FULL + domain(value);
    }

    /** From the @ on, if the whole value is one e-mail address. Not a regular expression, as it runs for each row. */
    private static String domain(String value) {
        int at = value.indexOf('@');
        if (at < 1 || value.indexOf('.', at) < at + 2 || value.lastIndexOf(' ', at) >= 0) {
            return "";
        }
        for (int i = at + 1; i < value.length(); i++) {
            char letter = value.charAt(i);
            if (letter != '.' && letter != '-' && !Character.isLetterOrDigit(letter)) {
                return "";
            }
        }
        return value.substring(at);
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
