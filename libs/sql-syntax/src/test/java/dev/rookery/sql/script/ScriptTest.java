package dev.rookery.sql.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScriptTest {
    private static final Syntax MARIADB = Syntax.of(Dialect.MARIADB);

    @TempDir
    Path folder;

    /** Each statement as {@code index@line[/line in its include]:sql}. */
    private static List<String> read(Script script, Syntax syntax, int bufferSize) {
        List<String> statements = new ArrayList<>();
        try (ScriptReader reader = new ScriptReader(script, syntax, bufferSize)) {
            for (ScriptStatement next = reader.next(); next != null; next = reader.next()) {
                String source = next.source() == null ? "" : "/" + next.source().line();
                statements.add(next.index() + "@" + next.line() + source + ":" + new String(next.sql(), ISO_8859_1));
            }
        }
        return statements;
    }

    private List<String> read(String sql) {
        return read(Script.ofText(sql, folder, path -> path), MARIADB, 4);
    }

    @Test
    void splitsOutsideQuotesAndComments() {
        assertThat(read("a ';\\';' \";\" `\\`;;\n-- x;\nb /* ; */ #;\n/*!40101 ; '*/' */;/* c */;c--1\\G d"))
                .containsExactly(
                        "0@1:a ';\\';' \";\" `\\`", "2@3:b /* ; */ #;\n/*!40101 ; '*/' */", "4@4:c--1", "5@4:d");
    }

    @Test
    void followsDelimiterLines() {
        assertThat(read("/* c */\ndelimiter $$ rest\r\nBEGIN a; END$$\rDELIMITER ;\nb;"))
                .containsExactly("0@3:BEGIN a; END", "1@5:b");
        assertThatThrownBy(() -> read("a;\nDELIMITER\nb")).hasMessageContaining("DELIMITER at line 2");
    }

    @Test
    void keepsASqliteTriggerWhole() {
        String trigger = "CREATE TRIGGER g AFTER INSERT ON t BEGIN SELECT CASE 1 WHEN 1 THEN 2 END; END";
        assertThat(read(Script.ofText(trigger + ";BEGIN;END", null, path -> path), Syntax.of(Dialect.SQLITE), 8))
                .containsExactly("0@1:" + trigger, "1@1:BEGIN", "2@1:END");
    }

    @Test
    void keepsLiteralBytesAndEndsCommentsAtALoneReturn() throws IOException {
        Path file = Files.write(
                folder.resolve("a.sql"), "\u00EF\u00BB\u00BFa '\u00FF\r\n\r' -- c\rb;".getBytes(ISO_8859_1));
        assertThat(read(Script.ofFile(file, path -> path), MARIADB, 2)).containsExactly("0@1:a '\u00FF\r\n\r' -- c\nb");

        Files.writeString(file, "a;", UTF_16);
        assertThatThrownBy(() -> Script.ofFile(file, path -> path)).hasMessageContaining("UTF-16");
    }

    @Test
    void includesShareTheIndexOfTheirDirective() throws IOException {
        Files.writeString(folder.resolve("i.sql"), "\uFEFFx;\n\ny\n1;\n");
        assertThat(read("a;\n  SOURCE 'i.sql'; dropped\nb;\nSOURCE \"i.sql\"[ln3:];"))
                .containsExactly("0@1:a", "1@2/1:x", "1@2/3:y\n  1", "2@3:b", "3@4/3:y\n1");
    }

    @ParameterizedTest
    @CsvSource({
        "1:2,é",
        "-2:,c~",
        "2:4,^~b",
        "ln2:ln2,b~",
        "ln-1:,c~",
        ":ln-3,aé^~",
        "ln2:ln99,b~c~",
        "5:1,''",
        "-99:1,a"
    })
    void slicesByCharacterAndLine(String slice, String selected) throws IOException {
        Files.writeString(folder.resolve("i.sql"), "aé\r\nb\nc\n");
        assertThat(Script.ofText("SOURCE 'i.sql'[" + slice + "];", folder, path -> path)
                        .expandedText(99))
                .asString(UTF_8)
                .isEqualTo(selected.replace('^', '\r').replace('~', '\n'));
    }

    @Test
    void refusesABadIncludeBeforeAnyStatement() throws IOException {
        Files.writeString(folder.resolve("i.sql"), "x;\nSOURCE 'j.sql';");
        assertThatThrownBy(() -> read("a;\nSOURCE 'i.sql';"))
                .hasMessageContainingAll("SOURCE 'i.sql' at line 2", "do not nest");
        assertThatThrownBy(() -> read("SOURCE 'i.sql'[ln0:];")).hasMessageContaining("not a slice");
        assertThatThrownBy(() -> read("SOURCE 'j.sql';")).hasMessageContaining("does not exist");
        assertThatThrownBy(() -> Script.ofText("SOURCE 'i.sql';", null, path -> path))
                .hasMessageContaining("source_dir");
        assertThatThrownBy(() -> Script.ofText("SOURCE 'i.sql';", folder, path -> {
                    throw new RookeryException(ErrorCode.PATH_NOT_ALLOWED, "No.", "Allow it.");
                }))
                .isInstanceOfSatisfying(
                        RookeryException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.PATH_NOT_ALLOWED));
    }

    @Test
    void replaysARealDump() throws Exception {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        server.execute(
                "CREATE DATABASE dumped",
                "USE dumped",
                "CREATE TABLE t (b BLOB)",
                "INSERT INTO t VALUES (0xFF0D0A273B5C00C3)",
                "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW BEGIN SET @a = ';'; END");
        Path dump = folder.resolve("dump.sql");
        assertThat(new ProcessBuilder(
                                TestPrograms.onPath("mariadb-dump").toString(),
                                "--no-defaults",
                                "--socket=" + server.socket(),
                                "--user=" + TestingServer.USER,
                                "--password=" + TestingServer.PASSWORD,
                                "--result-file=" + dump,
                                "--databases",
                                "dumped")
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
        server.execute("DROP DATABASE dumped");

        List<String> replay = new ArrayList<>();
        try (ScriptReader reader = Script.ofFile(dump, path -> path).open(MARIADB)) {
            for (ScriptStatement next = reader.next(); next != null; next = reader.next()) {
                replay.add("EXECUTE IMMEDIATE X'" + HexFormat.of().formatHex(next.sql()) + "'");
            }
        }
        server.execute(replay.toArray(String[]::new));

        assertThat(server.value("SELECT HEX(b) FROM dumped.t")).isEqualTo("FF0D0A273B5C00C3");
        assertThat(server.column("SHOW TRIGGERS FROM dumped")).containsExactly("g");
    }

    @Provide
    Arbitrary<String> scripts() {
        return Arbitraries.of(
                        "a",
                        " ",
                        ";",
                        "$$",
                        "$",
                        "\n",
                        "\r",
                        "'",
                        "\"",
                        "`",
                        "\\",
                        "-- ",
                        "-",
                        "#",
                        "/*",
                        "*/",
                        "/*!40101",
                        "/*M!999999",
                        "\\G",
                        "\nDELIMITER $$\n",
                        "\nDELIMITER ;\n",
                        "CREATE TRIGGER ",
                        "END",
                        "\nGO",
                        "\nGO  ",
                        "E",
                        "$a$",
                        "BEGIN ATOMIC ",
                        "[",
                        "]")
                .list()
                .ofMaxSize(40)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "1", tries = 5000)
    void anyBufferSizeGivesTheSameStatements(
            @ForAll("scripts") String sql, @ForAll Dialect dialect, @ForAll @IntRange(min = 1, max = 20) int size) {
        Script script = Script.ofText(sql, null, path -> path);
        assertThat(read(script, Syntax.of(dialect), size)).isEqualTo(read(script, Syntax.of(dialect), 4096));
    }
}
