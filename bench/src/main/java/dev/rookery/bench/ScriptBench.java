package dev.rookery.bench;

import static java.util.Objects.requireNonNull;

import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** db.execute_sql_script beside the mariadb client, and browsing a large schema. */
final class ScriptBench implements Section {
    private static final int RUNS = 5;
    private static final int TABLES = 2_000;

    @Override
    public void run(Path scratch) throws Exception {
        Path home = scratch.resolve("home");
        Path files = Files.createDirectory(scratch.resolve("files"));
        try (TestingServer server = TestingServer.start(TestingServer.Vendor.MARIADB, "--innodb-buffer-pool-size=2G")) {
            server.execute("CREATE DATABASE bench");
            Contender rookery = Contender.rookery("Rookery", server, home, false);
            TestingRookery.launcher(home).succeed("setup", "--addPaths=" + files);
            try (Contender.Session session = rookery.start()) {
                Report.header(List.of("Script", "Rookery", "mariadb < file", "Client ÷ Rookery"));
                race(server, session, files, "20,000 small statements", 20_000, 1);
                race(server, session, files, "200,000 small statements", 200_000, 1);
                race(server, session, files, "100 statements of 10,000 rows", 100, 10_000);
                System.out.println();
                browse(server, session);
            }
        }
    }

    private static void race(
            TestingServer server, Contender.Session session, Path folder, String label, int statements, int rowsEach)
            throws Exception {
        Path file = folder.resolve("script.sql");
        try (Writer script = Files.newBufferedWriter(file)) {
            script.write("CREATE OR REPLACE TABLE lines_ (id INT PRIMARY KEY, text VARCHAR(60));\n");
            for (int i = 0; i < statements; i++) {
                script.write(IntStream.range(i * rowsEach, (i + 1) * rowsEach)
                        .mapToObj(id -> "(" + id + ", 'line; number " + id + "')")
                        .collect(Collectors.joining(",", "INSERT INTO lines_ VALUES ", ";\n")));
            }
        }
        ProcessBuilder client = new ProcessBuilder(
                        "mariadb",
                        "--no-defaults",
                        "-h127.0.0.1",
                        "-P" + server.port(),
                        "-u" + TestingServer.USER,
                        "-p" + TestingServer.PASSWORD,
                        "bench")
                .redirectInput(file.toFile());
        Map<String, Object> arguments = Map.of("connection_id", connectionId(session), "file_path", file.toString());
        Samples ours = new Samples();
        Samples theirs = new Samples();
        for (int run = 0; run < RUNS; run++) {
            ours.add(session.client().call("db_execute_sql_script", arguments));
            requireRows(server, statements * rowsEach);
            theirs.time(() -> client.start().waitFor());
            requireRows(server, statements * rowsEach);
        }
        Report.row(List.of(
                label,
                Report.millis(ours.medianMillis()),
                Report.millis(theirs.medianMillis()),
                Report.ratio(theirs.medianMillis(), ours.medianMillis())));
    }

    private static void requireRows(TestingServer server, int expected) {
        if (Integer.parseInt(server.value("SELECT COUNT(*) FROM bench.lines_")) != expected) {
            throw new IllegalStateException("The script did not load every row");
        }
        server.execute("DROP TABLE bench.lines_");
    }

    private static void browse(TestingServer server, Contender.Session session) throws Exception {
        server.execute(IntStream.range(0, TABLES)
                .mapToObj(i -> "CREATE TABLE bench.t%d (id INT PRIMARY KEY, parent INT REFERENCES t%d (id), name TEXT)"
                        .formatted(i, i / 10))
                .toArray(String[]::new));
        Report.header(List.of("Among 2,000 tables", "Rookery"));
        Map<String, Object> schema = Map.of("connection_id", connectionId(session), "schema_name", "bench");
        Map<String, Object> table = new HashMap<>(schema);
        table.put("object_name", "t7");
        timeCall(session, "db_list_objects", schema, "t1999");
        timeCall(session, "db_get_object_details", table, "t79");
    }

    private static void timeCall(Contender.Session session, String tool, Map<String, Object> arguments, String expected)
            throws Exception {
        Samples samples = Samples.of(RUNS, () -> session.client().call(tool, arguments));
        if (!session.client().replyText().contains(expected)) {
            throw new IllegalStateException(tool + " did not mention " + expected);
        }
        Report.row(List.of(tool, Report.millis(samples.medianMillis())));
    }

    private static Object connectionId(Contender.Session session) {
        return requireNonNull(session.fixedArguments().get("connection_id"));
    }
}
