package dev.rookery.masking.parse;

import dev.rookery.masking.model.Expr;
import dev.rookery.masking.model.From;
import dev.rookery.masking.model.Query;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The model of a statement, from the tree of Rookery's own parser. */
final class MariaDbReader {
    private final MariaDbExpressions exprs = new MariaDbExpressions(this::query);

    Query statement(Node root) {
        Node statement = root;
        while (statement.kind() == NodeKind.STATEMENT && statement.childCount() == 1) {
            if (statement.child(0).first() != statement.first()) {
                break;
            }
            statement = statement.child(0);
        }
        return switch (statement.kind()) {
            case QUERY -> query(statement);
            case CHANGE -> change(statement);
            case SET_STATEMENT -> settings(statement);
            case STATEMENT -> {
                if (statement.childCount() < 2 || !statement.child(1).keyword(0).equals("INTO")) {
                    throw new Unreadable("the statement is not a plain query");
                }
                yield stored(query(statement.child(0)));
            }
            default -> throw new Unreadable("the statement is not a query");
        };
    }

    private static Query stored(Query rows) {
        return Query.Select.of(List.of(), From.NOTHING, List.of(new Expr.Store(List.of(new Expr.Subquery(rows)))));
    }

    private Query settings(Node statement) {
        List<Expr> values = statement.all(NodeKind.SETTING).stream()
                .flatMap(setting -> setting.all(NodeKind.VALUE).stream())
                .flatMap(value -> exprs.operands(value).stream())
                // A lone name is the name of a mode.
                .filter(value -> !(value instanceof Expr.Name))
                .toList();
        return Query.Select.of(List.of(), From.NOTHING, List.of(new Expr.Store(values)));
    }

    private Query query(Node node) {
        switch (node.kind()) {
            case SUBQUERY -> {
                return query(node.child(0));
            }
            case VALUES -> {
                return new Query.Values(exprs.rows(node));
            }
            case SELECT -> {
                return select(node);
            }
            default -> {}
        }
        List<Query> terms = new ArrayList<>();
        List<Expr> order = new ArrayList<>();
        boolean comparesRows = false;
        boolean stores = false;
        for (Node part : node.parts()) {
            switch (part.kind()) {
                case SELECT, VALUES, SUBQUERY -> {
                    terms.add(query(part));
                    stores |= part.all(NodeKind.CLAUSE).stream()
                            .anyMatch(clause -> clause.keyword(0).equals("INTO"));
                }
                case SET_OPERATOR -> comparesRows |= !(part.has("UNION") && part.has("ALL"));
                // LIMIT takes only numbers and parameters.
                case CLAUSE -> order.addAll(part.keyword(0).equals("ORDER") ? exprs.operands(part) : List.of());
                case WITH -> {}
                default -> throw unexpected(part);
            }
        }
        Query body = terms.size() == 1 ? terms.getFirst() : new Query.SetOperation(terms, comparesRows);
        Query whole = with(node, order.isEmpty() ? body : new Query.Sorted(body, order, List.of()));
        return stores ? stored(whole) : whole;
    }

    private Query with(Node owner, Query body) {
        Node with = owner.find(NodeKind.WITH);
        if (with == null) {
            return body;
        }
        List<Query.CommonTable> tables = new ArrayList<>();
        for (Node table : with.all(NodeKind.COMMON_TABLE)) {
            if (table.has("CYCLE")) {
                throw new Unreadable("CYCLE compares values");
            }
            tables.add(
                    new Query.CommonTable(table.child(0).value(), columns(table), query(table.get(NodeKind.SUBQUERY))));
        }
        return new Query.With(tables, with.has("RECURSIVE"), body);
    }

    private Query select(Node select) {
        Sources sources = new Sources();
        List<Expr> where = new ArrayList<>();
        List<Expr> groups = new ArrayList<>();
        List<Expr> having = new ArrayList<>();
        for (Node clause : select.all(NodeKind.CLAUSE)) {
            switch (clause.keyword(0)) {
                case "FROM" -> sources.addAll(clause);
                case "WHERE" -> where.addAll(exprs.operands(clause));
                case "GROUP" -> groups.addAll(exprs.operands(clause));
                case "HAVING" -> having.addAll(exprs.operands(clause));
                case "WINDOW" -> where.add(exprs.windows(clause));
                case "INTO" -> {}
                default -> throw unexpected(clause);
            }
        }
        boolean distinct = select.has("DISTINCT") || select.has("UNIQUE");
        return new Query.Select(items(select), sources.from(), where, groups, having, distinct, List.of());
    }

    private List<Query.Item> items(Node list) {
        List<Query.Item> items = new ArrayList<>();
        for (Node item : list.all(NodeKind.SELECT_ITEM)) {
            Node alias = item.find(NodeKind.ALIAS);
            if (alias != null && alias.value().isEmpty()) {
                throw new Unreadable("an alias is empty");
            }
            if (item.has("*")) {
                items.add(new Query.Item(
                        new Expr.Star(
                                item.childCount() == 0
                                        ? ""
                                        : item.child(item.childCount() - 1).value()),
                        ""));
            } else {
                items.add(new Query.Item(exprs.at(item, 0), alias == null ? "" : alias.value()));
            }
        }
        return items;
    }

    private Query change(Node change) {
        Sources sources = new Sources();
        List<Expr> where = new ArrayList<>();
        List<Expr> order = new ArrayList<>();
        List<Query.Item> returned = new ArrayList<>();
        Query inserted = new Query.Values(List.of());
        for (Node part : change.parts()) {
            switch (part.kind()) {
                case TABLE_SOURCE, JOIN -> sources.add(part);
                case QUERY, SUBQUERY, VALUES -> {
                    inserted = query(part);
                    where.add(new Expr.Store(List.of(new Expr.Subquery(inserted))));
                }
                case CLAUSE -> {
                    switch (part.keyword(0)) {
                        case "FROM", "USING" -> sources.addAll(part);
                        case "SET" -> where.add(new Expr.Store(exprs.assigned(part)));
                        case "ON" -> {
                            Expr update = new Expr.Store(exprs.assigned(part));
                            where.add(new Expr.Exists(amidSources(inserted, update)));
                            // It may not see the common tables of the query.
                            where.addAll(inserted instanceof Query.Select ? List.of() : List.of(update));
                        }
                        case "WHERE" -> where.addAll(exprs.operands(part));
                        case "ORDER" -> order.addAll(exprs.operands(part));
                        case "RETURNING" -> returned.addAll(items(part));
                        case "LIMIT" -> {}
                        default -> throw unexpected(part);
                    }
                }
                case WITH, NAME -> {}
                // The columns that an INSERT fills; in any other change, part of a period.
                case COLUMN_REF ->
                    where.addAll(change.has("INSERT") || change.has("REPLACE") ? List.of() : List.of(exprs.of(part)));
                default -> where.add(new Expr.Store(List.of(exprs.of(part))));
            }
        }
        Query effect = new Query.Sorted(Query.Select.of(returned, sources.from(), where), order, List.of());
        return with(change, new Query.Change(sources.tables(), effect));
    }

    /** ON DUPLICATE KEY UPDATE sees the query's tables beside the target. In HAVING, too, a name counts as both. */
    private static Query amidSources(Query rows, Expr update) {
        return switch (rows) {
            case Query.With with -> new Query.With(with.tables(), with.recursive(), amidSources(with.body(), update));
            case Query.Sorted sorted -> amidSources(sorted.body(), update);
            case Query.SetOperation union ->
                new Query.SetOperation(
                        union.terms().stream()
                                .map(term -> amidSources(term, update))
                                .toList(),
                        false);
            case Query.Select select ->
                new Query.Select(List.of(), select.from(), List.of(), List.of(), List.of(update), false, List.of());
            default -> new Query.Values(List.of());
        };
    }

    private static List<String> columns(Node owner) {
        Node columns = owner.find(NodeKind.COLUMNS);
        return columns == null
                ? List.of()
                : columns.parts().stream().map(Node::value).toList();
    }

    private static Unreadable unexpected(Node part) {
        return new Unreadable("`%.40s` cannot be followed".formatted(part.text()));
    }

    private final class Sources extends FromParts {
        void addAll(Node owner) {
            owner.parts().forEach(this::add);
        }

        void add(Node part) {
            switch (part.kind()) {
                case TABLE_SOURCE -> sources.add(source(part));
                case JOIN -> {
                    natural |= part.has("NATURAL");
                    addAll(part);
                }
                case JOIN_CONDITION -> {
                    using.addAll(columns(part));
                    conditions.addAll(part.has("ON") ? exprs.operands(part) : List.of());
                }
                case NAME -> {}
                default -> throw unexpected(part);
            }
        }

        private From.Source source(Node source) {
            Node aliasNode = source.find(NodeKind.ALIAS);
            String alias = aliasNode == null ? "" : aliasNode.value();
            Node first = source.child(0);
            if (source.keyword(0).equals("JSON_TABLE") && first.kind() != NodeKind.TABLE_NAME) {
                List<String> columns =
                        source.all(NodeKind.NAME).stream().map(Node::value).toList();
                return new From.TableCall(
                        new Expr.Call("json_table", List.of(exprs.at(source, 2))), true, alias, columns);
            }
            // What is left is the time of FOR SYSTEM_TIME or FOR PORTION.
            source.parts().stream()
                    .skip(1)
                    .filter(part -> !Set.of(NodeKind.NAME, NodeKind.ALIAS, NodeKind.COLUMNS)
                            .contains(part.kind()))
                    .forEach(part -> conditions.add(new Expr.Store(List.of(exprs.of(part)))));
            if (IntStream.range(first.limit(), source.limit())
                    .anyMatch(token -> source.tokens().type(token) == TokenType.AT_NAME)) {
                conditions.add(new Expr.Variable());
            }
            return first.kind() == NodeKind.SUBQUERY
                    ? new From.Derived(query(first), false, alias, columns(source))
                    : new From.Table(MariaDbExpressions.names(first), alias, List.of());
        }
    }
}
