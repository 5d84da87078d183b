package dev.rookery.masking.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.masking.parse.Words;
import dev.rookery.sql.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** What lineage takes from the text of a CREATE statement. */
final class Ddl {
    private Ddl() {}

    static List<String> names(String expression, Syntax syntax) {
        return Words.ofStored(expression, syntax).names(0, Integer.MAX_VALUE);
    }

    /** For each column of a CREATE TABLE, by its name in lower case: the names in its generation or default. */
    static Map<String, List<String>> inputs(String createTable, Syntax syntax) {
        Words words = Words.ofStored(createTable, syntax);
        Map<String, List<String>> inputs = new HashMap<>();
        List<String> own = new ArrayList<>();
        boolean inExpression = false;
        for (int at = 1; at < words.size(); at++) {
            Words.Word word = words.get(at);
            if (word.depth() == 1 && (words.is(at - 1, ",") || words.is(at - 1, "("))) {
                own = inputs.computeIfAbsent(word.name().toLowerCase(Locale.ROOT), column -> new ArrayList<>());
                inExpression = false;
            } else if (word.depth() == 1 && words.is(at, "AS", "DEFAULT", "CHECK", "REFERENCES")) {
                inExpression = words.is(at, "AS", "DEFAULT");
            } else if (inExpression && word.depth() > 0 && word.isName()) {
                own.add(word.name());
            }
        }
        return inputs;
    }

    static Definition view(
            String schema, String name, List<Definition.Part> columns, String createView, Syntax syntax, String home) {
        Words words = Words.ofStored(createView, syntax);
        int as = words.topLevel(Math.max(0, words.topLevel(0, "VIEW")), "AS");
        Set<Definition.Trait> traits = as > 0 && words.is(as - 1, ")")
                ? Set.of(Definition.Trait.VIEW, Definition.Trait.RENAMES)
                : Set.of(Definition.Trait.VIEW);
        return new Definition(
                schema, name, columns, traits, as < 0 ? "" : new String(words.query(as + 1), UTF_8), home);
    }
}
