package dev.rookery.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingServer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DashboardTest {
    private static final String PERCENT = "document.querySelector('[role=progressbar]')?.getAttribute('aria-valuenow')";

    @Test
    void anOperatorLogsInWatchesAJobAndCancelsItByDeletingIt(@TempDir Path folder) throws Exception {
        try (Workbench bench = new Workbench(folder);
                Browser browser = new Browser(folder);
                HttpClient http = HttpClient.newHttpClient()) {
            String schema = Workbench.shop();
            bench.awaitEnd(
                    bench.start(
                            "dump_schemas",
                            "source",
                            "schemas",
                            List.of("absent"),
                            "output_url",
                            bench.files.resolve("none").toString()),
                    "failed");
            String id = bench.startSlowDump(schema, "watched");
            String printed = bench.services.rookery().succeed("dashboard");
            String url = printed.lines()
                    .findFirst()
                    .orElseThrow()
                    .replace("Open:", "")
                    .strip();
            String password = Files.readString(bench.home().resolve(Dashboard.PASSWORD_FILE))
                    .strip();
            assertThat(url).startsWith("http://127.0.0.1:");
            assertThat(printed)
                    .contains(Dashboard.USER, Dashboard.PASSWORD_FILE)
                    .doesNotContain(password);

            URI job = URI.create(url).resolve("/api/jobs/" + id);
            for (URI page : List.of(URI.create(url), job, job.resolve("/sse/jobstats"))) {
                assertThat(http.send(request(page, "wrong").build(), HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .isEqualTo(401);
            }
            assertThat(http.send(
                                    request(job, password)
                                            .header("Origin", "http://127.0.0.1:1")
                                            .DELETE()
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(403);

            browser.open(job.toString().replace("://", "://" + Dashboard.USER + ":" + password + "@"));
            browser.open(url);
            awaitText(browser, "Realtime graph");
            browser.open(url + "/jobs?state=FAILED");
            awaitText(browser, "Dump absent to");
            browser.open(url + "/jobs/" + id);
            awaitText(browser, "Dumping data");
            String percent = browser.evaluate(PERCENT);
            await().atMost(Duration.ofSeconds(30))
                    .until(() -> !browser.evaluate(PERCENT).equals(percent));
            browser.screenshot(TestPrograms.projectRoot().resolve("utility-worker/target/dashboard.png"));
            assertThat(browser.text()).contains("Dump " + schema + " to", "Taking 1 schema");
            assertThat(http.send(request(job, password).build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains(id)
                    .doesNotContain(TestingServer.PASSWORD);

            browser.evaluate(
                    "[...document.querySelectorAll('button')].find(button => /delete/i.test(button.innerText)).click()");
            assertThat(bench.awaitEnd(id, "cancelled").get("cancel_requested").asBoolean())
                    .isTrue();
            assertThat(browser.requests())
                    .isNotEmpty()
                    .allMatch(address -> URI.create(address).getHost().equals("127.0.0.1"));
        }
    }

    private static void awaitText(Browser browser, String text) {
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(browser.text()).containsIgnoringCase(text));
    }

    private static HttpRequest.Builder request(URI address, String password) {
        return HttpRequest.newBuilder(address)
                .header(
                        "Authorization",
                        "Basic "
                                + Base64.getEncoder()
                                        .encodeToString((Dashboard.USER + ":" + password).getBytes(UTF_8)));
    }
}
