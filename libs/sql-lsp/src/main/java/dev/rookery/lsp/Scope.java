package dev.rookery.lsp;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The local names of one query or block, inside those of the ones around it. */
final class Scope {
    /**
     * A table that column names may belong to.
     *
     * @param named what its name or alias in the query refers to
     * @param table what its columns belong to
     * @param known null if its columns cannot be told
     */
    record Source(Symbol named, Symbol table, KnownObjects.@Nullable Known known) {}

    final List<Source> sources = new ArrayList<>();
    final Map<String, Symbol> variables = new HashMap<>();
    final Map<String, Symbol> commonTables = new HashMap<>();
    final Map<String, Symbol> resultAliases = new HashMap<>();

    /** NEW and OLD in a trigger, which count only as qualifiers. */
    @Nullable
    Source triggerRow;

    private final @Nullable Scope outer;

    Scope(@Nullable Scope outer) {
        this.outer = outer;
    }

    /** The first answer, from this scope outwards. */
    <T> @Nullable T find(Function<Scope, @Nullable T> question) {
        for (Scope scope = this; scope != null; scope = scope.outer) {
            T answer = question.apply(scope);
            if (answer != null) {
                return answer;
            }
        }
        return null;
    }

    @Nullable
    Source source(String qualifier) {
        String key = Symbol.key(qualifier);
        return sources.stream()
                .filter(source -> source.named().name().equals(key))
                .findFirst()
                .orElse(key.equals("new") || key.equals("old") ? triggerRow : null);
    }

    /** The column, if this scope settles it, be it as unresolved. */
    @Nullable
    Symbol column(String name) {
        List<Source> owners = sources.stream()
                .filter(source -> source.known() != null && source.known().hasColumn(name))
                .toList();
        boolean anyUnknown = sources.stream()
                .anyMatch(source ->
                        source.known() == null || source.known().columns().isEmpty());
        if (owners.size() == 1 || (anyUnknown && sources.size() == 1)) {
            return (owners.isEmpty() ? sources : owners).getFirst().table().column(name);
        }
        return owners.isEmpty() && !anyUnknown ? null : new Symbol(Symbol.Kind.UNRESOLVED, "", name);
    }
}
