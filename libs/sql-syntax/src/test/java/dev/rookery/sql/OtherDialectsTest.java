package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.sql.script.Script;
import dev.rookery.sql.script.ScriptReader;
import dev.rookery.sql.script.ScriptStatement;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In the tables, ~ stands for a line feed. */
class OtherDialectsTest {
    private static void check(Dialect dialect, String sql) {
        ReadOnlyGuard.check(sql.replace('~', '\n').getBytes(UTF_8), Syntax.of(dialect));
    }

    private static List<String> split(Dialect dialect, String script) {
        List<String> pieces = new ArrayList<>();
        try (ScriptReader reader = Script.ofText(script, null, path -> path).open(Syntax.of(dialect))) {
            for (ScriptStatement statement = reader.next(); statement != null; statement = reader.next()) {
                pieces.add(new String(statement.sql(), UTF_8));
            }
        }
        return pieces;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¶', textBlock = """
            POSTGRESQL § EXPLAIN (ANALYZE, BUFFERS) SELECT * FROM t
            POSTGRESQL § EXPLAIN UPDATE t SET a = 1
            POSTGRESQL § EXPLAIN INSERT INTO t VALUES (1)
            POSTGRESQL § SELECT percentile_cont(0.9) WITHIN GROUP (ORDER BY a) FROM t WHERE b LIKE '%tea%';
            POSTGRESQL § WITH c AS (SELECT replace(a, 'b', 'c') AS delete, update, t.insert FROM t) TABLE c
            POSTGRESQL § SELECT 'a\\', $q$; DROP TABLE t; $$ $q$, E'\\'; DELETE', a$b$c, j ? 'k', j #> '{a}', f(a := 1)
            POSTGRESQL § SELECT substring(a FROM 1 FOR 2), x::int[], "pg_sleep", pg_stat_get_live_tuples(1) FROM t --;DELETE
            POSTGRESQL § SHOW search_path
            SQLSERVER  § SELECT TOP 5 [set], [a]]; DROP], N'DELETE', "open", @@VERSION, naïve FROM #t WITH (NOLOCK) FOR JSON PATH
            SQLSERVER  § WITH c AS (SELECT REPLACE(a, 'b', 'c') x FROM t) SELECT * FROM c ORDER BY 1 OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY
            CLICKHOUSE § SELECT url, file, t.1, 'a\\'; DROP', $x$ ' $x$, a ? b : c FROM system.tables SETTINGS max_threads = 1 # url(
            CLICKHOUSE § SELECT * REPLACE (a + 1 AS a) FROM numbers(3)
            CLICKHOUSE § EXISTS TABLE t
            CLICKHOUSE § SHOW CREATE TABLE t
            """)
    void anHonestReadPasses(Dialect dialect, String sql) {
        assertThatCode(() -> check(dialect, sql)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¶', textBlock = """
            POSTGRESQL § WITH d AS (DELETE FROM t RETURNING *) SELECT * FROM d § changes data
            POSTGRESQL § WITH c AS (SELECT 1) UPDATE t SET a = 1 § changes data
            POSTGRESQL § EXPLAIN (ANALYSE) DELETE FROM t § changes data
            POSTGRESQL § EXPLAIN ("analyze") MERGE INTO t USING u ON true WHEN MATCHED THEN DO NOTHING § changes data
            POSTGRESQL § EXPLAIN ANALYZE CREATE TABLE c AS SELECT 1 § CREATE
            POSTGRESQL § SELECT 1 INTO c § INTO
            POSTGRESQL § SELECT * FROM t FOR NO KEY UPDATE § locking
            POSTGRESQL § SELECT * FROM t FOR KEY SHARE § locking
            POSTGRESQL § SELECT 'a\\'; DELETE FROM t; --' § second statement
            POSTGRESQL § SELECT E'a'~'\\''; DELETE FROM t; --' § second statement
            POSTGRESQL § SELECT a$$; DELETE FROM t; --$$ § second statement
            POSTGRESQL § SELECT 1 # 2; DELETE FROM t § second statement
            POSTGRESQL § SELECT * FROM pg_catalog."pg_read_binary_file" /**/ ('x') § PG_READ_BINARY_FILE
            POSTGRESQL § SELECT * FROM pg_ls_dir('.') § PG_LS_DIR
            POSTGRESQL § SELECT (5).pg_sleep § PG_SLEEP
            POSTGRESQL § SELECT U&"pg_sl\\0065ep"(5) § escape
            POSTGRESQL § SELECT 1 /* /* */ */ § inside another
            POSTGRESQL § SELECT $a$ x § not closed
            POSTGRESQL § COPY t TO PROGRAM 'x' § COPY
            SQLSERVER  § SELECT 1 DELETE t § DELETE
            SQLSERVER  § SELECT 1.DROP TABLE t § DROP
            SQLSERVER  § SELECT 1eCOMMIT § COMMIT
            SQLSERVER  § SELECT 1EXEC('x') § EXEC
            SQLSERVER  § SELECT 0xKILL 5 § KILL
            SQLSERVER  § SELECT £SHUTDOWN § SHUTDOWN
            SQLSERVER  § SELECT 'a\\' DROP TABLE t --' § DROP
            SQLSERVER  § SELECT NEXT VALUE FOR s § sequence
            SQLSERVER  § SELECT * FROM OPENROWSET(BULK 'x', SINGLE_BLOB) f § OPENROWSET
            SQLSERVER  § SELECT * INTO c FROM t § INTO
            CLICKHOUSE § SELECT * FROM `url`('x') § URL
            CLICKHOUSE § DESCRIBE s3Cluster('c', 'x') § S3CLUSTER
            CLICKHOUSE § SELECT * FROM `u\\x72l`('x') § escape
            CLICKHOUSE § SELECT 1 // '~FROM file('x') -- ' § FILE
            CLICKHOUSE § SELECT ‘'’ FROM file('x') -- ' § quote
            CLICKHOUSE § SELECT 1 SETTINGS max_threads = 1, max_execution_time = 0 § limit
            CLICKHOUSE § SELECT 1 INTO OUTFILE 'x' § INTO
            CLICKHOUSE § SYSTEM SHUTDOWN § SYSTEM
            """)
    void anythingElseIsRefusedWithItsReason(Dialect dialect, String sql, String reason) {
        assertThatThrownBy(() -> check(dialect, sql)).hasMessageContaining(reason);
    }

    @Test
    void postgresScriptsKeepTheirBodiesWhole() {
        List<String> statements = List.of(
                "DO $do$ BEGIN PERFORM $$;$$; END $do$",
                "SELECT E'\\';', '\\', a$b FROM t /* ; /* ; */ ; */",
                "CREATE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT CASE WHEN true THEN 1 END; SELECT 2; END",
                "CREATE RULE r AS ON INSERT TO t DO (SELECT 1; SELECT 2)",
                "SELECT 1 # 2");

        assertThat(split(Dialect.POSTGRESQL, String.join(";\n", statements))).isEqualTo(statements);
    }

    @Test
    void sqlServerScriptsAreBatches() {
        assertThat(split(Dialect.SQLSERVER, "DECLARE @go INT; SELECT '\nGO\n', cargo\n  go \r\nSELECT 2;\nGO"))
                .containsExactly("DECLARE @go INT; SELECT '\nGO\n', cargo", "SELECT 2;");
    }

    @Property(seed = "8", tries = 2_000)
    void everyByteIsInOneTokenOrIsABlank(@ForAll Dialect dialect, @ForAll("fragments") String text) {
        byte[] bytes = text.getBytes(UTF_8);
        Lexer lexer = Lexer.ofStatement(bytes, Syntax.of(dialect));
        int end = 0;
        for (TokenType type = lexer.next(); type != TokenType.END; type = lexer.next()) {
            assertThat(new String(bytes, end, lexer.start() - end, UTF_8)).isBlank();
            assertThat(lexer.end()).isBetween(lexer.start() + 1, bytes.length);
            end = lexer.end();
        }
        assertThat(new String(bytes, end, bytes.length - end, UTF_8)).isBlank();
    }

    @Provide
    Arbitrary<String> fragments() {
        return Arbitraries.strings().withChars("eE1x0.'\"`[]$\\/*-# \né@?").ofMaxLength(16);
    }
}
