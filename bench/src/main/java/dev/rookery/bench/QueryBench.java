package dev.rookery.bench;

import dev.rookery.testing.TestingServer;
import java.nio.file.Path;
import java.util.List;

/** db.execute_sql beside the peers' SQL tools, on a table of orders. */
final class QueryBench implements Section {
    private static final int ORDERS = 1_000_000;

    static TestingServer serverWithOrders() {
        TestingServer server = TestingServer.start(TestingServer.Vendor.MARIADB, "--innodb-buffer-pool-size=2G");
        server.execute("CREATE DATABASE bench", "USE bench", """
                CREATE TABLE orders (id BIGINT PRIMARY KEY, buyer INT NOT NULL, tag VARCHAR(80), amount DECIMAL(12,2),
                    state ENUM('open', 'paid', 'gone'), made DATETIME(3), remark VARCHAR(200))""", """
                INSERT INTO orders SELECT seq, seq * 7919 %% 99991, CONCAT(LEFT(SHA1(seq), 12), '@example.org'),
                    seq * 104729 %% 99991 / 100, 1 + seq %% 3, '2021-06-01' + INTERVAL seq * 611953 %% 199999991 SECOND,
                    IF(seq %% 4, CONCAT('Noël wrote: ', SHA1(-seq)), NULL) FROM seq_1_to_%d""".formatted(ORDERS));
        return server;
    }

    static Race.Query orders(String label, int rows, int calls) {
        return new Race.Query(label, "orders", ORDERS, rows, calls);
    }

    @Override
    public void run(Path scratch) throws Exception {
        try (TestingServer server = serverWithOrders();
                Race race = new Race(
                        server,
                        List.of(
                                Contender.rookery("Rookery", server, scratch.resolve("home"), false),
                                Contender.rookery("Rookery, read-only", server, scratch.resolve("read-only"), true)),
                        Contender.peers(server, scratch))) {
            race.header();
            race.time(orders("1 row by key, the first 100 calls", 1, 100), false);
            race.time(orders("1 row by key", 1, 10_000), true);
            race.time(orders("100 rows", 100, 2_000), true);
            race.time(orders("10,000 rows", 10_000, 30), true);
            race.countCharacters("Characters of text for 100 rows", "SELECT * FROM orders WHERE id <= 100");
            race.peakMemory();
            race.timeStart(11);
        }
    }
}
