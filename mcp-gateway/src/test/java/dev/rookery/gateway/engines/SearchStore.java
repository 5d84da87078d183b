package dev.rookery.gateway.engines;

import dev.rookery.contracts.Json;
import dev.rookery.contracts.service.Call;
import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.Servers;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

final class SearchStore implements Store {
    private final ServerProcess server = Engine.endingWithTheTests(Servers.openSearch());

    @Override
    public String product() {
        return "opensearch";
    }

    // A restart takes half a minute, and there is no session to lose.
    @Override
    public Set<Lack> lacks() {
        return Set.of(Lack.ACCOUNTS, Lack.RESTART);
    }

    @Override
    public String uri(String user) {
        return "opensearch://%s@127.0.0.1:%d".formatted(user, server.port());
    }

    @Override
    public void create(String name, int count) {
        index(name, IntStream.range(0, count).mapToObj(n -> "{\"n\": " + n + "}"));
    }

    @Override
    public void add(String name, int number) {
        index(name, Stream.of("{\"n\": " + number + "}"));
    }

    @Override
    public void createExact(String name) {
        index(
                name,
                Stream.of("{\"whole\": %s, \"id\": \"%s\", \"day\": \"%s\", \"amount\": %s}"
                        .formatted(EngineContractTest.EXACT.toArray())));
    }

    void put(String path, String body) {
        PlainHttp.send(server, "PUT", path, body);
    }

    private void index(String name, Stream<String> documents) {
        PlainHttp.send(
                server,
                "POST",
                "/" + name + "/_bulk?refresh=true",
                documents.map(document -> "{\"index\": {}}\n" + document + "\n").collect(Collectors.joining()));
    }

    @Override
    public Call readAll(String name) {
        return new Call("search.query", "index", name, "body", Map.of("size", 500));
    }

    @Override
    public JsonNode items(JsonNode reply) {
        return reply.get("hits");
    }

    @Override
    public Call slowRead() {
        create("slow", 20_000);
        return new Call("search.query", "index", "slow", "body", Json.MAPPER.readTree("""
                {"size": 0, "track_total_hits": true, "query": {"script": {"script":
                  "double x = doc['n'].value; for (int i = 0; i < 20000; i++) { x = Math.sin(x) } return x > 2"}}}"""));
    }

    @Override
    public boolean runsSlowRead() {
        return PlainHttp.send(server, "GET", "/_tasks?actions=*read/search*", "")
                .contains("\"action\"");
    }
}
