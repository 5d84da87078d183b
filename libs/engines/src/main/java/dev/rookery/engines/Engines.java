package dev.rookery.engines;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.clickhouse.ClickHouseSession;
import dev.rookery.engines.mariadb.MariaDbSession;
import dev.rookery.engines.mongo.MongoSession;
import dev.rookery.engines.postgres.PostgresSession;
import dev.rookery.engines.redash.RedashSession;
import dev.rookery.engines.redis.RedisSession;
import dev.rookery.engines.search.SearchSession;
import dev.rookery.engines.sqlite.SqliteSession;
import dev.rookery.engines.sqlserver.SqlServerSession;
import java.sql.Connection;
import java.sql.SQLException;

/** The one place that knows every engine. A driver is loaded only when its kind of database is opened. */
public final class Engines {
    private Engines() {}

    /** Logs in. The caller closes the session. It masks nothing: that is {@code Masking.open}. */
    public static DatabaseSession open(Endpoint endpoint) {
        if (!endpoint.mask().isEmpty()) {
            throw new RookeryException(
                    ErrorCode.MASKED,
                    "The connection is masked, and this work cannot mask what it reads.",
                    "Use a connection without mask rules.");
        }
        return switch (endpoint.uri().kind()) {
            case MARIADB -> MariaDbSession.open(endpoint);
            case POSTGRESQL -> PostgresSession.open(endpoint);
            case SQLITE -> SqliteSession.open(endpoint);
            case SQLSERVER -> SqlServerSession.open(endpoint);
            case CLICKHOUSE -> ClickHouseSession.open(endpoint);
            case MONGODB -> MongoSession.open(endpoint);
            case REDIS -> RedisSession.open(endpoint);
            case SEARCH -> SearchSession.open(endpoint);
            case REDASH -> RedashSession.open(endpoint);
        };
    }

    /** A session on an application's own connection. Closing it leaves the connection open, and as it was found. */
    public static SqlSession borrow(Connection connection, boolean readOnly) throws SQLException {
        String driver = connection.getMetaData().getDriverName();
        if (driver.startsWith("MariaDB")) {
            return MariaDbSession.borrow(connection, readOnly);
        }
        if (driver.startsWith("PostgreSQL")) {
            return PostgresSession.borrow(connection, readOnly);
        }
        if (driver.startsWith("SQLite")) {
            return SqliteSession.borrow(connection, readOnly);
        }
        if (driver.contains("SQL Server")) {
            return SqlServerSession.borrow(connection, readOnly);
        }
        throw StatementFailure.unsupported(
                "The driver " + driver + " is not supported.",
                "Use MariaDB's (also for MySQL), PostgreSQL's, SQLite's or Microsoft's.");
    }
}
