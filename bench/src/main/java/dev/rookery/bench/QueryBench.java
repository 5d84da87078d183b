package dev.rookery.bench;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** db.query and db.execute_sql beside the peers' SQL tools, on a table of orders. */
record QueryBench(Database.Engine engine) implements Section {
    private static final int ORDERS = 1_000_000;

    static void addOrders(Database database) throws SQLException {
        String table = """
                CREATE TABLE orders (id BIGINT PRIMARY KEY, buyer INT NOT NULL, tag VARCHAR(80), amount DECIMAL(12,2),
                    state %s, made %s, remark VARCHAR(200))""";
        switch (database.engine()) {
            case MARIADB ->
                database.execute(table.formatted("ENUM('open', 'paid', 'gone')", "DATETIME(3)"), """
                    INSERT INTO orders SELECT seq, seq * 7919 %% 99991, CONCAT(LEFT(MD5(seq), 12), '@example.org'),
                        seq * 104729 %% 99991 / 100, 1 + seq %% 3, '2021-06-01' + INTERVAL seq * 611953 %% 199999991 SECOND,
                        IF(seq %% 4, CONCAT('Noël wrote: ', MD5(-seq)), NULL) FROM seq_1_to_%d""".formatted(ORDERS));
            case POSTGRESQL ->
                database.execute(
                        "CREATE TYPE state AS ENUM ('open', 'paid', 'gone')",
                        table.formatted("state", "TIMESTAMP(3)"),
                        """
                    INSERT INTO orders SELECT seq, seq * 7919 %% 99991, LEFT(MD5(seq::text), 12) || '@example.org',
                        seq * 104729 %% 99991 / 100.0, ('{open,paid,gone}'::state[])[1 + seq %% 3],
                        TIMESTAMP '2021-06-01' + seq * 611953 %% 199999991 * INTERVAL '1 second',
                        CASE WHEN seq %% 4 > 0 THEN 'Noël wrote: ' || MD5((-seq)::text) END
                        FROM generate_series(1::bigint, %d) AS seq""".formatted(ORDERS),
                        "VACUUM ANALYZE orders");
        }
    }

    static Race.Query orders(String label, int rows, int calls) {
        return new Race.Query(label, "orders", ORDERS, rows, calls, true, rows > 100);
    }

    @Override
    public void run(Path scratch) throws Exception {
        try (Database database = Database.start(engine)) {
            addOrders(database);
            List<Contender> ours =
                    new ArrayList<>(Contender.bothTools(Contender.setUp(database, scratch.resolve("home"), false)));
            ours.add(Contender.rookery(
                    "db.execute_sql, read-only",
                    Contender.setUp(database, scratch.resolve("read-only"), true),
                    "db_execute_sql"));
            try (Race race = new Race(database, ours, Contender.peers(database, scratch))) {
                Race.Query one = orders("1 row by key", 1, 5_000);
                Race.Query hundred = orders("100 rows", 100, 1_000);
                race.time(orders("1 row by key, the first 100 calls", 1, 100), false);
                race.time(orders("100 rows, the next 100 calls", 100, 100), false);
                race.time(one, true);
                race.time(hundred, true);
                race.time(orders("10,000 rows", 10_000, 20), true);

                race.countCharacters(hundred);
                race.countToolBytes();
                race.peakMemory();
                race.timeStart(one, 5);
            }
        }
    }
}
