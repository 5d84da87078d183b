package dev.rookery.bench;

import static dev.rookery.testing.TestingServer.PASSWORD;
import static dev.rookery.testing.TestingServer.USER;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** The floor of a server on stdio: a process that answers a line of SQL with a line of values. No JSON, and no checks. */
final class Relay implements AutoCloseable {
    private final Process process;
    private final byte[] reply = new byte[1 << 16];

    Relay(Database database) throws IOException {
        process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:+UseSerialGC",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Relay.class.getName(),
                        database.jdbcUrl(Database.NAME))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    public static void main(String[] arguments) throws IOException, SQLException {
        BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        try (Connection connection = DriverManager.getConnection(arguments[0], USER, PASSWORD)) {
            for (String sql = requests.readLine(); sql != null; sql = requests.readLine()) {
                System.out.write(answer(connection, sql).getBytes(UTF_8));
                System.out.flush();
            }
        }
    }

    void query(String sql) throws IOException {
        OutputStream requests = process.getOutputStream();
        requests.write((sql + "\n").getBytes(UTF_8));
        requests.flush();
        int count;
        do {
            count = process.getInputStream().read(reply);
            if (count < 0) {
                throw new IOException("The relay ended");
            }
        } while (reply[count - 1] != '\n');
    }

    @Override
    public void close() {
        process.destroy();
    }

    private static String answer(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            int columns = rows.getMetaData().getColumnCount();
            StringBuilder line = new StringBuilder();
            while (rows.next()) {
                for (int column = 1; column <= columns; column++) {
                    line.append(rows.getString(column)).append('\t');
                }
            }
            return line.toString().replace('\n', ' ') + '\n';
        }
    }
}
