package dev.rookery.gateway.engines;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ClickHouseTest {
    @AutoClose
    private final Engine.Link link = Engine.CLICKHOUSE.connect(false);

    @Test
    void totalsDoNotPassForData() {
        JsonNode reply = link.call(SqlStore.query(
                        "SELECT sum(number) AS s FROM numbers(3) GROUP BY number WITH TOTALS ORDER BY s"))
                .ok();

        assertThat(reply.get("result_sets"))
                .map(set -> set.findValuesAsString("s"))
                .containsExactly(List.of("0", "1", "2"), List.of("3"));
    }

    @Test
    void theRowCapDoesNotReachIntoASubquery() {
        assertThat(link.text(
                        "db.query", "sql", "SELECT count() FROM (SELECT number FROM numbers(500000) GROUP BY number)"))
                .endsWith("|500000|\n");
    }

    @Test
    void anEnumsEmptyNameIsARow() {
        assertThat(link.text("db.query", "sql", "SELECT CAST(number AS Enum8('' = 0, 'a' = 1)) AS e FROM numbers(2)"))
                .isEqualTo("|e|\n|---|\n||\n|a|\n");
    }

    @Test
    void useLastsForTheSession() {
        link.call("db.execute_sql", "sql", "USE system").ok();

        assertThat(link.text("db.execute_sql", "sql", "SELECT currentDatabase()"))
                .contains("\"system\"");
    }
}
