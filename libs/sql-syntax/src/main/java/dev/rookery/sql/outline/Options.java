package dev.rookery.sql.outline;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The options of one definition, by name in lower case, such as {@code on_update}. A later one overrides an earlier. */
final class Options {
    private static final Map<String, String> USUAL_NAMES = Map.of(
            "char_set",
            "charset",
            "collate",
            "collation",
            "type",
            "using",
            "table_checksum",
            "checksum",
            "",
            "charset");
    private static final Set<String> FILLERS = Set.of("=", "BY", "WITH");

    private final Map<String, Node> byName = new LinkedHashMap<>();

    Options() {}

    Options(List<Node> options) {
        addAll(options);
    }

    void replaceWith(Options other) {
        byName.clear();
        byName.putAll(other.byName);
    }

    /** Takes the character set and collation of {@code encoding}, and forgets its own. */
    void setEncoding(Options encoding) {
        byName.remove("collation");
        byName.putAll(encoding.byName);
    }

    void addAll(List<Node> options) {
        options.forEach(option -> put(nameOf(option), option));
    }

    void put(String name, Node option) {
        byName.remove(name);
        byName.put(name, option);
    }

    void remove(String name) {
        byName.remove(name);
    }

    boolean has(String name) {
        return byName.containsKey(name);
    }

    /** Which of these names was set last. */
    @Nullable
    String lastOf(String... names) {
        List<String> wanted = List.of(names);
        return byName.keySet().stream()
                .filter(wanted::contains)
                .reduce((first, second) -> second)
                .orElse(null);
    }

    /** True or false for the option that was set last; null if neither was. */
    @Nullable
    Boolean flag(String yes, String no) {
        String last = lastOf(yes, no);
        return last == null ? null : last.equals(yes);
    }

    /** The words of the option that was set last, as SQL. */
    @Nullable
    String wordsOf(String... names) {
        String last = lastOf(names);
        return last == null ? null : last.replace('_', ' ').toUpperCase(Locale.ROOT);
    }

    /** The value as written. */
    @Nullable
    String text(String name) {
        Node option = byName.get(name);
        return option == null ? null : option.get(NodeKind.VALUE).collapsedText();
    }

    /** The value without quotes; keywords in upper case, character sets and collations in lower case. */
    @Nullable
    String value(String name) {
        Node option = byName.get(name);
        Node value = option == null ? null : option.find(NodeKind.VALUE);
        if (value == null) {
            return null;
        }
        if (name.equals("charset") || name.equals("collation")) {
            return value.value().toLowerCase(Locale.ROOT);
        }
        if (value.childCount() == 0 && value.tokens().type(value.first()) == TokenType.WORD) {
            return value.collapsedText().toUpperCase(Locale.ROOT);
        }
        return value.limit() == value.first() + 1 ? value.value() : value.collapsedText();
    }

    /** The options that have a value, but for those that the outline shows under a key of their own. */
    Map<String, String> valuesExcept(String... names) {
        Map<String, String> values = new LinkedHashMap<>();
        for (String name : byName.keySet()) {
            String value = List.of(names).contains(name) ? null : value(name);
            if (value != null) {
                values.put(name, value);
            }
        }
        return values;
    }

    private static String nameOf(Node option) {
        Tokens tokens = option.tokens();
        Node value = option.find(NodeKind.VALUE);
        int limit = value == null ? option.limit() : value.first();
        StringJoiner words = new StringJoiner("_");
        for (int at = option.first(); at < limit; at++) {
            String keyword = tokens.keyword(at);
            boolean filler =
                    at == option.first() ? keyword.equals("DEFAULT") && limit > at + 1 : FILLERS.contains(keyword);
            if (!filler) {
                words.add(keyword.isEmpty() ? tokens.value(at) : keyword);
            }
        }
        String name = Names.key(words.toString());
        return USUAL_NAMES.getOrDefault(name, name);
    }
}
