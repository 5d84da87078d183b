package dev.rookery.masking.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.catalog.Definitions;
import dev.rookery.masking.model.Expr;
import dev.rookery.masking.model.Query;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Dialect;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The taint of expressions, and the rules on where a protected value may decide anything. */
final class ExprLineage {
    private static final Set<String> KEYWORD_VALUES = Set.of("""
            true false default current_date current_time current_timestamp localtime localtimestamp current_user
            session_user system_user user current_role current_schema current_catalog""".split("\\s+"));
    private static final Set<String> DATE_PARTS = Set.of("""
            year yy yyyy quarter qq month mm dayofyear day dd week wk iso_week weekday dw hour hh minute mi second ss
            millisecond ms microsecond nanosecond""".split("\\s+"));

    private final Trace trace;
    private final Tables tables;
    private final BiFunction<Query, Scope, Relation> subqueries;
    private final boolean inView;
    private final Set<String> strayWords;
    private int commonTableDepth;
    private final IdentityHashMap<Expr.Subquery, Relation> seen = new IdentityHashMap<>(4);

    /** @param inView the caller did not write it and cannot vary it, so nothing in it is refused */
    ExprLineage(
            Trace trace,
            Tables tables,
            BiFunction<Query, Scope, Relation> subqueries,
            boolean inView,
            Set<String> strayWords) {
        this.strayWords = strayWords;
        this.trace = trace;
        this.tables = tables;
        this.subqueries = subqueries;
        this.inView = inView;
    }

    Taint value(Expr expr, Scope scope) {
        trace.step();
        return trace.touch(
                switch (expr) {
                    case Expr.Literal literal -> Taint.CLEAR;
                    case Expr.Name(List<String> parts) -> name(parts, scope);
                    case Expr.Star(String table) -> star(table, scope);
                    case Expr.Variable variable -> variable();
                    case Expr.Call call -> call(call, scope, false);
                    case Expr.Operation(List<Expr> operands) -> computed(operands, scope);
                    case Expr.Wrapper wrapper -> computed(wrapper.operands(), scope);
                    case Expr.Logic(List<Expr> operands) -> computed(operands, scope);
                    case Expr.Equal(Expr left, List<Expr> right) ->
                        value(left, scope).or(computed(right, scope)).derived();
                    case Expr.IsNull(Expr operand) -> value(operand, scope).derived();
                    case Expr.Count(List<Expr> arguments) -> count(arguments, scope);
                    case Expr.Subquery subquery -> subquery(subquery, scope);
                    case Expr.Exists(Query query) -> {
                        trace.touch(subqueries.apply(query, scope).all());
                        yield Taint.CLEAR;
                    }
                    case Expr.Window window -> {
                        scope.windows().add(window);
                        yield Taint.CLEAR;
                    }
                    case Expr.Store(List<Expr> values) -> {
                        Taint stored = computed(values, scope);
                        require(!stored.isProtected(), () -> Refusals.copy(stored));
                        yield stored;
                    }
                });
    }

    /** SQLite and ClickHouse read a common table or view as if its text stood where it is used. */
    boolean bindsAtUse() {
        return trace.terms().dialect() == Dialect.SQLITE || trace.terms().dialect() == Dialect.CLICKHOUSE;
    }

    Relation inCommonTable(Supplier<Relation> body) {
        commonTableDepth++;
        try {
            return body.get();
        } finally {
            commonTableDepth--;
        }
    }

    /** @param outer of a subquery that uses a common table or a view */
    void requireNoCapture(Scope outer) {
        for (List<String> parts : trace.looseNames()) {
            String column = parts.getLast();
            Relation.Match match = parts.size() == 1
                    ? new Relation.Match(outer.unqualified(column), null, false)
                    : outer.qualified(parts.get(parts.size() - 2), column, true);
            Taint captured = Relation.either(match.sure(), match.maybe());
            if (captured != null && captured.isProtected()) {
                throw new Unreadable("`%.200s` may be a column of the query around it".formatted(column));
            }
        }
    }

    /** A condition decides which rows come back, and that is in plain sight. */
    void condition(Expr expr, Scope scope) {
        switch (expr) {
            case Expr.Logic(List<Expr> operands) -> operands.forEach(operand -> condition(operand, scope));
            case Expr.IsNull(Expr operand) -> allow(value(operand, scope), Taint.Level.MIXED, "the condition");
            case Expr.Equal(Expr left, List<Expr> right) -> {
                Taint one = value(left, scope);
                for (Expr other : right) {
                    compare(one, isGiven(left), value(other, scope), isGiven(other));
                }
            }
            default -> allow(value(expr, scope), Taint.Level.HIDDEN, "the condition");
        }
    }

    /** For USING and NATURAL: {@code joined} is the taint of all columns of one name. */
    void join(Taint joined) {
        allow(trace.touch(joined), Taint.Level.BARE, "a join with a column that is not protected");
    }

    /** For DISTINCT, UNION, INTERSECT and EXCEPT. */
    void compareRows(Relation rows) {
        Stream.concat(rows.fields().stream().map(Field::taint), Stream.ofNullable(rows.rest()))
                .forEach(taint -> {
                    allow(
                            taint,
                            Taint.Level.MIXED,
                            "comparing rows (DISTINCT, or a set operation other than UNION ALL)");
                    require(taint.level() != Taint.Level.MIXED || !isStrict(), () -> Refusals.guess(taint));
                });
    }

    void allow(Taint taint, Taint.Level most, String use) {
        require(taint.atMost(most), () -> Refusals.spelling(use, taint));
    }

    /** @param asTable it stands in FROM */
    Taint call(Expr.Call call, Scope scope, boolean asTable) {
        String name = call.name();
        if (Functions.spreads(name)) {
            throw new Unreadable("`" + name + "` stands for several columns");
        }
        if (!inView) {
            Functions.refuseIfItRunsSql(name);
        }
        Definitions.Behaviour behaviour = tables.function(name, asTable);
        Taint arguments;
        if (Functions.unpacks(name) && behaviour != Definitions.Behaviour.UNSEEN) {
            arguments = Taint.CLEAR;
            for (Expr argument : call.arguments()) {
                arguments = arguments.or(packed(argument, scope)).derived();
            }
        } else {
            arguments = computed(call.arguments(), scope);
            if (asTable || behaviour == Definitions.Behaviour.ROWS || Functions.givesRows(name)) {
                allow(arguments, Taint.Level.HIDDEN, "the number of rows from `" + name + "`");
            }
        }
        Taint given = arguments;
        require(!given.isProtected() || !Functions.keepsArgument(name), () -> Refusals.copy(given));
        if (behaviour != Definitions.Behaviour.UNSEEN) {
            return given;
        }
        require(
                !given.isProtected() || !trace.terms().writable(),
                () -> Refusals.of(
                        "`%s` could store its argument, and %s".formatted(name, given.cause()),
                        "Use db.query, which cannot write."));
        return trace.unseenCode("`" + name + "` is not a built-in function whose sources are known");
    }

    /** The names under which a server may label an expression that has no alias. */
    List<String> madeUpNames(Expr expr) {
        return switch (expr) {
            case Expr.Name(List<String> parts) -> List.of(Field.fold(parts.getLast()));
            case Expr.Count count -> List.of("count");
            case Expr.Call call ->
                Functions.isTransparent(call.name()) && !call.arguments().isEmpty()
                        ? madeUpNames(call.arguments().getFirst())
                        : List.of(Functions.last(call.name()));
            case Expr.Wrapper(String label, List<Expr> operands) ->
                Stream.concat(Stream.of(Field.fold(label)), madeUpNames(operands.getFirst()).stream())
                        .toList();
            case Expr.Subquery subquery ->
                requireNonNull(seen.get(subquery)).fields().stream()
                        .flatMap(field -> field.keys().stream())
                        .toList();
            default -> List.of();
        };
    }

    /** What is unpacked must not have a number of members that depends on a protected value. */
    private Taint packed(Expr expr, Scope scope) {
        List<Expr> members = switch (expr) {
            case Expr.Call call
            when Functions.packs(call.name()) && tables.function(call.name(), false) == Definitions.Behaviour.PLAIN ->
                call.arguments();
            case Expr.Wrapper(String type, List<Expr> operands) when type.matches("(?i)jsonb?") -> operands;
            default -> List.of();
        };
        if (members.isEmpty()) {
            Taint taint = value(expr, scope);
            boolean wholeRow = expr instanceof Expr.Name(List<String> parts)
                    && scope.inSources(parts.getLast(), Field.fold(parts.getLast()))
                                    .sure()
                            == null
                    && !scope.named(parts.getLast()).isEmpty();
            allow(taint, wholeRow ? Taint.Level.DERIVED : Taint.Level.MIXED, "the number of unpacked rows");
            return taint;
        }
        return members.stream().map(member -> packed(member, scope)).reduce(Taint.CLEAR, Taint::or);
    }

    private void compare(Taint one, boolean oneIsGiven, Taint other, boolean otherIsGiven) {
        Taint both = one.or(other);
        if ((oneIsGiven && !one.isProtected()) || (otherIsGiven && !other.isProtected())) {
            allow(both, Taint.Level.MIXED, "the condition");
            require(!both.isProtected() || !isStrict(), () -> Refusals.guess(both));
        } else {
            allow(both, Taint.Level.BARE, "a comparison with anything but a given value or a protected column");
        }
    }

    private static boolean isGiven(Expr expr) {
        return expr instanceof Expr.Literal || expr instanceof Expr.Variable;
    }

    private Taint computed(List<Expr> operands, Scope scope) {
        Taint all = Taint.CLEAR;
        for (Expr operand : operands) {
            all = all.or(value(operand, scope));
        }
        return all.derived();
    }

    private Taint count(List<Expr> arguments, Scope scope) {
        Taint all = Taint.CLEAR;
        for (Expr argument : arguments) {
            Taint counted = value(argument, scope);
            all = counted.atMost(isStrict() ? Taint.Level.BARE : Taint.Level.MIXED) ? all : all.or(counted);
        }
        return all.derived();
    }

    private Taint subquery(Expr.Subquery subquery, Scope scope) {
        Relation rows = subqueries.apply(subquery.query(), scope);
        seen.put(subquery, rows);
        return rows.fields().size() == 1 ? rows.at(0) : rows.all();
    }

    private Taint variable() {
        String cause = "a variable can hold anything";
        return trace.terms().variablesInDoubt()
                ? Taint.unknown(cause + " once a routine or trigger has run")
                : new Taint(Taint.Level.HIDDEN, cause, true);
    }

    private Taint star(String table, Scope scope) {
        requireNotLost(table, () -> !scope.named(table).isEmpty());
        return table.isEmpty()
                ? scope.sources().stream()
                        .map(source -> source.relation().all())
                        .reduce(Taint.CLEAR, Taint::or)
                : requireNonNullElse(scope.wholeRow(table), notFound(List.of(table)));
    }

    private Taint name(List<String> parts, Scope scope) {
        String column = parts.getLast();
        Dialect dialect = trace.terms().dialect();
        if ((inView || commonTableDepth > 0) && bindsAtUse() && !scope.settles(parts)) {
            trace.looseNames().add(parts);
        }
        if (parts.size() == 1) {
            requireNotLost(column, () -> isNear(column, scope));
            Taint found = scope.unqualified(column);
            if (found != null) {
                return found;
            }
            String key = Field.fold(column);
            boolean keyword =
                    KEYWORD_VALUES.contains(key) || (dialect == Dialect.SQLSERVER && DATE_PARTS.contains(key));
            return keyword ? Taint.CLEAR : notFound(parts);
        }
        String table = parts.get(parts.size() - 2);
        requireNotLost(table, () -> !scope.named(table).isEmpty());
        requireNotLost(column, () -> !scope.named(table).isEmpty());
        Relation.Match match = scope.qualified(table, column, parts.size() > 2);
        Taint found = Relation.either(match.sure(), match.maybe());
        if (dialect == Dialect.POSTGRESQL
                && !match.exact()
                && (tables.function(column, false) == Definitions.Behaviour.UNSEEN || tables.takesRow(column))) {
            // PostgreSQL reads t.f as f(t).
            return call(new Expr.Call(column, List.of(new Expr.Star(table))), scope, false);
        }
        if (dialect == Dialect.CLICKHOUSE) {
            // There the name may be a part of a tuple, or a column with a dot in it.
            for (String whole : List.of(parts.getFirst(), parts.get(1), String.join(".", parts))) {
                Taint owner = scope.inSources(whole, Field.fold(whole)).sure();
                found = owner == null || whole.equals(column) ? found : Relation.either(found, owner.derived());
            }
        }
        return found == null ? notFound(parts) : found;
    }

    /** The library takes some aliases for keywords, and a use of one would then be looked up further out. */
    private void requireNotLost(String name, BooleanSupplier isNear) {
        if (strayWords.contains(name.toLowerCase(Locale.ROOT)) && !isNear.getAsBoolean()) {
            throw new Unreadable("`%.200s` is both a name and a keyword".formatted(name));
        }
    }

    private boolean isNear(String column, Scope scope) {
        String key = Field.fold(column);
        Relation.Match match =
                scope.inSources(column, key).and(Relation.of(scope.outputs()).match(column, key));
        return trace.terms().dialect() == Dialect.POSTGRESQL ? match.exact() : match.sure() != null;
    }

    private static Taint notFound(List<String> parts) {
        return Taint.unknown("`%.200s` is not a known column".formatted(String.join(".", parts)));
    }

    private boolean isStrict() {
        return trace.terms().rules().strict();
    }

    private void require(boolean allowed, Supplier<RookeryException> refusal) {
        if (!allowed && !inView) {
            throw refusal.get();
        }
    }
}
