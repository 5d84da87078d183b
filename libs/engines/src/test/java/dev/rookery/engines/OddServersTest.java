package dev.rookery.engines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.search.IndexSession;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the drivers do when a server, or a proxy before it, answers as the tests' real ones never do. */
class OddServersTest {
    private static final String PASSWORD = "hunter2";

    private final HttpServer web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    OddServersTest() throws IOException {}

    @AfterEach
    void stop() {
        web.stop(0);
    }

    private static DatabaseSession open(String scheme, int port) {
        return Engines.open(new Endpoint(
                ConnectionUri.parse("%s://u@127.0.0.1:%d?connect-timeout=1500".formatted(scheme, port)),
                new Secret(PASSWORD),
                false));
    }

    private DatabaseSession open(String scheme, HttpHandler server) {
        web.createContext("/", server);
        web.start();
        return open(scheme, web.getAddress().getPort());
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
        exchange.close();
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 307, 429, 503})
    void aClickHouseStatementIsSentOnceAndOnlyTheServerCanConfirmIt(int status) {
        List<String> heard = new CopyOnWriteArrayList<>();
        try (DatabaseSession session = open("clickhouse", exchange -> {
            String sql = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            heard.add(sql);
            exchange.getResponseHeaders().set("Location", "/elsewhere");
            reply(exchange, sql.startsWith("INSERT") ? status : 200, sql.contains("level") ? "level\nUInt8\n0\n" : "");
        })) {
            heard.clear();

            assertThatThrownBy(() -> TextRow.query((SqlSession) session, "INSERT INTO t VALUES (1)"))
                    .hasMessageContainingAll("HTTP " + status, "may or may not");
            assertThat(heard).hasSize(1);
        }
    }

    @Test
    void anyWebServerDoesNotPassForClickHouse() {
        assertThatThrownBy(() -> open("clickhouse", exchange -> reply(exchange, 200, "")))
                .hasMessageContaining("does not answer as ClickHouse");
    }

    @Test
    void aLoginEndsWhenTheBodyNeverComes() {
        assertThatThrownBy(() -> open("opensearch", exchange -> {
                    exchange.sendResponseHeaders(200, 10);
                    exchange.getResponseBody().flush();
                }))
                .hasMessageContaining("no answer in 1500 ms");
    }

    @Test
    void aSearchWithoutOneOfItsClustersFails() {
        String reply = """
                {"version": {"number": "8"}, "_clusters": {"total": 2, "successful": 1, "skipped": 1}, "hits": {"hits": []}}""";
        try (DatabaseSession session = open("elasticsearch", exchange -> reply(exchange, 200, reply))) {
            assertThatThrownBy(() -> ((IndexSession) session).search("logs,far:logs", null, new JsonItems(9, 999)))
                    .hasMessageContaining("1 of 2 clusters");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "mysql_native_password, auth_gssapi_client, permit requested plugin",
        "mysql_native_password, dialog, dialog",
        "mysql_native_password, mysql_clear_password, mysql_clear_password",
        "mysql_clear_password, mysql_clear_password, clear"
    })
    void mariaDbGetsNeitherATicketNorWithoutTlsThePassword(String greeted, String asked, String reason)
            throws Exception {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            FutureTask<String> server = new FutureTask<>(() -> {
                ByteArrayOutputStream heard = new ByteArrayOutputStream();
                try (Socket client = listener.accept()) {
                    // Version, thread and seed; protocol 4.1 with plug-ins and without TLS; the rest of the seed.
                    send(
                            client,
                            0,
                            "\n8.0.0\0\1\0\0\0seedseed\0" + "\1\202\55\2\0\10\0\25" + "\0".repeat(10) + "seedseedseed\0"
                                    + greeted + "\0");
                    send(client, 2, "\376" + asked + "\0\4service\0Kerberos\0");
                    client.getInputStream().transferTo(heard);
                } catch (SocketException hungUp) {
                    // The driver left a packet unread.
                }
                return heard.toString(ISO_8859_1);
            });
            Thread.startVirtualThread(server);

            assertThatThrownBy(() -> open("mariadb", listener.getLocalPort()))
                    .isInstanceOf(RookeryException.class)
                    .hasMessageContaining(reason);
            assertThat(server.get()).doesNotContain(PASSWORD);
        }
    }

    private static void send(Socket client, int sequence, String payload) throws IOException {
        OutputStream output = client.getOutputStream();
        output.write(new byte[] {(byte) payload.length(), 0, 0, (byte) sequence});
        output.write(payload.getBytes(ISO_8859_1));
    }
}
