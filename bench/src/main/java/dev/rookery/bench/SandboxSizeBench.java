package dev.rookery.bench;

import dev.rookery.contracts.Json;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;

/** What a sandbox's InnoDB sizes cost when idle, and what they save in a load of about 1 GB. */
final class SandboxSizeBench implements Section {
    private static final int BATCHES = 100;
    private static final int BATCH_ROWS = 20_000;

    @Override
    public void run(Path scratch) throws Exception {
        TestingRookery rookery = SandboxBench.withServerOnPath(scratch);
        try (WireClient client = SandboxBench.open(rookery)) {
            Report.header(List.of("Buffer pool, redo log", "Idle memory", "Load", "Table size"));
            measure(rookery, client, "A sandbox's defaults", List.of());
            for (String sizes : List.of("128M, 96M", "512M, 96M", "1G, 1G")) {
                String[] size = sizes.split(", ");
                measure(
                        rookery,
                        client,
                        sizes,
                        List.of("innodb_buffer_pool_size=" + size[0], "innodb_log_file_size=" + size[1]));
            }
        } finally {
            rookery.succeed("stop");
        }
    }

    private static void measure(TestingRookery rookery, WireClient client, String label, List<String> options)
            throws Exception {
        int port = TestPrograms.freePort();
        client.call("sandbox_deploy", Map.of("port", port, "password", "bench", "mariadbd_options", options));
        client.replyText();
        try (Connection connection = SandboxBench.login(port, "bench");
                Statement sql = connection.createStatement()) {
            long pid = Json.MAPPER
                    .readTree(rookery.succeed("status", "--json"))
                    .at("/sandboxes/0/pid")
                    .asLong();
            double idle = WireClient.peakMegabytes(pid);
            sql.execute("CREATE DATABASE bench");
            sql.execute("USE bench");
            sql.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, customer INT, email CHAR(32), note TEXT, KEY (customer), KEY (email))");
            Samples load = Samples.of(1, () -> {
                for (int first = 1; first < BATCHES * BATCH_ROWS; first += BATCH_ROWS) {
                    sql.execute(
                            "INSERT INTO t SELECT seq, CRC32(seq) %% 100000, MD5(seq), REPEAT(SHA1(seq), 9) FROM seq_%d_to_%d"
                                    .formatted(first, first + BATCH_ROWS - 1));
                }
            });
            long bytes = Files.size(rookery.home().resolve("sandboxes/" + port + "/sandboxdata/bench/t.ibd"));
            Report.row(List.of(
                    label,
                    "%.0f MB".formatted(idle),
                    Report.millis(load.medianMillis()),
                    "%.1f GB".formatted(bytes / 1e9)));
        } finally {
            SandboxBench.remove(client, port);
        }
    }
}
