package dev.rookery.lsp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.lsp.Scope.Source;
import dev.rookery.lsp.Symbol.Kind;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Tells what each name in a document refers to. */
final class Resolver {
    private static final Set<NodeKind> CREATIONS = EnumSet.of(
            NodeKind.CREATE_TABLE,
            NodeKind.CREATE_VIEW,
            NodeKind.CREATE_SEQUENCE,
            NodeKind.CREATE_ROUTINE,
            NodeKind.CREATE_TRIGGER,
            NodeKind.CREATE_EVENT,
            NodeKind.CREATE_SCHEMA);

    private final Document document;
    private final KnownObjects known;
    private final ParsedStatement statement;
    private final String schema;

    /** By token, so that a name settled early is not settled again. */
    private final Map<Integer, Occurrence> found = new TreeMap<>();

    private Resolver(Document document, KnownObjects known, ParsedStatement statement, String schema) {
        this.document = document;
        this.known = known;
        this.statement = statement;
        this.schema = schema;
    }

    static List<Occurrence> occurrences(Document document, KnownObjects known) {
        List<Occurrence> all = new ArrayList<>();
        String schema = "";
        for (ParsedStatement statement : document.analysis().statements) {
            if (statement.parse() instanceof Parse.Tree(Node root)) {
                schema = root.has(NodeKind.USE) ? root.value() : schema;
                Resolver resolver = new Resolver(document, known, statement, schema);
                resolver.visit(root, root, new Scope(null));
                all.addAll(resolver.found.values());
            }
        }
        return all;
    }

    private void visit(Node node, Node parent, Scope scope) {
        Node created = CREATIONS.contains(parent.kind()) ? parent : null;
        switch (node.kind()) {
            case SCHEMA_NAME -> add(new Symbol(Kind.SCHEMA, "", node.value()), node, created);
            case TABLE_NAME, SEQUENCE_NAME ->
                table(
                        node,
                        scope,
                        parent.kind() == NodeKind.CREATE_TRIGGER
                                ? null
                                : parent.keyword(0).equals("RENAME") && node.limit() == parent.limit()
                                        ? parent
                                        : created);
            case ROUTINE_NAME, FUNCTION_NAME ->
                object(parent.has("PROCEDURE") || parent.has("CALL") ? Kind.PROCEDURE : Kind.FUNCTION, node, created);
            case OBJECT_NAME -> object(Kind.TRIGGER_OR_EVENT, node, created);
            case COLUMN_REF -> column(node, scope);
            case COLUMN_NAME ->
                add(
                        ownColumn(node.value(), scope),
                        last(node),
                        parent.kind() == NodeKind.COLUMN || (parent.has("TO") && node.limit() == parent.limit())
                                ? parent
                                : null);
            case NAME ->
                add(
                        requireNonNullElse(
                                scope.find(each -> each.variables.get(Symbol.key(node.value()))), unresolved(node)),
                        node,
                        null);
            case COMMON_TABLE -> {
                if (parent.has("RECURSIVE")) {
                    visit(node.get(NodeKind.SUBQUERY), node, scope);
                }
            }
            case INDEX_NAME, CONSTRAINT_NAME, DATA_TYPE, TABLE_OPTION, REST_STATEMENT -> {}
            default -> {
                Scope inner = enter(node, scope);
                node.parts().forEach(part -> visit(part, node, inner));
            }
        }
    }

    /** Defines the local names that a node brings, and returns the scope of its parts. */
    private Scope enter(Node node, Scope scope) {
        switch (node.kind()) {
            case PARAMETER -> define(Kind.VARIABLE, node.get(NodeKind.NAME), node, scope.variables);
            case DECLARATION ->
                node.all(NodeKind.VARIABLE_NAME).forEach(name -> define(Kind.VARIABLE, name, node, scope.variables));
            case STATEMENT -> {
                Scope inner = new Scope(scope);
                node.all(NodeKind.VARIABLE_NAME).forEach(name -> define(Kind.VARIABLE, name, name, inner.variables));
                if (node.keyword(1).equals(":")) {
                    define(Kind.VARIABLE, node.child(0), node.child(0), inner.variables);
                }
                return inner;
            }
            case QUERY, SELECT, CHANGE -> {
                return enterQuery(node, new Scope(scope));
            }
            case CREATE_TABLE, ALTER_TABLE, REFERENCES, INDEX, CREATE_TRIGGER -> {
                return node.has(NodeKind.TABLE_NAME) ? enterTable(node, new Scope(scope)) : scope;
            }
            case SELECT_ITEM -> {
                Source source =
                        node.has("*") && node.childCount() > 0 && node.child(0).kind() == NodeKind.NAME
                                ? scope.source(last(node).value())
                                : null;
                if (source != null) {
                    add(source.named(), last(node), null);
                }
            }
            case SETTING -> {
                if (node.childCount() > 2 && node.keyword(1).equals(".")) {
                    qualifiedColumn(node.child(0), node.child(1), scope);
                }
            }
            default -> {}
        }
        return scope;
    }

    private Scope enterTable(Node node, Scope inner) {
        Source source = sourceOf(node.get(NodeKind.TABLE_NAME), inner);
        if (node.kind() == NodeKind.CREATE_TRIGGER) {
            inner.triggerRow = source;
        } else {
            inner.sources.add(source);
        }
        return inner;
    }

    private Scope enterQuery(Node node, Scope inner) {
        for (Node with : node.all(NodeKind.WITH)) {
            for (Node table : with.parts()) {
                // Without RECURSIVE, its own name inside it still means the stored table.
                if (!with.has("RECURSIVE")) {
                    visit(table.get(NodeKind.SUBQUERY), table, inner);
                }
                define(Kind.ALIAS, table.child(0), table, inner.commonTables);
            }
        }
        // ORDER BY is a part of the query, and sees the names of its first SELECT.
        Node select = node.kind() == NodeKind.QUERY ? node.find(NodeKind.SELECT) : null;
        collect(requireNonNullElse(select, node), inner);
        return inner;
    }

    private void collect(Node node, Scope scope) {
        for (Node part : node.parts()) {
            Node alias = part.find(NodeKind.ALIAS);
            if (part.kind() == NodeKind.CLAUSE || part.kind() == NodeKind.JOIN) {
                collect(part, scope);
            } else if (part.kind() == NodeKind.SELECT_ITEM && alias != null && alias.childCount() > 0) {
                define(Kind.ALIAS, last(alias), part, scope.resultAliases);
            } else if (part.kind() == NodeKind.TABLE_SOURCE) {
                Node name = part.find(NodeKind.TABLE_NAME);
                Source table = name == null ? null : sourceOf(name, scope);
                Symbol named = alias == null
                        ? requireNonNull(table).named()
                        : define(Kind.ALIAS, last(alias), part, new HashMap<>());
                scope.sources.add(
                        table == null
                                ? new Source(named, named, null)
                                : new Source(named, table.table(), table.known()));
            }
        }
    }

    private Source sourceOf(Node name, Scope scope) {
        Symbol common =
                name.qualifier() == null ? scope.find(each -> each.commonTables.get(Symbol.key(name.value()))) : null;
        if (common != null) {
            return new Source(common, common, null);
        }
        String written = requireNonNullElse(name.qualifier(), schema);
        KnownObjects.Known table = known.find(written, name.value(), false);
        Symbol symbol = new Symbol(Kind.TABLE, table == null ? written : table.schema(), name.value());
        boolean isView = table != null && table.object() instanceof Outline.View;
        // A view's columns follow those of its query, so they stay unresolved.
        return new Source(symbol, isView ? new Symbol(Kind.ALIAS, symbol.owner(), symbol.name()) : symbol, table);
    }

    private void table(Node name, Scope scope, @Nullable Node definition) {
        addSchema(name, 2);
        add(sourceOf(name, scope).named(), last(name), definition);
    }

    private void object(Kind kind, Node name, @Nullable Node definition) {
        String written = requireNonNullElse(name.qualifier(), schema);
        KnownObjects.Known routine = known.find(written, name.value(), true);
        addSchema(name, 2);
        add(new Symbol(kind, routine == null ? written : routine.schema(), name.value()), last(name), definition);
    }

    private void column(Node reference, Scope scope) {
        Node name = last(reference);
        if (reference.childCount() > 1) {
            addSchema(reference, 3);
            qualifiedColumn(reference.child(reference.childCount() - 2), name, scope);
            return;
        }
        String key = Symbol.key(name.value());
        Symbol variable = scope.find(each -> each.variables.get(key));
        Symbol column = scope.find(each -> each.column(key));
        Symbol alias = scope.resultAliases.get(key);
        boolean isColumn = column != null
                && column.kind() == Kind.COLUMN
                && scope.sources.stream()
                        .anyMatch(source ->
                                source.known() != null && source.known().hasColumn(key));
        // A name that is both a variable and a column, or an alias and a column, means one or the other by its place.
        Symbol other = variable != null ? variable : alias;
        add(
                other == null ? requireNonNullElse(column, unresolved(name)) : isColumn ? unresolved(name) : other,
                name,
                null);
    }

    private void qualifiedColumn(Node qualifier, Node name, Scope scope) {
        Source source = scope.find(each -> each.source(qualifier.value()));
        if (source == null) {
            visit(qualifier, qualifier, scope);
        } else if (source.named().name().equals(Symbol.key(qualifier.value()))) {
            add(source.named(), qualifier, null);
        }
        add(source == null ? unresolved(name) : source.table().column(name.value()), name, null);
    }

    /** A column that DDL names belongs to the table being defined. In USING and in a list of result names it has none. */
    private static Symbol ownColumn(String name, Scope scope) {
        return scope.sources.size() == 1
                ? scope.sources.getFirst().table().column(name)
                : new Symbol(Kind.UNRESOLVED, "", name);
    }

    private void addSchema(Node name, int partsWithSchema) {
        if (name.childCount() == partsWithSchema) {
            add(new Symbol(Kind.SCHEMA, "", name.child(0).value()), name.child(0), null);
        }
    }

    private Symbol define(Kind kind, Node name, Node definition, Map<String, Symbol> names) {
        Symbol symbol = new Symbol(kind, document.uri + "#" + (name.start() + statement.shift()), name.value());
        names.put(symbol.name(), symbol);
        add(symbol, name, definition);
        return symbol;
    }

    private void add(Symbol symbol, Node name, @Nullable Node definition) {
        found.putIfAbsent(name.first(), new Occurrence(symbol, document, statement, name, definition));
    }

    private static Symbol unresolved(Node name) {
        return new Symbol(Kind.UNRESOLVED, "", name.value());
    }

    private static Node last(Node name) {
        return name.child(name.childCount() - 1);
    }
}
