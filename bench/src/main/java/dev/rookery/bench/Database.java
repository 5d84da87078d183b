package dev.rookery.bench;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;

import dev.rookery.testing.ServerProcess;
import dev.rookery.testing.Servers;
import dev.rookery.testing.TestingServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Locale;

/** The empty database {@link #NAME} on a server of its own, which closing ends. */
record Database(Engine engine, int port, Runnable stop) implements AutoCloseable {
    static final String NAME = "bench";

    enum Engine {
        MARIADB,
        POSTGRESQL;

        /** In URIs, and in the names of sections. */
        String scheme() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    static Database start(Engine engine) throws SQLException {
        return switch (engine) {
            case MARIADB -> {
                TestingServer server =
                        TestingServer.start(TestingServer.Vendor.MARIADB, "--innodb-buffer-pool-size=2G");
                server.execute("CREATE DATABASE " + NAME);
                yield new Database(engine, server.port(), server::close);
            }
            case POSTGRESQL -> {
                ServerProcess server = Servers.postgres();
                Database database = new Database(engine, server.port(), server::close);
                database.executeIn("postgres", "CREATE DATABASE " + NAME);
                yield database;
            }
        };
    }

    /** {@code login} is the URI's part before the {@code @}. */
    String uri(String login) {
        return "%s://%s@127.0.0.1:%d/%s".formatted(engine.scheme(), login, port, NAME);
    }

    Connection connect() throws SQLException {
        return connect(NAME);
    }

    void execute(String... statements) throws SQLException {
        executeIn(NAME, statements);
    }

    /** The last column of the first row. */
    long number(String sql) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            rows.next();
            return rows.getLong(rows.getMetaData().getColumnCount());
        }
    }

    @Override
    public void close() {
        stop.run();
    }

    String jdbcUrl(String database) {
        return "jdbc:%s://127.0.0.1:%d/%s?sslMode=disable".formatted(engine.scheme(), port, database);
    }

    private Connection connect(String database) throws SQLException {
        return DriverManager.getConnection(jdbcUrl(database), USER, PASSWORD);
    }

    private void executeIn(String database, String... statements) throws SQLException {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }
}
