package dev.rookery.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.rookery.contracts.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** One bucket of OCI's Object Storage on loopback, behind a pre-authenticated URL or signatures, with faults on order. */
final class FakeOci implements AutoCloseable {
    static final String TOKEN = "t0p-s3cret_grant";
    private static final Pattern PATH =
            Pattern.compile("(/p/[^/]+)?/n/(?:space/b/files/([ou])/?(.*?)(?:/id/([^/]+)/(\\d*))?)?");

    enum Fault {
        NONE,
        BUSY,
        CONFLICT,
        HANG_UP,
        SILENCE,
        BREAK_BODY,
        HALF_RANGE,
        STALL_BODY,
        REDIRECT
    }

    final NavigableMap<String, byte[]> objects = new ConcurrentSkipListMap<>();
    final Map<String, NavigableMap<Integer, byte[]>> uploads = new ConcurrentHashMap<>();
    /** Each request takes the next. */
    final Deque<Fault> faults = new ConcurrentLinkedDeque<>();

    volatile String redirection = "";
    volatile Predicate<HttpExchange> signatureIsGood = exchange -> false;

    private final HttpServer server;
    private final CountDownLatch closed = new CountDownLatch(1);

    FakeOci() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.createContext("/", this::handle);
        server.start();
    }

    String origin() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    String url(String key) {
        return origin() + "/p/" + TOKEN + "/n/space/b/files/o/" + key;
    }

    @Override
    public void close() {
        closed.countDown();
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            Fault fault = faults.isEmpty() ? Fault.NONE : faults.remove();
            Matcher path = PATH.matcher(exchange.getRequestURI().getPath());
            if (fault == Fault.BUSY) {
                reply(exchange, 503, "{\"code\": \"ServiceUnavailable\"}");
            } else if (fault == Fault.CONFLICT) {
                reply(exchange, 409, "{\"code\": \"ConcurrentObjectUpdate\"}");
            } else if (fault == Fault.SILENCE) {
                waitForTheEnd();
            } else if (fault == Fault.REDIRECT) {
                exchange.getResponseHeaders().set("Location", redirection);
                reply(exchange, 302, "");
            } else if (!path.matches()
                    || !(path.group(1) == null
                            ? signatureIsGood.test(exchange)
                            : path.group(1).equals("/p/" + TOKEN))) {
                reply(
                        exchange,
                        401,
                        "{\"code\": \"NotAuthenticated\", \"message\": \"" + exchange.getRequestURI() + "\"}");
            } else if (fault != Fault.HANG_UP) {
                serve(exchange, path, body, fault);
            }
        }
    }

    private void serve(HttpExchange exchange, Matcher path, byte[] body, Fault fault) throws IOException {
        Map<String, String> query = new HashMap<>();
        for (String pair :
                String.valueOf(exchange.getRequestURI().getRawQuery()).split("&")) {
            query.put(pair.split("=")[0], Urls.decode(pair.substring(pair.indexOf('=') + 1)));
        }
        String method = exchange.getRequestMethod();
        String key = path.group(3);
        boolean granted = path.group(1) != null;
        if (key == null) {
            reply(exchange, 200, "\"space\"");
        } else if (exchange.getRequestHeaders().containsKey("If-None-Match") && objects.containsKey(key)) {
            reply(exchange, 412, "{\"code\": \"IfNoneMatchFailed\"}");
        } else if (exchange.getRequestHeaders().containsKey("opc-multipart")
                || (method.equals("POST") && key.isEmpty())) {
            String id = UUID.randomUUID().toString();
            uploads.put(id, new ConcurrentSkipListMap<>());
            reply(
                    exchange,
                    200,
                    Json.MAPPER
                            .createObjectNode()
                            .put("uploadId", id)
                            .put(
                                    "accessUri",
                                    "/p/" + TOKEN + "/n/space/b/files/u/" + Request.encodePath(key) + "/id/" + id + "/")
                            .toString());
        } else if (path.group(2).equals("u")) {
            upload(
                    exchange,
                    key,
                    granted ? path.group(4) : query.get("uploadId"),
                    granted ? path.group(5) : query.get("uploadPartNum"),
                    body);
        } else if (key.isEmpty()) {
            reply(exchange, 200, list(query).toString());
        } else if (method.equals("PUT")) {
            objects.put(key, body);
            reply(exchange, 200, "");
        } else if (!objects.containsKey(key) || (granted && method.equals("DELETE"))) {
            reply(exchange, 404, "");
        } else if (method.equals("DELETE")) {
            objects.remove(key);
            reply(exchange, 204, "");
        } else {
            send(exchange, objects.get(key), fault);
        }
    }

    private void upload(HttpExchange exchange, String key, String id, String part, byte[] body) throws IOException {
        if (exchange.getRequestMethod().equals("PUT")) {
            uploads.get(id).put(Integer.valueOf(part), body);
            exchange.getResponseHeaders().set("ETag", "part" + part);
        } else if (exchange.getRequestMethod().equals("POST")) {
            ByteArrayOutputStream whole = new ByteArrayOutputStream();
            NavigableMap<Integer, byte[]> parts = uploads.remove(id);
            if (body.length > 0) {
                parts.keySet()
                        .retainAll(Json.MAPPER
                                .readTree(body)
                                .get("partsToCommit")
                                .valueStream()
                                .map(named -> Integer.valueOf(
                                        named.get("etag").asString().substring(4)))
                                .toList());
            }
            parts.values().forEach(whole::writeBytes);
            objects.put(key, whole.toByteArray());
        } else {
            uploads.remove(id);
        }
        reply(exchange, 200, "");
    }

    private ObjectNode list(Map<String, String> query) {
        String prefix = query.getOrDefault("prefix", "");
        List<String> keys = objects.tailMap(query.getOrDefault("start", "")).keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .toList();
        int limit = Integer.parseInt(query.get("limit"));
        ObjectNode page =
                Json.MAPPER.createObjectNode().put("nextStartWith", keys.size() > limit ? keys.get(limit) : null);
        ArrayNode found = page.putArray("objects");
        for (String key : keys.subList(0, Math.min(limit, keys.size()))) {
            int slash = key.indexOf('/', prefix.length());
            if (slash < 0) {
                found.addObject().put("name", key).put("size", objects.get(key).length);
            } else {
                page.withArrayProperty("prefixes").add(key.substring(0, slash + 1));
            }
        }
        return page;
    }

    private void send(HttpExchange exchange, byte[] object, Fault fault) throws IOException {
        String tag = "\"" + Arrays.hashCode(object) + "\"";
        String wanted = exchange.getRequestHeaders().getFirst("If-Match");
        String range = exchange.getRequestHeaders().getFirst("Range");
        int from = range == null ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
        exchange.getResponseHeaders().set("ETag", tag);
        if (wanted != null && !wanted.equals(tag)) {
            reply(exchange, 412, "");
        } else if (exchange.getRequestMethod().equals("HEAD")) {
            exchange.getResponseHeaders().set("Content-Length", String.valueOf(object.length));
            reply(exchange, 200, "");
        } else {
            int sent = (object.length - from) / (fault == Fault.NONE ? 1 : 2);
            int promised = fault == Fault.HALF_RANGE ? sent : object.length - from;
            exchange.getResponseHeaders()
                    .set("Content-Range", "bytes %d-%d/%d".formatted(from, from + promised - 1, object.length));
            exchange.sendResponseHeaders(range == null ? 200 : 206, object.length == 0 ? -1 : promised);
            exchange.getResponseBody().write(object, from, sent);
            exchange.getResponseBody().flush();
            if (fault == Fault.STALL_BODY) {
                waitForTheEnd();
            }
        }
    }

    private void waitForTheEnd() {
        try {
            closed.await();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        boolean empty = text.isEmpty() || exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(status, empty ? -1 : text.getBytes(UTF_8).length);
        if (!empty) {
            exchange.getResponseBody().write(text.getBytes(UTF_8));
        }
    }
}
