package dev.rookery.engines.catalog;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A pattern for whole names, in which {@code *} stands for any text and {@code ?} for one character. It ignores case. */
public record Glob(String text) {
    public static final Glob ALL = new Glob("*");

    public static Glob orAll(@Nullable String text) {
        return text == null || text.isEmpty() ? ALL : new Glob(text);
    }

    // Not a regular expression, whose time would grow exponentially with the stars.
    public boolean matches(String name) {
        int[] pattern = text.toLowerCase(Locale.ROOT).codePoints().toArray();
        int[] letters = name.toLowerCase(Locale.ROOT).codePoints().toArray();
        int at = 0;
        int afterStar = -1;
        int starTook = 0;
        for (int letter = 0; letter < letters.length; ) {
            if (at < pattern.length && pattern[at] == '*') {
                afterStar = ++at;
                starTook = letter;
            } else if (at < pattern.length && (pattern[at] == '?' || pattern[at] == letters[letter])) {
                at++;
                letter++;
            } else if (afterStar >= 0) {
                at = afterStar;
                letter = ++starTook;
            } else {
                return false;
            }
        }
        return Arrays.stream(pattern, at, pattern.length).allMatch(rest -> rest == '*');
    }
}
