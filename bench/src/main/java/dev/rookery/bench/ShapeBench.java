package dev.rookery.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The same race on other shapes of data, and at ten times the size. */
record ShapeBench(Database.Engine engine) implements Section {
    private static final int MEASURES = 20_000;
    private static final int WIDE_ROWS = 1_000;

    @Override
    public void run(Path scratch) throws Exception {
        Path home = Files.createDirectory(scratch.resolve("home"));
        Files.writeString(
                home.resolve("settings.json"),
                "{\"limits\": {\"rowsWithLimit\": 100000, \"bytesWithLimit\": 100000000}}");
        try (Database database = Database.start(engine)) {
            QueryBench.addOrders(database);
            addShapes(database);
            try (Race race = new Race(
                    database,
                    Contender.bothTools(Contender.setUp(database, home, false)),
                    Contender.peers(database, scratch))) {
                race.time(shape("1,000 rows of 30 doubles", "measures", MEASURES, 1_000, 20), true);
                race.time(shape("100 JSON documents of 19 KB", "documents", WIDE_ROWS, 100, 20), true);
                race.time(shape("100 blobs of 16 KB", "files", WIDE_ROWS, 100, 10), false);
                race.time(QueryBench.orders("100,000 orders", 100_000, 10), false);
                race.peakMemory();
            }
        }
    }

    private static Race.Query shape(String label, String table, int tableRows, int rows, int calls) {
        return new Race.Query(label, table, tableRows, rows, calls, false, true);
    }

    private void addShapes(Database database) throws SQLException {
        boolean mariaDb = engine == Database.Engine.MARIADB;
        String doubles = IntStream.rangeClosed(1, 30)
                .mapToObj(i -> "SIN(seq * " + i + ") AS v" + i)
                .collect(Collectors.joining(", "));
        addTable(database, "measures", doubles, MEASURES);
        addTable(
                database,
                "documents",
                (mariaDb ? "JSON_OBJECT" : "json_build_object")
                        + "('n', seq, 'body', REPEAT(CONCAT(MD5(CONCAT(-seq)), ' \"日本語\"\n'), 400)) AS body",
                WIDE_ROWS);
        addTable(
                database,
                "files",
                (mariaDb ? "UNHEX(%s)" : "decode(%s, 'hex')").formatted("REPEAT(MD5(CONCAT(-seq)), 1024)")
                        + " AS content",
                WIDE_ROWS);
    }

    private void addTable(Database database, String name, String columns, int rows) throws SQLException {
        String numbers = engine == Database.Engine.MARIADB ? "seq_1_to_%d" : "generate_series(1, %d) AS seq";
        database.execute(
                "CREATE TABLE %s AS SELECT seq AS id, MD5(CONCAT(seq)) AS tag, %s FROM %s"
                        .formatted(name, columns, numbers.formatted(rows)),
                "ALTER TABLE " + name + " ADD PRIMARY KEY (id)");
    }
}
