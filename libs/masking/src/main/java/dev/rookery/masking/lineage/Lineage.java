package dev.rookery.masking.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.masking.catalog.Definition;
import dev.rookery.masking.model.Expr;
import dev.rookery.masking.model.From;
import dev.rookery.masking.model.Parsed;
import dev.rookery.masking.model.Query;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.masking.value.Refusals;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Dialect;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows each output column of a query to its sources, and refuses what would give a protected value away. */
public final class Lineage {
    private final Trace trace;
    private final Tables tables;
    private final Parsed parsed;
    private final @Nullable Definition view;
    private final Map<Definition, Relation> views;
    private final ExprLineage exprs;
    private final Dialect dialect;
    private @Nullable CommonTables commonTables;

    private Lineage(
            Trace trace, Tables tables, Parsed parsed, @Nullable Definition view, Map<Definition, Relation> views) {
        this.trace = trace;
        this.tables = tables;
        this.parsed = parsed;
        this.view = view;
        this.views = views;
        dialect = trace.terms().dialect();
        exprs = new ExprLineage(trace, tables, this::subquery, view != null, parsed.strayWords());
    }

    /** @throws Unreadable if the query cannot be followed */
    public static Relation of(Parsed parsed, Tables tables, Trace trace) {
        return new Lineage(trace, tables, parsed, null, new HashMap<>()).query(parsed.query(), null, List.of());
    }

    /** The columns of a stored table or view, if there is one of this name. */
    public static Optional<Relation> ofStored(List<String> name, Tables tables, Trace trace) {
        Parsed nothing = new Parsed(new Query.Values(List.of()), Set.of());
        return tables.find(name).map(new Lineage(trace, tables, nothing, null, new HashMap<>())::stored);
    }

    private Relation subquery(Query query, Scope outer) {
        return query(query, outer, List.of());
    }

    /** @param order of enclosing parentheses, which servers apply as if it stood inside */
    private Relation query(Query query, @Nullable Scope outer, List<Expr> order) {
        trace.step();
        return switch (query) {
            case Query.Select select -> select(select, outer, order);
            case Query.With with -> with(with, outer, order);
            case Query.Change change -> change(change, outer);
            case Query.SetOperation operation -> sorted(setOperation(operation, outer), outer, order);
            case Query.Values values -> sorted(values(values, outer), outer, order);
            case Query.Sorted(Query body, List<Expr> own, List<Expr> limits) -> {
                for (Expr limit : limits) {
                    exprs.allow(exprs.value(limit, Scope.within(outer, false)), Taint.Level.HIDDEN, "the limit");
                }
                yield query(
                        body,
                        outer,
                        order.isEmpty()
                                ? own
                                : Stream.concat(own.stream(), order.stream()).toList());
            }
        };
    }

    private Relation with(Query.With with, @Nullable Scope outer, List<Expr> order) {
        CommonTables own = new CommonTables(
                commonTables,
                with,
                dialect,
                (query, seen) -> seeing(
                        seen,
                        () -> exprs.inCommonTable(() -> query(query, exprs.bindsAtUse() ? null : outer, List.of()))));
        own.followAll();
        return seeing(own, () -> query(with.body(), outer, order));
    }

    private Relation seeing(CommonTables visible, Supplier<Relation> work) {
        CommonTables before = commonTables;
        commonTables = visible;
        try {
            return work.get();
        } finally {
            commonTables = before;
        }
    }

    private Relation change(Query.Change change, @Nullable Scope outer) {
        for (From.Table table : change.written()) {
            Optional<Tables.Table> target = tables.find(table.name());
            if (target.isPresent() && target.get().definition().isSystem()) {
                throw Refusals.of("the statement changes one of the server's own tables", "Use DDL instead.");
            }
            // The table that is changed is the stored one, whatever WITH says.
            if (target.isPresent()
                    && isCommon(table.name())
                    && stored(target.get()).all().isProtected()) {
                throw new Unreadable("`" + table.name().getLast() + "` is both a common table and a stored one");
            }
            trace.touch(table(table.name()).all());
            if (target.isPresent() && tables.hasTriggers(target.get().definition())) {
                trace.unseenCode("changing `" + table.name().getLast() + "` can run a trigger");
            }
        }
        Relation returned = query(change.effect(), outer, List.of());
        // Servers differ in which of several tables a star returns.
        return change.written().size() == 1
                ? returned
                : new Relation(returned.fields(), List.of(), returned.rest(), false);
    }

    private Relation setOperation(Query.SetOperation operation, @Nullable Scope outer) {
        Relation result = query(operation.terms().getFirst(), outer, List.of());
        for (Query term : operation.terms().subList(1, operation.terms().size())) {
            result = union(result, query(term, outer, List.of()));
        }
        if (operation.comparesRows()) {
            exprs.compareRows(result);
        }
        return result;
    }

    private static Relation union(Relation first, Relation other) {
        boolean aligned = first.ordered()
                && other.ordered()
                && first.fields().size() == other.fields().size();
        List<Field> fields = new ArrayList<>();
        for (Field field : first.fields()) {
            fields.add(field.with(field.taint().or(aligned ? other.at(fields.size()) : other.all())));
        }
        Taint rest = first.rest();
        return new Relation(fields, List.of(), rest == null ? null : rest.or(other.all()), first.ordered());
    }

    private Relation values(Query.Values values, @Nullable Scope outer) {
        Scope scope = Scope.within(outer, false);
        List<Field> fields = new ArrayList<>();
        for (List<Expr> row : values.rows()) {
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) instanceof Expr.Star) {
                    throw new Unreadable("a row of VALUES holds a star");
                }
                Taint taint = exprs.value(row.get(i), scope);
                if (i == fields.size()) {
                    fields.add(new Field("", List.of("column" + (i + 1)), taint));
                } else {
                    fields.set(i, fields.get(i).with(fields.get(i).taint().or(taint)));
                }
            }
        }
        return Relation.of(fields);
    }

    /** The keys of a set operation name its outputs, and in SQLite may repeat an expression of any branch. */
    private Relation sorted(Relation rows, @Nullable Scope outer, List<Expr> order) {
        Scope scope = Scope.within(outer, false);
        scope.sources().add(new Scope.Bound("", new Relation(rows.fields(), List.of(), rows.all(), false)));
        for (Expr key : order) {
            exprs.allow(key(key, scope.madePorous(), rows), Taint.Level.HIDDEN, "sorting");
        }
        return rows;
    }

    private Relation select(Query.Select select, @Nullable Scope outer, List<Expr> order) {
        Scope scope = Scope.within(outer, dialect == Dialect.CLICKHOUSE);
        from(select, scope);
        Relation outputs = outputs(select, scope);
        // In ClickHouse an alias counts everywhere, also before it.
        for (boolean stable = !scope.outputsToo(); !stable; ) {
            Relation before = outputs;
            outputs = outputs(select, scope);
            stable = outputs.isLike(before);
        }
        joins(select.from(), scope);
        select.where().forEach(condition -> exprs.condition(condition, scope));
        Scope late = scope.withOutputs();
        select.having().forEach(condition -> exprs.condition(condition, late.madePorous()));
        for (Expr key : select.groups()) {
            exprs.allow(key(key, scope, outputs), Taint.Level.BARE, "grouping by an expression");
        }
        for (Expr key : select.distinctOn()) {
            exprs.allow(key(key, late, outputs), Taint.Level.BARE, "grouping by an expression");
        }
        for (Expr key : order) {
            exprs.allow(key(key, late, outputs), Taint.Level.HIDDEN, "sorting");
        }
        // Rows leave the server in the order of a window.
        for (int i = 0; i < scope.windows().size(); i++) {
            Expr.Window window = scope.windows().get(i);
            window.partition().forEach(key -> exprs.allow(exprs.value(key, late), Taint.Level.BARE, "the window"));
            window.order().forEach(key -> exprs.allow(exprs.value(key, late), Taint.Level.HIDDEN, "sorting a window"));
        }
        if (select.distinct()) {
            exprs.compareRows(outputs);
        }
        return outputs;
    }

    /** A number is a position in the select list, on some servers also in parentheses or with a sign or collation. */
    private Taint key(Expr key, Scope scope, Relation outputs) {
        if (key instanceof Expr.Literal(int position) && position > 0) {
            return outputs.at(position - 1);
        }
        return mayBePosition(key) ? outputs.all() : exprs.value(key, scope);
    }

    private static boolean mayBePosition(Expr key) {
        return switch (key) {
            case Expr.Literal(int position) -> position != 0;
            case Expr.Operation(List<Expr> operands) -> operands.size() == 1 && mayBePosition(operands.getFirst());
            case Expr.Wrapper(String label, List<Expr> operands) ->
                operands.size() == 1 && mayBePosition(operands.getFirst());
            case Expr.Call(String name, List<Expr> arguments) ->
                Functions.isTransparent(name)
                        && arguments.stream().anyMatch(Lineage::mayBePosition)
                        && arguments.stream().allMatch(other -> other instanceof Expr.Literal || mayBePosition(other));
            default -> false;
        };
    }

    private Relation outputs(Query.Select select, Scope scope) {
        List<Field> fields = new ArrayList<>();
        Taint rest = null;
        boolean ordered = true;
        List<Field> earlier = List.copyOf(scope.outputs());
        for (Query.Item item : select.items()) {
            if (item.value() instanceof Expr.Star(String table)) {
                List<Scope.Bound> sources = table.isEmpty() ? scope.sources() : scope.named(table);
                if (!table.isEmpty() && (sources.size() != 1 || !isOnlyMeaning(table, sources.getFirst(), scope))) {
                    sources = List.of(new Scope.Bound("", Relation.open(exprs.value(item.value(), scope))));
                }
                for (Scope.Bound source : sources) {
                    trace.touch(source.relation().all());
                    fields.addAll(source.relation().fields());
                    rest = Relation.either(rest, source.relation().rest());
                    ordered &= source.relation().ordered();
                }
                // Servers differ in where they put the columns that a join merges.
                ordered &= !table.isEmpty()
                        || (select.from().using().isEmpty() && !select.from().natural());
            } else {
                fields.add(output(item, scope));
                scope.outputs().add(fields.getLast());
            }
        }
        scope.outputs().subList(0, earlier.size()).clear();
        fields.forEach(this::checkStray);
        if (dialect == Dialect.SQLITE && rest != null && rest.isProtected()) {
            // Of two columns with one name SQLite takes the first, and that may be one whose name is not known.
            Taint unnamed = rest.derived();
            fields.replaceAll(field -> field.with(field.taint().or(unnamed)));
        }
        return new Relation(fields, List.of(), rest, ordered);
    }

    private static boolean isOnlyMeaning(String table, Scope.Bound source, Scope scope) {
        return source.alias().equals(table) || scope.outer() == null;
    }

    private Field output(Query.Item item, Scope scope) {
        Taint taint = exprs.value(item.value(), scope);
        if (!item.alias().isEmpty()) {
            return Field.named(item.alias(), taint);
        }
        return item.value() instanceof Expr.Name(List<String> parts)
                ? Field.named(parts.getLast(), taint)
                : new Field("", exprs.madeUpNames(item.value()), taint);
    }

    private void from(Query.Select select, Scope scope) {
        List<From.Source> sources = select.from().sources();
        Relation[] relations = new Relation[sources.size()];
        // Those that can see their neighbours come last.
        for (boolean lateral : new boolean[] {false, true}) {
            for (int i = 0; i < relations.length; i++) {
                From.Source source = sources.get(i);
                if (isLateral(source) == lateral) {
                    relations[i] = source(source, select, scope).renamed(source.columns());
                    relations[i].fields().forEach(this::checkStray);
                    scope.sources().add(new Scope.Bound(alias(source), relations[i]));
                }
            }
        }
        for (int i = 0; i < relations.length; i++) {
            scope.sources().set(i, new Scope.Bound(alias(sources.get(i)), relations[i]));
            checkStray(Field.named(
                    alias(sources.get(i)), parsed.strayWords().isEmpty() ? Taint.CLEAR : relations[i].all()));
        }
    }

    private static boolean isLateral(From.Source source) {
        return source instanceof From.TableCall || (source instanceof From.Derived derived && derived.lateral());
    }

    private static String alias(From.Source source) {
        return switch (source) {
            case From.Table table when table.alias().isEmpty() -> table.name().getLast();
            case From.TableCall call
            when call.alias().isEmpty() -> Functions.last(call.call().name());
            default -> source.alias();
        };
    }

    private Relation source(From.Source source, Query.Select select, Scope scope) {
        return switch (source) {
            case From.Table table -> {
                Relation columns = table(table.name());
                if (scope.outer() != null && exprs.bindsAtUse() && (isCommon(table.name()) || isView(table.name()))) {
                    exprs.requireNoCapture(scope.outer());
                }
                yield columns;
            }
            case From.Given given -> Relation.open(Taint.CLEAR);
            case From.Derived derived ->
                query(derived.query(), derived.lateral() ? scope.madePorous() : scope.outer(), List.of());
            case From.TableCall call -> {
                Taint taint = exprs.call(call.call(), argumentScope(select, scope), true);
                if (call.complete()) {
                    yield Relation.of(call.columns().stream()
                            .map(column -> Field.named(column, taint))
                            .toList());
                }
                yield Relation.open(trace.touch(taint));
            }
        };
    }

    /** In SQLite the arguments also see the select list and later functions, whose taint is not known yet. */
    private Scope argumentScope(Query.Select select, Scope scope) {
        if (dialect != Dialect.SQLITE) {
            return scope.madePorous();
        }
        Scope early = Scope.within(scope.outer(), false);
        early.sources().addAll(scope.sources());
        select.from().sources().stream()
                .sorted(Comparator.comparing(Lineage::isLateral))
                .skip(scope.sources().size() + 1L)
                .map(Lineage::alias)
                .forEach(later -> early.sources()
                        .add(new Scope.Bound(
                                later, Relation.open(Taint.unknown("`" + later + "` is used before it is made")))));
        select.items().stream()
                .filter(item -> !item.alias().isEmpty())
                .forEach(item -> early.outputs()
                        .add(Field.named(
                                item.alias(), Taint.unknown("`" + item.alias() + "` is used before it is made"))));
        return early.madePorous();
    }

    private void joins(From from, Scope scope) {
        from.conditions().forEach(condition -> exprs.condition(condition, scope.madePorous()));
        for (String name : from.using()) {
            Relation.Match match = scope.inSources(name, Field.fold(name));
            exprs.join(requireNonNullElse(Relation.either(match.sure(), match.maybe()), Taint.CLEAR));
        }
        if (!from.natural()) {
            return;
        }
        for (Scope.Bound one : scope.sources()) {
            for (Scope.Bound other : scope.sources()
                    .subList(scope.sources().indexOf(one) + 1, scope.sources().size())) {
                natural(one.relation(), other.relation());
                natural(other.relation(), one.relation());
            }
        }
    }

    private void natural(Relation one, Relation other) {
        boolean namesInDoubt = one.rest() != null
                || one.fields().stream().anyMatch(field -> field.name().isEmpty());
        if (namesInDoubt) {
            exprs.join(one.all().or(other.all()));
        }
        for (Field field : one.fields()) {
            Taint same = other.match(field.name(), Field.fold(field.name())).sure();
            if (same != null) {
                exprs.join(same.or(field.taint()));
            }
        }
    }

    private boolean isCommon(List<String> name) {
        return name.size() == 1
                && commonTables != null
                && commonTables.find(name.getFirst()).isPresent();
    }

    private boolean isView(List<String> name) {
        return findStored(name)
                .filter(table -> table.definition().has(Definition.Trait.VIEW))
                .isPresent();
    }

    private Relation table(List<String> name) {
        Optional<CommonTables.Found> common =
                name.size() == 1 && commonTables != null ? commonTables.find(name.getFirst()) : Optional.empty();
        if (common.isPresent() && common.get().exact()) {
            return common.get().relation();
        }
        Optional<Tables.Table> table = findStored(name);
        if (common.isPresent()) {
            return table.isPresent()
                    ? CommonTables.ambiguous(name.getFirst())
                    : common.get().relation();
        }
        return table.map(this::stored)
                .orElseGet(() -> Relation.open(
                        trace.touch(Taint.unknown("`%.200s` is not a known table".formatted(String.join(".", name))))));
    }

    private Optional<Tables.Table> findStored(List<String> name) {
        boolean atHome = view != null && name.size() == 1 && !view.home().isEmpty();
        return tables.find(atHome ? List.of(requireNonNull(view).home(), name.getFirst()) : name)
                // In MariaDB a temporary table hides a stored one from us, but not from a view.
                .filter(found -> view == null || !found.definition().has(Definition.Trait.SHADOWS));
    }

    private Relation stored(Tables.Table table) {
        Definition definition = table.definition();
        if (!definition.has(Definition.Trait.VIEW)) {
            return table.columns();
        }
        Relation known = views.get(definition);
        if (known == null) {
            // A view that is met again while it is followed leads in a circle.
            views.put(definition, Relation.open(Taint.unknown("the view `" + definition.name() + "` uses itself")));
            known = view(table);
            views.put(definition, known);
        }
        return known;
    }

    private Relation view(Tables.Table table) {
        Relation body;
        try {
            Parsed query = tables.query(table.definition());
            body = new Lineage(trace, tables, query, table.definition(), views).query(query.query(), null, List.of());
        } catch (Unreadable e) {
            body = Relation.open(trace.unseenCode("the view `%s` cannot be followed (%s)"
                    .formatted(table.definition().name(), e.getMessage())));
        }
        Relation own = table.columns();
        boolean aligned = body.ordered() && body.fields().size() == own.fields().size();
        List<Field> fields = new ArrayList<>();
        for (Field field : own.fields()) {
            Taint source =
                    aligned ? body.at(fields.size()) : body.ordered() ? body.all() : unaligned(body, field, table);
            fields.add(field.with(
                    source.isProtected() && field.taint().isProtected()
                            ? source.or(field.taint())
                            : field.taint().isProtected() ? field.taint() : source));
        }
        return new Relation(fields, List.of(), own.rest(), own.ordered());
    }

    private static Taint unaligned(Relation body, Field field, Tables.Table table) {
        return table.definition().has(Definition.Trait.RENAMES) ? body.all() : body.labelled(field.name());
    }

    /** A net under the library's parser: the name of a protected column must not have passed for a keyword. */
    private void checkStray(Field field) {
        if (field.taint().isProtected()
                && parsed.strayWords().contains(field.name().toLowerCase(Locale.ROOT))) {
            throw new Unreadable("`" + field.name() + "` stands where it cannot be followed");
        }
    }
}
