package dev.rookery.masking.parse;

import dev.rookery.masking.model.Expr;
import dev.rookery.masking.model.From;
import java.util.ArrayList;
import java.util.List;

/** Gathers the tables and join conditions of one FROM. */
abstract class FromParts {
    final List<From.Source> sources = new ArrayList<>();
    final List<Expr> conditions = new ArrayList<>();
    final List<String> using = new ArrayList<>();
    boolean natural;

    final From from() {
        return new From(sources, conditions, using, natural);
    }

    /** Those that a change may write. */
    final List<From.Table> tables() {
        return sources.stream()
                .filter(From.Table.class::isInstance)
                .map(From.Table.class::cast)
                .toList();
    }
}
