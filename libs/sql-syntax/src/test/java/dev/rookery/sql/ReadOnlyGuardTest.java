package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReadOnlyGuardTest {
    private static void check(String sql, Dialect dialect) {
        ReadOnlyGuard.check(sql.getBytes(UTF_8), Syntax.of(dialect));
    }

    private static void assertRefused(String sql, Dialect dialect) {
        assertThatThrownBy(() -> check(sql, dialect))
                .isInstanceOfSatisfying(
                        RookeryException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.READ_ONLY));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SHOW TABLES LIKE 'ord%'",
                "SHOW CREATE TABLE t",
                "desc t",
                "((SELECT 1)); -- done",
                "WITH c AS (SELECT REPLACE(a,b,c), (INSERT (s,1,2,'x')) FROM t) SELECT * FROM c",
                "SELECT t.update, `delete`, sleep FROM t",
                "SELECT 'a\\'; DROP TABLE t; -- ', \"into\" # into",
                "EXPLAIN SELECT 1",
                "EXPLAIN ANALYZE SELECT REPLACE(a,b,c)",
                "EXPLAIN UPDATE t SET a=1",
                "EXPLAIN INSERT IGNORE INTO t VALUES (1)",
                "ANALYZE FORMAT=JSON SELECT 1",
                "SELECT /*+ NO_ICP(t) */ @into FROM t FOR SYSTEM_TIME ALL",
                "SELECT PREVIOUS VALUE FOR s"
            })
    void passesHonestReads(String sql) {
        check(sql, Dialect.MARIADB);
        assertRefused(sql + "\n; DELETE FROM t", Dialect.MARIADB);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                " -- a",
                "DELETE FROM t",
                "(DELETE FROM t)",
                "SET @a=1",
                "WITH c AS (DELETE FROM t) SELECT 1",
                "WITH c AS (SELECT 1) UPDATE t SET a=1",
                "WITH c AS (SELECT 1) REPLACE t VALUES (1)",
                "ANALYZE DELETE FROM t",
                "ANALYZE TABLE t",
                "EXPLAIN ANALYZE UPDATE t SET a=1",
                "EXPLAIN ANALYZE REPLACE t VALUES (1)",
                "EXPLAIN FORMAT=JSON INTO @a SELECT 1",
                "EXPLAIN SELECT REPLACE(a,b,c) INTO @a",
                "SELECT /*! 1 */",
                "SELECT 1 /*M!999999 a */",
                "SELECT 1 /*!!130000 a */",
                "SELECT 1 /*!50700 a */",
                "SELECT 1 INTO @a",
                "SELECT 1e0INTO @a",
                "SELECT 1.INTO @a",
                "SELECT \\NINTO @a",
                "SELECT 1--1 INTO @a",
                "SELECT a FROM t FOR UPDATE",
                "SELECT a FROM t FOR/**/SHARE",
                "SELECT a FROM t LOCK IN SHARE MODE",
                "SELECT @a:=1",
                "SELECT NEXT VALUE FOR s",
                "SELECT nextval(s)",
                "SELECT `sleep` (1)",
                "SELECT d.Sleep/* */(1)",
                "SELECT 1 /* a /* b */",
                "SELECT 1 /* a",
                "SELECT 'a",
                "SELECT /*+ set_var(a=1) */ 1",
                "SELECT 1 -- a\r'\n INTO @a -- '"
            })
    void refusesAllElse(String sql) {
        assertRefused(sql, Dialect.MARIADB);
        assertRefused(sql, Dialect.MYSQL);
    }

    @Test
    void readsSqliteByItsOwnRules() {
        check("SELECT [delete], \"into\", replace FROM pragma_table_info('t') --into", Dialect.SQLITE);
        assertRefused("SELECT '\\'; DELETE FROM t --'", Dialect.SQLITE);
        assertRefused("EXPLAIN PRAGMA query_only=0", Dialect.SQLITE);
        assertRefused("PRAGMA user_version", Dialect.SQLITE);
        assertRefused("SELECT [load_extension]('a')", Dialect.SQLITE);
        assertRefused("WITH c AS (SELECT 1) REPLACE INTO t SELECT 1", Dialect.SQLITE);
    }
}
