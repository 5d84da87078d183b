package dev.rookery.gateway.engines;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;

import dev.rookery.contracts.service.Call;
import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import redis.clients.jedis.Jedis;
import tools.jackson.databind.JsonNode;

final class RedisStore implements Store {
    private final String product;
    private final ServerProcess server;

    RedisStore(String product, Path program) {
        this.product = product;
        server = Engine.endingWithTheTests(Servers.keyValue(
                program,
                List.of(
                        "user %s on >%s ~* &* +@all".formatted(USER, PASSWORD),
                        "user %s on >%s ~* &* -@all +@read +ping +info +select +command|info"
                                .formatted(READER, PASSWORD))));
    }

    <T> T with(Function<Jedis, T> work) {
        try (Jedis jedis = new Jedis("127.0.0.1", server.port())) {
            jedis.auth(USER, PASSWORD);
            return work.apply(jedis);
        }
    }

    @Override
    public String product() {
        return product;
    }

    @Override
    public Set<Lack> lacks() {
        return Set.of(Lack.ITEM_CAP, Lack.SLOW_READS);
    }

    @Override
    public String uri(String user) {
        return "redis://%s@127.0.0.1:%d".formatted(user, server.port());
    }

    @Override
    public void create(String name, int count) {
        with(jedis -> jedis.rpush(
                name, IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new)));
    }

    @Override
    public void add(String name, int number) {
        with(jedis -> jedis.rpush(name, Integer.toString(number)));
    }

    @Override
    public void createExact(String name) {
        with(jedis -> jedis.rpush(name, EngineContractTest.EXACT.toArray(String[]::new)));
    }

    @Override
    public Call readAll(String name) {
        return new Call("redis.command", "command", "lrange", "args", List.of(name, "0", "-1"));
    }

    @Override
    public JsonNode items(JsonNode reply) {
        return reply.get("result");
    }

    @Override
    public ServerProcess server() {
        return server;
    }
}
