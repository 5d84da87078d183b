package dev.rookery.gateway.engines;

import java.nio.file.Path;
import java.util.Set;

final class SqliteStore extends JdbcStore {
    private final Path file;

    SqliteStore(Path file) {
        this.file = file;
        create("first", 1);
    }

    @Override
    public String product() {
        return "sqlite";
    }

    // SqliteTest covers its interruption, which no other client can observe.
    @Override
    public Set<Lack> lacks() {
        return Set.of(Lack.ACCOUNTS, Lack.RESTART, Lack.SLOW_READS);
    }

    @Override
    public String uri(String user) {
        return "sqlite://" + file;
    }

    @Override
    String jdbcUrl() {
        return "jdbc:sqlite:" + file;
    }

    @Override
    String exactColumns() {
        return "whole INTEGER, id TEXT, day DATE, amount TEXT";
    }
}
