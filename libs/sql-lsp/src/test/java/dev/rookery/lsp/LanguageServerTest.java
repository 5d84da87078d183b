package dev.rookery.lsp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.sql.document.ScriptSettings;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DefinitionParams;
import org.eclipse.lsp4j.Diagnostic;
import org.eclipse.lsp4j.DidChangeTextDocumentParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.DocumentFormattingParams;
import org.eclipse.lsp4j.DocumentHighlightParams;
import org.eclipse.lsp4j.DocumentLink;
import org.eclipse.lsp4j.DocumentLinkParams;
import org.eclipse.lsp4j.DocumentRangeFormattingParams;
import org.eclipse.lsp4j.DocumentSymbolParams;
import org.eclipse.lsp4j.FoldingRange;
import org.eclipse.lsp4j.FoldingRangeRequestParams;
import org.eclipse.lsp4j.FormattingOptions;
import org.eclipse.lsp4j.HoverParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.Location;
import org.eclipse.lsp4j.Position;
import org.eclipse.lsp4j.PublishDiagnosticsParams;
import org.eclipse.lsp4j.Range;
import org.eclipse.lsp4j.ReferenceContext;
import org.eclipse.lsp4j.ReferenceParams;
import org.eclipse.lsp4j.RenameParams;
import org.eclipse.lsp4j.SelectionRangeParams;
import org.eclipse.lsp4j.SemanticTokensParams;
import org.eclipse.lsp4j.SignatureHelpParams;
import org.eclipse.lsp4j.TextDocumentContentChangeEvent;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.TextEdit;
import org.eclipse.lsp4j.VersionedTextDocumentIdentifier;
import org.eclipse.lsp4j.WorkspaceSymbolParams;
import org.eclipse.lsp4j.jsonrpc.Launcher;
import org.eclipse.lsp4j.jsonrpc.services.JsonNotification;
import org.eclipse.lsp4j.jsonrpc.services.JsonRequest;
import org.eclipse.lsp4j.services.LanguageServer;
import org.eclipse.lsp4j.services.TextDocumentService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An editor's session, over the wire. In a text, {@code §} marks the cursor. */
public class LanguageServerTest {
    private static final String SCHEMA = """
            CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(20) COMMENT 'full');
            CREATE TABLE orders (id INT, customer_id INT REFERENCES customer (id), `order` INT);
            CREATE FUNCTION price(amount INT, rate DOUBLE) RETURNS INT RETURN amount * rate;
            """;

    private final BlockingQueue<PublishDiagnosticsParams> published = new LinkedBlockingQueue<>();
    private Remote server;
    private TextDocumentService documents;
    private TextDocumentIdentifier id;
    private String text;
    private Position cursor;
    private Path folder;

    interface Remote extends LanguageServer {
        @JsonRequest(value = "mariadb/outline", useSegment = false)
        CompletableFuture<Object> outline(DocumentSymbolParams params);
    }

    @JsonNotification("textDocument/publishDiagnostics")
    public void publish(PublishDiagnosticsParams params) {
        published.add(params);
    }

    @BeforeEach
    void start(@TempDir Path temporary) throws Exception {
        folder = temporary;
        Pipe requests = Pipe.open();
        Pipe answers = Pipe.open();
        Thread.ofPlatform()
                .daemon()
                .start(() -> SqlLanguageServer.serve(
                        Channels.newInputStream(requests.source()),
                        Channels.newOutputStream(answers.sink()),
                        name -> ""));
        Launcher<Remote> launcher = Launcher.createLauncher(
                this,
                Remote.class,
                Channels.newInputStream(answers.source()),
                Channels.newOutputStream(requests.sink()));
        launcher.startListening();
        server = launcher.getRemoteProxy();
        documents = server.getTextDocumentService();
        InitializeParams params = new InitializeParams();
        params.setInitializationOptions(Map.of(
                "debounceMs",
                1,
                "serverVersion",
                "10.11.19-MariaDB",
                "catalogFiles",
                List.of(Files.writeString(folder.resolve("schema.sql"), SCHEMA).toString())));
        server.initialize(params).get();
        server.initialized(new InitializedParams());
        id = new TextDocumentIdentifier(folder.resolve("my work.sql").toUri().toString());
    }

    @AfterEach
    void stop() throws Exception {
        server.shutdown().get();
        server.exit();
    }

    private List<Diagnostic> open(String marked) throws InterruptedException {
        String before = marked.substring(0, Math.max(marked.indexOf('§'), 0));
        cursor = new Position(
                (int) before.chars().filter(c -> c == '\n').count(), before.length() - before.lastIndexOf('\n') - 1);
        text = marked.replace("§", "");
        documents.didOpen(new DidOpenTextDocumentParams(new TextDocumentItem(id.getUri(), "sql", 1, text)));
        return published.take().getDiagnostics();
    }

    private static Range range(int line, int from, int to) {
        return new Range(new Position(line, from), new Position(line, to));
    }

    private List<String> complete(String marked) throws Exception {
        open(marked);
        return documents.completion(new CompletionParams(id, cursor)).get().getLeft().stream()
                .map(item -> item.getTextEdit().getLeft().getNewText())
                .toList();
    }

    private static String edited(String original, List<? extends TextEdit> edits) {
        Document document = new Document("", original, ScriptSettings.DEFAULT);
        edits.reversed()
                .forEach(
                        edit -> document.apply(new TextDocumentContentChangeEvent(edit.getRange(), edit.getNewText())));
        return new String(document.text(), UTF_8);
    }

    private Map<String, List<TextEdit>> rename(String marked) throws Exception {
        open(marked);
        return documents.rename(new RenameParams(id, cursor, "z")).get().getChanges();
    }

    @Test
    void diagnosticsFollowEditsInUtf16Columns() throws Exception {
        assertThat(open("SELECT 1;\r\nSELECT '😀' FROM FROM;")).singleElement().satisfies(error -> {
            assertThat(error.getRange()).isEqualTo(range(1, 17, 21));
            assertThat(error.getSource() + " " + error.getCode().getLeft()).isEqualTo("mariadb syntax-error");
        });

        documents.didChange(new DidChangeTextDocumentParams(
                new VersionedTextDocumentIdentifier(id.getUri(), 2),
                List.of(new TextDocumentContentChangeEvent(range(1, 17, 21), "t"))));

        assertThat(published.take().getDiagnostics()).isEmpty();
    }

    @Test
    void anEditParsesOnlyWhatItTouches() {
        String script =
                IntStream.range(0, 1000).mapToObj(i -> "SELECT " + i + ";\n").collect(Collectors.joining());
        Document document = new Document("", script, ScriptSettings.DEFAULT);
        document.analysis();

        document.apply(new TextDocumentContentChangeEvent(range(500, 7, 7), ") "));

        assertThat(Diagnostics.of(document, 9)).extracting(Diagnostic::getRange).containsExactly(range(500, 7, 8));
        assertThat(document.parsedForLastChange()).isOne();
    }

    @Test
    void reportsIncludesDelimitersAndUncheckedText() throws Exception {
        Files.writeString(folder.resolve("part.sql"), "DO 1;\nDO );");

        assertThat(open("SOURCE 'part.sql';\nDO ,;"))
                .extracting(Diagnostic::getRange)
                .containsExactly(range(0, 0, 18), range(1, 3, 4));
        assertThat(documents.documentLink(new DocumentLinkParams(id)).get())
                .singleElement()
                .extracting(DocumentLink::getTarget)
                .asString()
                .endsWith("/part.sql");
        assertThat(open("SOURCE 'none.sql';\nDELIMITER\nSET sql_mode=ORACLE; a; b; SET sql_mode=''; DO 'x"))
                .extracting(problem -> problem.getCode().getLeft())
                .containsExactly("source", "splitter", "not-checked", "unterminated");
    }

    @Test
    void completesKeywordsThatFitAndNamesInScope() throws Exception {
        assertThat(complete("DO 1; DROP TABLE IF §")).containsExactly("EXISTS");
        assertThat(complete("DO 1;§")).contains("SELECT").doesNotContain("FROM");
        assertThat(complete("SELECT * FROM cu§")).contains("customer", "orders").doesNotContain("name", "WHERE");
        assertThat(complete("SELECT o.§ FROM customer c JOIN orders AS o"))
                .containsExactly("id", "customer_id", "`order`");
        assertThat(complete("SELECT § FROM customer c"))
                .contains("DISTINCT", "name", "c", "price", "CONCAT")
                .doesNotContain("customer_id");
        assertThat(complete("SELECT * FROM `§")).contains("customer");
        assertThat(complete("CREATE PROCEDURE p(IN wanted INT) SELECT w§")).contains("wanted");
        assertThat(complete("CREATE REST SERVICE /shop; USE REST SERVICE /§")).containsExactly("shop");
        assertThat(complete("SELECT 'a§b'")).isEmpty();
        assertThat(complete("SELECT 1 -- a§\n+ 1")).isEmpty();
        assertThat(complete("DO 1;\n-- a§")).isEmpty();
    }

    @Test
    void navigatesToTheCatalogFile() throws Exception {
        open("SELECT c.na§me, name, o.id FROM customer c JOIN orders o ORDER BY name");

        assertThat(documents.definition(new DefinitionParams(id, cursor)).get().getLeft())
                .singleElement()
                .isEqualTo(new Location(folder.resolve("schema.sql").toUri().toString(), range(0, 43, 47)));
        assertThat(documents
                        .hover(new HoverParams(id, cursor))
                        .get()
                        .getContents()
                        .getRight()
                        .getValue())
                .contains("name VARCHAR(20) COMMENT 'full'");
        assertThat(documents
                        .references(new ReferenceParams(id, cursor, new ReferenceContext(false)))
                        .get())
                .hasSize(3);
        assertThat(documents
                        .documentHighlight(new DocumentHighlightParams(id, cursor))
                        .get())
                .hasSize(3);
    }

    @Test
    void renamesOneThingAndNotItsNamesakes() throws Exception {
        Map<String, List<TextEdit>> edits =
                rename("SELECT c.i§d, o.id, (SELECT MAX(id) FROM orders) FROM customer c JOIN orders o;\n"
                        + "CREATE TRIGGER g BEFORE INSERT ON customer FOR EACH ROW SET NEW.id = NEW.id + 1");

        assertThat(edited(text, edits.get(id.getUri())))
                .isEqualTo(text.replace("c.id", "c.z").replace("NEW.id", "NEW.z"));
        assertThat(edited(SCHEMA, edits.get(folder.resolve("schema.sql").toUri().toString())))
                .isEqualTo(SCHEMA.replace("customer (id", "customer (z"));

        edits = rename(
                "DELIMITER $$\nCREATE PROCEDURE p(§v INT) BEGIN SET v = 1; BEGIN DECLARE v INT; DO v; END; SELECT 1 INTO v LIMIT v; END");
        assertThat(edited(text, edits.get(id.getUri())))
                .endsWith("p(z INT) BEGIN SET z = 1; BEGIN DECLARE v INT; DO v; END; SELECT 1 INTO z LIMIT z; END");

        edits = rename(
                "SELECT customer.name, customer.* FROM §customer; WITH customer AS (SELECT 1 FROM customer) SELECT 1 FROM customer");
        assertThat(edited(text, edits.get(id.getUri())))
                .isEqualTo("SELECT z.name, z.* FROM z; WITH customer AS (SELECT 1 FROM z) SELECT 1 FROM customer");
    }

    @Test
    void refusesARenameThatMightLeaveAUseBehind() {
        assertThatThrownBy(() -> rename("SELECT d.name FROM (SELECT §name FROM customer) d"))
                .hasMessageContaining("cannot be told");
        assertThatThrownBy(() -> rename("SELECT §name FROM customer; SELECT name FORM customer"))
                .hasMessageContaining("does not parse");
        assertThatThrownBy(() -> rename("SELECT 1 FROM §unknown")).hasMessageContaining("no name here");
    }

    @Test
    void showsTheStructure() throws Exception {
        open("CREATE TABLE t (\n  a INT\n);\nALTER TABLE t RENAME u;\nSELECT price(1 + §2, 3)");

        assertThat(documents.documentSymbol(new DocumentSymbolParams(id)).get())
                .singleElement()
                .satisfies(table -> assertThat(table.getRight().getName() + "."
                                + table.getRight().getChildren().getFirst().getName())
                        .isEqualTo("u.a"));
        assertThat(server.getWorkspaceService()
                        .symbol(new WorkspaceSymbolParams("CUST"))
                        .get()
                        .get())
                .asString()
                .contains("customer_id", "schema.sql");
        assertThat(documents.foldingRange(new FoldingRangeRequestParams(id)).get())
                .containsExactly(new FoldingRange(0, 2));
        assertThat(documents
                        .selectionRange(new SelectionRangeParams(id, List.of(cursor)))
                        .get()
                        .getFirst()
                        .getRange())
                .isEqualTo(range(4, 13, 18));
        assertThat(documents
                        .signatureHelp(new SignatureHelpParams(id, new Position(4, 20)))
                        .get())
                .satisfies(help -> assertThat(help.getSignatures().getFirst().getLabel() + help.getActiveParameter())
                        .isEqualTo("price(amount INT, rate DOUBLE) RETURNS INT1"));
        assertThat(documents
                        .semanticTokensFull(new SemanticTokensParams(id))
                        .get()
                        .getData())
                .startsWith(0, 0, 6, 0, 0, 0, 7, 5, 0, 0, 0, 6, 1, 2, 0);
        assertThat(server.outline(new DocumentSymbolParams(id)).get())
                .asString()
                .contains("selection_range");
    }

    @Test
    void formatsAllOrARange() throws Exception {
        open("-- é\r\nselect 1;\r\nselect a\r\nfrom t;\r\nselect 3;\r\n-- end");
        FormattingOptions options = new FormattingOptions(2, true);

        assertThat(edited(
                        text,
                        documents
                                .formatting(new DocumentFormattingParams(id, options))
                                .get()))
                .isEqualTo("-- é\r\nSELECT 1;\r\nSELECT a\r\n  FROM t;\r\nSELECT 3;\r\n-- end");
        assertThat(edited(
                        text,
                        documents
                                .rangeFormatting(new DocumentRangeFormattingParams(id, options, range(3, 0, 2)))
                                .get()))
                .isEqualTo(text.replace("select a\r\nfrom", "SELECT a\r\n  FROM"));
    }
}
