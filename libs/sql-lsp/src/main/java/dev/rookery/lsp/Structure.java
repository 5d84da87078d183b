package dev.rookery.lsp;

import dev.rookery.contracts.sql.Outline;
import dev.rookery.contracts.sql.Span;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DocumentLink;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.SelectionRange;
import org.eclipse.lsp4j.SymbolKind;
import org.jspecify.annotations.Nullable;

/** The shape of one document: its symbols, folds, selections and links. */
final class Structure {
    private static final Set<NodeKind> FOLDED =
            EnumSet.of(NodeKind.STATEMENT, NodeKind.DECLARATION, NodeKind.SUBQUERY, NodeKind.CASE, NodeKind.BRACES);

    private Structure() {}

    static List<DocumentSymbol> symbols(Document document) {
        List<DocumentSymbol> symbols = new ArrayList<>();
        Outline outline = document.analysis().outline();
        for (Outline.Schema schema : outline.schemas()) {
            add(symbols, document, schema.name(), SymbolKind.Namespace, schema.range(), schema.selectionRange());
            Stream.of(
                            schema.tables(),
                            schema.views(),
                            schema.routines(),
                            schema.triggers(),
                            schema.events(),
                            schema.sequences())
                    .flatMap(List::stream)
                    .forEach(object -> add(symbols, document, object, schema.name()));
        }
        for (Outline.RestService service : outline.rest().services()) {
            add(symbols, document, service.path(), SymbolKind.Module, service.range(), service.selectionRange());
            for (Outline.RestSchema schema : service.schemas()) {
                String path = service.path() + schema.path();
                add(symbols, document, path, SymbolKind.Namespace, schema.range(), schema.selectionRange());
                schema.objects()
                        .forEach(object -> add(
                                symbols,
                                document,
                                path + object.path(),
                                SymbolKind.Object,
                                object.range(),
                                object.selectionRange()));
            }
        }
        return symbols;
    }

    private static void add(
            List<DocumentSymbol> symbols, Document document, Outline.Defined object, @Nullable String detail) {
        SymbolKind kind = switch (object) {
            case Outline.Table table -> SymbolKind.Class;
            case Outline.Column column -> SymbolKind.Field;
            case Outline.View view -> SymbolKind.Interface;
            case Outline.Routine routine -> SymbolKind.Function;
            case Outline.Sequence sequence -> SymbolKind.Number;
            default -> SymbolKind.Event;
        };
        if (add(symbols, document, object.name(), kind, object.range(), object.selectionRange())) {
            List<DocumentSymbol> columns = new ArrayList<>();
            if (object instanceof Outline.Table table) {
                table.columns().forEach(column -> add(columns, document, column, column.type()));
            }
            symbols.getLast().setDetail(detail);
            symbols.getLast().setChildren(columns);
        }
    }

    private static boolean add(
            List<DocumentSymbol> symbols,
            Document document,
            @Nullable String name,
            SymbolKind kind,
            @Nullable Span whole,
            @Nullable Span named) {
        Range range = document.range(whole);
        Range selection = document.range(named);
        if (name == null || name.isBlank() || range == null) {
            return false;
        }
        // A later statement may have given the name, and editors refuse a selection outside the range.
        boolean inside = selection != null
                && !isBefore(selection.getStart(), range.getStart())
                && !isBefore(range.getEnd(), selection.getEnd());
        return symbols.add(new DocumentSymbol(name, kind, range, inside ? selection : range));
    }

    private static boolean isBefore(Position a, Position b) {
        return a.getLine() != b.getLine() ? a.getLine() < b.getLine() : a.getCharacter() < b.getCharacter();
    }

    static List<FoldingRange> folds(Document document) {
        Map<Integer, FoldingRange> byStart = new TreeMap<>();
        Consumer<Range> fold = range -> {
            if (range.getEnd().getLine() > range.getStart().getLine()) {
                byStart.putIfAbsent(
                        range.getStart().getLine(),
                        new FoldingRange(
                                range.getStart().getLine(), range.getEnd().getLine()));
            }
        };
        for (ParsedStatement statement : document.analysis().statements) {
            Tokens tokens = statement.parse().tokens();
            int firstToken = tokens.start(0) + statement.shift();
            fold.accept(document.sourceRange(firstToken, statement.piece().end()));
            if (statement.parse() instanceof Parse.Tree(Node root)) {
                root.walk(node -> {
                    if (FOLDED.contains(node.kind())) {
                        fold.accept(document.range(statement, node));
                    }
                });
            }
        }
        return List.copyOf(byStart.values());
    }

    static SelectionRange selection(Document document, Position position) {
        int offset = document.sourceOffset(position);
        ParsedStatement statement = document.analysis().statementAt(offset);
        SelectionRange selection = null;
        Node node = statement != null && statement.parse() instanceof Parse.Tree(Node root) ? root : null;
        while (statement != null && node != null && covers(node, offset - statement.shift())) {
            Range range = document.range(statement, node);
            selection = selection != null && selection.getRange().equals(range)
                    ? selection
                    : new SelectionRange(range, selection);
            node = IntStream.range(0, node.childCount())
                    .mapToObj(node::child)
                    .filter(child -> covers(child, offset - statement.shift()))
                    .findFirst()
                    .orElse(null);
        }
        return selection == null ? new SelectionRange(new Range(position, position), null) : selection;
    }

    private static boolean covers(Node node, int offset) {
        return node.start() <= offset && offset <= node.end();
    }

    static List<DocumentLink> links(Document document) {
        return document.analysis().source.includes().stream()
                .map(include -> new DocumentLink(
                        document.range(
                                (int) include.directive().start()
                                        + include.directive().indent().length(),
                                (int) include.directive().end()),
                        include.file().toUri().toString()))
                .toList();
    }
}
