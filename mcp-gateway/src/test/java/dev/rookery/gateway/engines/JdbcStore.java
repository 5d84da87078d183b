package dev.rookery.gateway.engines;

import dev.rookery.testing.TestingServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** A store that the test reaches through its JDBC driver. */
abstract class JdbcStore extends SqlStore {
    abstract String jdbcUrl();

    @Override
    void execute(String sql) {
        column(sql);
    }

    @Override
    List<String> column(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            List<String> values = new ArrayList<>();
            if (statement.execute(sql)) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        values.add(rows.getString(1));
                    }
                }
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(jdbcUrl(), TestingServer.USER, TestingServer.PASSWORD);
    }
}
