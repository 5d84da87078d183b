package dev.rookery.worker;

import static dev.rookery.worker.Workbench.TARGET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingServices;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Two workers and a dashboard, each a process of its own as in containers, on one MariaDB store. */
class SharedStoreTest {
    @Test
    void whenOneOfTwoWorkersDiesTheOtherFinishesItsCopy(@TempDir Path folder) throws Exception {
        try (Workbench bench = new Workbench(folder)) {
            TARGET.execute("CREATE DATABASE store");
            Files.writeString(bench.home().resolve(StoreDatabase.PASSWORD_FILE), TestingServer.PASSWORD + "\n");
            Map<String, String> store = Map.of(StoreDatabase.VARIABLE, TARGET.uri() + "/store");
            String schema = Workbench.shop();

            RunningProgram first = bench.services.runSeparately("utility-worker", WorkerMain.class, store);
            String id = bench.start(
                    "copy_schemas",
                    "source",
                    "schemas",
                    List.of(schema),
                    "target_connection_id",
                    bench.connect("target"),
                    "options",
                    Map.of("bytesPerChunk", "128k", "maxRate", "400k", "threads", 1));
            bench.awaitRows(id);
            // Frozen, it keeps its sessions and its backup lock, which a dead worker would let go.
            TestingServices.signal("STOP", first.process().pid());
            try {
                bench.endAgent();
                bench.services.runSeparately("utility-worker", WorkerMain.class, store);
                bench.awaitTask(
                        id,
                        task -> task.toString().contains("Attempt 2 carries on")
                                && task.toString().contains("Loading data"));
            } finally {
                first.process().destroyForcibly();
            }

            JsonNode task = bench.awaitEnd(id, "completed");
            assertThat(task.at("/result/warnings").asInt()).isZero();
            Workbench.assertSame(schema);
            assertThat(bench.services.hosts()).isEmpty();

            bench.services.runSeparately("dashboard", DashboardMain.class, store);
            String url = bench.services.rookery().environment().get("ROOKERY_DASHBOARD_URL");
            String login = Base64.getEncoder()
                    .encodeToString((Dashboard.USER + ":"
                                    + Files.readString(bench.home().resolve(Dashboard.PASSWORD_FILE))
                                            .strip())
                            .getBytes(UTF_8));
            try (HttpClient http = HttpClient.newHttpClient()) {
                assertThat(http.send(
                                        HttpRequest.newBuilder(URI.create(url + "/api/jobs/" + id))
                                                .header("Authorization", "Basic " + login)
                                                .build(),
                                        HttpResponse.BodyHandlers.ofString())
                                .body())
                        .contains("Copy " + schema, "Orphaned");
            }
        }
    }
}
