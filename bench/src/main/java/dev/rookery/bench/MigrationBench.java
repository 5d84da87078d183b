package dev.rookery.bench;

import dev.rookery.testing.MariaDbClient;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServer.Vendor;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** A whole migration from MySQL 8.4, validation included, beside a pipe that checks nothing. */
record MigrationBench(DataSet data, int runs) implements Section {
    private static final String[] SERVER = {"--innodb-buffer-pool-size=1G", "--innodb-flush-log-at-trx-commit=1"};
    private static final Pattern SEQUENCE = Pattern.compile("seq_1_to_(\\d+)");

    @Override
    public void run(Path scratch) throws Exception {
        TestingRookery rookery = TestingRookery.launcher(scratch.resolve("home"));
        try (TestingServer source = TestingServer.start(
                        Vendor.MYSQL, "--innodb-buffer-pool-size=1G", "--innodb-redo-log-capacity=1G");
                TestingServer target = TestingServer.start(Vendor.MARIADB, SERVER)) {
            fill(source);
            for (TestingServer server : List.of(source, target)) {
                rookery.succeed(
                        "setup",
                        "--installMigrator",
                        "--addConnection=" + server.uri(),
                        "--password=" + TestingServer.PASSWORD);
            }
            try (StdioClient agent = rookery.stdio()) {
                race(agent, source, target);
            } finally {
                rookery.succeed("stop");
            }
        }
    }

    private void race(StdioClient agent, TestingServer source, TestingServer target) throws Exception {
        Map<String, Object> env = Map.of(
                "SRC_HOST",
                "127.0.0.1",
                "SRC_PORT",
                source.port(),
                "SRC_ADMIN_USER",
                TestingServer.USER,
                "SRC_DBS",
                "shop",
                "TGT_HOST",
                "127.0.0.1",
                "TGT_PORT",
                target.port(),
                "TGT_ADMIN_USER",
                TestingServer.USER);
        agent.call("migrator_set_config", "mode", "one_step", "env", env).ok();
        agent.call("util_list_tasks").ok();
        Samples ours = new Samples();
        Samples pipe = new Samples();
        String steps = "";
        for (int round = 0; round < runs; round++) {
            long start = System.nanoTime();
            JsonNode result = agent.call("migrator_run", "mode", "one_step").ok();
            ours.add(System.nanoTime() - start);
            if (!result.get("succeeded").asBoolean()) {
                throw new IllegalStateException(result.get("stdout").asString());
            }
            steps = result.at("/report/steps")
                    .valueStream()
                    .map(step -> step.get("id").asString() + " " + step.at("/details/seconds") + " s")
                    .collect(Collectors.joining(", "));
            target.execute("DROP DATABASE shop");
            pipe.time(() -> pipe(source, target));
            target.execute("DROP DATABASE shop");
        }
        Report.header(List.of(data.label(), "Time", "÷ Rookery"));
        Report.row(List.of("Rookery, with validation", Report.millis(ours.medianMillis()), ""));
        Report.row(List.of(
                "`mysqldump \\| mariadb`",
                Report.millis(pipe.medianMillis()),
                Report.ratio(pipe.medianMillis(), ours.medianMillis())));
        System.out.printf("%nThe last run's steps: %s.%n", steps);
    }

    /** The schema's collation is one that both servers have, or the pipe would fail. Views stand in for MariaDB's sequences. */
    private void fill(TestingServer source) {
        String sequences = SEQUENCE.matcher(data.script())
                .results()
                .map(found -> found.group(1))
                .distinct()
                .map(last ->
                        "CREATE VIEW numbers.seq_1_to_%1$s AS WITH RECURSIVE n (seq) AS (SELECT 1 UNION ALL SELECT seq + 1 FROM n WHERE seq < %1$s) SELECT seq FROM n;"
                                .formatted(last))
                .collect(Collectors.joining());
        MariaDbClient.run(
                source,
                "SET cte_max_recursion_depth = 100000000; CREATE DATABASE numbers; " + sequences
                        + " CREATE DATABASE shop COLLATE utf8mb4_general_ci; USE shop; "
                        + SEQUENCE.matcher(data.script()).replaceAll("numbers.$0"));
    }

    private static void pipe(TestingServer source, TestingServer target) throws Exception {
        List<String> dump = MariaDbClient.command("mariadb", source);
        dump.set(0, TestPrograms.installed("mysql-client-8.4/bin/mysqldump").toString());
        dump.addAll(List.of(
                "--single-transaction", "--ssl-mode=DISABLED", "--get-server-public-key", "--databases", "shop"));
        for (Process process : ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder(dump).redirectError(ProcessBuilder.Redirect.DISCARD),
                new ProcessBuilder(MariaDbClient.command("mariadb", target))
                        .redirectError(ProcessBuilder.Redirect.INHERIT)))) {
            if (process.waitFor() != 0) {
                throw new IllegalStateException("The pipe failed.");
            }
        }
    }
}
