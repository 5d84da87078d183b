package dev.rookery.worker;

import static dev.rookery.testing.StorageServers.BUCKET;
import static dev.rookery.worker.Workbench.SOURCE;
import static dev.rookery.worker.Workbench.TARGET;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.StorageServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Export, import and buckets, as agents and operators use them. */
class FilesTest {
    private static StorageServers servers;
    private static Workbench bench;
    private static Map<String, Object> s3;
    private static Map<String, Object> azure;

    @BeforeAll
    static void open(@TempDir Path folder) throws IOException {
        CompletableFuture<StorageServers> starting = CompletableFuture.supplyAsync(StorageServers::new);
        try {
            bench = new Workbench(folder);
        } finally {
            servers = starting.join();
        }
        bench.environment.putAll(servers.environment());
        s3 = Map.of("s3BucketName", BUCKET, "s3EndpointOverride", servers.s3Origin());
        azure = Map.of("azureContainerName", BUCKET, "azureStorageSasToken", StorageServers.sasToken());
        assertThat(bench.call("dump_instance", "source", "output_url", "all", "options", s3)
                        .error())
                .contains("rookery setup --addBuckets=s3://files");
        bench.services
                .rookery()
                .succeed(
                        "setup",
                        "--addHosts=" + servers.s3Origin() + "," + servers.azureOrigin(),
                        "--addBuckets=s3://files,azure://rookery/files");
    }

    @AfterAll
    static void close() {
        try (StorageServers storage = servers) {
            bench.close();
        }
    }

    @Test
    void aTableTravelsThroughFilesAndBuckets() throws IOException {
        SOURCE.execute(
                "CREATE DATABASE trip", "CREATE TABLE trip.t SELECT seq AS id, MD5(seq) AS v FROM trip.seq_1_to_100");
        TARGET.execute("CREATE DATABASE trip", "CREATE TABLE trip.t (id INT PRIMARY KEY, v TEXT)");
        String file = bench.files.resolve("t.csv.gz").toString();
        assertThat(bench.services.rookery().succeed("export", "source", "trip.t", file, "-o", "where=id <= 60"))
                .contains("Export trip.t to " + file + ": completed. 60 rows");
        assertThat(bench.services.rookery().succeed("import", "target", bench.files + "/*.gz", "--schema=trip"))
                .contains("completed. 60 rows");

        JsonNode exported =
                done("export_table", "source", "table", "trip.t", "output_url", "out/t.tsv", "options", azure);
        assertThat(exported.at("/result/import_options/columns").toString()).isEqualTo("[\"id\",\"v\"]");
        String url = servers.azureOrigin() + "/rookery/files/out/t.tsv";
        JsonNode imported = done(
                "import_table",
                "target",
                "urls",
                url + "?" + StorageServers.sasToken(),
                "options",
                Map.of("schema", "trip", "skipDuplicates", true));
        assertThat(imported.get("title").asString()).isEqualTo("Import " + url);
        assertThat(imported.get("result").toString())
                .contains("\"urls\":[\"" + url + "\"],\"rows\":40,", "\"skipped\":60,\"deleted\":0");

        done("export_table", "source", "table", "trip.t", "output_url", "out/t.csv", "options", s3);
        TARGET.execute("TRUNCATE trip.t");
        done("import_table", "target", "urls", List.of("out/?.c*"), "options", with(s3, "schema", "trip"));
        assertThat(TARGET.column("SELECT v FROM trip.t ORDER BY id")).isEqualTo(SOURCE.column("SELECT v FROM trip.t"));

        String nothing = bench.start("import_table", "target", "urls", bench.files + "/*.none");
        assertThat(bench.awaitEnd(nothing, "failed").get("error").asString()).contains("No file matches");
        Files.createSymbolicLink(
                bench.files.resolve("link.txt"), Files.createFile(bench.files.resolveSibling("outside")));
        assertThat(bench.call("import_table", "target", "urls", bench.files + "/*.txt")
                        .error())
                .contains("not under an allowed path");
        assertThat(bench.call("import_table", "source", "urls", file).error()).contains("read-only");
    }

    @Test
    void dumpsToBucketsAndAnImportSurviveAKill() throws IOException {
        List<String> schemas = List.of(Workbench.shop(), Workbench.shop());
        List<Map<String, Object>> buckets = List.of(s3, azure);
        TARGET.execute("CREATE DATABASE killed", "CREATE TABLE killed.t (n INT)");
        Path file = Files.write(
                bench.files.resolve("t.tsv"),
                Stream.iterate(1, n -> n + 1).limit(40_000).map(String::valueOf).toList());

        String importing = bench.start(
                "import_table",
                "target",
                "urls",
                file.toString(),
                "options",
                Map.of("schema", "killed", "maxBytesPerTransaction", 4096, "maxRate", "20k", "threads", 2));
        List<String> dumps = Stream.of(0, 1)
                .map(i -> bench.start(
                        "dump_schemas",
                        "source",
                        "schemas",
                        List.of(schemas.get(i)),
                        "output_url",
                        "dumps/a b",
                        "options",
                        with(with(buckets.get(i), "bytesPerChunk", "128k"), "maxRate", "300k")))
                .toList();
        kill(() -> dumps.stream()
                .allMatch(id -> text(bench.home().resolve("tasks/" + id + "/journal.jsonl"))
                        .contains("storedBytes")));

        for (String id : Stream.concat(dumps.stream(), Stream.of(importing)).toList()) {
            assertThat(bench.awaitEnd(id, "completed").toString()).contains("Attempt 2 carries on");
        }
        assertThat(TARGET.value("SELECT CONCAT(COUNT(*), ' ', COUNT(DISTINCT n)) FROM killed.t"))
                .isEqualTo("40000 40000");
        for (int i = 0; i < 2; i++) {
            done("load_dump", "target", "url", "dumps/a b", "options", buckets.get(i));
            Workbench.assertSame(schemas.get(i));
        }

        String signature = StorageServers.sasToken().replaceFirst(".*sig=", "");
        try (Stream<Path> files = Files.walk(bench.home())) {
            assertThat(Stream.concat(
                            files.map(FilesTest::text),
                            Stream.of(bench.agent().call("util_list_tasks").text())))
                    .noneMatch(text -> Stream.of(signature, StorageServers.S3_SECRET, StorageServers.AZURE_KEY)
                            .anyMatch(text::contains));
        }
    }

    private static void kill(BooleanSupplier due) {
        ProcessHandle host = bench.services.hosts().getFirst();
        await().atMost(Duration.ofMinutes(1)).pollInterval(Duration.ofMillis(5)).until(due::getAsBoolean);
        host.destroyForcibly();
        host.onExit().join();
    }

    private static JsonNode done(String tool, String connection, Object... arguments) {
        return bench.awaitEnd(bench.start(tool, connection, arguments), "completed");
    }

    private static Map<String, Object> with(Map<String, Object> options, String name, Object value) {
        Map<String, Object> more = new HashMap<>(options);
        more.put(name, value);
        return more;
    }

    private static String text(Path file) {
        try {
            return Files.readString(file, ISO_8859_1);
        } catch (IOException absentOrAFolder) {
            return "";
        }
    }
}
