package dev.rookery.lsp;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.document.ParsedStatement;
import dev.rookery.sql.grammar.Parse;
import dev.rookery.sql.lex.Tokens;
import dev.rookery.sql.tree.Node;
import dev.rookery.sql.tree.NodeKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.lsp4j.DocumentHighlight;
import org.eclipse.lsp4j.DocumentHighlightKind;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.MarkupContent;
import org.eclipse.lsp4j.MarkupKind;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.jspecify.annotations.Nullable;

/** Everything that starts from the name under the cursor. */
final class Navigation {
    private static final int HOVER_CHARACTERS = 2000;

    private final List<Document> documents;
    private final List<Occurrence> all = new ArrayList<>();
    private final @Nullable Occurrence current;

    /** The cursor is in the first document. */
    Navigation(List<Document> documents, Position cursor) {
        this.documents = documents;
        KnownObjects known = new KnownObjects(documents);
        int offset = documents.getFirst().sourceOffset(cursor);
        current = Resolver.occurrences(documents.getFirst(), known).stream()
                .filter(occurrence ->
                        occurrence.touches(offset) && occurrence.symbol().kind() != Symbol.Kind.UNRESOLVED)
                .findFirst()
                .orElse(null);
        if (current != null) {
            String name = current.symbol().name();
            documents.forEach(document -> Resolver.occurrences(document, known).stream()
                    .filter(other -> other.symbol().name().equals(name))
                    .forEach(all::add));
        }
    }

    private Stream<Occurrence> same() {
        return all.stream().filter(other -> current != null && other.symbol().equals(current.symbol()));
    }

    private Stream<Occurrence> definitions() {
        return same().filter(occurrence -> occurrence.definition() != null);
    }

    private static List<Location> locations(Stream<Occurrence> occurrences) {
        return occurrences
                .filter(occurrence -> !occurrence.document().uri.equals(Document.NO_URI))
                .map(Occurrence::location)
                .distinct()
                .toList();
    }

    List<Location> definition() {
        return locations(definitions());
    }

    List<Location> references(boolean withDefinitions) {
        return locations(same().filter(occurrence -> withDefinitions || occurrence.definition() == null));
    }

    List<DocumentHighlight> highlights() {
        return same().filter(occurrence -> occurrence.document().equals(documents.getFirst()))
                .map(occurrence -> new DocumentHighlight(
                        occurrence.location().getRange(),
                        occurrence.definition() == null ? DocumentHighlightKind.Read : DocumentHighlightKind.Write))
                .toList();
    }

    /** Shows the latest definition in the nearest document that has one. */
    @Nullable
    Hover hover() {
        Occurrence defining = definitions()
                .reduce((first, later) -> later.document().equals(first.document()) ? later : first)
                .orElse(null);
        if (current == null || defining == null) {
            return null;
        }
        Node definition = requireNonNull(defining.definition());
        Node body = definition.find(NodeKind.BODY);
        String text = body == null ? definition.text() : definition.collapsedText(definition.first(), body.first());
        String shown = text.length() > HOVER_CHARACTERS ? text.substring(0, HOVER_CHARACTERS) + "\n..." : text;
        return new Hover(
                new MarkupContent(MarkupKind.MARKDOWN, "~~~~sql\n" + shown + "\n~~~~"),
                current.location().getRange());
    }

    /** Refuses, rather than leave a use of the old name behind. */
    WorkspaceEdit rename(String newName) {
        if (current == null || definition().isEmpty()) {
            throw refusal("There is no name here that an open document or a catalog file defines.");
        }
        if (newName.isBlank()) {
            throw refusal("The new name is empty.");
        }
        Symbol symbol = current.symbol();
        boolean isLocal = symbol.kind() == Symbol.Kind.ALIAS || symbol.kind() == Symbol.Kind.VARIABLE;
        Map<String, List<TextEdit>> edits = new LinkedHashMap<>();
        for (Occurrence other : all) {
            boolean inReach = !isLocal
                    || (other.document().equals(current.document())
                            && other.statement().equals(current.statement()));
            boolean same = other.symbol().equals(symbol);
            if (same && other.document().analysis().isIncluded(other.start())) {
                throw refusal("The name is also used in the file included " + place(other.location()) + ".");
            } else if (inReach && other.symbol().kind() == Symbol.Kind.UNRESOLVED) {
                throw refusal("It cannot be told whether the name " + place(other.location()) + " is the same one.");
            } else if (same && !other.document().uri.equals(Document.NO_URI)) {
                edits.computeIfAbsent(other.document().uri, uri -> new ArrayList<>())
                        .add(new TextEdit(other.location().getRange(), Completions.quoted(newName)));
            }
        }
        if (!isLocal) {
            documents.forEach(document -> refuseIfUnparsedUse(document, symbol.name()));
        }
        return new WorkspaceEdit(edits);
    }

    private static void refuseIfUnparsedUse(Document document, String name) {
        for (ParsedStatement statement : document.analysis().statements) {
            Tokens tokens = statement.parse().tokens();
            if (!(statement.parse() instanceof Parse.Tree)
                    && IntStream.range(0, tokens.count())
                            .anyMatch(at -> tokens.value(at).equalsIgnoreCase(name))) {
                Location location = new Location(
                        document.uri,
                        document.sourceRange(
                                statement.piece().start(), statement.piece().end()));
                throw refusal("The statement " + place(location) + " holds the name, but does not parse.");
            }
        }
    }

    private static String place(Location location) {
        return "at line %d of %s".formatted(location.getRange().getStart().getLine() + 1, location.getUri());
    }

    private static RookeryException refusal(String why) {
        return new RookeryException(ErrorCode.UNSUPPORTED, why, "Nothing was renamed.");
    }
}
