package dev.rookery.engines.mariadb;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Backstop;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Premises;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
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
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.client.Context;
import org.mariadb.jdbc.util.constants.ServerStatus;

/** A session on MariaDB or MySQL. */
public final class MariaDbSession implements SqlSession {
    private static final Logger LOG = Logger.getLogger(MariaDbSession.class.getName());
    private static final String UTF8 = "utf8mb4";
    private static final String SQL_MODE = "sql_mode";
    private static final String CLIENT_CHARSET = "character_set_client";
    private static final String CONNECTION_CHARSET = "character_set_connection";
    private static final String RESULTS_CHARSET = "character_set_results";
    // The modes that change where a string ends, and those that imply one.
    private static final Set<String> QUOTING_MODES =
            Set.of("ANSI_QUOTES", "NO_BACKSLASH_ESCAPES", "ANSI", "DB2", "MAXDB", "MSSQL", "ORACLE", "POSTGRESQL");

    private final Object target;
    private final boolean readOnly;
    private final MariaDbConnector.Link link;
    private final SideChannel side;
    private final RawConnection raw;
    private final Context context;
    private final Dialect dialect;
    // Kept current by the server, which reports each change with the statement that made it.
    private final Map<String, String> variables = new HashMap<>();
    // What gives a borrowed connection back as it was found; null for a connection of our own.
    private @Nullable List<String> undo;
    private Syntax syntax;
    private Duration timeout = Duration.ZERO;
    private byte[] readOnlySettings;
    // The read-only settings have followed the last command, and no stop can have hit them.
    private volatile boolean settled;
    private boolean lastRanNoRoutine;
    private boolean underRole;
    // The rows that the caller's last statement changed; -1, as in ROW_COUNT(), if it failed or gave rows.
    private long lastCount = -1;
    private boolean ownStatementFollowed;

    private MariaDbSession(Object target, boolean readOnly, MariaDbConnector.Link link, SideChannel side) {
        this.target = target;
        this.readOnly = readOnly;
        this.link = link;
        this.side = side;
        raw = new RawConnection(link.connection());
        context = link.connection().getContext();
        dialect = context.getVersion().isMariaDBServer() ? Dialect.MARIADB : Dialect.MYSQL;
        syntax = Syntax.of(dialect);
        readOnlySettings = readOnlySettings();
    }

    public static SqlSession open(Endpoint endpoint) {
        // The connector has a timer of its own. After one wait under a timeout, each of a socket's reads takes three
        // system calls.
        MariaDbConnector.Link link = MariaDbConnector.link(endpoint, Map.of("connectTimeout", "0"));
        MariaDbSession session = new MariaDbSession(
                endpoint.uri(),
                endpoint.readOnly(),
                link,
                SideChannel.of(endpoint, link.connection().getThreadId()));
        try {
            session.run("SET SESSION session_track_system_variables = '%s'"
                    .formatted(String.join(",", SQL_MODE, CLIENT_CHARSET, CONNECTION_CHARSET, RESULTS_CHARSET)));
            session.adoptMode(session.run("SELECT @@SESSION.sql_mode AS mode LIMIT 1")
                    .getFirst()
                    .text("mode"));
            return session;
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    public static SqlSession borrow(Connection pooled, boolean readOnly) throws SQLException {
        org.mariadb.jdbc.Connection connection = pooled.unwrap(org.mariadb.jdbc.Connection.class);
        Severance severance = new Severance();
        MariaDbSession session = new MariaDbSession(
                "the database", readOnly, new MariaDbConnector.Link(connection, severance), SideChannel.of(connection));
        severance.own(() -> Thread.startVirtualThread(session::abort));
        String access = session.readOnlyVariable();
        String limit = session.timeLimitVariable();
        TextRow found = session.run("SELECT @@sql_mode AS mode, @@%s AS access, @@%s AS time_limit LIMIT 1"
                        .formatted(access, limit))
                .getFirst();
        session.undo = new ArrayList<>(List.of("SET sql_mode = '%s', %s = %s, %s = %s"
                .formatted(found.text("mode"), access, found.text("access"), limit, found.text("time_limit"))));
        session.adoptMode(found.text("mode"));
        return session;
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.MARIADB;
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
    public void startCall(Duration callTimeout) {
        if (!callTimeout.equals(timeout)) {
            timeout = callTimeout;
            readOnlySettings = readOnlySettings();
            settled = false;
            lastRanNoRoutine = false;
        }
        // A dump may name its own character set, but the next call's text is UTF-8 again.
        if (!isUtf8(CLIENT_CHARSET) || !isUtf8(CONNECTION_CHARSET)) {
            run("SET NAMES " + UTF8);
        }
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        return execute(statement, results, List::of, false);
    }

    @Override
    public Optional<Outcome> executeIf(Premises premises, SqlStatement statement, ResultSink results) {
        if (!readOnly || !Probing.fit(premises.probes(), statement)) {
            return SqlSession.super.executeIf(premises, statement, results);
        }
        Probing probing = new Probing(premises.probes(), results);
        try {
            Outcome outcome = execute(statement, probing, probing::questions, premises.ruleOutRoutines());
            return probing.failed() ? Optional.empty() : Optional.of(outcome);
        } catch (RookeryException e) {
            if (isOpen() && probing.failed()) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private Outcome execute(
            SqlStatement statement,
            ResultSink results,
            Supplier<List<RawConnection.Question>> first,
            boolean noRoutine) {
        StatementShape shape = statement.shape();
        if (statement.parameters().isEmpty() && shape.placeholderCount() > 0) {
            throw StatementFailure.parameterCount(shape.placeholderCount(), 0);
        }
        if (!isUtf8(RESULTS_CHARSET)) {
            run("SET " + RESULTS_CHARSET + " = " + UTF8);
        }
        if (readOnly) {
            keepReadOnly(noRoutine);
        }
        LostCount.Mended next = ownStatementFollowed && lastCount >= 0
                ? new LostCount(lastCount).mend(statement, syntax, results)
                : new LostCount.Mended(statement, results);
        lastCount = -1;
        ownStatementFollowed = false;
        raw.askFirst(first.get());
        DecodedResults decoded =
                new DecodedResults(shape, next.results(), shape.isPlainQuery() ? new Stopper(statement) : null);
        Reply reply;
        try {
            reply = send(next.statement(), decoded);
        } catch (SQLException e) {
            if (decoded.stopped() && (e.getErrorCode() == ServerErrors.INTERRUPTED || decoded.hungUp())) {
                return new Outcome(0, 0, List.of(), decoded.note(true));
            }
            throw ServerErrors.translate(e, statement, target);
        }
        // A procedure's rows are followed by the count of its last statement.
        lastCount = decoded.gaveRows() && !shape.firstWord().equals("CALL") ? -1 : reply.affectedRows();
        List<Outcome.Warning> warnings = reply.warningCount() == 0 ? List.of() : warnings();
        return new Outcome(reply.affectedRows(), reply.warningCount(), warnings, decoded.note(false));
    }

    @Override
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        return execute(
                statement.prefixed(
                        !analyze ? "EXPLAIN " : dialect == Dialect.MARIADB ? "ANALYZE " : "EXPLAIN ANALYZE ", syntax),
                results);
    }

    @Override
    public void useSchema(String schema) {
        Optional<String> before = undo == null ? Optional.empty() : catalog().currentSchema();
        if (undo != null && before.isEmpty()) {
            throw StatementFailure.unsupported(
                    "The application's connections have no schema to return to.", "Write schema.table instead.");
        }
        run("USE " + quote(schema));
        before.ifPresent(name -> requireNonNull(undo).add("USE " + quote(name)));
    }

    @Override
    public void useRole(String role) {
        run("SET ROLE " + quote(role));
        underRole = true;
    }

    @Override
    public String quote(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    @Override
    public Product product() {
        return new Product(
                dialect.name().toLowerCase(Locale.ROOT),
                run("SELECT VERSION() AS v LIMIT 1").getFirst().text("v"));
    }

    @Override
    public Catalog catalog() {
        return new MariaDbCatalog(this);
    }

    @Override
    public void interrupt() {
        settled = false;
        try {
            side.killQuery();
        } catch (SQLException | RookeryException e) {
            LOG.warning("A statement on %s could not be stopped: %s".formatted(target, e.getMessage()));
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
        if (undo != null && isOpen()) {
            undo.forEach(this::run);
            return;
        }
        try (Severance.Use use = link.severance().use()) {
            link.connection().close();
        } catch (SQLException e) {
            sever();
        }
    }

    private void abort() {
        try {
            link.connection().abort(Runnable::run);
        } catch (SQLException e) {
            LOG.warning("A connection could not be aborted: " + e.getMessage());
        }
    }

    /** On a read-only session the server must end strings where the guard does, whatever its own default. */
    private void adoptMode(String found) {
        String mode = Stream.of(found.split(","))
                .filter(name -> !readOnly || !QUOTING_MODES.contains(name))
                .collect(Collectors.joining(","));
        if (!mode.equals(found)) {
            run("SET SESSION sql_mode = '" + mode + "'");
        }
        track(Map.of(SQL_MODE, mode));
    }

    /**
     * A stored function can switch the session to read-write for the statement after its own, so the settings stand
     * between any two, unless neither can run one. Sent behind a statement they cost no time, but on MySQL they would clear its warnings, and a
     * borrowed connection must not be left with a reply unread.
     */
    private void keepReadOnly(boolean noRoutine) {
        if (!settled && !(noRoutine && lastRanNoRoutine)) {
            raw.sendFirst(readOnlySettings);
        }
        boolean behind = !noRoutine && dialect == Dialect.MARIADB && undo == null;
        raw.sendAfterEach(behind ? readOnlySettings : null);
        settled = behind;
        lastRanNoRoutine = noRoutine;
    }

    private String readOnlyVariable() {
        return context.canUseTransactionIsolation() ? "transaction_read_only" : "tx_read_only";
    }

    private String timeLimitVariable() {
        return dialect == Dialect.MARIADB ? "max_statement_time" : "max_execution_time";
    }

    private byte[] readOnlySettings() {
        Duration backstop = timeout.isZero() ? timeout : Backstop.after(timeout);
        return "SET %s=1,%s=%d"
                .formatted(
                        readOnlyVariable(),
                        timeLimitVariable(),
                        dialect == Dialect.MARIADB ? backstop.toSeconds() : backstop.toMillis())
                .getBytes(UTF_8);
    }

    private Reply send(SqlStatement statement, RawResults results) throws SQLException {
        StatementShape shape = statement.shape();
        if (statement.parameters().isEmpty() && !shape.mayReturnRows()) {
            return exchange(() -> raw.query(statement.sql(), results));
        }
        // The server misreads values that do not match the placeholders, and even a query can write.
        boolean countIsSure = shape.isPlainQuery()
                && shape.placeholderCount() == statement.parameters().size();
        try {
            return exchange(() -> raw.execute(statement.sql(), statement.parameters(), countIsSure, results));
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
        ownStatementFollowed = true;
        try {
            exchange(() -> raw.query(statement.sql(), new DecodedResults(statement.shape(), rows, null)));
            return rows.rows();
        } catch (SQLException e) {
            throw ServerErrors.translate(e, statement, target);
        }
    }

    private final class Stopper implements DecodedResults.Stopper {
        private final SqlStatement statement;

        Stopper(SqlStatement statement) {
            this.statement = statement;
        }

        @Override
        public boolean ask() {
            try {
                // The second login does not see the functions that only the role may call.
                if (!readOnly && (underRole || side.mayCallStoredFunction(statement.sql()))) {
                    return false;
                }
            } catch (SQLException | RookeryException unknown) {
                return false;
            }
            interrupt();
            return true;
        }

        // MySQL heeds no stop in the middle of a hash join, but it does notice that nobody is listening.
        @Override
        public boolean insist() {
            boolean inTransaction = (context.getServerStatus() & ServerStatus.IN_TRANSACTION) != 0;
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
        }
    }

    private boolean isUtf8(String variable) {
        return variables.getOrDefault(variable, UTF8).equals(UTF8);
    }
}
