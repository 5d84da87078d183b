package dev.rookery.lsp;

import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.SemanticTokens;
import org.eclipse.lsp4j.SemanticTokensLegend;
import org.jspecify.annotations.Nullable;

/** Semantic tokens: what only the parser can tell, which is whether a word is a keyword or a name, and of what. */
final class Colours {
    private static final List<String> TYPES =
            List.of("keyword", "namespace", "class", "property", "function", "variable");

    private final List<Integer> data = new ArrayList<>();
    private Position previous = new Position(0, 0);

    private Colours() {}

    static SemanticTokensLegend legend() {
        return new SemanticTokensLegend(TYPES, List.of());
    }

    static SemanticTokens of(List<Document> documents) {
        Document document = documents.getFirst();
        Map<Integer, Symbol.Kind> kinds = new HashMap<>();
        Resolver.occurrences(document, new KnownObjects(documents))
                .forEach(occurrence ->
                        kinds.put(occurrence.start(), occurrence.symbol().kind()));
        Colours colours = new Colours();
        for (ParsedStatement statement : document.analysis().statements) {
            Tokens tokens = statement.parse().tokens();
            BitSet names = new BitSet();
            if (statement.parse() instanceof Parse.Tree(Node root)) {
                root.walk(node -> names.set(node.first(), node.kind() == NodeKind.NAME));
            }
            for (int at = 0; at < tokens.count(); at++) {
                int start = tokens.start(at) + statement.shift();
                int symbol = tokens.symbols()[at];
                boolean keyword = statement.parse() instanceof Parse.Tree
                        ? Vocabulary.isKeyword(symbol) && !names.get(at)
                        : Vocabulary.isReserved(symbol);
                String type = keyword ? "keyword" : typeOf(kinds.getOrDefault(start, Symbol.Kind.UNRESOLVED));
                if (type != null && !document.analysis().isIncluded(start)) {
                    colours.add(document.sourceRange(start, tokens.end(at) + statement.shift()), type);
                }
            }
        }
        return new SemanticTokens(colours.data);
    }

    private static @Nullable String typeOf(Symbol.Kind kind) {
        return switch (kind) {
            case SCHEMA -> "namespace";
            case TABLE -> "class";
            case COLUMN -> "property";
            case FUNCTION, PROCEDURE, TRIGGER_OR_EVENT -> "function";
            case ALIAS, VARIABLE -> "variable";
            case UNRESOLVED -> null;
        };
    }

    private void add(org.eclipse.lsp4j.Range range, String type) {
        Position start = range.getStart();
        if (range.getEnd().getLine() == start.getLine()) {
            int lines = start.getLine() - previous.getLine();
            data.addAll(List.of(
                    lines,
                    start.getCharacter() - (lines == 0 ? previous.getCharacter() : 0),
                    range.getEnd().getCharacter() - start.getCharacter(),
                    TYPES.indexOf(type),
                    0));
            previous = start;
        }
    }
}
