package dev.rookery.sql.check;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.sql.CheckResult;
import dev.rookery.sql.document.ScriptSettings;
import dev.rookery.sql.document.SourceText;
import dev.rookery.sql.format.SqlFormatter;
import dev.rookery.sql.format.Style;
import dev.rookery.sql.grammar.StatementParser;
import dev.rookery.sql.outline.Outliner;
import dev.rookery.sql.script.Script;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Inputs that would overflow the stack, or that would outlast the test's time limit if time were worse than linear. */
class BadInputTest {
    private static final ScriptSettings SETTINGS = ScriptSettings.of("", "$$", ScriptSettings.DEFAULT_VERSION);

    private static CheckResult runAll(String sql) {
        Outliner.outline(SourceText.of(sql), null, SETTINGS);
        SqlFormatter.format(sql, SETTINGS, Style.DEFAULT);
        return Checker.check(SourceText.of(sql), SETTINGS, 3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '#', quoteCharacter = '~', textBlock = """
            SELECT                   # (                      # 1   # )
            CREATE VIEW v AS SELECT  # ((SELECT               # 1   # ) + 1)
            SELECT                   # TRIM(                  # 1   # )
            SELECT                   # ADDDATE(1, INTERVAL(1, # 1   # ))
            SELECT                   # 1 + INTERVAL (         # 1   # ) DAY + 1
            SELECT                   # 1 BETWEEN              # 1   # AND 1
            SELECT                   # CASE WHEN 1 THEN       # 1   # END
            SELECT 1 FROM            # ((SELECT 1 FROM        # t   # ) d, u)
            SELECT 1 FROM            # t JOIN                 # t   # ON 1
            CREATE PROCEDURE p()     # BEGIN                  # DO 1 # ; END
            ~~                       # SET STATEMENT a=1 FOR  # DO 1 # ~~
            CREATE REST ROLE r OPTIONS # {"a":                # 1   # }
            """)
    void nestingWorksUpToTheLimitAndIsRefusedPastIt(String head, String open, String core, String close) {
        IntFunction<String> nested =
                depth -> head + " " + (open + " ").repeat(depth) + core + (" " + close).repeat(depth);

        assertThat(runAll(nested.apply(100)).valid()).isTrue();
        assertThat(runAll(nested.apply(100).replace(" " + core, " " + core + " ! !"))
                        .errorCount())
                .isEqualTo(1);
        assertThat(runAll(nested.apply(StatementParser.MAX_DEPTH - 5)).errorCount())
                .isZero();
        CheckResult tooDeep = runAll(nested.apply(50_000));
        assertThat(tooDeep.unchecked()).isEqualTo(1);
        assertThat(tooDeep.notes().getFirst().message()).contains("400 levels");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"NOT ", "- ", "1 + ", "1 OR ", "1, ", "1 UNION SELECT ", "1 LIKE ", "/* c */", "1$$SELECT "})
    void longChainsNeedNoStack(String link) {
        assertThat(runAll("SELECT " + link.repeat(4_000_000 / link.length()) + "1")
                        .valid())
                .isTrue();
    }

    @Test
    void aChangeToOneTableDoesNotVisitAllOthers() {
        String statements =
                "CREATE TABLE t# (a INT REFERENCES p# (a))$$CREATE TRIGGER g# AFTER INSERT ON t# FOR EACH ROW DO 1$$"
                        + "RENAME TABLE t# TO u#$$CREATE OR REPLACE TABLE x (a INT)$$";
        String script = IntStream.range(0, 33_000)
                .mapToObj(i -> statements.replace("#", Integer.toString(i)))
                .collect(Collectors.joining());

        assertThat(Outliner.outline(SourceText.of(script), null, SETTINGS)
                        .schemas()
                        .getFirst()
                        .triggers()
                        .getLast()
                        .table())
                .isEqualTo("u32999");
    }

    @Test
    void oneWordMayHoldManyDelimiters() {
        assertThat(runAll("a$$".repeat(500_000)).errorCount()).isEqualTo(500_000);
        assertThat(runAll("SELECT " + "a$".repeat(1_000_000)).valid()).isTrue();
    }

    @Test
    void refusesTextOverTheLimit() {
        assertThatThrownBy(() -> runAll(" ".repeat(SourceText.MAX_BYTES + 1))).hasMessageContaining("10 MiB");
        assertThatThrownBy(() -> SourceText.of(Script.ofText(" ".repeat(SourceText.MAX_BYTES + 1), null, path -> path)))
                .hasMessageContaining("10 MiB");
    }

    @Test
    void refusesAnOutlineThatNoServerCouldHold() {
        String columns =
                IntStream.range(0, 4000).mapToObj(i -> "c" + i + " INT").collect(Collectors.joining(","));

        assertThatThrownBy(() -> runAll("CREATE TABLE t (" + columns + "," + columns + ")"))
                .hasMessageContaining("4096");
        assertThatThrownBy(() -> runAll("CREATE TABLE t (" + columns + ")$$" + "CREATE TABLE u LIKE t$$".repeat(999)))
                .hasMessageContaining("LIKE");
    }

    @Test
    void binaryJunkIsAnOrdinaryError() {
        byte[] junk = new byte[1 << 20];
        new Random(1).nextBytes(junk);

        assertThat(runAll(new String(junk, ISO_8859_1)).errorCount()).isPositive();
    }
}
