package dev.rookery.gateway.engines;

import dev.rookery.contracts.service.Call;
import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.Servers;
import java.util.List;
import java.util.Set;

final class ClickHouseStore extends SqlStore {
    private final ServerProcess server = Engine.endingWithTheTests(Servers.clickHouse());

    @Override
    public String product() {
        return "clickhouse";
    }

    @Override
    public Set<Lack> lacks() {
        return Set.of();
    }

    @Override
    public String uri(String user) {
        return "clickhouse://%s@127.0.0.1:%d".formatted(user, server.port());
    }

    @Override
    void execute(String sql) {
        column(sql);
    }

    @Override
    List<String> column(String sql) {
        return PlainHttp.send(server, "POST", "/", sql).lines().toList();
    }

    @Override
    String exactColumns() {
        return "whole Int64, id UUID, day Date, amount Decimal(30,10)";
    }

    @Override
    String tableOptions() {
        return " ENGINE = MergeTree ORDER BY tuple()";
    }

    @Override
    public Call slowRead() {
        return query("SELECT count() AS slow FROM system.numbers");
    }

    @Override
    public boolean runsSlowRead() {
        return !column("SELECT query FROM system.processes WHERE query LIKE 'SELECT count() AS slow%'")
                .isEmpty();
    }

    @Override
    public ServerProcess server() {
        return server;
    }
}
