package dev.rookery.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.contracts.Json;
import dev.rookery.testing.TestPrograms;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Headless Chromium, driven through ChromeDriver's own protocol. It can resolve no name, so nothing leaves the machine. */
final class Browser implements AutoCloseable {
    private final HttpClient http = HttpClient.newHttpClient();
    private final Process driver;
    private final String session;

    Browser(Path folder) throws IOException {
        int port = TestPrograms.freePort();
        Path log = folder.resolve("chromedriver.log");
        driver = new ProcessBuilder(TestPrograms.onPath("chromedriver").toString(), "--port=" + port)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        await().atMost(Duration.ofMinutes(1)).until(() -> Files.readString(log).contains("started successfully"));
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + folder.resolve("profile"),
                "--window-size=1300,1000",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        String sessions = "http://127.0.0.1:" + port + "/session";
        session = sessions + "/"
                + send(
                                "POST",
                                sessions,
                                Map.of(
                                        "capabilities",
                                        Map.of(
                                                "alwaysMatch",
                                                Map.of(
                                                        "goog:chromeOptions",
                                                        Map.of(
                                                                "binary",
                                                                TestPrograms.onPath("chromium")
                                                                        .toString(),
                                                                "args",
                                                                flags),
                                                        "goog:loggingPrefs",
                                                        Map.of("performance", "ALL")))))
                        .get("sessionId")
                        .asString();
    }

    void open(String url) {
        send("POST", session + "/url", Map.of("url", url));
    }

    String evaluate(String expression) {
        return send(
                        "POST",
                        session + "/execute/sync",
                        Map.of("script", "return String(" + expression + ")", "args", List.of()))
                .asString();
    }

    String text() {
        return evaluate("document.body.innerText");
    }

    void screenshot(Path file) throws IOException {
        Files.write(
                file,
                Base64.getDecoder()
                        .decode(send("GET", session + "/screenshot", Map.of()).asString()));
    }

    /** Every address that a page has sent a request to, less those that its policy stopped. */
    List<String> requests() {
        Map<String, String> urls = new LinkedHashMap<>();
        for (JsonNode entry : send("POST", session + "/se/log", Map.of("type", "performance"))) {
            JsonNode event =
                    Json.MAPPER.readTree(entry.get("message").asString()).get("message");
            String id = event.at("/params/requestId").asString("");
            if (event.get("method").asString().equals("Network.requestWillBeSent")) {
                urls.put(id, event.at("/params/request/url").asString());
            } else if (event.at("/params/blockedReason").asString("").equals("csp")) {
                urls.remove(id);
            }
        }
        return urls.values().stream().filter(url -> url.startsWith("http")).toList();
    }

    @Override
    public void close() {
        try {
            send("DELETE", session, Map.of());
        } finally {
            driver.descendants().forEach(ProcessHandle::destroyForcibly);
            driver.destroyForcibly().onExit().join();
            http.close();
        }
    }

    private JsonNode send(String method, String url, Map<String, ?> body) {
        HttpResponse<String> response = http.sendAsync(
                        HttpRequest.newBuilder(URI.create(url))
                                .version(HttpClient.Version.HTTP_1_1)
                                .method(
                                        method,
                                        method.equals("POST")
                                                ? HttpRequest.BodyPublishers.ofString(
                                                        Json.MAPPER.writeValueAsString(body))
                                                : HttpRequest.BodyPublishers.noBody())
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Json.MAPPER.readTree(response.body()).get("value");
    }
}
