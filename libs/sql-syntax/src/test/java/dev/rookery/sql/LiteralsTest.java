package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LiteralsTest {
    private static final int CASES = Integer.getInteger("rookery.cases", 500);

    private static String bare(Dialect dialect, String sql, boolean failed) {
        return Literals.remove(sql.getBytes(UTF_8), Syntax.of(dialect), failed);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            MARIADB    => SELECT a,  `b c` FROM t1 WHERE x = 'it\\'s' AND y>-1.5e3 # why => SELECT a, `b c` FROM t1 WHERE x = ? AND y>-?
            MARIADB    => SELECT "text", N'n', x'1F', 0x1F, b'01', 1st, @v, @@sql_mode   => SELECT ?, ?, ?, ?, ?, 1st, @v, @@sql_mode
            MARIADB    => /*!40101 DROP TABLE t */ /* secret */                          => /*!40101 DROP TABLE t */
            MYSQL      => CREATE USER 'a'@'h' IDENTIFIED BY 'pw'                         => CREATE USER ?? IDENTIFIED BY ?
            POSTGRESQL => SELECT "Col", E'a\\'b', $t$x'y$t$, $1, 1_000, 'a\\' FROM t     => SELECT "Col", E?, ?, $1, ??, ? FROM t
            SQLITE     => SELECT t."a", [b] FROM "t" WHERE c = "alice" OR d = 0X1F       => SELECT t."a", [b] FROM "t" WHERE c = ? OR d = ?
            SQLITE     => SELECT (SELECT a FROM "u") FROM "t" WHERE c IS DISTINCT FROM "alice" => SELECT (SELECT a FROM "u") FROM "t" WHERE c IS DISTINCT FROM ?
            SQLSERVER  => SELECT TRIM('a' FROM "alice") WHERE c IS NOT DISTINCT FROM "bob" => SELECT TRIM(? FROM ?) WHERE c IS NOT DISTINCT FROM ?
            SQLSERVER  => SELECT [a], N'x', $12.5 FROM dbo.t WHERE @p = 1DELETE u        => SELECT [a], N?, $? FROM dbo.t WHERE @p = ?DELETE u
            CLICKHOUSE => INSERT INTO t FORMAT CSV alice,bob                             => INSERT INTO t FORMAT CSV …
            CLICKHOUSE => SELECT $$x$$, 0b101 FROM t WHERE a = ‘it's’ OR b               => SELECT ?, ?? FROM t WHERE a = ? OR b
            SQLITE     => SELECT 'a', pin FROM cards /* open                             => SELECT ?, pin FROM cards …
            """)
    void namesStayAndValuesGo(Dialect dialect, String sql, String logged) {
        assertThat(bare(dialect, sql, false)).isEqualTo(logged);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            MARIADB    => INSERT INTO t VALUES ('O'Brien', 'D'Arcy')     => INSERT INTO t VALUES (? …
            MARIADB    => UPDATE t SET a = 'the dogs' bowl'              => UPDATE t SET a = ? …
            MARIADB    => SELECT 1 FROM t WHERE a = “alice smith”        => SELECT ? FROM t WHERE a = …
            MARIADB    => CREATE USER a IDENTIFIED BY hunter2            => CREATE USER a IDENTIFIED BY ?
            POSTGRESQL => SELECT 1 FROM "T" WHERE a = "alice@example.com" => SELECT ? FROM "T" WHERE a = ?
            POSTGRESQL => alice smith 42                                 => …
            """)
    void misplacedQuotesShowNoValue(Dialect dialect, String sql, String logged) {
        assertThat(bare(dialect, sql, true)).isEqualTo(logged);
    }

    @Test
    void theSessionsModeDecidesWhereAStringEnds() {
        Syntax plain = Syntax.of(Dialect.MARIADB, "NO_BACKSLASH_ESCAPES,ANSI_QUOTES");
        assertThat(Literals.remove("SELECT \"a\", 'x\\', 'secret'".getBytes(UTF_8), plain, false))
                .isEqualTo("SELECT \"a\", ?, ?");
    }

    @Test
    void paddingDoesNotPushTheRestOutOfTheLog() {
        String rows = "(1, 'a', NULL, _binary 'b'), ".repeat(100_000);
        assertThat(bare(Dialect.MARIADB, "INSERT INTO t VALUES " + rows + "(1, (SELECT pin FROM cards))", false))
                .hasSizeLessThan(120)
                .endsWith("SELECT pin FROM cards))");
        assertThat(bare(Dialect.MARIADB, "SELECT " + "a, ".repeat(200_000) + "b", false))
                .hasSize(Literals.LONGEST + Literals.CUT.length())
                .endsWith(Literals.CUT);
    }

    @ParameterizedTest
    @EnumSource(Dialect.class)
    void noGeneratedValueSurvives(Dialect dialect) {
        Random random = new Random(dialect.name().hashCode());
        List<String> noise = List.of("'", "\"", "\\", "--", "/*", "*/", "#", "$$", "`", "\n", ";", "é", " ", "[", "?");
        for (int i = 0; i < CASES; i++) {
            StringBuilder sql = new StringBuilder("SELECT kept FROM t WHERE 1");
            for (int terms = 1 + random.nextInt(5); terms > 0; terms--) {
                StringBuilder value = new StringBuilder();
                for (int parts = 1 + random.nextInt(4); parts > 0; parts--) {
                    value.append(noise.get(random.nextInt(noise.size()))).append("planted");
                }
                List<String> forms = spellings(dialect, value.toString());
                sql.append(" OR c = ").append(forms.get(random.nextInt(forms.size())));
            }
            String whole = sql + " ORDER BY last";
            assertThat(bare(dialect, whole, random.nextBoolean()))
                    .as(whole)
                    .doesNotContain("planted", "7341")
                    .startsWith("SELECT kept FROM t")
                    .endsWith("ORDER BY last");
            if (dialect.isMySqlFamily()) {
                assertThat(Literals.removeInDoubt(whole.getBytes(UTF_8), Syntax.of(Dialect.POSTGRESQL)))
                        .as(whole)
                        .doesNotContain("planted", "7341")
                        .startsWith("SELECT kept FROM t");
            }
            String cutShort = whole.substring(0, random.nextInt(whole.length()));
            assertThat(bare(dialect, cutShort, true)).as(cutShort).doesNotContain("planted", "7341");
        }
    }

    private static List<String> spellings(Dialect dialect, String value) {
        String escaped = Syntax.of(dialect).backslashEscapes() ? value.replace("\\", "\\\\") : value;
        List<String> forms = new ArrayList<>(List.of(
                "'" + escaped.replace("'", "''") + "'",
                "7341",
                "-0.7341",
                "1e+7341",
                "1.5e-7341",
                "0x7341",
                "x'7341'",
                "1 /* planted */",
                "1 -- planted\n"));
        String backslashed = value.replace("\\", "\\\\").replace("'", "\\'");
        String doubleQuoted = '"' + escaped.replace("\"", "\"\"") + '"';
        forms.addAll(
                switch (dialect) {
                    case MARIADB, MYSQL -> List.of(doubleQuoted, "'" + backslashed + "'", "_utf8mb4'planted'");
                    case POSTGRESQL ->
                        List.of("E'" + backslashed + "'", "$q$" + value + "$q$", "U&'planted'", "1_7341");
                    case SQLITE -> List.of(doubleQuoted, "1_7341");
                    case SQLSERVER -> List.of(doubleQuoted, "N'planted'", "$7341");
                    case CLICKHOUSE -> List.of("'" + backslashed + "'", "$q$" + value + "$q$", "1_7341");
                });
        return forms;
    }
}
