package dev.rookery.gateway.engines;

import dev.rookery.contracts.service.Call;
import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.Servers;
import dev.rookery.testing.TestingServer;
import java.util.List;
import java.util.Set;

final class PostgresStore extends JdbcStore {
    private final ServerProcess postgres = Engine.endingWithTheTests(Servers.postgres());
    private final ServerProcess front;

    PostgresStore(boolean pooled) {
        front = pooled
                ? Engine.endingWithTheTests(Servers.pgBouncer(postgres, List.of(TestingServer.USER, READER)))
                : postgres;
        execute("CREATE ROLE %s LOGIN PASSWORD '%s' IN ROLE pg_read_all_data"
                .formatted(READER, TestingServer.PASSWORD));
    }

    @Override
    public String product() {
        return "postgresql";
    }

    @Override
    public Set<Lack> lacks() {
        return Set.of();
    }

    @Override
    public String uri(String user) {
        return "postgres://%s@127.0.0.1:%d/postgres".formatted(user, front.port());
    }

    @Override
    String jdbcUrl() {
        return "jdbc:postgresql://127.0.0.1:%d/postgres".formatted(postgres.port());
    }

    @Override
    String exactColumns() {
        return "whole bigint, id uuid, day date, amount numeric(30,10)";
    }

    @Override
    public Call slowRead() {
        return query("SELECT count(*) AS slow FROM generate_series(1, 100000) a, generate_series(1, 100000) b");
    }

    @Override
    public boolean runsSlowRead() {
        return !column(
                        "SELECT pid FROM pg_stat_activity WHERE state = 'active' AND query LIKE '%AS slow%' AND pid <> pg_backend_pid()")
                .isEmpty();
    }

    @Override
    public ServerProcess server() {
        return front;
    }
}
