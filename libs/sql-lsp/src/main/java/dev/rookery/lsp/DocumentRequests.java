package dev.rookery.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.format.SqlFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionList;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidCloseTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DidSaveTextDocumentParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.DocumentHighlight;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.lsp4j.DocumentLink;
import org.eclipse.lsp4j.DocumentLinkParams;
import org.eclipse.lsp4j.DocumentRangeFormattingParams;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.FoldingRangeRequestParams;
import org.eclipse.lsp4j.Hover;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.LocationLink;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.SelectionRange;
import org.eclipse.lsp4j.SelectionRangeParams;
import org.eclipse.lsp4j.SemanticTokens;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.eclipse.lsp4j.SignatureHelp;
import org.eclipse.lsp4j.SignatureHelpParams;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentPositionParams;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.services.TextDocumentService;

/** Hands each textDocument message to the code that answers it. */
final class DocumentRequests implements TextDocumentService {
    private final Workspace workspace;

    DocumentRequests(Workspace workspace) {
        this.workspace = workspace;
    }

    @Override
    public void didOpen(DidOpenTextDocumentParams params) {
        workspace.later(() -> workspace.open(
                params.getTextDocument().getUri(), params.getTextDocument().getText()));
    }

    @Override
    public void didChange(DidChangeTextDocumentParams params) {
        workspace.later(() -> {
            params.getContentChanges().forEach(workspace.document(params.getTextDocument())::apply);
            workspace.checkAfter(
                    params.getTextDocument().getUri(), workspace.options().debounceMillis());
        });
    }

    @Override
    public void didClose(DidCloseTextDocumentParams params) {
        workspace.later(() -> workspace.close(params.getTextDocument().getUri()));
    }

    @Override
    public void didSave(DidSaveTextDocumentParams params) {
        workspace.later(workspace::reloadFiles);
    }

    @Override
    public CompletableFuture<Either<List<CompletionItem>, CompletionList>> completion(CompletionParams params) {
        return workspace.answer(() -> Either.forLeft(completions(params).items()));
    }

    @Override
    public CompletableFuture<SignatureHelp> signatureHelp(SignatureHelpParams params) {
        return workspace.answer(() -> completions(params).signature());
    }

    @Override
    public CompletableFuture<Hover> hover(HoverParams params) {
        return workspace.answer(() -> navigation(params).hover());
    }

    @Override
    public CompletableFuture<Either<List<? extends Location>, List<? extends LocationLink>>> definition(
            DefinitionParams params) {
        return workspace.answer(() -> Either.forLeft(navigation(params).definition()));
    }

    @Override
    public CompletableFuture<List<? extends Location>> references(ReferenceParams params) {
        return workspace.answer(
                () -> navigation(params).references(params.getContext().isIncludeDeclaration()));
    }

    @Override
    public CompletableFuture<List<? extends DocumentHighlight>> documentHighlight(DocumentHighlightParams params) {
        return workspace.answer(() -> navigation(params).highlights());
    }

    @Override
    public CompletableFuture<WorkspaceEdit> rename(RenameParams params) {
        return workspace.answer(() -> {
            // An edit must fit a catalog file as it is on disk now.
            workspace.reloadFiles();
            return navigation(params).rename(params.getNewName());
        });
    }

    @Override
    public CompletableFuture<List<Either<SymbolInformation, DocumentSymbol>>> documentSymbol(
            DocumentSymbolParams params) {
        return workspace.answer(() -> Structure.symbols(workspace.document(params.getTextDocument())).stream()
                .map(Either::<SymbolInformation, DocumentSymbol>forRight)
                .toList());
    }

    @Override
    public CompletableFuture<List<FoldingRange>> foldingRange(FoldingRangeRequestParams params) {
        return workspace.answer(() -> Structure.folds(workspace.document(params.getTextDocument())));
    }

    @Override
    public CompletableFuture<List<SelectionRange>> selectionRange(SelectionRangeParams params) {
        return workspace.answer(() -> params.getPositions().stream()
                .map(position -> Structure.selection(workspace.document(params.getTextDocument()), position))
                .toList());
    }

    @Override
    public CompletableFuture<List<DocumentLink>> documentLink(DocumentLinkParams params) {
        return workspace.answer(() -> Structure.links(workspace.document(params.getTextDocument())));
    }

    @Override
    public CompletableFuture<SemanticTokens> semanticTokensFull(SemanticTokensParams params) {
        return workspace.answer(() -> Colours.of(workspace.around(params.getTextDocument())));
    }

    @Override
    public CompletableFuture<List<? extends TextEdit>> formatting(DocumentFormattingParams params) {
        return workspace.answer(() -> format(workspace.document(params.getTextDocument()), 0, Integer.MAX_VALUE));
    }

    @Override
    public CompletableFuture<List<? extends TextEdit>> rangeFormatting(DocumentRangeFormattingParams params) {
        return workspace.answer(() -> {
            Document document = workspace.document(params.getTextDocument());
            int start = document.offset(params.getRange().getStart());
            return format(
                    document,
                    start,
                    Math.max(start, document.offset(params.getRange().getEnd()) - 1));
        });
    }

    /** One edit, of the lines from the first change to the last. */
    private List<TextEdit> format(Document document, int from, int to) {
        byte[] before = document.text();
        byte[] after = SqlFormatter.formatRange(
                        before,
                        from,
                        to,
                        workspace.options().settings(),
                        workspace.options().style())
                .getBytes(UTF_8);
        int start = Arrays.mismatch(before, after);
        if (start < 0) {
            return List.of();
        }
        while (start > 0 && before[start - 1] != '\n') {
            start--;
        }
        int same = 0;
        int kept = 0;
        while (same < Math.min(before.length, after.length) - start
                && before[before.length - 1 - same] == after[after.length - 1 - same]) {
            kept = before[before.length - 1 - same] == '\n' ? same : kept;
            same++;
        }
        return List.of(new TextEdit(
                document.range(start, before.length - kept),
                new String(after, start, after.length - kept - start, UTF_8)));
    }

    private Completions completions(TextDocumentPositionParams params) {
        return new Completions(
                workspace.around(params.getTextDocument()),
                params.getPosition(),
                workspace.options().style());
    }

    private Navigation navigation(TextDocumentPositionParams params) {
        return new Navigation(workspace.around(params.getTextDocument()), params.getPosition());
    }
}
