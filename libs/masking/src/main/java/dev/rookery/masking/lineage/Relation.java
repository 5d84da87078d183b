package dev.rookery.masking.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.masking.value.Taint;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table or of a query.
 *
 * @param hidden columns that a star leaves out
 * @param rest of further columns, whose names and number are not known; null if there are none
 * @param ordered the fields are all there are, and stand in the server's order
 */
public record Relation(
        List<Field> fields, List<Field> hidden, @Nullable Taint rest, boolean ordered) {

    private static final int SHORTEST_CUT_LABEL = 30;
    // PostgreSQL's labels for syntax that is no plain call, and its own names of types.
    private static final Set<String> LABELS_OF_SYNTAX = Set.of("""
            btrim ltrim rtrim extract timezone overlay position substring normalize is_normalized overlaps bpchar varchar
            varbit bool int2 int4 int8 float4 float8 numeric timetz timestamptz""".split("\\s+"));
    // SQLite gives a subquery's column of such a name the name columnN.
    private static final Set<String> TRUTHS = Set.of("true", "false");

    /**
     * What a name can mean.
     *
     * @param sure of the columns that bear the name
     * @param maybe of the columns whose names are not known
     * @param exact one is spelt just so, and then the server looks no further
     */
    record Match(@Nullable Taint sure, @Nullable Taint maybe, boolean exact) {
        static final Match NONE = new Match(null, null, false);

        Match and(Match other) {
            return new Match(either(sure, other.sure), either(maybe, other.maybe), exact || other.exact);
        }
    }

    public static Relation of(List<Field> fields) {
        return new Relation(fields, List.of(), null, true);
    }

    public static Relation open(Taint taint) {
        return new Relation(List.of(), List.of(), taint, false);
    }

    static @Nullable Taint either(@Nullable Taint one, @Nullable Taint other) {
        return one == null ? other : other == null ? one : one.or(other);
    }

    /** Of a whole row. */
    public Taint all() {
        Taint all = requireNonNullElse(rest, Taint.CLEAR);
        for (Field field : fields) {
            all = all.or(field.taint());
        }
        return all.derived();
    }

    /** Of a column of the result, where positions cannot be trusted. */
    public Taint labelled(String label) {
        String key = Field.fold(label);
        Match match = match(label, key);
        for (Field field : fields) {
            if (match.sure() != null && field.taint().isProtected() && mayBecome(field, key)) {
                match = match.and(new Match(field.taint(), null, false));
            }
        }
        if (match.sure() == null) {
            return rest == null ? all() : requireNonNull(match.maybe()).derived();
        }
        return match.maybe() == null || match.maybe().isClear()
                ? match.sure()
                : match.sure().or(match.maybe()).derived();
    }

    /** Servers cut long labels and spoil odd characters in them, and Redash numbers those that repeat. */
    private boolean mayBecome(Field field, String label) {
        return label.contains("?")
                || field.keys().stream()
                        .anyMatch(key -> (label.length() >= SHORTEST_CUT_LABEL && key.startsWith(label))
                                || (label.startsWith(key)
                                        && fields.stream()
                                                        .filter(other ->
                                                                other.keys().contains(key))
                                                        .count()
                                                > 1));
    }

    /** Whether following it once more has changed nothing that matters. */
    boolean isLike(Relation other) {
        return levels().equals(other.levels());
    }

    private List<String> levels() {
        return Stream.concat(fields.stream().map(Field::taint), Stream.ofNullable(rest))
                .map(taint -> taint.level().name() + taint.secret())
                .toList();
    }

    Taint at(int index) {
        if (ordered && index >= fields.size()) {
            return Taint.unknown("there is no column number " + (index + 1));
        }
        return ordered ? fields.get(index).taint() : all();
    }

    /** Gives the first columns other names. */
    Relation renamed(List<String> names) {
        if (names.isEmpty()) {
            return this;
        }
        List<Field> renamed = new ArrayList<>();
        for (String name : names) {
            renamed.add(Field.named(name, at(renamed.size())));
        }
        if (!ordered) {
            return new Relation(renamed, hidden, all(), false);
        }
        renamed.addAll(fields.subList(Math.min(names.size(), fields.size()), fields.size()));
        return new Relation(renamed, hidden, null, true);
    }

    Match match(String name, String key) {
        // A made-up name is the text of an expression, or in SQLite another column's name with ":1".
        boolean madeUp = !isPlain(key);
        Taint sure = null;
        Taint maybe = rest;
        boolean exact = false;
        for (int i = 0; i < fields.size() + hidden.size(); i++) {
            Field field = i < fields.size() ? fields.get(i) : hidden.get(i - fields.size());
            boolean unnamed = field.name().isEmpty();
            boolean relabelled = unnamed
                    ? madeUp || LABELS_OF_SYNTAX.contains(key)
                    : key.contains(":") || (key.startsWith("column") && TRUTHS.containsAll(field.keys()));
            if (field.keys().contains(key) || relabelled) {
                sure = either(sure, field.taint());
                // Not every table has a row id, and a join hides PostgreSQL's own columns.
                exact |= i < fields.size() && field.name().equals(name) && Field.isKept(name) && !TRUTHS.contains(key);
            } else if (unnamed) {
                maybe = either(maybe, field.taint());
            }
        }
        return new Match(sure, maybe, exact);
    }

    private static boolean isPlain(String key) {
        for (int i = 0; i < key.length(); i++) {
            if (!Character.isLetterOrDigit(key.charAt(i)) && key.charAt(i) != '_') {
                return false;
            }
        }
        return true;
    }
}
