package dev.rookery.lsp;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.lsp4j.MessageParams;
import org.eclipse.lsp4j.MessageType;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.services.LanguageClient;
import org.jspecify.annotations.Nullable;

/** The open documents and the catalog. One thread does all work on them, in the order of the client's messages. */
final class Workspace {
    private final ScheduledExecutorService worker = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("sql-lsp").factory());
    private final Map<String, Document> open = new LinkedHashMap<>();
    private final Map<Path, Document> catalogFiles = new LinkedHashMap<>();
    private final Map<String, ScheduledFuture<?>> pendingChecks = new HashMap<>();
    private final CompletableFuture<LanguageClient> client = new CompletableFuture<>();
    private @Nullable Document connectionTables;
    private volatile ServerOptions options = ServerOptions.DEFAULT;

    void connect(LanguageClient remote) {
        client.complete(remote);
    }

    ServerOptions options() {
        return options;
    }

    void configure(ServerOptions chosen) {
        options = chosen;
    }

    /** A failure that names cause and next step reaches the client as the request's error. */
    <T> CompletableFuture<T> answer(Supplier<@Nullable T> work) {
        return CompletableFuture.supplyAsync(
                () -> {
                    try {
                        return work.get();
                    } catch (RookeryException e) {
                        throw new ResponseErrorException(
                                new ResponseError(ResponseErrorCode.RequestFailed, e.getMessage(), null));
                    }
                },
                worker);
    }

    /** For work that nobody waits for. Its failure is shown to the user. */
    void later(Runnable work) {
        worker.execute(() -> reporting(work));
    }

    void reporting(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            client.join()
                    .showMessage(new MessageParams(
                            MessageType.Warning, e instanceof RookeryException ? e.getMessage() : e.toString()));
        }
    }

    Document document(TextDocumentIdentifier id) {
        Document document = open.get(id.getUri());
        if (document == null) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND, id.getUri() + " is not open.", "Send textDocument/didOpen first.");
        }
        return document;
    }

    /** Where names come from, nearest first: this document, the other open ones, catalog files, the connection. */
    List<Document> around(TextDocumentIdentifier id) {
        return Stream.concat(Stream.of(document(id)), all().stream()).distinct().toList();
    }

    List<Document> all() {
        List<Document> all = new ArrayList<>(open.values());
        Set<Path> openFiles = open.keySet().stream()
                .filter(uri -> uri.startsWith("file:"))
                .map(Document::pathOf)
                .collect(Collectors.toSet());
        catalogFiles.forEach((file, document) -> {
            if (!openFiles.contains(file)) {
                all.add(document);
            }
        });
        if (connectionTables != null) {
            all.add(connectionTables);
        }
        return all;
    }

    void open(String uri, String text) {
        open.put(uri, new Document(uri, text, options.settings()));
        checkAfter(uri, 0);
    }

    void close(String uri) {
        open.remove(uri);
        checkAfter(uri, 0);
        reloadFiles();
    }

    /** Reads the catalog files and the includes again. */
    void reloadFiles() {
        for (Path file : options.catalogFiles()) {
            reporting(() -> catalogFiles.put(
                    file.normalize(),
                    new Document(
                            file.normalize().toUri().toString(),
                            SourceText.read(file).replaceFirst("^\uFEFF", ""),
                            options.settings())));
        }
        for (Document document : open.values()) {
            if (!document.analysis().directives.isEmpty()) {
                document.forgetAnalysis();
                checkAfter(document.uri, 0);
            }
        }
    }

    void useConnectionTables(String ddl) {
        connectionTables = new Document(Document.NO_URI, ddl, ScriptSettings.DEFAULT);
    }

    void checkAfter(String uri, int millis) {
        ScheduledFuture<?> earlier = pendingChecks.put(
                uri, worker.schedule(() -> reporting(() -> check(uri)), millis, TimeUnit.MILLISECONDS));
        if (earlier != null) {
            earlier.cancel(false);
        }
    }

    private void check(String uri) {
        pendingChecks.remove(uri);
        Document document = open.get(uri);
        client.join()
                .publishDiagnostics(new PublishDiagnosticsParams(
                        uri, document == null ? List.of() : Diagnostics.of(document, options.maxDiagnostics())));
    }
}
