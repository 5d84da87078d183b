package dev.rookery.bench;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;

import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.Servers;
import dev.rookery.testing.TestPrograms;
import dev.rookery.testing.TestingRookery;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.bson.Document;

/** MongoDB, Redis and OpenSearch, with a collection, a list and an index for each size. */
final class StoreRig implements AutoCloseable {
    private final ServerProcess mongo = Servers.mongo();
    private final ServerProcess redis = Servers.keyValue(
            TestPrograms.onPath("redis-server"), List.of("user %s on >%s ~* &* +@all".formatted(USER, PASSWORD)));
    private final ServerProcess search = Servers.openSearch();

    StoreRig(List<ToolTour.Size> sizes) throws IOException, InterruptedException {
        try (MongoClient first = MongoClients.create("mongodb://127.0.0.1:" + mongo.port())) {
            first.getDatabase("admin")
                    .runCommand(new Document("createUser", USER)
                            .append("pwd", PASSWORD)
                            .append("roles", List.of("root")));
        }
        for (ToolTour.Size size : sizes) {
            fill(size);
        }
    }

    /** By the name of each connection. */
    Map<String, String> uris() {
        return Map.of(
                "mongo", "mongodb://%s@127.0.0.1:%d/trips?authSource=admin".formatted(USER, mongo.port()),
                "redis", "redis://%s@127.0.0.1:%d".formatted(USER, redis.port()),
                "search", "opensearch://%s@127.0.0.1:%d".formatted(USER, search.port()));
    }

    @Override
    public void close() {
        List.of(mongo, redis, search).forEach(ServerProcess::close);
    }

    private void fill(ToolTour.Size size) throws IOException, InterruptedException {
        List<String> trips = IntStream.range(0, size.rows())
                .mapToObj(i -> "{\"rider\":%d,\"route\":\"r%x\"}".formatted(i % 97, i * 7919))
                .toList();
        List<String> few = trips.subList(0, size.shown());
        try (MongoClient client = MongoClients.create("mongodb://%s:%s@127.0.0.1:%d"
                .formatted(USER, URLEncoder.encode(PASSWORD, StandardCharsets.UTF_8), mongo.port()))) {
            client.getDatabase("trips")
                    .getCollection(size.name())
                    .insertMany(trips.stream().map(Document::parse).toList());
        }
        TestingRookery.finish(
                new ProcessBuilder("redis-cli", "-p", Integer.toString(redis.port())),
                "AUTH %s %s\nRPUSH %s '%s'\n".formatted(USER, PASSWORD, size.name(), String.join("' '", few)));
        try (HttpClient http = HttpClient.newHttpClient()) {
            http.send(
                    HttpRequest.newBuilder(URI.create(
                                    "http://127.0.0.1:%d/%s/_bulk?refresh=true".formatted(search.port(), size.name())))
                            .header("Content-Type", "application/json")
                            .POST(HttpRequest.BodyPublishers.ofString(few.stream()
                                    .map(trip -> "{\"index\":{}}\n" + trip + "\n")
                                    .collect(Collectors.joining())))
                            .build(),
                    HttpResponse.BodyHandlers.discarding());
        }
    }
}
