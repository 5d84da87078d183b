package dev.rookery.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** A real MariaDB or MySQL server on a free loopback port, with its data in a temporary folder. */
public final class TestingServer implements AutoCloseable {
    /** An account with every privilege. */
    public static final String USER = "tester";

    public static final String PASSWORD = "t0p-s3cret/p@ss";

    private static final Map<Vendor, TestingServer> SHARED = new EnumMap<>(Vendor.class);

    public enum Vendor {
        MARIADB,
        MYSQL
    }

    private Vendor vendor;
    private final String mySqlRelease;
    private final Path folder;
    private List<String> options;
    private final int port = TestPrograms.freePort();
    private Process process;

    private TestingServer(Vendor vendor, String mySqlRelease, List<String> options) throws IOException {
        this.mySqlRelease = mySqlRelease;
        this.vendor = vendor;
        this.options = options;
        folder = Files.createTempDirectory("rookery-db");
        Files.writeString(folder.resolve("init.sql"), """
                CREATE USER IF NOT EXISTS '%1$s'@'%%' IDENTIFIED BY '%2$s';
                GRANT ALL ON *.* TO '%1$s'@'%%' WITH GRANT OPTION;
                """.formatted(USER, PASSWORD));
        initialise();
        process = serve();
    }

    /** A server of the caller's own, with extra server options. The caller closes it. */
    public static TestingServer start(Vendor vendor, String... options) {
        return start(vendor, "8.4", options);
    }

    /** The same, of a release of MySQL that is in the tools folder, such as {@code 5.7}. */
    public static TestingServer startMySql(String release, String... options) {
        return start(Vendor.MYSQL, release, options);
    }

    private static TestingServer start(Vendor vendor, String mySqlRelease, String[] options) {
        try {
            return new TestingServer(vendor, mySqlRelease, List.of(options));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One server per vendor for all tests of this JVM, which keep apart by schema. It ends with the JVM. */
    public static synchronized TestingServer shared(Vendor vendor) {
        return SHARED.computeIfAbsent(vendor, key -> {
            TestingServer server = start(key);
            Runtime.getRuntime().addShutdownHook(new Thread(server::close));
            return server;
        });
    }

    public Vendor vendor() {
        return vendor;
    }

    public int port() {
        return port;
    }

    public Path socket() {
        return folder.resolve("db.sock");
    }

    /** The connection URI of {@link #USER}, without the password. */
    public String uri() {
        return "mariadb://%s@127.0.0.1:%d".formatted(USER, port);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mariadb://127.0.0.1:%d/?sslMode=disable&allowPublicKeyRetrieval=true".formatted(port),
                USER,
                PASSWORD);
    }

    /** Runs the statements on one new session. */
    public void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first column of each row, as text. */
    public List<String> column(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public String value(String sql) {
        return column(sql).getFirst();
    }

    public long pid() {
        return process.pid();
    }

    /** Ends the server as a crash would. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    /** Starts a killed server again, on the same port and data. */
    public void restart() throws IOException {
        process = serve();
    }

    /** Shuts MySQL down and starts MariaDB on its port, with its data or with none. */
    public void replaceWithMariaDb(boolean keepData, String... newOptions) throws IOException {
        execute("SET GLOBAL innodb_fast_shutdown = 0");
        process.destroy();
        process.onExit().join();
        vendor = Vendor.MARIADB;
        options = List.of(newOptions);
        if (!keepData) {
            TestPrograms.deleteTree(folder.resolve("data"));
            initialise();
        }
        process = serve();
    }

    @Override
    public void close() {
        kill();
        TestPrograms.deleteTree(folder);
    }

    /** MySQL takes seconds to make a data directory, so the first of each release is kept and copied. */
    private void initialise() throws IOException {
        Path data = folder.resolve("data");
        Path template = Files.createDirectories(TestPrograms.projectRoot().resolve("target/data-templates"))
                .resolve(vendor + "-" + mySqlRelease + "-"
                        + Files.getLastModifiedTime(serverProgram()).toMillis());
        if (Files.isDirectory(template)) {
            run(List.of("cp", "-R", template.toString(), data.toString()));
            return;
        }
        run(initialiseCommand());
        // It holds the server's UUID.
        Files.deleteIfExists(data.resolve("auto.cnf"));
        Path draft = template.resolveSibling(folder.getFileName());
        run(List.of("cp", "-R", data.toString(), draft.toString()));
        if (!draft.toFile().renameTo(template.toFile())) {
            // Another module's tests were first.
            TestPrograms.deleteTree(draft);
        }
    }

    private void run(List<String> command) throws IOException {
        if (launch(command).onExit().join().exitValue() != 0) {
            throw new IllegalStateException("The data directory was not made:\n" + log());
        }
    }

    private List<String> initialiseCommand() {
        return switch (vendor) {
            case MARIADB -> command(TestPrograms.onPath("mariadb-install-db"), "--skip-test-db");
            case MYSQL -> command(serverProgram(), "--initialize-insecure");
        };
    }

    private Path serverProgram() {
        return switch (vendor) {
            case MARIADB -> TestPrograms.onPath("mariadbd");
            case MYSQL -> TestPrograms.installed("mysql-" + mySqlRelease + "/bin/mysqld");
        };
    }

    private List<String> command(Path program, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                program.toString(),
                "--no-defaults",
                "--datadir=" + folder.resolve("data"),
                // A server that starts deletes every temporary table in this folder, whoever made it.
                "--tmpdir=" + folder,
                "--user=" + System.getProperty("user.name"),
                "--innodb-flush-log-at-trx-commit=0"));
        command.addAll(List.of(arguments));
        return command;
    }

    private Process serve() throws IOException {
        List<String> command = command(
                serverProgram(),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--socket=" + socket(),
                "--init-file=" + folder.resolve("init.sql"),
                "--character-set-server=utf8mb4",
                "--skip-name-resolve");
        if (vendor == Vendor.MYSQL) {
            command.addAll(List.of("--loose-mysqlx=OFF", "--skip-log-bin"));
        }
        command.addAll(options);
        Process started = launch(command);
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(25))
                .until(() -> !started.isAlive() || acceptsLogin());
        if (!started.isAlive()) {
            throw new IllegalStateException("The server did not start:\n" + log());
        }
        return started;
    }

    private boolean acceptsLogin() {
        try (Connection connection = connect()) {
            return connection.isValid(5);
        } catch (SQLException notYet) {
            return false;
        }
    }

    private Process launch(List<String> command) throws IOException {
        return new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("server.log").toFile())
                .start();
    }

    private String log() throws IOException {
        return Files.readString(folder.resolve("server.log"), ISO_8859_1);
    }
}
