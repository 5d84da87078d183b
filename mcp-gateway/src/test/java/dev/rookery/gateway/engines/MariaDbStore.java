package dev.rookery.gateway.engines;

import dev.rookery.contracts.service.Call;
import dev.rookery.testing.TestingServer;
import java.util.Locale;
import java.util.Set;

final class MariaDbStore extends JdbcStore {
    private final TestingServer server;

    MariaDbStore(TestingServer.Vendor vendor) {
        server = TestingServer.shared(vendor);
        server.execute(
                "CREATE DATABASE contract",
                "CREATE USER %s IDENTIFIED BY '%s'".formatted(READER, TestingServer.PASSWORD),
                "GRANT SELECT, SHOW VIEW ON contract.* TO " + READER);
        create("thousand", 1_000);
    }

    @Override
    public String product() {
        return server.vendor().name().toLowerCase(Locale.ROOT);
    }

    // Other suites share this server; ConnectionLifeTest restarts one of its own.
    @Override
    public Set<Lack> lacks() {
        return Set.of(Lack.RESTART);
    }

    @Override
    public String uri(String user) {
        return "mysql://%s@127.0.0.1:%d/contract".formatted(user, server.port());
    }

    @Override
    String jdbcUrl() {
        return "jdbc:mariadb://127.0.0.1:%d/contract?sslMode=disable&allowPublicKeyRetrieval=true"
                .formatted(server.port());
    }

    @Override
    String exactColumns() {
        return "whole BIGINT, id CHAR(36), day DATE, amount DECIMAL(30,10)";
    }

    @Override
    public Call slowRead() {
        return query(
                "SELECT SUM((SELECT SUM((SELECT SUM(a.n + b.n + c.n) FROM thousand c)) FROM thousand b)) AS slow FROM thousand a");
    }

    @Override
    public boolean runsSlowRead() {
        return !column(
                        "SELECT id FROM information_schema.processlist WHERE info LIKE '%AS slow%' AND id <> CONNECTION_ID()")
                .isEmpty();
    }
}
