package dev.rookery.engines.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.mariadb.wire.RawConnection;
import dev.rookery.engines.mariadb.wire.RawResults;
import dev.rookery.engines.mariadb.wire.Reply;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.mariadb.jdbc.util.constants.ServerStatus;

/** A session on MariaDB or MySQL. */
public final class MariaDbSession implements DatabaseSession {
    private static final Logger LOG = Logger.getLogger(MariaDbSession.class.getName());
    private static final String UTF8 = "utf8mb4";
    private static final String SQL_MODE = "sql_mode";
    private static final String CLIENT_CHARSET = "character_set_client";
    private static final String CONNECTION_CHARSET = "character_set_connection";
    private static final String RESULTS_CHARSET = "character_set_results";
    // The modes that change where a string ends, and those that imply one.
    private static final Set<String> QUOTING_MODES =
            Set.of("ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL");

    private final Endpoint endpoint;
    private final MariaDbConnector.Link link;
    private final RawConnection raw;
    private final Dialect dialect;
    private final long threadId;
    // Kept current by the server, which reports each change with the statement that made it.
    private final Map<String, String> variables = new HashMap<>();
    private Syntax syntax;
    private boolean mayBeWritable;

    private MariaDbSession(Endpoint endpoint, MariaDbConnector.Link link) {
        this.endpoint = endpoint;
        this.link = link;
        raw = new RawConnection(link.connection());
        threadId = link.connection().getThreadId();
        dialect = link.connection().getContext().getVersion().isMariaDBServer() ? Dialect.MARIADB : Dialect.MYSQL;
        syntax = Syntax.of(dialect);
    }

    public static DatabaseSession open(Endpoint endpoint) {
        MariaDbSession session = new MariaDbSession(endpoint, MariaDbConnector.link(endpoint, Map.of()));
        try {
            session.prepareSession();
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public String sqlMode() {
        return variables.getOrDefault(SQL_MODE, "");
    }

    @Override
    public void startCall() {
        // A dump may name its own character set, but the next call's text is UTF-8 again.
        if (!isUtf8(CLIENT_CHARSET) || !isUtf8(CONNECTION_CHARSET)) {
            run("SET NAMES " + UTF8);
        }
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        if (mayBeWritable) {
            enforceReadOnly();
        }
        if (!isUtf8(RESULTS_CHARSET)) {
            run("SET " + RESULTS_CHARSET + " = " + UTF8);
        }
        DecodedResults decoded =
                new DecodedResults(statement.shape(), results, statement.shape().isPlainQuery() ? new Stopper() : null);
        Reply reply;
        try {
            reply = send(statement, decoded);
        } catch (SQLException e) {
            if (decoded.stopped() && (e.getErrorCode() == ServerErrors.INTERRUPTED || decoded.hungUp())) {
                return new Outcome(0, 0, List.of(), decoded.note(true));
            }
            throw failure(e, statement);
        }
        List<Outcome.Warning> warnings = reply.warningCount() == 0 ? List.of() : warnings();
        return new Outcome(reply.affectedRows(), reply.warningCount(), warnings, decoded.note(false));
    }

    @Override
    public Catalog catalog() {
        return new MariaDbCatalog(this);
    }

    @Override
    public void interrupt() {
        try (Connection second = MariaDbConnector.connect(endpoint, Map.of("socketTimeout", "5000"));
                Statement statement = second.createStatement()) {
            statement.execute("KILL QUERY " + threadId);
        } catch (SQLException | RookeryException e) {
            LOG.warning("A statement on %s could not be stopped: %s".formatted(endpoint.uri(), e.getMessage()));
        }
    }

    @Override
    public void sever() {
        link.severance().sever();
    }

    @Override
    public boolean isOpen() {
        return !link.connection().isClosed() && !link.severance().isSevered();
    }

    @Override
    @SuppressWarnings("try")
    public void close() {
        try (Severance.Use use = link.severance().use()) {
            link.connection().close();
        } catch (SQLException e) {
            sever();
        }
    }

    private void prepareSession() {
        String readOnlyVariable =
                link.connection().getContext().canUseTransactionIsolation() ? "transaction_read_only" : "tx_read_only";
        String tracked =
                String.join(",", SQL_MODE, CLIENT_CHARSET, CONNECTION_CHARSET, RESULTS_CHARSET, readOnlyVariable);
        run("SET SESSION session_track_system_variables = '" + tracked + "'");
        track(Map.of(
                SQL_MODE,
                run("SELECT @@SESSION.sql_mode AS mode LIMIT 1").getFirst().text("mode")));
        if (endpoint.readOnly()) {
            enforceReadOnly();
        }
    }

    private void enforceReadOnly() {
        String mode = Stream.of(sqlMode().split(","))
                .filter(name -> name.matches("\\w+") && !QUOTING_MODES.contains(name))
                .collect(Collectors.joining(","));
        run("SET SESSION sql_mode = '" + mode + "'");
        run("SET SESSION TRANSACTION READ ONLY");
        track(Map.of(SQL_MODE, mode));
        mayBeWritable = false;
    }

    private Reply send(SqlStatement statement, RawResults results) throws SQLException {
        StatementShape shape = statement.shape();
        if (statement.parameters().isEmpty() && !shape.mayReturnRows()) {
            return exchange(() -> raw.query(statement.sql(), results));
        }
        try {
            return exchange(() -> raw.execute(statement.sql(), statement.parameters(), shape.isPlainQuery(), results));
        } catch (SQLException e) {
            // The server would not prepare it, so nothing has run.
            if (statement.parameters().isEmpty() && raw.refusedToPrepare() && ServerErrors.cannotBePrepared(e)) {
                return exchange(() -> raw.query(statement.sql(), results));
            }
            throw e;
        }
    }

    private List<Outcome.Warning> warnings() {
        return run("SHOW WARNINGS LIMIT 64").stream()
                .map(row -> new Outcome.Warning(row.text("level"), row.number("code"), row.text("message")))
                .toList();
    }

    private List<TextRow> run(String sql) {
        SqlStatement statement = SqlStatement.of(sql.getBytes(UTF_8), syntax, List.of());
        TextRow.Collector rows = new TextRow.Collector();
        try {
            exchange(() -> raw.query(statement.sql(), new DecodedResults(statement.shape(), rows, null)));
            return rows.rows();
        } catch (SQLException e) {
            throw failure(e, statement);
        }
    }

    private final class Stopper implements DecodedResults.Stopper {
        @Override
        public void ask() {
            interrupt();
        }

        // MySQL heeds no stop in the middle of a hash join, but it does notice that nobody is listening.
        @Override
        public boolean insist() {
            boolean inTransaction =
                    (link.connection().getContext().getServerStatus() & ServerStatus.IN_TRANSACTION) != 0;
            if (!inTransaction) {
                sever();
            }
            return !inTransaction;
        }
    }

    private interface Exchange {
        Reply run() throws SQLException;
    }

    @SuppressWarnings("try")
    private Reply exchange(Exchange exchange) throws SQLException {
        boolean replyRead = false;
        try (Severance.Use use = link.severance().use()) {
            Reply reply = exchange.run();
            replyRead = true;
            track(reply.changedVariables());
            return reply;
        } catch (SQLException e) {
            replyRead = !ServerErrors.endsTheSession(e);
            // A failed statement reports no changes, though a stored function in it may have made some.
            mayBeWritable = endpoint.readOnly();
            throw e;
        } finally {
            if (!replyRead) {
                sever();
                close();
            }
        }
    }

    private void track(Map<String, String> changed) {
        if (!changed.isEmpty()) {
            variables.putAll(changed);
            syntax = Syntax.of(dialect, sqlMode());
            // A stored function can switch the session to read-write for the statement after its own.
            mayBeWritable = endpoint.readOnly();
        }
    }

    private boolean isUtf8(String variable) {
        return variables.getOrDefault(variable, UTF8).equals(UTF8);
    }

    private RookeryException failure(SQLException e, SqlStatement statement) {
        return ServerErrors.translate(e, statement, endpoint);
    }
}
