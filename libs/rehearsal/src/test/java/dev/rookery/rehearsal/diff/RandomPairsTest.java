package dev.rookery.rehearsal.diff;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.rookery.contracts.Cancellation;
import dev.rookery.rehearsal.Scripts;
import dev.rookery.testing.TestingServer;
import dev.rookery.transfer.sql.Names;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code -Drookery.pairs=500} runs the full count, from the seed {@code -Drookery.firstPair}. */
class RandomPairsTest {
    @ParameterizedTest
    @CsvSource({"MARIADB, 30", "MYSQL, 6"})
    void applyingTheDiffLeavesNoneAndKeepsTheRows(TestingServer.Vendor vendor, int usualCount) {
        TestingServer server = TestingServer.shared(vendor);
        int first = Integer.getInteger("rookery.firstPair", 0);
        assertAll(IntStream.range(first, first + Integer.getInteger("rookery.pairs", usualCount))
                .mapToObj(seed -> () -> check(server, seed)));
    }

    private static void check(TestingServer server, int seed) {
        boolean mariaDb = server.vendor() == TestingServer.Vendor.MARIADB;
        RandomSchema from = new RandomSchema(seed, 0, mariaDb);
        RandomSchema to = new RandomSchema(seed, 1, mariaDb);
        Scripts.create(server, "pair_a", from.script());
        Scripts.create(server, "pair_b", to.script());
        List<String> rows = keptRows(server, from, to);
        Schema wanted = read(server, "pair_b");

        String script = SchemaDiff.between(read(server, "pair_a"), wanted, true).script();
        Scripts.run(server, "-- seed " + seed + "\nUSE pair_a;\n" + script);

        SchemaDiff second = SchemaDiff.between(read(server, "pair_a"), wanted, true);
        assertThat(second.differences()).as("seed %d after\n%s", seed, script).isEmpty();
        assertThat(second.script()).as("seed %d", seed).isEmpty();
        assertThat(catalogue(server, "pair_a"))
                .as("seed %d after\n%s", seed, script)
                .containsExactlyInAnyOrderElementsOf(catalogue(server, "pair_b"));
        assertThat(keptRows(server, from, to))
                .as("seed %d after\n%s", seed, script)
                .isEqualTo(rows);
    }

    private static Schema read(TestingServer server, String name) {
        return Schema.read(Scripts.endpoint(server), name, new Cancellation());
    }

    private static List<String> keptRows(TestingServer server, RandomSchema from, RandomSchema to) {
        return from.tables().stream()
                .filter(to.tables()::contains)
                .flatMap(table -> server
                        .column("SELECT CONCAT_WS('|', id, ref%s) FROM pair_a.%s ORDER BY id"
                                .formatted(
                                        from.columns(table).stream()
                                                .filter(to.columns(table)::contains)
                                                .map(column -> ", " + RandomSchema.value(column))
                                                .collect(joining()),
                                        Names.quote(table)))
                        .stream())
                .toList();
    }

    /** A second judge, which shares no code with the diff: what the diff is blind to would show here. */
    private static List<String> catalogue(TestingServer server, String schema) {
        return server
                .column(Stream.of(
                                "TABLE_NAME, TABLE_TYPE, ENGINE, TABLE_COLLATION, TABLE_COMMENT) AS BINARY) FROM information_schema.TABLES WHERE TABLE_TYPE <> 'SEQUENCE' AND TABLE_SCHEMA",
                                "TABLE_NAME, COLUMN_NAME, ORDINAL_POSITION, COLUMN_TYPE, IS_NULLABLE, COLUMN_DEFAULT, COLLATION_NAME, EXTRA, COLUMN_COMMENT, GENERATION_EXPRESSION) AS BINARY) FROM information_schema.COLUMNS WHERE TABLE_NAME NOT LIKE 'v_' AND TABLE_SCHEMA",
                                "TABLE_NAME, INDEX_NAME, SEQ_IN_INDEX, COLUMN_NAME, NON_UNIQUE, COLLATION, INDEX_COMMENT) AS BINARY) FROM information_schema.STATISTICS WHERE TABLE_SCHEMA",
                                "TABLE_NAME, CONSTRAINT_NAME, CONSTRAINT_TYPE) AS BINARY) FROM information_schema.TABLE_CONSTRAINTS WHERE TABLE_SCHEMA",
                                "CONSTRAINT_NAME, REFERENCED_TABLE_NAME, DELETE_RULE = 'CASCADE') AS BINARY) FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA",
                                "TABLE_NAME, PARTITION_NAME, PARTITION_METHOD, PARTITION_DESCRIPTION) AS BINARY) FROM information_schema.PARTITIONS WHERE TABLE_SCHEMA",
                                "TABLE_NAME, VIEW_DEFINITION, SECURITY_TYPE) AS BINARY) FROM information_schema.VIEWS WHERE TABLE_SCHEMA",
                                "ROUTINE_NAME, ROUTINE_DEFINITION, SQL_MODE, ROUTINE_COMMENT) AS BINARY) FROM information_schema.ROUTINES WHERE ROUTINE_SCHEMA",
                                "TRIGGER_NAME, EVENT_OBJECT_TABLE, ACTION_TIMING, ACTION_ORDER, ACTION_STATEMENT, SQL_MODE) AS BINARY) FROM information_schema.TRIGGERS WHERE TRIGGER_SCHEMA",
                                "EVENT_NAME, EVENT_DEFINITION, INTERVAL_VALUE, STATUS) AS BINARY) FROM information_schema.EVENTS WHERE EVENT_SCHEMA")
                        .map(rest -> "SELECT CAST(CONCAT_WS('|', %s = '%s'".formatted(rest, schema))
                        .collect(joining(" UNION ALL ")))
                .stream()
                .map(fact -> fact.replace("`" + schema + "`.", ""))
                .toList();
    }
}
