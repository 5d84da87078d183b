package dev.rookery.lsp;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import dev.rookery.contracts.Json;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.eclipse.lsp4j.CompletionOptions;
import org.eclipse.lsp4j.DidChangeConfigurationParams;
import org.eclipse.lsp4j.DidChangeWatchedFilesParams;
import org.eclipse.lsp4j.DocumentLinkOptions;
import org.eclipse.lsp4j.DocumentSymbol;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializeResult;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.SemanticTokensWithRegistrationOptions;
import org.eclipse.lsp4j.ServerCapabilities;
import org.eclipse.lsp4j.ServerInfo;
import org.eclipse.lsp4j.SetTraceParams;
import org.eclipse.lsp4j.SignatureHelpOptions;
import org.eclipse.lsp4j.SymbolInformation;
import org.eclipse.lsp4j.TextDocumentSyncKind;
import org.eclipse.lsp4j.TextDocumentSyncOptions;
import org.eclipse.lsp4j.WorkspaceSymbol;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.messages.Either;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.lsp4j.launch.LSPLauncher;
import org.eclipse.lsp4j.services.LanguageClient;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.eclipse.lsp4j.services.WorkspaceService;
import org.jspecify.annotations.Nullable;

/** The Language Server Protocol for MariaDB SQL. */
public final class SqlLanguageServer implements LanguageServer {
    private static final int MAX_WORKSPACE_SYMBOLS = 1000;

    private final Workspace workspace = new Workspace();
    private final CompletableFuture<Integer> exitCode = new CompletableFuture<>();
    private final UnaryOperator<String> tablesOfConnection;
    private volatile boolean shutDown;

    private SqlLanguageServer(UnaryOperator<String> tablesOfConnection) {
        this.tablesOfConnection = tablesOfConnection;
    }

    /**
     * Serves one client until it says exit or hangs up, and returns the exit code that the protocol asks for.
     *
     * @param tablesOfConnection gives CREATE TABLE statements for a connection's name. It may block.
     */
    public static int serve(InputStream in, OutputStream out, UnaryOperator<String> tablesOfConnection) {
        SqlLanguageServer server = new SqlLanguageServer(tablesOfConnection);
        Launcher<LanguageClient> launcher = LSPLauncher.createServerLauncher(
                server,
                in,
                out,
                Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory()),
                null);
        server.workspace.connect(launcher.getRemoteProxy());
        Future<Void> listening = launcher.startListening();
        Thread.ofPlatform().daemon().start(() -> server.exitAfter(listening));
        return server.exitCode.join();
    }

    private void exitAfter(Future<Void> listening) {
        try {
            listening.get();
            exit();
        } catch (InterruptedException | ExecutionException e) {
            exitCode.completeExceptionally(e);
        }
    }

    @Override
    public CompletableFuture<InitializeResult> initialize(InitializeParams params) {
        return workspace.answer(() -> {
            boolean hasFolder = params.getWorkspaceFolders() != null
                    && !params.getWorkspaceFolders().isEmpty();
            Path root = hasFolder
                    ? Document.pathOf(params.getWorkspaceFolders().getFirst().getUri())
                    : Path.of("").toAbsolutePath();
            workspace.configure(
                    ServerOptions.of(Json.MAPPER.readTree(String.valueOf(params.getInitializationOptions())), root));
            return new InitializeResult(capabilities(), new ServerInfo("rookery"));
        });
    }

    @Override
    public void initialized(InitializedParams params) {
        workspace.later(() -> {
            workspace.reloadFiles();
            String connection = workspace.options().connection();
            if (connection != null) {
                Thread.ofPlatform()
                        .daemon()
                        .start(() -> workspace.reporting(() -> {
                            String ddl = tablesOfConnection.apply(connection);
                            workspace.later(() -> workspace.useConnectionTables(ddl));
                        }));
            }
        });
    }

    private static ServerCapabilities capabilities() {
        TextDocumentSyncOptions sync = new TextDocumentSyncOptions();
        sync.setOpenClose(true);
        sync.setChange(TextDocumentSyncKind.Incremental);
        sync.setSave(true);
        ServerCapabilities can = new ServerCapabilities();
        can.setTextDocumentSync(sync);
        can.setCompletionProvider(new CompletionOptions(false, List.of(".", "`", "/")));
        can.setSignatureHelpProvider(new SignatureHelpOptions(List.of("(", ",")));
        can.setSemanticTokensProvider(new SemanticTokensWithRegistrationOptions(Colours.legend(), true));
        can.setDocumentLinkProvider(new DocumentLinkOptions(false));
        can.setDocumentSymbolProvider(true);
        can.setWorkspaceSymbolProvider(true);
        can.setHoverProvider(true);
        can.setDefinitionProvider(true);
        can.setReferencesProvider(true);
        can.setDocumentHighlightProvider(true);
        can.setRenameProvider(true);
        can.setFoldingRangeProvider(true);
        can.setSelectionRangeProvider(true);
        can.setDocumentFormattingProvider(true);
        can.setDocumentRangeFormattingProvider(true);
        return can;
    }

    /** The result of sql.outline for an open document. */
    @JsonRequest(value = "mariadb/outline", useSegment = false)
    public CompletableFuture<JsonElement> outline(DocumentSymbolParams params) {
        return workspace.answer(() -> JsonParser.parseString(Json.MAPPER.writeValueAsString(
                workspace.document(params.getTextDocument()).analysis().outline())));
    }

    @Override
    public void setTrace(SetTraceParams params) {}

    @Override
    public CompletableFuture<Object> shutdown() {
        shutDown = true;
        return workspace.answer(() -> null);
    }

    @Override
    public void exit() {
        // After the answers that are still due.
        workspace.later(() -> exitCode.complete(shutDown ? 0 : 1));
    }

    @Override
    public TextDocumentService getTextDocumentService() {
        return new DocumentRequests(workspace);
    }

    @Override
    public WorkspaceService getWorkspaceService() {
        return new WorkspaceRequests();
    }

    private final class WorkspaceRequests implements WorkspaceService {
        @Override
        public CompletableFuture<Either<List<? extends SymbolInformation>, List<? extends WorkspaceSymbol>>> symbol(
                WorkspaceSymbolParams params) {
            return workspace.answer(() -> Either.forRight(workspace.all().stream()
                    .filter(document -> !document.uri.equals(Document.NO_URI))
                    .flatMap(document -> Structure.symbols(document).stream()
                            .flatMap(symbol -> flattened(document, symbol, symbol.getDetail())))
                    .filter(symbol -> Symbol.key(symbol.getName()).contains(Symbol.key(params.getQuery())))
                    .limit(MAX_WORKSPACE_SYMBOLS)
                    .toList()));
        }

        private static Stream<WorkspaceSymbol> flattened(
                Document document, DocumentSymbol symbol, @Nullable String container) {
            Location location = new Location(document.uri, symbol.getSelectionRange());
            return Stream.concat(
                    Stream.of(new WorkspaceSymbol(
                            symbol.getName(), symbol.getKind(), Either.forLeft(location), container)),
                    requireNonNullElse(symbol.getChildren(), List.<DocumentSymbol>of()).stream()
                            .flatMap(child -> flattened(document, child, symbol.getName())));
        }

        @Override
        public void didChangeConfiguration(DidChangeConfigurationParams params) {}

        @Override
        public void didChangeWatchedFiles(DidChangeWatchedFilesParams params) {
            workspace.later(workspace::reloadFiles);
        }
    }
}
