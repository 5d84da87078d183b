package dev.rookery.masking.value;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** What is shown in place of a protected value. */
public final class Shapes {
    public static final String FULL = "***";

    private static final int MOST_FULLY_HIDDEN = 3;
    // The whole value must be one address, since all after the @ is shown.
    private static final Pattern EMAIL = Pattern.compile("[^@\\s]++(@[\\p{L}\\p{N}-]++\\.[\\p{L}\\p{N}.-]++)");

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
        Matcher email = EMAIL.matcher(value);
        return Character.toString(value.codePointAt(0)) + FULL + (email.matches() ? email.group(1) : "");
    }

    public static JsonNode of(JsonNode value, Taint taint) {
        if (value.isNull() && taint.level() == Taint.Level.BARE) {
            return value;
        }
        return JsonNodeFactory.instance.stringNode(
                value.isString() || value.isNumber() ? of(value.asString(), taint) : FULL);
    }

    public static boolean looksLikeJson(String value) {
        String start = value.stripLeading();
        return start.startsWith("{") || start.startsWith("[");
    }
}
