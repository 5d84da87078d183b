package dev.rookery.bench;

import static java.util.stream.Collectors.joining;

import dev.rookery.contracts.Json;
import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** sandbox.clone beside installing a server and piping mariadb-dump into it, and the tools that build on a clone. */
final class RehearsalBench implements Section {
    private static final int RUNS = 7;

    @Override
    public void run(Path scratch) throws Exception {
        Path sakila = TestPrograms.sampleDataPath("sakila");
        if (!Files.exists(sakila)) {
            System.out.println("Skipped: no sakila in the folder that ROOKERY_TEST_DATA names.");
            return;
        }
        TestingRookery rookery = SandboxBench.withServerOnPath(scratch);
        try (TestingServer source = TestingServer.start(TestingServer.Vendor.MARIADB, "--innodb-buffer-pool-size=1G")) {
            for (String file : List.of("sakila-schema.sql", "sakila-data.sql")) {
                MariaDbClient.run(source, Files.readAllBytes(sakila.resolve(file)));
            }
            rookery.succeed(
                    "setup",
                    "--addConnection=" + source.uri(),
                    "--connectionName=source",
                    "--password=" + TestingServer.PASSWORD);
            rookery.succeed(
                    "setup",
                    "--addConnection=" + source.uri() + "/mysql",
                    "--connectionName=reader",
                    "--readOnly",
                    "--password=" + TestingServer.PASSWORD);
            try (WireClient client = SandboxBench.open(rookery)) {
                Report.header(List.of(
                        "Clone of",
                        "Rookery",
                        "Through a read-only connection",
                        "Install, start and pipe",
                        "By hand ÷ Rookery"));
                race(client, source, scratch, "Sakila", "sakila", RUNS);
                MariaDbClient.run(
                        source,
                        "CREATE DATABASE shop; USE shop; " + DataSet.shop(1).script());
                race(client, source, scratch, DataSet.shop(1).label(), "shop", 1);
                Report.header(List.of("Work", "Time"));
                others(client, source);
            } finally {
                rookery.succeed("stop");
            }
        }
    }

    private static void race(
            WireClient client, TestingServer source, Path scratch, String label, String schema, int runs)
            throws Exception {
        String checksum = source
                .column(
                        "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_SCHEMA = '"
                                + schema + "'")
                .stream()
                .map(table -> "(SELECT COUNT(*) FROM " + schema + "." + table + ")")
                .collect(joining(", ", "SELECT CONCAT_WS('-', ", ")"));
        String counts = source.value(checksum);
        Samples ours = new Samples();
        Samples reader = new Samples();
        Samples byHand = new Samples();
        for (int run = 0; run < runs; run++) {
            for (String connection : List.of("source", "reader")) {
                int port = TestPrograms.freePort();
                (connection.equals("source") ? ours : reader)
                        .time(() -> copy(
                                client, Map.of("connection_id", connection, "schemas", List.of(schema), "port", port)));
                client.call("db_query", Map.of("connection_id", "mariadb://root@127.0.0.1:" + port, "sql", checksum));
                String answer = client.replyText();
                SandboxBench.remove(client, port);
                if (!answer.contains(counts)) {
                    throw new IllegalStateException("The clone lacks rows: " + answer);
                }
            }
            byHand.add(SandboxBench.installAndStart(scratch.resolve("by-hand"), port -> pipe(source, schema, port)));
        }
        Report.row(List.of(
                label,
                Report.millis(ours.medianMillis()),
                Report.millis(reader.medianMillis()),
                Report.millis(byHand.medianMillis()),
                Report.ratio(byHand.medianMillis(), ours.medianMillis())));
    }

    private static void others(WireClient client, TestingServer source) throws Exception {
        int port = TestPrograms.freePort();
        row(
                "A sample of the 2 million rows",
                Samples.of(
                        1,
                        () -> copy(
                                client,
                                Map.of(
                                        "connection_id",
                                        "reader",
                                        "schemas",
                                        List.of("shop"),
                                        "data",
                                        "sample",
                                        "port",
                                        port))));
        row(
                "sandbox.snapshot of it",
                Samples.of(1, () -> call(client, "sandbox_snapshot", Map.of("port", port, "name", "a"))));
        row("sandbox.restore", Samples.of(3, () -> call(client, "sandbox_restore", Map.of("port", port, "name", "a"))));
        SandboxBench.remove(client, port);
        row(
                "db.rehearse of an ALTER on Sakila",
                Samples.of(
                        3,
                        () -> call(
                                client,
                                "db_rehearse",
                                Map.of(
                                        "connection_id",
                                        "reader",
                                        "schemas",
                                        List.of("sakila"),
                                        "sql_script",
                                        "ALTER TABLE film ADD x INT"))));
        MariaDbClient.run(
                source,
                "CREATE DATABASE many; USE many; " + DataSet.smallTables().script());
        for (String schema : List.of("sakila", "many")) {
            Map<String, String> side = Map.of("connection_id", "reader", "schema_name", schema);
            row(
                    "db.diff_schema of " + (schema.equals("many") ? "2,000 tables" : "Sakila") + " on two connections",
                    Samples.of(3, () -> call(client, "db_diff_schema", Map.of("from", side, "to", side))));
        }
    }

    private static void row(String work, Samples samples) {
        Report.row(List.of(work, Report.millis(samples.medianMillis())));
    }

    private static JsonNode call(WireClient client, String tool, Map<String, ?> arguments) throws IOException {
        client.call(tool, arguments);
        return Json.MAPPER.readTree(client.replyText());
    }

    private static void copy(WireClient client, Map<String, ?> arguments) throws IOException {
        JsonNode task = call(client, "sandbox_clone", arguments);
        String id = task.get("task_id").asString();
        while (!task.hasNonNull("finished_at")) {
            task = call(
                    client,
                    "util_get_task",
                    Map.of("task_id", id, "since", task.path("next_since").asLong(0), "wait_ms", 30_000));
        }
        if (!task.get("status").asString().equals("completed")) {
            throw new IllegalStateException(task.toString());
        }
    }

    private static void pipe(TestingServer source, String schema, int port) {
        String dump = String.join(" ", MariaDbClient.command("mariadb-dump", source))
                + " --single-transaction --routines --events --databases " + schema;
        TestingRookery.Finished finished = TestingRookery.finish(
                new ProcessBuilder(
                        "bash", "-o", "pipefail", "-c", dump + " | mariadb --no-defaults -h127.0.0.1 -uroot -P" + port),
                "");
        if (finished.exitCode() != 0) {
            throw new IllegalStateException(finished.err());
        }
    }
}
