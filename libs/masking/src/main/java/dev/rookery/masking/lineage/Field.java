package dev.rookery.masking.lineage;

import dev.rookery.masking.value.Taint;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A column of a table or of a query.
 *
 * @param name empty where the server makes one up
 * @param keys the folded name, or the names that the server may make up
 */
public record Field(String name, List<String> keys, Taint taint) {
    private static final Pattern MARKS = Pattern.compile("\\p{M}");
    private static final Pattern DROPPED_START = Pattern.compile("^[\\p{Cntrl} ]+");
    private static final Pattern BEYOND_BMP = Pattern.compile("[\\x{10000}-\\x{10FFFF}]");
    private static final int LONGEST_KEPT = 64;

    public static Field named(String name, Taint taint) {
        return new Field(name, List.of(fold(name)), taint);
    }

    /** Two names that any server takes for the same fold to the same. */
    public static String fold(String written) {
        String name = isKept(written) ? written : asKept(written);
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) >= 0x80) {
                String plain = MARKS.matcher(Normalizer.normalize(name, Normalizer.Form.NFKD))
                        .replaceAll("");
                return plain.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT).strip();
            }
        }
        return name.toLowerCase(Locale.ROOT).strip();
    }

    /** MariaDB cuts a long alias, drops the blanks and control characters at its start, and spoils an emoji. */
    static boolean isKept(String name) {
        return name.length() <= LONGEST_KEPT
                && name.codePointCount(0, name.length()) == name.length()
                && (name.isEmpty() || (name.charAt(0) != ' ' && !Character.isISOControl(name.charAt(0))));
    }

    private static String asKept(String name) {
        String kept =
                BEYOND_BMP.matcher(DROPPED_START.matcher(name).replaceFirst("")).replaceAll("?");
        return kept.substring(0, Math.min(LONGEST_KEPT, kept.length()));
    }

    Field with(Taint other) {
        return new Field(name, keys, other);
    }
}
