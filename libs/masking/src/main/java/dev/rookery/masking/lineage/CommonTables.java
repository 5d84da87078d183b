package dev.rookery.masking.lineage;

import dev.rookery.masking.model.Query;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Dialect;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The tables of one WITH clause. Each is followed when it is first named, a recursive one until its taint is stable. */
final class CommonTables {
    private final @Nullable CommonTables outer;
    private final Query.With with;
    private final Dialect dialect;
    private final BiFunction<Query, CommonTables, Relation> follow;
    private final Map<Integer, Relation> known = new HashMap<>();
    private final Set<Integer> namedItself = new HashSet<>();
    private int current;

    CommonTables(
            @Nullable CommonTables outer,
            Query.With with,
            Dialect dialect,
            BiFunction<Query, CommonTables, Relation> follow) {
        this.outer = outer;
        this.with = with;
        this.dialect = dialect;
        this.follow = follow;
        current = with.tables().size();
    }

    /** Also those that nothing names, as some servers run them. */
    void followAll() {
        for (int index = 0; index < with.tables().size(); index++) {
            relation(index);
        }
    }

    /** @param exact if not, the server may mean a stored table, as when the names differ in letter case */
    record Found(Relation relation, boolean exact) {}

    Optional<Found> find(String name) {
        Optional<Found> further = Optional.empty();
        for (int index = 0; index < with.tables().size(); index++) {
            String own = with.tables().get(index).name();
            if (isVisible(index) && Field.fold(own).equals(Field.fold(name))) {
                if (own.equals(name)) {
                    return Optional.of(new Found(relation(index), true));
                }
                further = Optional.of(new Found(further.isPresent() ? ambiguous(name) : relation(index), false));
            }
        }
        Optional<Found> outside = outside(name);
        return further.isPresent() && outside.isPresent()
                ? Optional.of(new Found(ambiguous(name), true))
                : further.isPresent() ? further : outside;
    }

    /** From within a nested WITH, MariaDB sees the outer ones' tables in some places and not in others. */
    private Optional<Found> outside(String name) {
        if (outer == null) {
            return Optional.empty();
        }
        Optional<Found> found = outer.find(name);
        long namesakes = dialect == Dialect.MARIADB ? outer.namesakes(name) : 0;
        if (namesakes == 0) {
            return found;
        }
        return Optional.of(
                namesakes == 1 && found.isPresent()
                        ? new Found(found.get().relation(), false)
                        : new Found(ambiguous(name), true));
    }

    private long namesakes(String name) {
        long own = with.tables().stream()
                .filter(table -> Field.fold(table.name()).equals(Field.fold(name)))
                .count();
        return outer == null ? own : own + outer.namesakes(name);
    }

    static Relation ambiguous(String name) {
        return Relation.open(Taint.unknown("`" + name + "` could be either of two tables"));
    }

    // SQLite and SQL Server need no RECURSIVE, and only the first of them sees later tables without it.
    private boolean isVisible(int index) {
        return index < current
                || with.recursive()
                || dialect == Dialect.SQLITE
                || (dialect == Dialect.SQLSERVER && index == current);
    }

    private Relation relation(int index) {
        Relation done = known.get(index);
        if (done != null) {
            if (index == current) {
                namedItself.add(index);
            }
            return done;
        }
        int before = current;
        current = index;
        try {
            return fixedPoint(index, with.tables().get(index));
        } finally {
            current = before;
        }
    }

    private Relation fixedPoint(int index, Query.CommonTable table) {
        // What another table sees of this one while it is being followed, which is mutual recursion.
        Relation unknown = Relation.open(Taint.unknown("the recursion of `" + table.name() + "` cannot be followed"));
        known.put(index, unknown);
        Query anchor = isVisible(index) ? anchor(table.query()) : table.query();
        Relation result = follow.apply(anchor, this).renamed(table.columns());
        boolean stable = anchor.equals(table.query());
        while (!stable) {
            Set<Integer> followed = Set.copyOf(known.keySet());
            known.put(index, result);
            namedItself.remove(index);
            Relation next = follow.apply(table.query(), this).renamed(table.columns());
            boolean usedOthers = !followed.equals(known.keySet());
            stable = next.isLike(result) || !(namedItself.contains(index) || usedOthers);
            if (!stable) {
                known.keySet().retainAll(followed);
            }
            result = next;
        }
        known.put(index, result);
        return result;
    }

    private static Query anchor(Query query) {
        return switch (query) {
            case Query.SetOperation union -> anchor(union.terms().getFirst());
            case Query.Sorted sorted -> anchor(sorted.body());
            case Query.With inner -> new Query.With(inner.tables(), inner.recursive(), anchor(inner.body()));
            default -> query;
        };
    }
}
