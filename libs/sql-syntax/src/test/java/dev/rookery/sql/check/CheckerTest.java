package dev.rookery.sql.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.rookery.contracts.sql.CheckResult;
import dev.rookery.contracts.sql.CheckResult.SyntaxError;
import dev.rookery.contracts.sql.Position;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.lex.Vocabulary;
import dev.rookery.sql.script.Script;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CheckerTest {
    private static CheckResult check(String sql) {
        return check(sql, "", ScriptSettings.DEFAULT_VERSION);
    }

    private static CheckResult check(String sql, String mode, int version) {
        return Checker.check(SourceText.of(sql), ScriptSettings.of(mode, ";", version), 100);
    }

    @Test
    void pointsAtTheFirstTokenThatCannotContinue() {
        CheckResult result = check("SELECT 1;\r\n-- note\rSELECT '😀', * FORM t;\nDROP\\G UNLOCK TABLES x");

        assertThat(result.statements()).isEqualTo(4);
        assertThat(result.errors())
                .extracting(SyntaxError::start, SyntaxError::token, SyntaxError::message)
                .containsExactly(
                        tuple(new Position(3, 13, null), "*", "syntax error near '*'"),
                        tuple(new Position(4, 5, null), "$end", "syntax error near end of statement"),
                        tuple(new Position(4, 22, null), "x", "syntax error near 'x'"));
        assertThat(result.errors().getLast().expected()).containsExactly("end of statement");
    }

    @Test
    void expectsPunctuationThenClassesThenKeywordsButNoneThatIsOnlyAName() {
        assertThat(check("DROP TABLE").errors().getFirst().expected()).containsExactly(".", "identifier", "IF");
        assertThat(check("SELECT * FORM t").errors().getFirst().expected())
                .startsWith(",", "end of statement")
                .contains("FROM")
                .doesNotContain("ACTION");
    }

    @Test
    void capsTheListButNotTheCount() {
        CheckResult result = Checker.check(SourceText.of("a; b;\nDELIMITER \\\nSELECT 1"), ScriptSettings.DEFAULT, 0);

        assertThat(result).isEqualTo(new CheckResult(false, 3, 3, 0, List.of(), List.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"'", "\"", "`", "/* ", "/*!50000 + 1", "x'"})
    void placesAnUnclosedQuoteOrCommentAtItsOpening(String opening) {
        SyntaxError error = check("SELECT 1 " + opening + " and more;\nSELECT 2;".repeat(9))
                .errors()
                .getFirst();

        assertThat(error.start()).isEqualTo(new Position(1, 10, null));
        assertThat(error.message()).endsWith("is not closed").contains("...");
        assertThat(error.expected()).isEmpty();
    }

    @Test
    void saysWhenABodyLacksItsDelimiter() {
        String routine = "CREATE PROCEDURE p() BEGIN SELECT 1; END";

        assertThat(check(routine).notes()).singleElement().asString().contains("DELIMITER $$");
        assertThat(check("DELIMITER $$\n" + routine + "$$").valid()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            ANSI_QUOTES          # SELECT * FROM "t"
            no_backslash_escapes # SELECT '\\'
            MSSQL                # SELECT [a b] FROM [t]
            HIGH_NOT_PRECEDENCE  # SELECT 1 + NOT 1
            ansi                 # SELECT COUNT (*)
            PIPES_AS_CONCAT      # SELECT POSITION('a' || 'b' IN c)
            """)
    void followsTheMode(String mode, String sql) {
        assertThat(check(sql).valid()).isFalse();
        assertThat(check(sql, mode, 130_100).valid()).isTrue();
        assertThat(check("/*!40101 SET @a=1, @@session.SQL_MODE='" + mode + "' */;" + sql)
                        .valid())
                .isTrue();
        assertThat(check("SET GLOBAL a=1, sql_mode=" + mode + ";" + sql).valid())
                .isFalse();
        assertThat(check("SET @old=@@sql_mode, sql_mode=''; SET sql_mode=@OLD;" + sql, mode, 130_100)
                        .valid())
                .isTrue();
        assertThat(check("SET sql_mode=" + mode + "; SET LOCAL sql_mode=DEFAULT;" + sql)
                        .valid())
                .isFalse();
    }

    @Test
    void notesEachRunOfOracleStatements() {
        CheckResult result = check("a; b; SET sql_mode=''; SELECT 1; SET sql_mode=ORACLE; c", "oracle", 130_100);

        assertThat(result)
                .extracting(CheckResult::valid, CheckResult::errorCount, CheckResult::unchecked)
                .containsExactly(false, 0, 3);
        assertThat(result.notes()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "/*!,false",
        "/*!50600,false",
        "/*!50700,true",
        "/*M!50700,false",
        "/*!130100,false",
        "/*!130101,true",
        "/*!!130101,false",
        "/*M!!130100,true"
    })
    void readsAVersionedCommentOnlyIfTheServerWould(String opening, boolean skipped) {
        assertThat(check("SELECT 1 " + opening + " ) */").valid()).isEqualTo(skipped);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            11.3 # GRANT SHOW CREATE ROUTINE ON *.* TO u
            11.3 # START SLAVE UNTIL SQL_AFTER_GTIDS='0-1-2'
            11.4 # CREATE PACKAGE p PROCEDURE q(); FUNCTION f() RETURNS INT; END
            11.4 # CREATE PACKAGE BODY p DECLARE a INT; PROCEDURE q() SELECT 1; BEGIN SET a=1; END
            11.4 # ALTER TABLE t EXCHANGE PARTITION p WITH TABLE u WITHOUT VALIDATION
            11.5 # CREATE SEQUENCE s AS INT UNSIGNED
            11.5 # FLUSH GLOBAL STATUS
            11.5 # REPAIR TABLE t FORCE
            11.6 # DELETE FROM t AS a WHERE a.b
            11.7 # CREATE TABLE t (v VECTOR(3) NOT NULL, VECTOR INDEX (v) M=8 DISTANCE=cosine)
            11.7 # SELECT * FROM (SELECT 1, 2) d (a, b)
            11.7 # SHOW CREATE SERVER s
            11.7 # CREATE SERVER s FOREIGN DATA WRAPPER w OPTIONS (anything 'a')
            11.7 # CREATE FUNCTION f() RETURNS ROW(a INT) RETURN 1
            11.8 # CREATE PROCEDURE p(a INT DEFAULT 1) SELECT a
            11.8 # CREATE TRIGGER g BEFORE UPDATE OF a, b ON t FOR EACH ROW SET @a=1
            11.8 # DELETE FROM t USE INDEX (i)
            11.8 # DELETE t FROM t JOIN u ORDER BY a LIMIT 1
            12.0 # CREATE TRIGGER g BEFORE INSERT OR UPDATE ON t FOR EACH ROW SET @a=1
            12.0 # SET SESSION AUTHORIZATION u@h
            12.0 # BEGIN NOT ATOMIC DECLARE c SYS_REFCURSOR; OPEN c FOR SELECT 1; END
            12.3 # SELECT a IS NOT JSON OBJECT WITH UNIQUE KEYS
            12.3 # SET PATH 'a,b'
            12.3 # WITH c AS (SELECT 1) DELETE FROM t
            12.3 # BEGIN NOT ATOMIC DECLARE c CURSOR FOR s; OPEN c USING 1, 2; END
            12.3 # CREATE TABLE t (a INT) PARTITION BY KEY ALGORITHM=XXH3 (a)
            12.3 # CHANGE MASTER TO MASTER_SSL_CA=DEFAULT
            13.0 # UPDATE t SET a=1 RETURNING OLD_VALUE(a)
            13.1 # SELECT c->'$.a', c->>'$.b' FROM t
            13.1 # DENY SELECT ON d.* TO u
            13.1 # REVOKE DENY SELECT ON d.* FROM u
            13.1 # SELECT * FROM JSON_TABLE('1', '$' COLUMNS (a JSON FORMAT JSON PATH '$')) j
            """)
    void namesTheReleaseThatNewerSyntaxNeeds(String release, String sql) {
        assertThat(check("DELIMITER $$$\n" + sql, "", Vocabulary.versionId(release))
                        .errors())
                .isEmpty();
        assertThat(check("DELIMITER $$$\n" + sql, "", 101_119)
                        .errors()
                        .getFirst()
                        .message())
                .endsWith("needs MariaDB " + release + " or later");
    }

    @Test
    void reservesAWordFromItsReleaseOn() {
        assertThat(check("SELECT vector FROM t", "", 110_600).valid()).isTrue();
        assertThat(check("SELECT vector FROM t", "", 110_700).valid()).isFalse();
    }

    @Test
    void knowsTheRestStatements() throws IOException {
        List<String> statements = Files.readAllLines(Path.of("src/test/resources/rest-statements.sql"));

        assertThat(check(String.join("\n", statements)).errors()).isEmpty();
        assertThat(check(String.join("\n", statements).replace(";", " );")).errorCount())
                .isEqualTo(statements.size());
        assertThat(check(
                                "CREATE REST SERVICE /1; CREATE REST FUNCTION /f AS d.f RESULT {} RESULT {}; CREATE REST VIEW /v AS d.t @NOPE")
                        .errorCount())
                .isEqualTo(3);
        assertThat(check("CREATE TABLE rest (service INT, enabled INT); USE rest; GRANT rest TO u")
                        .valid())
                .isTrue();
    }

    @Test
    void placesAnErrorInTheIncludedFile(@TempDir Path folder) throws IOException {
        Path included = Files.writeString(folder.resolve("i.sql"), "skipped\r\nxxSELECT );\r\n SELECT (;\r\n");
        Script script = Script.ofText("SELECT 1;\n    SOURCE 'i.sql'[10:];\n )", folder, path -> path);

        assertThat(Checker.check(SourceText.of(script), ScriptSettings.DEFAULT, 9)
                        .errors())
                .extracting(SyntaxError::start)
                .containsExactly(
                        new Position(2, 10, included.toString()),
                        new Position(3, 10, included.toString()),
                        new Position(3, 2, null));
    }
}
