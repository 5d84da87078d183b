package dev.rookery.worker;

import static dev.rookery.worker.Workbench.SOURCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The worker is killed as by kill -9, at seeded random points, and the task still ends as an unbroken one would. */
class CrashTest {
    private static final long SEED = Long.getLong("rookery.seed", 4);
    private static final Map<String, Object> SLOW =
            Map.of("bytesPerChunk", "128k", "maxRate", "400k", "checksum", true);

    private final Random random = new Random(SEED);
    private Workbench bench;
    private String schema;
    private Path dump;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        bench = new Workbench(folder);
        schema = Workbench.shop();
        dump = bench.files.resolve("dump");
    }

    @AfterEach
    void close() {
        bench.close();
    }

    @Test
    void aDumpAndItsLoadEachSurviveThreeDeaths() {
        String dumping = bench.start(
                "dump_schemas", "source", "schemas", List.of(schema), "output_url", dump.toString(), "options", SLOW);
        survive(dumping, state(dumping, "journal.jsonl"), 14, this::changeTheSource);

        String loading = bench.start(
                "load_dump",
                "target",
                "url",
                dump.toString(),
                "options",
                Map.of("maxBytesPerTransaction", 4096, "threads", 2, "checksum", true));
        survive(loading, dump.resolve("load-progress.1.json"), 180, () -> {});
        Workbench.assertSame(schema);
    }

    @Test
    void aCopySurvivesThreeDeaths() {
        String id = bench.start(
                "copy_schemas",
                "source",
                "schemas",
                List.of(schema),
                "target_connection_id",
                bench.connect("target"),
                "options",
                SLOW);
        survive(id, state(id, "load-progress.json"), 35, this::changeTheSource);
        Workbench.assertSame(schema);
    }

    @Test
    void aStopIsNoDeathAndAFourthDeathEndsTheTask() {
        String id = bench.startSlowDump(schema, "dump");
        bench.awaitRows(id);
        bench.services.rookery().succeed("stop");
        for (int attempt = 2; attempt <= 5; attempt++) {
            String resumed = "Attempt " + attempt;
            assertThat(bench.awaitTask(id, task -> task.toString().contains(resumed))
                            .get("status")
                            .asString())
                    .isEqualTo("running");
            kill();
        }
        assertThat(bench.awaitEnd(id, "failed").get("error").asString()).contains("died 4 times");
        assertThat(dump.resolve("@.done.json")).doesNotExist();
    }

    /** Each death comes after a random number of further lines in the file of checkpoints. */
    private void survive(String id, Path checkpoints, int mostLines, Runnable whileDead) {
        long lines = 0;
        for (int death = 0; death < 3; death++) {
            long due = lines + 2 + random.nextInt(mostLines);
            ProcessHandle host = bench.services.hosts().getFirst();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(2))
                    .until(() -> lines(checkpoints) >= due);
            host.destroyForcibly();
            host.onExit().join();
            lines = lines(checkpoints);
            whileDead.run();
            bench.task(id);
        }
        JsonNode task = bench.awaitEnd(id, "completed");
        assertThat(task.toString()).contains("Attempt 4 carries on");
        assertThat(task.at("/result/rows").asString()).isEqualTo(SOURCE.value("""
                SELECT (SELECT COUNT(*) FROM %1$s.keyed) + (SELECT COUNT(*) FROM %1$s.counted) + (SELECT COUNT(*) FROM %1$s.keyless)
                + (SELECT COUNT(*) FROM %1$s.versioned FOR SYSTEM_TIME ALL)""".formatted(schema)));
        await().until(() -> !Files.exists(state(id, "")));
    }

    private void changeTheSource() {
        SOURCE.execute(
                "USE " + schema,
                "UPDATE keyed SET pad = RAND(%d) WHERE id = %d".formatted(SEED, 1 + random.nextInt(3000)),
                "INSERT INTO counted (pad) VALUES ('late')",
                "DELETE FROM keyless LIMIT 1");
    }

    private void kill() {
        ProcessHandle host = bench.services.hosts().getFirst();
        host.destroyForcibly();
        host.onExit().join();
    }

    private Path state(String id, String file) {
        return bench.home().resolve("tasks").resolve(id).resolve(file);
    }

    private static long lines(Path file) {
        try {
            return Files.readString(file, ISO_8859_1).lines().count();
        } catch (IOException notYet) {
            return 0;
        }
    }
}
