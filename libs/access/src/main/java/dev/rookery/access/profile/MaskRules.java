package dev.rookery.access.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Which columns, fields and keys of a connection are protected. Letter case is ignored.
 *
 * @param columns exact names, each perhaps narrowed as {@code table.column} or {@code schema.table.column}
 * @param patterns the same, with {@code *} for any text
 * @param strict a protected column may not even be compared with a given value
 */
public record MaskRules(List<String> columns, List<String> patterns, boolean strict) {
    private static final String BLANK = "[\\s\\p{Z}\\u200B-\\u200D\\u2060\\uFEFF]";
    private static final Pattern EDGES = Pattern.compile("^" + BLANK + "+|" + BLANK + "+$");
    private static final Pattern INNER_BLANK = Pattern.compile(BLANK);

    public static final MaskRules NONE = new MaskRules(List.of(), List.of(), false);
    public static final MaskRules DEFAULT =
            new MaskRules(List.of("email", "phone"), List.of("*password*", "*secret*", "*token*", "*address*"), false);

    public MaskRules {
        columns = cleaned(columns);
        patterns = cleaned(patterns);
    }

    /** From one list as people type it, in which an entry with a star is a pattern. */
    public static MaskRules of(List<String> entries, boolean strict) {
        return new MaskRules(
                entries.stream().filter(entry -> !entry.contains("*")).toList(),
                entries.stream().filter(entry -> entry.contains("*")).toList(),
                strict);
    }

    /** What is doubtful about entries as they were written. */
    public static List<String> warnings(List<String> entries) {
        List<String> warnings = new ArrayList<>();
        for (String entry : entries) {
            String name = trimmed(entry);
            if (name.isEmpty()) {
                warnings.add("A mask rule is empty, and is ignored.");
            } else if (INNER_BLANK.matcher(name).find()) {
                warnings.add("The mask rule `%s` holds a blank, so it is one name, not two.".formatted(name));
            }
        }
        return warnings;
    }

    /** As {@link #of} takes them. */
    public List<String> entries() {
        return Stream.concat(columns.stream(), patterns.stream()).toList();
    }

    public MaskRules withStrict(boolean on) {
        return new MaskRules(columns, patterns, on);
    }

    public boolean isEmpty() {
        return columns.isEmpty() && patterns.isEmpty();
    }

    /** An empty schema or table is one that is not known, for which a narrowed rule counts too. */
    public boolean protects(String schema, String table, String column) {
        return anyRule(rule -> covers(rule, folded(schema), folded(table), folded(column)));
    }

    /** Whether a rule that is not narrowed to a table matches the name. */
    public boolean protectsEverywhere(String name) {
        String folded = folded(name);
        return anyRule(rule -> matches(rule, folded));
    }

    private boolean anyRule(Predicate<String> applies) {
        return Stream.concat(columns.stream(), patterns.stream())
                .map(MaskRules::folded)
                .anyMatch(applies);
    }

    // A name may hold a dot itself, so each way of cutting the rule is tried.
    private static boolean covers(String rule, String schema, String table, String column) {
        if (matches(rule, column)) {
            return true;
        }
        for (int dot = rule.indexOf('.'); dot >= 0; dot = rule.indexOf('.', dot + 1)) {
            if (matches(rule.substring(dot + 1), column) && names(rule.substring(0, dot), schema, table)) {
                return true;
            }
        }
        return false;
    }

    private static boolean names(String owner, String schema, String table) {
        return table.isEmpty()
                || matches(owner, table)
                || matches(owner, schema + "." + table)
                || (schema.isEmpty() && matches(owner.substring(owner.indexOf('.') + 1), table));
    }

    private static boolean matches(String rule, String name) {
        int star = rule.indexOf('*');
        if (star < 0) {
            return rule.equals(name);
        }
        if (!name.regionMatches(0, rule, 0, star)) {
            return false;
        }
        int at = star;
        for (int next = rule.indexOf('*', star + 1); next >= 0; star = next, next = rule.indexOf('*', star + 1)) {
            at = name.indexOf(rule.substring(star + 1, next), at);
            if (at < 0) {
                return false;
            }
            at += next - star - 1;
        }
        String end = rule.substring(star + 1);
        return name.length() - end.length() >= at && name.endsWith(end);
    }

    private static String folded(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private static List<String> cleaned(List<String> entries) {
        return entries.stream()
                .map(MaskRules::trimmed)
                .filter(entry -> !entry.isEmpty())
                .distinct()
                .toList();
    }

    private static String trimmed(String entry) {
        return EDGES.matcher(entry).replaceAll("");
    }
}
