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

    public static Field named(String name, Taint taint) {
        return new Field(name, List.of(fold(name)), taint);
    }

    /** Two names that any server takes for the same fold to the same. */
    public static String fold(String name) {
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) >= 0x80) {
                String plain = MARKS.matcher(Normalizer.normalize(name, Normalizer.Form.NFKD))
                        .replaceAll("");
                return plain.toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT).strip();
            }
        }
        return name.toLowerCase(Locale.ROOT).strip();
    }

    Field with(Taint other) {
        return new Field(name, keys, other);
    }
}
