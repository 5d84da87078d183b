package dev.rookery.masking.lineage;

import dev.rookery.masking.model.Expr;
import dev.rookery.masking.value.Taint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names that an expression can see. Servers differ in which of two meanings wins, so where that is in doubt a name
 * gets the taint of both.
 *
 * @param outputs the select list, as far as it is known
 * @param windows met so far, to be checked once the select list is known
 * @param porous the server may not see these names from here, so a match does not end the search
 * @param outputsToo an output may win over a column of the same name
 */
record Scope(
        @Nullable Scope outer,
        List<Bound> sources,
        List<Field> outputs,
        List<Expr.Window> windows,
        boolean porous,
        boolean outputsToo) {

    record Bound(String alias, Relation relation) {}

    static Scope within(@Nullable Scope outer, boolean outputsToo) {
        return new Scope(outer, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), false, outputsToo);
    }

    Scope madePorous() {
        return new Scope(outer, sources, outputs, windows, true, outputsToo);
    }

    Scope withOutputs() {
        return new Scope(outer, sources, outputs, windows, porous, true);
    }

    /** Of a column, or of the whole row of a table with that name. Null if there is neither. */
    @Nullable
    Taint unqualified(String name) {
        String key = Field.fold(name);
        Taint found = null;
        for (Scope scope = this; scope != null; scope = scope.outer) {
            Relation.Match match = scope.inSources(name, key);
            if (scope.outputsToo || !match.exact()) {
                Taint output = Relation.of(scope.outputs).match(name, key).sure();
                match = match.and(new Relation.Match(output, null, false));
            }
            // Servers have columns of their own that no catalogue lists, and those start with an underscore.
            Taint maybe = match.maybe();
            boolean ruledOut = match.exact() || (key.startsWith("_") && maybe != null && maybe.isClear());
            found = Relation.either(found, ruledOut ? match.sure() : Relation.either(match.sure(), maybe));
            if (match.exact() && !scope.porous) {
                return found;
            }
        }
        return Relation.either(found, wholeRow(name));
    }

    /** Exact only if every table that may be meant is known to have the column. */
    Relation.Match qualified(String table, String name, boolean afterSchema) {
        String key = Field.fold(name);
        Relation.Match found = Relation.Match.NONE;
        boolean exact = true;
        for (Scope scope = this; scope != null; scope = scope.outer) {
            boolean settled = false;
            for (Bound source : scope.named(table)) {
                Relation.Match match = source.relation().match(name, key);
                found = found.and(match.exact() ? new Relation.Match(match.sure(), null, true) : match);
                exact &= match.exact();
                settled |= match.exact() && source.alias().equals(table);
            }
            if (settled && !scope.porous && !afterSchema) {
                break;
            }
        }
        return new Relation.Match(found.sure(), found.maybe(), exact && found.exact());
    }

    /** Whether a column of this or an outer scope is known to bear the name. */
    boolean settles(List<String> name) {
        String column = name.getLast();
        return name.size() > 1
                ? qualified(name.get(name.size() - 2), column, false).exact()
                : inSources(column, Field.fold(column)).exact() || (outer != null && outer.settles(name));
    }

    @Nullable
    Taint wholeRow(String table) {
        Taint found = null;
        for (Scope scope = this; scope != null; scope = scope.outer) {
            for (Bound source : scope.named(table)) {
                found = Relation.either(found, source.relation().all());
            }
        }
        return found;
    }

    List<Bound> named(String table) {
        String key = Field.fold(table);
        List<Bound> named = new ArrayList<>(1);
        for (Bound source : sources) {
            if (Field.fold(source.alias()).equals(key)) {
                named.add(source);
            }
        }
        return named;
    }

    Relation.Match inSources(String name, String key) {
        Relation.Match match = Relation.Match.NONE;
        for (Bound source : sources) {
            match = match.and(source.relation().match(name, key));
        }
        return match;
    }
}
