package dev.rookery.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementShapeTest {
    private static StatementShape shape(String sql) {
        return shape(sql, Dialect.MARIADB);
    }

    private static StatementShape shape(String sql, Dialect dialect) {
        return StatementShape.of(sql.getBytes(UTF_8), Syntax.of(dialect));
    }

    @Test
    void findsTheFirstWord() {
        assertThat(shape("/* a */ -- b\n # c\n ((select 1))").firstWord()).isEqualTo("SELECT");
        assertThat(shape("/*M!999999\\- enable the sandbox mode */ /*!40101 set a=1 */")
                        .firstWord())
                .isEqualTo("SET");
        assertThat(shape(" ; /* a */ ;").firstWord()).isEmpty();
        assertThat(shape(" ; /* a */ ;").isEmpty()).isTrue();
        assertThat(shape("/*!50700 SET a=1 */").isEmpty()).isFalse();
    }

    @Test
    void countsPlaceholdersOutsideQuotesAndComments() {
        assertThat(shape("SELECT ?, '?\\'?', `?`, \"?\" /* ? */, 1--?\n -- ?").placeholderCount())
                .isEqualTo(2);
        assertThat(shape("SELECT ?, '\\', ?, [?] --?", Dialect.SQLITE).placeholderCount())
                .isEqualTo(2);
    }

    @Test
    void seesASecondStatementButNotInASqliteTrigger() {
        String trigger =
                "CREATE TEMP TRIGGER g AFTER INSERT ON t BEGIN SELECT CASE 1 WHEN 1 THEN 2 END; DELETE FROM u; END;";
        assertThat(shape(trigger, Dialect.SQLITE).hasSecondStatement()).isFalse();
        assertThat(shape(trigger + "SELECT 1", Dialect.SQLITE).hasSecondStatement())
                .isTrue();
        assertThat(shape("SELECT ';';; -- done").hasSecondStatement()).isFalse();
        assertThat(shape("SELECT 1; SELECT 2").hasSecondStatement()).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            (SELECT 1)                                     | true  | true
            WITH c AS (SELECT REPLACE(a,b,c)) TABLE c      | true  | true
            WITH c AS (SELECT 1) DELETE FROM t             | true  | false
            SELECT * FROM (SELECT a FROM t FOR UPDATE) d   | true  | false
            SELECT 1 INTO @a                               | true  | false
            CALL p()                                       | true  | false
            BEGIN NOT ATOMIC SELECT 1; END                 | true  | false
            SET STATEMENT a=1 FOR (SELECT 1)               | true  | false
            DELETE FROM t RETURNING a                      | true  | false
            SET STATEMENT a=1 FOR DELETE FROM t            | false | false
            BEGIN                                          | false | false
            SHOW TABLES                                    | false | false
            INSERT INTO t SELECT 1                         | false | false
            """)
    void tellsQueriesFromOtherStatements(String sql, boolean returnsRows, boolean plain) {
        assertThat(shape(sql).mayReturnRows()).isEqualTo(returnsRows);
        assertThat(shape(sql).isPlainQuery()).isEqualTo(plain);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT t.limit, 'limit' FROM (SELECT 1 LIMIT 1) t",
                "SELECT * FROM t FOR SYSTEM_TIME ALL",
                "WITH c AS (SELECT 1) SELECT REPLACE(a, 'b', 'c') FROM c",
                "SELECT 1 /*!50000 + 1 */"
            })
    void pagesAQuery(String sql) {
        assertThat(shape(sql + " ; -- end").paged(11, 5).orElseThrow())
                .asString(UTF_8)
                .isEqualTo(sql + "\nLIMIT 11 OFFSET 5");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT 1 LIMIT 1",
                "(SELECT 1 LIMIT 1)",
                "SELECT 1 INTO @a",
                "SELECT a FROM t FOR SHARE",
                "SHOW TABLES",
                "SELECT a FROM t LOCK IN SHARE MODE",
                "WITH c AS (SELECT 1) INSERT t SELECT 1",
                "SELECT 1; SELECT 2",
                "SELECT 'a"
            })
    void leavesOthersAsWritten(String sql) {
        assertThat(shape(sql).paged(11, 0)).isEmpty();
    }
}
