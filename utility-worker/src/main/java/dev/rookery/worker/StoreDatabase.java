package dev.rookery.worker;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.mariadb.MariaDbConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;
import org.jobrunr.jobs.mappers.JobMapper;
import org.jobrunr.storage.StorageProvider;
import org.jobrunr.storage.sql.h2.H2StorageProvider;
import org.jobrunr.storage.sql.mariadb.MariaDbStorageProvider;
import org.jobrunr.utils.mapper.jackson3.Jackson3JsonMapper;
import tools.jackson.databind.jsontype.BasicPolymorphicTypeValidator;

/**
 * The database that holds tasks and their jobs: a file in the home, or a MariaDB schema that several workers share.
 *
 * @param shared other workers may use it too
 */
record StoreDatabase(
        HikariDataSource pool, boolean shared, StorageProvider jobs, org.jobrunr.utils.mapper.JsonMapper jobJson)
        implements AutoCloseable {
    static final String VARIABLE = "ROOKERY_TASK_STORE";
    static final String PASSWORD_FILE = "task-store.password";

    private static final int CONNECTIONS = 8;

    /** The URI of a shared store, if there is one. */
    static Optional<String> configured(SettingsStore settings) {
        return Optional.ofNullable(System.getenv(VARIABLE))
                .filter(uri -> !uri.isBlank())
                .or(() -> Optional.ofNullable(settings.get().tasks().store()));
    }

    static StoreDatabase open(Home home, SettingsStore settings) {
        Optional<String> shared = configured(settings);
        HikariConfig config = new HikariConfig();
        config.setPoolName("task-store");
        config.setMaximumPoolSize(CONNECTIONS);
        config.setMinimumIdle(1);
        config.setConnectionTimeout(Duration.ofSeconds(10).toMillis());
        config.setDataSource(shared.map(uri -> server(home, uri)).orElseGet(() -> file(home)));
        HikariDataSource pool;
        try {
            pool = new HikariDataSource(config);
        } catch (HikariPool.PoolInitializationException e) {
            throw new RookeryException(
                    ErrorCode.UNAVAILABLE,
                    "The task store cannot be opened: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    shared.isPresent()
                            ? "Its password is read from " + home.file(PASSWORD_FILE) + "."
                            : "Only one worker can use the store in a home; several need a MariaDB store.",
                    e);
        }
        try {
            Jackson3JsonMapper json = new Jackson3JsonMapper(
                    BasicPolymorphicTypeValidator.builder().allowIfSubType(TaskJob.class));
            StorageProvider jobs = shared.isPresent() ? new MariaDbStorageProvider(pool) : new H2StorageProvider(pool);
            jobs.setJobMapper(new JobMapper(json));
            return new StoreDatabase(pool, shared.isPresent(), jobs, json);
        } catch (RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    @Override
    public void close() {
        jobs.close();
        pool.close();
    }

    /** Each commit is written at once, and {@code retry:} reopens the file that an interrupt would close for good. */
    private static DataSource file(Home home) {
        if (!Files.exists(home.file("task-store.mv.db"))) {
            home.locked(() -> create(home));
        }
        return h2(home.file("task-store"), ";WRITE_DELAY=0");
    }

    /** Under another name, since a crash in the middle of JobRunr's set-up would leave a store that never opens. */
    private static Path create(Home home) {
        Path file = home.file("task-store.mv.db");
        Path draft = home.file("task-store.new.mv.db");
        try {
            Files.deleteIfExists(draft);
            DataSource source = h2(home.file("task-store.new"), "");
            // The database stays open for as long as one connection does.
            try (Connection holder = source.getConnection();
                    Statement statement = holder.createStatement()) {
                new H2StorageProvider(source).close();
                statement.execute("CHECKPOINT SYNC");
            }
            return Files.exists(file) ? file : Files.move(draft, file);
        } catch (IOException | SQLException e) {
            throw RookeryException.io(
                    "create", file, e instanceof IOException io ? io : new IOException(e.getMessage(), e));
        }
    }

    private static DataSource h2(Path name, String options) {
        org.h2.jdbcx.JdbcDataSource h2 = new org.h2.jdbcx.JdbcDataSource();
        h2.setURL("jdbc:h2:retry:" + name.toString().replace(";", "\\;") + options
                + ";DB_CLOSE_ON_EXIT=FALSE;LOCK_TIMEOUT=10000;TRACE_LEVEL_FILE=0");
        return h2;
    }

    private static DataSource server(Home home, String text) {
        ConnectionUri uri = ConnectionUri.parse(text);
        if (uri.kind() != DatabaseKind.MARIADB || uri.schema().isEmpty()) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The task store " + uri + " is not a schema on a MariaDB server.",
                    "Write it as mariadb://user@host:3306/schema.");
        }
        Endpoint endpoint = new Endpoint(
                uri, Files.exists(home.file(PASSWORD_FILE)) ? home.token(PASSWORD_FILE) : Secret.EMPTY, false);
        return new org.mariadb.jdbc.MariaDbDataSource() {
            private int loginTimeout;

            @Override
            public Connection getConnection() {
                // JobRunr counts the rows that each UPDATE matched. It mistakes driver 4.0 for 3.0 and looks for
                // useBulkStmts=false in the URL, where the driver omits a default, so the unused poolName shows it.
                return MariaDbConnector.connect(
                        endpoint,
                        Map.of(
                                "useAffectedRows",
                                "false",
                                "useBulkStmts",
                                "false",
                                "poolName",
                                "useBulkStmts=false",
                                "socketTimeout",
                                "30000"));
            }

            @Override
            public int getLoginTimeout() {
                return loginTimeout;
            }

            @Override
            public void setLoginTimeout(int seconds) {
                loginTimeout = seconds;
            }
        };
    }
}
