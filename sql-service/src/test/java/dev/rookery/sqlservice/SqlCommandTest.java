package dev.rookery.sqlservice;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.contracts.Json;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingRookery.Finished;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.eclipse.lsp4j.CompletionItem;
import org.eclipse.lsp4j.CompletionParams;
import org.eclipse.lsp4j.DidOpenTextDocumentParams;
import org.eclipse.lsp4j.InitializeParams;
import org.eclipse.lsp4j.InitializedParams;
import org.eclipse.lsp4j.TextDocumentIdentifier;
import org.eclipse.lsp4j.TextDocumentItem;
import org.eclipse.lsp4j.services.LanguageServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code rookery sql} and {@code rookery lsp} as real processes. */
class SqlCommandTest {
    @TempDir
    Path folder;

    private TestingRookery rookery() {
        return TestingRookery.in(folder.resolve("home"));
    }

    @Test
    void checkPrintsEachErrorAndGoesOnAfterAMissingFile() throws IOException {
        Path good = Files.writeString(folder.resolve("good.sql"), "SELECT 1");
        Path bad = Files.writeString(folder.resolve("bad.sql"), "SELECT 1;\nDROP TABLE;");

        Finished run =
                rookery().run("sql", "check", folder.resolve("none.sql").toString(), bad.toString(), good.toString());

        assertThat(run.exitCode()).isOne();
        assertThat(run.out())
                .isEqualTo(bad + ":2:11: syntax error near end of statement; expected '.', identifier, IF\n");
        assertThat(run.err()).contains("none.sql", "does not exist");
        assertThat(rookery().succeed("sql", "check", "--version-id=101119", good.toString()))
                .isEmpty();
    }

    @Test
    void formatChecksThenWritesThroughALinkAndKeepsPermissions() throws IOException {
        Path file = Files.writeString(folder.resolve("a.sql"), "\uFEFF-- é\r\nselect 1;\r\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        String link = Files.createSymbolicLink(folder.resolve("link.sql"), file).toString();

        assertThat(rookery().run("sql", "format", "--check", link))
                .extracting(Finished::exitCode, Finished::out)
                .containsExactly(1, link + ":2:1: not formatted\n");
        rookery().succeed("sql", "format", "--write", link);

        assertThat(Files.readString(file)).isEqualTo("\uFEFF-- é\r\nSELECT 1;\r\n");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
        assertThat(rookery().succeed("sql", "format", "--check", link)).isEmpty();
    }

    @Test
    void formatLeavesAFileThatIsNotUtf8() throws IOException {
        byte[] latin1 = "select 'é'".getBytes(ISO_8859_1);
        Path file = Files.write(folder.resolve("a.sql"), latin1);

        assertThat(rookery().run("sql", "format", "--write", file.toString()).err())
                .contains("not UTF-8");
        assertThat(file).hasBinaryContent(latin1);
    }

    @Test
    void outlineReadsStandardInput() {
        Finished run = TestingRookery.finish(rookery().process("sql", "outline", "-"), "CREATE TABLE t (a INT)");

        assertThat(Json.MAPPER
                        .readTree(run.out())
                        .at("/schemas/0/tables/0/name")
                        .asString())
                .isEqualTo("t");
    }

    @Test
    void theGatewayListsItsToolsWithoutLoadingTheParser() throws IOException {
        Path loaded = folder.resolve("classes.log");
        try (StdioClient agent = rookery()
                .withVariable("_JAVA_OPTIONS", "-Xlog:class+load:file=" + loaded)
                .stdio()) {
            assertThat(agent.request("tools/list", Map.of()).await().toString()).contains("sql_check");
        }

        assertThat(Files.readString(loaded))
                .contains("SqlTools")
                .doesNotContain("dev.rookery.sql.grammar", "Vocabulary", "lsp4j");
    }

    @Test
    void theLanguageServerCompletesFromAConnection() throws Exception {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        server.execute("CREATE DATABASE edited", "CREATE TABLE edited.live (`odd name` ENUM('a''b'))");
        rookery()
                .succeed(
                        "setup",
                        "--addConnection=" + server.uri(),
                        "--connectionName=db",
                        "--password=" + TestingServer.PASSWORD);
        Process process = rookery().process("lsp", "--stdio").start();
        try {
            var launcher = org.eclipse.lsp4j.jsonrpc.Launcher.createLauncher(
                    new Object(), LanguageServer.class, process.getInputStream(), process.getOutputStream());
            launcher.startListening();
            LanguageServer remote = launcher.getRemoteProxy();
            InitializeParams start = new InitializeParams();
            start.setInitializationOptions(Map.of("connection", "db"));
            remote.initialize(start).get();
            remote.initialized(new InitializedParams());
            remote.getTextDocumentService()
                    .didOpen(new DidOpenTextDocumentParams(
                            new TextDocumentItem("untitled:a", "sql", 1, "SELECT l. FROM live l")));
            CompletionParams afterDot = new CompletionParams(
                    new TextDocumentIdentifier("untitled:a"), new org.eclipse.lsp4j.Position(0, 9));

            await().untilAsserted(() -> assertThat(remote.getTextDocumentService()
                            .completion(afterDot)
                            .get()
                            .getLeft())
                    .extracting(CompletionItem::getLabel)
                    .containsExactly("odd name"));
            remote.shutdown().get();
            remote.exit();
            assertThat(process.waitFor()).isZero();
        } finally {
            process.destroyForcibly();
        }
    }
}
