package dev.rookery.engines.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** What must be done from outside a session while its own link is busy. */
interface SideChannel {
    /** Asks the server to stop the running statement. */
    void killQuery() throws SQLException;

    /** Whether the statement may call a stored function, which could be changing data. */
    boolean mayCallStoredFunction(byte[] sql) throws SQLException;

    /** Over a second login. */
    static SideChannel of(Endpoint endpoint, long threadId) {
        Supplier<Connection> login = () -> MariaDbConnector.connect(endpoint, Map.of("socketTimeout", "5000"));
        return new SideChannel() {
            @Override
            public void killQuery() throws SQLException {
                try (Connection second = login.get();
                        Statement statement = second.createStatement()) {
                    statement.execute("KILL QUERY " + threadId);
                }
            }

            @Override
            public boolean mayCallStoredFunction(byte[] sql) throws SQLException {
                String text = new String(sql, UTF_8);
                try (Connection second = login.get();
                        Statement statement = second.createStatement();
                        ResultSet names = statement.executeQuery(
                                "SELECT ROUTINE_NAME FROM information_schema.ROUTINES WHERE ROUTINE_TYPE <> 'PROCEDURE'")) {
                    while (names.next()) {
                        String call = "(?iu)(?<![\\w$])" + Pattern.quote(names.getString(1)) + "[`\"]?\\s*[(/.]";
                        if (Pattern.compile(call).matcher(text).find()) {
                            return true;
                        }
                    }
                    return false;
                }
            }
        };
    }

    /** For an application's connection, whose login only its driver knows. */
    static SideChannel of(org.mariadb.jdbc.Connection connection) {
        return new SideChannel() {
            @Override
            public void killQuery() throws SQLException {
                connection.cancelCurrentQuery();
            }

            @Override
            public boolean mayCallStoredFunction(byte[] sql) {
                return true;
            }
        };
    }
}
