package dev.rookery.masking.parse;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.masking.model.Expr;
import dev.rookery.masking.model.From;
import dev.rookery.masking.model.Query;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.sql.Dialect;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.EqualsTo;
import net.sf.jsqlparser.expression.operators.relational.ParenthesedExpressionList;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.delete.Delete;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.insert.InsertConflictAction;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.LateralSubSelect;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.TableFunction;
import net.sf.jsqlparser.statement.select.TableStatement;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import org.jspecify.annotations.Nullable;

/** The model of a statement, from the library's tree. A clause that is not named here makes it unreadable. */
final class LibraryReader {
    private static final String OF_ANY_QUERY =
            "withItemsList limit offset fetch orderByElements forUpdateTables wait alias ";

    private final LibraryNames names;
    private final Dialect dialect;
    private final LibraryExpressions exprs;

    LibraryReader(LibraryNames names, Dialect dialect) {
        this.names = names;
        this.dialect = dialect;
        exprs = new LibraryExpressions(names, this);
    }

    Query statement(Object statement) {
        return switch (statement) {
            case Select select -> query(select);
            case Insert insert -> with(insert.getWithItemsList(), insert(insert));
            case Update update -> with(update.getWithItemsList(), update(update));
            case Delete delete -> with(delete.getWithItemsList(), delete(delete));
            case null, default -> throw new Unreadable("this kind of statement cannot be followed");
        };
    }

    Query query(Select select) {
        List<Expr> limits = new ArrayList<>();
        Query body = switch (select) {
            case PlainSelect plain -> {
                limits.addAll(exprs.optional(plain.getTop()));
                yield select(plain);
            }
            case ParenthesedSelect inner -> {
                LibraryNodes.requireOnly(inner, OF_ANY_QUERY + "select prefix");
                yield query(inner.getSelect());
            }
            case SetOperationList list -> {
                LibraryNodes.requireOnly(list, OF_ANY_QUERY + "selects operations");
                yield new Query.SetOperation(
                        list.getSelects().stream().map(this::query).toList(),
                        list.getOperations().stream()
                                .anyMatch(operation ->
                                        !operation.toString().strip().equalsIgnoreCase("UNION ALL")));
            }
            case Values values -> values(values);
            case TableStatement table -> {
                LibraryNodes.requireOnly(table, OF_ANY_QUERY + "table");
                yield Query.Select.of(
                        List.of(new Query.Item(new Expr.Star(""), "")),
                        new Sources().add(table.getTable(), null).from(),
                        List.of());
            }
            default -> throw new Unreadable("this kind of query cannot be followed");
        };
        if (select.getLimit() != null) {
            LibraryNodes.requireOnly(select.getLimit(), "rowCount offset");
        }
        Stream.of(select.getLimit(), select.getOffset(), select.getFetch())
                .forEach(limit -> limits.addAll(exprs.optional(limit)));
        List<Expr> order = exprs.all(select.getOrderByElements());
        return with(
                select.getWithItemsList(),
                order.isEmpty() && limits.isEmpty() ? body : new Query.Sorted(body, order, limits));
    }

    private Query values(Values values) {
        LibraryNodes.requireOnly(values, OF_ANY_QUERY + "expressions");
        List<? extends Expression> rows = values.getExpressions();
        if (rows instanceof ParenthesedExpressionList) {
            return new Query.Values(List.of(exprs.all(rows)));
        }
        return new Query.Values(rows.stream()
                .map(row -> row instanceof ParenthesedExpressionList<?> list ? exprs.all(list) : exprs.optional(row))
                .toList());
    }

    private Query with(@Nullable List<WithItem<?>> items, Query body) {
        if (items == null || items.isEmpty()) {
            return body;
        }
        List<Query.CommonTable> tables = new ArrayList<>();
        for (WithItem<?> item : items) {
            LibraryNodes.requireOnly(item, "statement alias withItemList");
            List<String> columns = requireNonNullElse(item.getWithItemList(), List.<SelectItem<?>>of()).stream()
                    .map(column -> names.take(column.toString()))
                    .toList();
            if (!(item.getParenthesedStatement() instanceof Select rows)) {
                throw new Unreadable("a change inside WITH cannot be followed");
            }
            tables.add(new Query.CommonTable(names.alias(item.getAlias()), columns, query(rows)));
        }
        return new Query.With(tables, items.stream().anyMatch(WithItem::isRecursive), body);
    }

    private Query select(PlainSelect select) {
        LibraryNodes.requireOnly(
                select,
                OF_ANY_QUERY
                        + "distinct selectItems fromItem joins preWhere where groupBy having qualify top windowDefinitions");
        names.take("select");
        List<Expr> where = new ArrayList<>(exprs.all(select.getWindowDefinitions()));
        where.addAll(exprs.optional(select.getPreWhere()));
        where.addAll(exprs.optional(select.getWhere()));
        List<Expr> having = new ArrayList<>(exprs.optional(select.getHaving()));
        having.addAll(exprs.optional(select.getQualify()));
        List<Expr> groups = new ArrayList<>();
        GroupByElement groupBy = select.getGroupBy();
        if (groupBy != null) {
            groups.addAll(exprs.all(groupBy.getGroupByExpressionList()));
            groupBy.getGroupingSets().forEach(set -> groups.addAll(exprs.all(set)));
        }
        List<Expr> distinctOn = select.getDistinct() == null
                ? List.of()
                : items(select.getDistinct().getOnSelectItems()).stream()
                        .map(Query.Item::value)
                        .toList();
        return new Query.Select(
                items(select.getSelectItems()),
                new Sources().add(select.getFromItem(), select.getJoins()).from(),
                where,
                groups,
                having,
                select.getDistinct() != null && distinctOn.isEmpty(),
                distinctOn);
    }

    private List<Query.Item> items(@Nullable List<SelectItem<?>> items) {
        return items == null ? List.of() : items.stream().map(this::item).toList();
    }

    private Query.Item item(SelectItem<?> item) {
        if (dialect == Dialect.SQLSERVER && item.getExpression() instanceof EqualsTo named) {
            // There "a = b" in a select list gives b the alias a, or assigns it.
            Expr value = exprs.of(named.getRightExpression());
            return named.getLeftExpression() instanceof Column alias
                    ? new Query.Item(value, names.take(alias.getColumnName()))
                    : new Query.Item(new Expr.Store(List.of(value)), "");
        }
        return new Query.Item(exprs.of(item.getExpression()), names.alias(item.getAlias()));
    }

    private Query insert(Insert insert) {
        LibraryNodes.requireOnly(
                insert, "withItemsList table columns select returningClause conflictTarget conflictAction");
        From.Table target = table(insert.getTable());
        exprs.all(insert.getColumns());
        Query rows = insert.getSelect() == null ? new Query.Values(List.of()) : query(insert.getSelect());
        // The rows do not see the target's columns, nor RETURNING those of the row that was to be inserted.
        List<Expr> effects = new ArrayList<>(List.of(new Expr.Store(List.of(new Expr.Subquery(rows)))));
        InsertConflictAction action = insert.getConflictAction();
        if (action != null) {
            if (insert.getConflictTarget() != null) {
                insert.getConflictTarget().getIndexColumnNames().forEach(names::take);
            }
            List<Expr> update = new ArrayList<>(exprs.optional(action.getWhereExpression()));
            update.add(assignments(action.getUpdateSets()));
            From.Source proposed = new From.Given("excluded", List.of());
            effects.add(new Expr.Exists(Query.Select.of(
                    List.of(), new From(List.of(target, proposed), List.of(), List.of(), false), update)));
        }
        From from = new From(List.of(target), List.of(), List.of(), false);
        return new Query.Change(List.of(target), Query.Select.of(items(insert.getReturningClause()), from, effects));
    }

    private Query update(Update update) {
        LibraryNodes.requireOnly(
                update, "withItemsList table where updateSets fromItem joins startJoins returningClause");
        Sources sources = new Sources()
                .add(update.getTable(), update.getStartJoins())
                .add(update.getFromItem(), update.getJoins());
        List<Expr> effects = new ArrayList<>(exprs.optional(update.getWhere()));
        effects.add(assignments(update.getUpdateSets()));
        return sources.change(items(update.getReturningClause()), effects);
    }

    private Query delete(Delete delete) {
        LibraryNodes.requireOnly(delete, "withItemsList table usingFromItemList joins where returningClause");
        Sources sources = new Sources().add(delete.getTable(), null);
        requireNonNullElse(delete.getUsingFromItemList(), List.<FromItem>of()).forEach(item -> sources.add(item, null));
        return sources.add(null, delete.getJoins())
                .change(items(delete.getReturningClause()), exprs.optional(delete.getWhere()));
    }

    private Expr assignments(@Nullable List<UpdateSet> sets) {
        List<Expr> values = new ArrayList<>();
        for (UpdateSet set : requireNonNullElse(sets, List.<UpdateSet>of())) {
            // A target is not read, but its subscript is.
            exprs.all(set.getColumns()).stream()
                    .filter(target -> !(target instanceof Expr.Name))
                    .forEach(values::add);
            values.addAll(exprs.all(set.getValues()));
        }
        return new Expr.Store(values);
    }

    private From.Table table(Table table) {
        LibraryNodes.requireOnly(table, "partItems partDelimiters alias mysqlHints sqlServerHints");
        return new From.Table(names.of(table), names.alias(table.getAlias()), names.columns(table.getAlias()));
    }

    private final class Sources extends FromParts {
        Query change(List<Query.Item> returned, List<Expr> effects) {
            return new Query.Change(tables(), Query.Select.of(returned, from(), effects));
        }

        Sources add(@Nullable FromItem first, @Nullable List<Join> joins) {
            if (first != null) {
                source(first, false);
            }
            for (Join join : requireNonNullElse(joins, List.<Join>of())) {
                LibraryNodes.requireOnly(join, "fromItem onExpressions usingColumns joinHint");
                if (join.isArray() || join.isAsOf()) {
                    throw new Unreadable("this kind of join cannot be followed");
                }
                source(join.getFromItem(), join.isApply());
                natural |= join.isNatural();
                conditions.addAll(exprs.all(join.getOnExpressions()));
                join.getUsingColumns().forEach(column -> using.add(names.take(column.getColumnName())));
            }
            return this;
        }

        private void source(FromItem item, boolean applied) {
            Alias alias = item.getAlias();
            switch (item) {
                case Table table -> sources.add(table(table));
                case Select select ->
                    sources.add(new From.Derived(
                            query(select),
                            applied || select instanceof LateralSubSelect,
                            names.alias(alias),
                            names.columns(alias)));
                case ParenthesedFromItem inner -> {
                    LibraryNodes.requireOnly(inner, "fromItem joins alias");
                    boolean alone = inner.getJoins() == null || inner.getJoins().isEmpty();
                    if (alias == null) {
                        add(inner.getFromItem(), inner.getJoins());
                    } else if (alone && inner.getFromItem() instanceof Select rows && rows.getAlias() == null) {
                        sources.add(new From.Derived(query(rows), applied, names.alias(alias), names.columns(alias)));
                    } else {
                        throw new Unreadable("an alias for tables in parentheses cannot be followed");
                    }
                }
                case TableFunction function -> sources.add(call(function));
                default -> throw new Unreadable("this kind of table cannot be followed");
            }
        }

        private From.Source call(TableFunction function) {
            LibraryNodes.requireOnly(function, "function alias prefix withClause");
            if (!(exprs.function(function.getFunction()) instanceof Expr.Call call)) {
                throw new Unreadable("this kind of table cannot be followed");
            }
            if (function.getWithClause() != null) {
                // ORDINALITY is also the name of the column that it adds.
                names.take(function.getWithClause());
            }
            String alias = names.alias(function.getAlias());
            List<String> columns = names.columns(function.getAlias());
            boolean oneColumn = dialect == Dialect.POSTGRESQL
                    && call.name().equals("generate_series")
                    && function.getWithClause() == null;
            return new From.TableCall(
                    call,
                    oneColumn,
                    alias,
                    oneColumn && columns.isEmpty() ? List.of(alias.isEmpty() ? call.name() : alias) : columns);
        }
    }
}
