package dev.rookery.gateway.engines;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rookery.contracts.Json;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Redash's API under {@code /org}, with the replies and statuses of its handlers. Without a server behind it, the table that a query
 * names, {@code exact}, {@code many}, {@code slow}, {@code broken}, {@code cut} or {@code forbidden}, picks the answer. {@code padded_N} is {@code exact} after N MiB of blanks.
 */
final class FakeRedash implements AutoCloseable {
    private static final String SOURCES = """
            [{"id": 1, "name": "shop", "type": "pg", "syntax": "sql"}, {"id": 2, "name": "old", "type": "mysql", "syntax": "sql"},
             {"id": 3, "name": "lake", "type": "bigquery", "syntax": "sql"}, {"id": 4, "name": "docs", "type": "mongodb", "syntax": "json"}]""";
    private static final String TABLES = """
            [{"name": "exact", "columns": [{"name": "id", "type": "bigint"}, {"name": "email", "type": "text"}]},
             {"name": "sales.exact_orders", "columns": ["id", "total"]}]""";
    // Rows before columns, and keys in another order, as a jsonb column stores them.
    private static final String EXACT = """
            {"rows": [{"ok": true, "id": 9007199254740993, "tags": {"n": [1.10, "é"]}, "total": 12345678901234567890.1234567890, "email": "ann@example.com"},
                      {"id": -1, "total": 1e-07, "email": null}],
             "columns": [{"name": "id", "type": "integer"}, {"name": "total", "type": "float"}, {"name": "email", "type": "string"},
                         {"name": "ok", "type": "boolean"}, {"name": "tags", "type": null}]}""";

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final AtomicInteger polls = new AtomicInteger();

    private final @Nullable Source behind;

    record Source(String type, JdbcStore server) {}

    FakeRedash() throws IOException {
        this(null);
    }

    /** @param behind the only data source, which then runs each query */
    FakeRedash(@Nullable Source behind) throws IOException {
        this.behind = behind;
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
    }

    int port() {
        return server.getAddress().getPort();
    }

    /** Each request's method, path and body. */
    List<String> heard() {
        return heard;
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void answer(HttpExchange exchange) throws IOException {
        String request = exchange.getRequestMethod() + " " + exchange.getRequestURI();
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        heard.add((request + " " + body).strip());
        if (request.contains("/moved/")) {
            exchange.getResponseHeaders()
                    .add("Location", "http://localhost:" + port() + "/org/api/data_sources?state=x");
            send(exchange, 302, "");
        } else if (!request.contains(" /org/api/")) {
            send(exchange, 200, "<html>Sign in</html>");
        } else if (!("Key " + TestingServer.PASSWORD)
                .equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            send(exchange, 404, "{\"message\": \"Unknown resource.\"}");
        } else if (body.contains("forbidden")) {
            send(exchange, 403, "{\"job\": {\"status\": 4, \"error\": \"No permission for this source.\"}}");
        } else if (body.contains("padded")) {
            send(exchange, 200, "");
            byte[] blanks = " ".repeat(1 << 20).getBytes(UTF_8);
            for (int left = Integer.parseInt(body.replaceAll(".*padded_(\\d+).*", "$1")); left > 0; left--) {
                exchange.getResponseBody().write(blanks);
            }
            exchange.getResponseBody().write(result(EXACT).getBytes(UTF_8));
        } else {
            send(exchange, 200, reply(request.replace("/org/api", ""), body));
        }
    }

    private String reply(String request, String body) {
        if (behind != null) {
            return request.equals("GET /data_sources")
                    ? "[{\"id\": 1, \"type\": \"%s\"}]".formatted(behind.type())
                    : run(
                            behind.server(),
                            Json.MAPPER.readTree(body).get("query").asString());
        }
        return switch (request) {
            case "GET /session" -> "{\"client_config\": {\"version\": \"25.8.0\"}}";
            case "GET /data_sources" -> SOURCES;
            case "GET /data_sources/1/schema" -> "{\"schema\": " + TABLES + "}";
            case "GET /data_sources/2/schema" -> job("schema", 1, "");
            case "GET /data_sources/3/schema" -> "{\"error\": {\"code\": 1, \"message\": \"No schema for this type\"}}";
            case "POST /query_results" -> started(Json.MAPPER.readTree(body));
            case "GET /jobs/schema" -> job("schema", 3, ", \"result\": " + TABLES);
            case "GET /jobs/exact" ->
                polls.incrementAndGet() % 2 == 1 ? job("exact", 2, "") : job("exact", 3, ", \"query_result_id\": 7");
            case "GET /jobs/slow" -> job("slow", 2, "");
            case "GET /jobs/broken" -> job("broken", 4, ", \"error\": \"relation does not exist\"");
            case "GET /query_results/7" -> result(EXACT);
            default -> "null";
        };
    }

    private static String run(JdbcStore server, String sql) {
        try (Connection connection =
                        DriverManager.getConnection(server.jdbcUrl(), TestingServer.USER, TestingServer.PASSWORD);
                Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery(sql)) {
            ObjectNode data = Json.MAPPER.createObjectNode();
            List<String> labels = new ArrayList<>();
            for (int column = 1; column <= found.getMetaData().getColumnCount(); column++) {
                labels.add(found.getMetaData().getColumnLabel(column));
                data.withArrayProperty("columns").addObject().put("name", labels.getLast());
            }
            for (ArrayNode rows = data.putArray("rows"); found.next(); ) {
                ObjectNode row = rows.addObject();
                for (String label : labels) {
                    row.putPOJO(
                            label, found.getObject(label) instanceof Boolean truth ? truth : found.getString(label));
                }
            }
            return result(Json.MAPPER.writeValueAsString(data));
        } catch (SQLException e) {
            return job("ended", 4, ", \"error\": " + Json.MAPPER.writeValueAsString(e.getMessage()));
        }
    }

    private static String started(JsonNode request) {
        String table = request.get("query").asString().replaceAll("(?s).*(exact|many|slow|broken|cut).*", "$1");
        String many = result(IntStream.range(0, 5_000)
                .mapToObj(n -> "{\"n\": " + n + "}")
                .collect(Collectors.joining(",", "{\"columns\": [{\"name\": \"n\"}], \"rows\": [", "]}")));
        return switch (table) {
            case "many" -> many;
            case "cut" -> many.substring(0, many.length() / 2);
            default -> job(table, 1, "");
        };
    }

    private static String job(String id, int status, String more) {
        return "{\"job\": {\"id\": \"%s\", \"status\": %d%s}}".formatted(id, status, more);
    }

    private static String result(String data) {
        return "{\"query_result\": {\"id\": 7, \"query\": \"…\", \"data\": " + data + ", \"runtime\": 0.1}}";
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }
}
