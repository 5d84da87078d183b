package dev.rookery.engines.sqlserver;

import com.microsoft.sqlserver.jdbc.SQLServerDataSource;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.engines.Column;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.Placeholders;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.jdbc.JdbcRows;
import dev.rookery.engines.jdbc.JdbcSession;
import dev.rookery.engines.jdbc.Patience;
import dev.rookery.engines.jdbc.TunnelSockets;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.Syntax;
import dev.rookery.tunnel.Route;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** A session on SQL Server or Azure SQL. It has no read-only transaction, so every read is rolled back. */
public final class SqlServerSession extends JdbcSession {
    private static final Syntax SYNTAX = Syntax.of(Dialect.SQLSERVER);
    private static final int UNKNOWN_COLUMN = 207;
    private static final int UNKNOWN_OBJECT = 208;
    private static final String CANCELLED = "HY008";

    private final Object target;

    private SqlServerSession(Connection connection, Object target, boolean readOnly, boolean borrowed)
            throws SQLException {
        super(connection, readOnly, borrowed);
        this.target = target;
        connection.setAutoCommit(!readOnly);
    }

    public static SqlSession open(Endpoint endpoint) {
        ConnectionUri uri = endpoint.uri();
        Address.Tcp address = (Address.Tcp) uri.address();
        // Setters, not a URL, so that no name can smuggle in a property.
        SQLServerDataSource source = new SQLServerDataSource();
        source.setServerName(address.host());
        source.setPortNumber(address.port());
        source.setUser(uri.user());
        source.setPassword(endpoint.password().reveal());
        source.setDatabaseName(uri.schema());
        source.setApplicationName("rookery");
        source.setEncrypt(uri.option("encrypt").orElse("true"));
        source.setTrustServerCertificate(
                uri.option("trustservercertificate").map(Boolean::parseBoolean).orElse(false));
        uri.option("applicationintent").ifPresent(source::setApplicationIntent);
        source.setLoginTimeout((int) Math.ceilDiv(uri.connectTimeout().toMillis(), 1_000));
        // A silent reconnect would lose the session's state without telling anyone.
        source.setConnectRetryCount(0);
        Route route = Route.to(uri);
        route.entrance().ifPresent(entrance -> {
            source.setServerName(entrance.getHostString());
            source.setPortNumber(entrance.getPort());
            source.setHostNameInCertificate(address.host());
            // The driver follows a server's redirect, which must not lead around the tunnel.
            source.setSocketFactoryClass(TunnelSockets.class.getName());
            source.setSocketFactoryConstructorArg(Integer.toString(entrance.getPort()));
        });
        return route.handTo(() -> {
            try {
                return new SqlServerSession(source.getConnection(), uri, endpoint.readOnly(), false).holding(route);
            } catch (SQLException e) {
                throw StatementFailure.cannotConnect(uri, e.getMessage(), e);
            }
        });
    }

    public static SqlSession borrow(Connection pooled, boolean readOnly) throws SQLException {
        return new SqlServerSession(pooled, "the database", readOnly, true);
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.SQLSERVER;
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        Placeholders.requireCount(statement);
        // Statements need no separator here, so only the guard knows that a text changes nothing.
        return send(statement.text(), statement.parameters(), results, !readOnly);
    }

    @Override
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        String mode = analyze ? "SET STATISTICS XML " : "SET SHOWPLAN_XML ";
        TextRow.query(this, mode + "ON");
        try {
            // When it runs, the query's own rows come before its plan.
            return send(
                    statement.text(),
                    statement.parameters(),
                    columns -> isPlan(columns) ? results.startResultSet(columns) : new TextRow.Collector(0),
                    true);
        } finally {
            if (isOpen()) {
                TextRow.query(this, mode + "OFF");
            }
        }
    }

    @Override
    public void useSchema(String schema) {
        if (catalog().currentSchema().filter(schema::equalsIgnoreCase).isEmpty()) {
            throw StatementFailure.unsupported(
                    "A SQL Server session cannot change its schema.", "Leave schema_name out, and write schema.table.");
        }
    }

    @Override
    public String quote(String name) {
        return "[" + name.replace("]", "]]") + "]";
    }

    @Override
    public String sample(String schema, String table, int rows) {
        return "SELECT TOP (%d) * FROM %s.%s".formatted(rows, quote(schema), quote(table));
    }

    @Override
    public Product product() {
        return new Product(
                "sqlserver",
                TextRow.query(this, "SELECT CAST(SERVERPROPERTY('ProductVersion') AS nvarchar(128)) AS v")
                        .getFirst()
                        .text("v"));
    }

    @Override
    public Catalog catalog() {
        return new SqlServerCatalog(this);
    }

    @Override
    protected JdbcRows.Source source(ResultSet rows, int column) throws SQLException {
        return SqlServerTypes.source(rows.getMetaData(), column);
    }

    /** The driver reads all rows before the next statement, so a read that goes on long after the cut is cancelled. */
    private final class Drain implements JdbcRows.Draining {
        private final boolean toItsEnd;
        private final Patience patience = new Patience();
        private boolean stopped;

        Drain(boolean toItsEnd) {
            this.toItsEnd = toItsEnd;
        }

        @Override
        public boolean goOn() {
            if (!toItsEnd && !stopped && patience.isOver()) {
                stopped = true;
                interrupt();
            }
            return true;
        }
    }

    private static boolean isPlan(List<Column> columns) {
        return columns.size() == 1 && columns.getFirst().label().endsWith("XML Showplan");
    }

    private Outcome send(String sql, List<Parameter> parameters, ResultSink results, boolean toItsEnd) {
        // No row limit is set: it would be SET ROWCOUNT, which also cuts what a function in the query reads.
        Drain drain = new Drain(toItsEnd);
        try {
            try {
                return run(new Plan(sql, parameters, 0, 0, drain), results, false);
            } catch (SQLException e) {
                if (drain.stopped && CANCELLED.equals(e.getSQLState())) {
                    return new Outcome(0, 0, List.of(), "The query was stopped on the server after the cut.");
                }
                throw e;
            } finally {
                if (readOnly && isOpen()) {
                    connection.rollback();
                }
            }
        } catch (SQLException e) {
            String advice = e.getErrorCode() == UNKNOWN_OBJECT
                    ? StatementFailure.SEE_TABLES
                    : e.getErrorCode() == UNKNOWN_COLUMN ? StatementFailure.SEE_COLUMNS : StatementFailure.TRY_AGAIN;
            throw lostLink(e, target)
                    .orElseGet(() -> StatementFailure.of(
                            String.valueOf(e.getMessage()), e.getErrorCode(), e.getSQLState(), advice, e));
        }
    }
}
