package dev.rookery.sql.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.sql.document.ScriptSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlFormatterTest {
    private static String format(String sql) {
        return SqlFormatter.format(sql, ScriptSettings.DEFAULT, Style.DEFAULT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void laysOutEachKindOfStatementAndKeepsTheLineEnds(String lineEnd) throws IOException {
        String before = "\uFEFF"
                + Files.readString(Path.of("src/test/resources/unformatted.sql"))
                        .replace("\n", lineEnd);
        String after = "\uFEFF"
                + Files.readString(Path.of("src/test/resources/formatted.sql")).replace("\n", lineEnd);

        assertThat(format(before)).isEqualTo(after);
        assertThat(format(after)).isEqualTo(after);
    }

    @Test
    void changesTheCaseOfKeywordsOnly() {
        assertThat(format("select  status,  date(date), concat(_utf8'a\r\n  b') from Text"))
                .startsWith("SELECT status, DATE(date),")
                .contains("concat(_utf8'a\r\n  b')")
                .endsWith("FROM Text");
    }

    @Test
    void formatsAViewWhoseColumnsKeepTheirNames() {
        assertThat(format("create view v as select a+1,  count(*)  n from t"))
                .isEqualTo("CREATE VIEW v AS SELECT a+1, COUNT(*) n FROM t");
    }

    @Test
    void isStableWithMixedLineEnds() {
        assertThat(format("select\r1;\nselect a\nfrom t")).isEqualTo("SELECT 1;\nSELECT a\n  FROM t");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ALTER TABLE t\nPARTITION BY LIST (i) ( PARTITION a VALUES IN (1), PARTITION b VALUES IN (2))",
                "ALTER TABLE t\nADD ( a INT, b INT )",
                "CREATE REST ROLE r\nOPTIONS {\"a\": [1, null, {\"b\": false}]}"
            })
    void isStableAtEveryWidth(String sql) {
        for (int width = 1; width < 100; width++) {
            Style style = Style.of(width, "upper", "2");
            String formatted = SqlFormatter.format(sql, ScriptSettings.DEFAULT, style);
            assertThat(SqlFormatter.format(formatted, ScriptSettings.DEFAULT, style))
                    .isEqualTo(formatted);
        }
    }

    @Test
    void followsTheStyle() {
        assertThat(SqlFormatter.format("SELECT A FROM T WHERE B", ScriptSettings.DEFAULT, Style.of(20, "lower", "tab")))
                .isEqualTo("select A\n\tfrom T\n\twhere B");
        assertThatThrownBy(() -> Style.of(80, "upper", "3")).hasMessageContaining("2, 4 or tab");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "show   tables",
                "select  from",
                "create view v as select a,  a  + 1 from t",
                "create table u select count(*) from t",
                "select  /*!50000 1 */",
                "  SOURCE 'a.sql';  it's dropped\n",
                "DELIMITER $$\ncreate procedure p() begin select  1;\n SOURCE 'a.sql';\nend$$",
                "DELIMITER GO\nalter table t algorithm=copy GO"
            })
    void leavesAlone(String sql) {
        assertThat(format(sql)).isEqualTo(sql);
    }

    @Test
    void leavesBulkDataAlone() {
        String insert = "insert into t values (1)" + ",(1)".repeat(20_000);
        assertThat(format(insert + ";\nselect 1")).isEqualTo(insert + ";\nSELECT 1");
    }
}
