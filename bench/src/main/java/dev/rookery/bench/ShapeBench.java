package dev.rookery.bench;

import dev.rookery.testing.TestingServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The same race on other shapes of data, and at ten times the size. */
final class ShapeBench implements Section {
    @Override
    public void run(Path scratch) throws Exception {
        Path home = Files.createDirectory(scratch.resolve("home"));
        Files.writeString(
                home.resolve("settings.json"),
                "{\"limits\": {\"rowsWithLimit\": 100000, \"bytesWithLimit\": 100000000}}");
        try (TestingServer server = QueryBench.serverWithOrders()) {
            String doubles = IntStream.rangeClosed(1, 30)
                    .mapToObj(i -> "SIN(seq * " + i + ") AS v" + i)
                    .collect(Collectors.joining(", "));
            server.execute(
                    "USE bench",
                    table("measures", doubles, 50_000),
                    table(
                            "documents",
                            "JSON_OBJECT('n', seq, 'body', REPEAT(CONCAT(SHA1(seq), ' \"日本語\"\\n'), 400)) AS body",
                            2_000),
                    table("files", "CAST(REPEAT(UNHEX(SHA2(seq, 512)), 256) AS BINARY) AS content", 2_000));
            try (Race race = new Race(
                    server,
                    List.of(Contender.rookery("Rookery", server, home, false)),
                    Contender.peers(server, scratch))) {
                race.header();
                race.time(new Race.Query("1,000 rows of 30 doubles", "measures", 50_000, 1_000, 50), true);
                race.time(new Race.Query("100 JSON documents of 22 KB", "documents", 2_000, 100, 50), true);
                race.time(new Race.Query("100 blobs of 16 KB", "files", 2_000, 100, 20), true);
                race.time(QueryBench.orders("100,000 orders", 100_000, 10), false);
                race.peakMemory();
            }
        }
    }

    private static String table(String name, String columns, int rows) {
        return "CREATE TABLE %s (PRIMARY KEY (id)) SELECT seq AS id, MD5(seq) AS tag, %s FROM seq_1_to_%d"
                .formatted(name, columns, rows);
    }
}
