package dev.rookery.migrator.rewrite;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Replaces each collation that the target lacks with its nearest. */
final class Collations implements Rule.AtToken {
    /** What follows {@code uca1400_} in the collations of MariaDB 10.11 that stand in for MySQL's. */
    static final List<String> UCA_LANGUAGES = List.of(
            "nopad",
            "as_ci",
            "icelandic",
            "latvian",
            "romanian",
            "slovenian",
            "polish",
            "estonian",
            "spanish",
            "swedish",
            "turkish",
            "czech",
            "danish",
            "lithuanian",
            "slovak",
            "roman",
            "esperanto",
            "hungarian",
            "german2",
            "vietnamese",
            "croatian");

    private static final String UCA_9 = "_0900_";
    private static final Map<String, String> VARIANTS =
            Map.of("de_pb", "german2", "es_trad", "spanish2", "la", "roman");

    @Override
    public Tokens at(Tokens sql, int index, Site site) {
        int at = sql.type(index + 1) == TokenType.EQUAL ? index + 2 : index + 1;
        if (!sql.is(index, "COLLATE")
                || sql.is(at, "DEFAULT")
                || !(sql.isName(at) || sql.type(at) == TokenType.STRING)) {
            return sql;
        }
        String name = modern(sql.name(at));
        Optional<String> nearest = nearest(name, site.target);
        if (nearest.isEmpty()) {
            site.cannotLoad(
                    Feature.UNKNOWN_COLLATION,
                    Feature.UNKNOWN_COLLATION.error,
                    "The target has nothing like " + name + ".");
            return sql;
        }
        if (nearest.get().equals(name)) {
            if (name.contains(UCA_9)) {
                site.info(Feature.ALIASED_0900_COLLATION, "The target knows " + name + ".", "Kept");
            }
        } else if (!name.startsWith("gb18030")) {
            site.signOff(
                    name.startsWith("utf8mb4" + UCA_9) ? Feature.UNKNOWN_COLLATION : Feature.LANG_0900_COLLATION,
                    "The target lacks " + name
                            + (name.endsWith("_bin") ? "." : ", and some characters may sort and compare differently."),
                    nearest.get());
        }
        return nearest.get().equals(sql.name(at)) || name.equals("binary")
                ? sql
                : sql.replace(at, at + 1, nearest.get());
    }

    /** In lower case, and with utf8 spelled utf8mb3, since a MariaDB server may take it for utf8mb4. */
    static String modern(String charsetOrCollation) {
        String name = charsetOrCollation.toLowerCase(Locale.ROOT);
        return name.equals("utf8") || name.startsWith("utf8_") ? "utf8mb3" + name.substring("utf8".length()) : name;
    }

    /** MySQL's 0900 collations are NO PAD. With any other, 'a' and 'a ' would collide in a unique key. */
    static Optional<String> nearest(String name, Abilities target) {
        if (target.hasCollation(name)) {
            return Optional.of(name);
        }
        if (name.startsWith("gb18030")) {
            return Optional.of(name.endsWith("_bin") ? "utf8mb4_bin" : "utf8mb4_uca1400_as_ci");
        }
        int version = name.indexOf(UCA_9);
        if (version < 0) {
            return Optional.empty();
        }
        String strength = name.substring(version + UCA_9.length()).replace("_ks", "");
        String code = name.substring(Math.min(version, "utf8mb4_".length()), version);
        String language = VARIANTS.getOrDefault(code, Locale.of(code).getDisplayLanguage(Locale.ENGLISH))
                .toLowerCase(Locale.ROOT);
        List<String> candidates = strength.equals("bin")
                ? List.of("utf8mb4_nopad_bin")
                : List.of("utf8mb4_uca1400_" + language + "_nopad_" + strength, "utf8mb4_uca1400_nopad_" + strength);
        return candidates.stream().filter(target::hasCollation).findFirst();
    }
}
