package dev.rookery.gateway;

import static dev.rookery.testing.StdioClient.message;
import static dev.rookery.testing.StdioClient.object;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.PemFiles;
import dev.rookery.contracts.Json;
import dev.rookery.testing.HttpGateway;
import dev.rookery.testing.TestCertificates;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HttpTransportTest {
    private static final String PING = request(1, "ping", Map.of());
    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    @TempDir
    static Path home;

    static HttpGateway gateway;

    @BeforeAll
    static void start() {
        TestingRookery rookery = TestingRookery.in(home);
        rookery.succeed("setup", "--addConnection=" + SERVER.uri(), "--password=" + TestingServer.PASSWORD);
        gateway = rookery.http("--allowedHosts=Tools.example", "--trustedProxies=127.0.0.1,192.0.2.0/24");
    }

    @AfterAll
    static void stop() {
        assertThat(gateway.log()).doesNotContain(gateway.authorization().substring(7));
        gateway.close();
    }

    private static HttpRequest.Builder post(String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(gateway.url())
                .headers(
                        "Authorization",
                        gateway.authorization(),
                        "Content-Type",
                        "application/json",
                        "Accept",
                        "application/json, text/event-stream")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        return headers.length == 0 ? request : request.headers(headers);
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static String call(String tool, Map<String, Object> arguments, Map<String, Object> meta) {
        return request(9, "tools/call", object("name", tool, "arguments", arguments, "_meta", meta));
    }

    private static String request(long id, String method, Map<String, Object> params) {
        return Json.MAPPER.writeValueAsString(message(id, method, params));
    }

    private static String connect() {
        return Json.MAPPER
                .readTree(send(post(call("db_connect", Map.of(), Map.of()))).body())
                .at("/result/structuredContent/result")
                .asString();
    }

    private static String openSession(Object... params) {
        return send(post(request(1, "initialize", object(params))))
                .headers()
                .firstValue("Mcp-Session-Id")
                .orElseThrow();
    }

    @Test
    void aMessageThatIsTooLargeIsRefusedInWords() {
        HttpResponse<String> refusal = send(post(PING + " ".repeat(Json.MAX_MESSAGE_BYTES)));

        assertThat(refusal.statusCode()).isEqualTo(413);
        assertThat(refusal.body()).contains("larger than 64 MiB");
    }

    @Test
    void aBatchIsAnsweredOnlyInASessionOfItsVersion() {
        String session = openSession("protocolVersion", "2025-03-26");
        String batch = "[" + PING + "," + call("db_list_connections", Map.of(), Map.of()) + "]";

        assertThat(send(post(batch, "Mcp-Session-Id", session)).body())
                .contains("[{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{}},{\"jsonrpc\":\"2.0\",\"id\":9,\"result\"");
        assertThat(send(post("[{\"jsonrpc\":\"2.0\",\"method\":\"x\"}]", "Mcp-Session-Id", session))
                        .statusCode())
                .isEqualTo(202);
        assertThat(send(post(batch, "Mcp-Session-Id", openSession())).statusCode())
                .isEqualTo(400);
    }

    /** The JDK's client will not send another Host, or hang up at will. */
    private static Socket raw(String headers, String body) throws IOException {
        Socket socket = new Socket(gateway.url().getHost(), gateway.url().getPort());
        socket.getOutputStream()
                .write(
                        "POST /mcp HTTP/1.1\r\n%s\r\nAuthorization: %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s"
                                .formatted(headers, gateway.authorization(), body.length(), body)
                                .getBytes(UTF_8));
        return socket;
    }

    private static int sleeping(String mark) {
        return SERVER.column(
                        "SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT SLEEP%" + mark + "'")
                .size();
    }

    @Test
    void theTokenAlsoReadsTheMetrics() {
        send(post(call("db_list_connections", Map.of(), Map.of())));
        HttpRequest.Builder scrape = HttpRequest.newBuilder(gateway.url().resolve("/metrics"));

        assertThat(send(scrape).statusCode()).isEqualTo(401);
        assertThat(send(scrape.header("Authorization", gateway.authorization())).body())
                .contains("rookery_tool_calls_total{outcome=\"ok\",tool=\"db.list_connections\"}");
    }

    @Test
    void onlyTheTokenOpensTheDoorAndRefusalsNameTheRealClient() {
        assertThat(send(post(PING)).statusCode()).isEqualTo(200);

        HttpResponse<String> refused = send(post(PING, "X-Forwarded-For", "203.0.113.9, 198.51.100.7, 192.0.2.1")
                .setHeader("Authorization", "Bearer wrong"));

        assertThat(refused.statusCode()).isEqualTo(401);
        assertThat(refused.headers().firstValue("WWW-Authenticate")).isPresent();
        assertThat(refused.body()).contains("rookery client-config");
        assertThat(gateway.log()).contains("Refused a request from 198.51.100.7");
        assertThat(send(HttpRequest.newBuilder(gateway.url())).statusCode()).isEqualTo(401);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Host: localhost                                   | 200
            Host: LOCALHOST:$                                 | 200
            Host: [::1]:$                                     | 200
            Host: tools.example:443                           | 200
            Host: evil.example:$                              | 421
            Host: localhost.evil.example                      | 421
            Host: localhost:1                                 | 421
            Host: localhost~Origin: http://localhost:5173     | 200
            Host: localhost~Origin: https://tools.example     | 200
            Host: localhost~Origin: http://evil.example       | 403
            Host: localhost~Origin: null                      | 403
            """)
    void hostAndOriginAreChecked(String headers, String status) throws IOException {
        try (Socket socket =
                raw(headers.replace("$", "" + gateway.url().getPort()).replace("~", "\r\n"), PING)) {
            assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
                    .isEqualTo("HTTP/1.1 " + status);
        }
    }

    @Test
    void badRequestsGetTheirStatuses() {
        String modern = call("db_list_connections", Map.of(), StdioProtocolTest.MODERN);
        String[] mirrored = {
            "MCP-Protocol-Version", "2026-07-28", "Mcp-Method", "tools/call", "Mcp-Name", "db_list_connections"
        };

        assertThat(send(post(modern, mirrored)).body()).contains("\"resultType\":\"complete\"");
        assertThat(send(post(modern, mirrored).setHeader("Mcp-Name", "db_close"))
                        .body())
                .contains("-32020");
        assertThat(send(post(modern)).statusCode()).isEqualTo(400);
        assertThat(send(post("{")).statusCode()).isEqualTo(400);
        assertThat(send(post("")).statusCode()).isEqualTo(400);
        HttpResponse<String> unsupported = send(post(PING, "MCP-Protocol-Version", "1999-01-01"));
        assertThat(unsupported.statusCode()).isEqualTo(400);
        assertThat(unsupported.body()).contains("-32022", "\"supported\":[\"2026-07-28\",\"2025-11-25\"");
        assertThat(send(post(PING, "MCP-Protocol-Version", "2026-07-28")).body())
                .contains("-32602");
        assertThat(send(post(PING + " ".repeat(3 << 20))).statusCode()).isEqualTo(200);
        assertThat(send(post(PING).setHeader("Content-Type", "text/plain")).statusCode())
                .isEqualTo(415);
        assertThat(send(post(PING).GET()).statusCode()).isEqualTo(405);
        assertThat(send(post(PING).uri(gateway.url().resolve("/other"))).statusCode())
                .isEqualTo(404);
        assertThat(send(post("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}"))
                        .statusCode())
                .isEqualTo(202);
    }

    @Test
    void aSessionEndsOnRequestButItsConnectionsBelongToTheTokenHolder() {
        String session = openSession();
        String id = Json.MAPPER
                .readTree(send(post(call("db_connect", Map.of(), Map.of()), "Mcp-Session-Id", session))
                        .body())
                .at("/result/structuredContent/result")
                .asString();

        assertThat(send(post(PING, "Mcp-Session-Id", session).DELETE()).statusCode())
                .isEqualTo(200);

        assertThat(send(post(PING, "Mcp-Session-Id", session)).statusCode()).isEqualTo(404);
        assertThat(send(post(call("db_list_schemas", object("connection_id", id), Map.of())))
                        .body())
                .contains("\"isError\":false");
        assertThat(send(post(call("db_list_schemas", object("connection_id", SERVER.uri()), Map.of())))
                        .body())
                .contains("unknown");
    }

    @Test
    void aNotificationCancelsOnlyItsOwnSessionsCall() {
        String session = openSession();
        String slow = call(
                "db_execute_sql", object("connection_id", connect(), "sql", "SELECT SLEEP(100) AS notified"), Map.of());
        CompletableFuture<HttpResponse<String>> pending =
                HTTP.sendAsync(post(slow, "Mcp-Session-Id", session).build(), HttpResponse.BodyHandlers.ofString());
        await().until(() -> sleeping("notified") == 1);
        String cancel = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":9}}";

        send(post(cancel, "Mcp-Session-Id", openSession()));
        await().during(Duration.ofMillis(300)).until(() -> sleeping("notified") == 1);
        send(post(cancel, "Mcp-Session-Id", session));

        assertThat(pending.join().body()).doesNotContain("result");
        assertThat(sleeping("notified")).isZero();
    }

    @Test
    void inTheStatelessEraHangingUpCancels() throws IOException {
        String slow = call(
                "db_execute_sql",
                object("connection_id", connect(), "sql", "SELECT SLEEP(100) AS hung_up"),
                StdioProtocolTest.MODERN);
        Socket socket = raw(
                "Host: localhost\r\nMCP-Protocol-Version: 2026-07-28\r\nMcp-Method: tools/call\r\nMcp-Name: db_execute_sql",
                slow);
        await().until(() -> sleeping("hung_up") == 1);

        socket.close();

        await().until(() -> sleeping("hung_up") == 0);
    }

    @Test
    void tlsIsServedFromPemFiles(@TempDir Path folder) throws Exception {
        TestCertificates pem = TestCertificates.in(folder);
        KeyStore trusted = KeyStore.getInstance("PKCS12");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                "ca", PemFiles.certificates(pem.file("ca.pem")).getFirst());
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(trusted);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);

        try (HttpGateway secure = TestingRookery.in(home)
                        .http(
                                "--host=localhost",
                                "--sslCertfile=" + pem.file("server.pem"),
                                "--sslKeyfile=" + pem.file("server.key"));
                HttpClient client = HttpClient.newBuilder().sslContext(context).build()) {
            assertThat(secure.url().getScheme()).isEqualTo("https");
            assertThat(client.send(post(PING).uri(secure.url()).build(), HttpResponse.BodyHandlers.ofString())
                            .body())
                    .contains("\"result\":{}");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --port=0 --noAuth --host=0.0.0.0     | --noAuth
            --port=$                             | in use
            --port=0 --trustedProxies=0.0.0.0/0  | narrower
            --port=0 --sslCertfile=a.pem         | go together
            --port=0 --functionGroups=db,magic   | `magic`
            """)
    void anUnsafeOrImpossibleStartIsRefused(String flags, String reason) {
        TestingRookery.Finished finished = TestingRookery.in(home)
                .run(("start-server " + flags.replace("$", "" + gateway.url().getPort())).split(" "));

        assertThat(finished.exitCode()).isEqualTo(1);
        assertThat(finished.err()).contains(reason).doesNotContain("\tat ");
    }
}
