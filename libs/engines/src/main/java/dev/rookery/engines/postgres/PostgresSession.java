package dev.rookery.engines.postgres;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Backstop;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Premises;
import dev.rookery.engines.Probe;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.jdbc.JdbcRows;
import dev.rookery.engines.jdbc.JdbcSession;
import dev.rookery.engines.jdbc.Patience;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import dev.rookery.sql.lex.Lexer;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.tunnel.Route;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ServerVersion;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.util.PSQLException;
import org.postgresql.util.PSQLWarning;
import org.postgresql.util.ServerErrorMessage;

/**
 * A session on PostgreSQL. A read keeps all its settings inside its own transaction, and nothing is prepared by name,
 * so it also works through a transaction pooler.
 */
public final class PostgresSession extends JdbcSession {
    // Up to here a read is fetched whole, in one round trip; beyond, through a cursor.
    private static final int FEW_ROWS = 1_001;
    private static final int CURSOR_ROWS = 1_000;
    private static final Set<String> CHANGES = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");
    private static final String ABORTED = "The transaction is aborted: run ROLLBACK, then start it again.";

    private final BaseConnection server;
    private final Object target;
    private String timeLimit = "";
    private String searchPath = "";
    private String localRole = "";

    private PostgresSession(Connection connection, Object target, boolean readOnly, boolean borrowed)
            throws SQLException {
        super(connection, readOnly, borrowed);
        server = connection.unwrap(BaseConnection.class);
        this.target = target;
    }

    public static SqlSession open(Endpoint endpoint) {
        Route route = Route.to(endpoint.uri());
        return route.handTo(() -> {
            try {
                return new PostgresSession(
                                PostgresConnector.connect(endpoint, route), endpoint.uri(), endpoint.readOnly(), false)
                        .holding(route);
            } catch (SQLException e) {
                throw StatementFailure.cannotConnect(endpoint.uri(), e.getMessage(), e);
            }
        });
    }

    public static SqlSession borrow(Connection pooled, boolean readOnly) throws SQLException {
        return new PostgresSession(pooled, "the database", readOnly, true);
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.POSTGRESQL;
    }

    /** The server reports this setting whenever it changes, so the guard and the driver end strings where it does. */
    @Override
    public Syntax syntax() {
        return new Syntax(Dialect.POSTGRESQL, true, !server.getStandardConformingStrings());
    }

    @Override
    public void startCall(Duration timeout) {
        timeLimit = "SET LOCAL statement_timeout=" + Backstop.after(timeout).toMillis() + ";";
    }

    @Override
    public void useSchema(String schema) {
        // PostgreSQL would skip a missing one, and the query would read a table of the same name in public.
        if (TextRow.query(this, "SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = ?", schema)
                .isEmpty()) {
            throw StatementFailure.noSuchSchema(schema);
        }
        // Extensions keep their functions and operators in public.
        searchPath = "SET LOCAL search_path=" + quote(schema) + ",public;";
    }

    @Override
    public void useRole(String role) {
        if (readOnly) {
            localRole = "SET LOCAL ROLE " + quote(role) + ";";
        }
        // A read tries the role now, so that one which is not granted fails the login.
        TextRow.query(this, readOnly ? "SELECT 1" : "SET ROLE " + quote(role));
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        PostgresParameters bound = bound(statement);
        try {
            return readOnly
                    ? read(bound, List.of(), results, plan -> run(plan, results, false))
                    : write(bound, statement.shape(), results);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** The probes follow the read in its transaction, so they see its tables while it still has them locked. */
    @Override
    public Optional<Outcome> executeIf(Premises premises, SqlStatement statement, ResultSink results) {
        List<Probe> probes = premises.probes();
        if (!readOnly || probes.isEmpty()) {
            return super.executeIf(premises, statement, results);
        }
        try {
            return read(bound(statement), probes, results, plan -> runIf(probes, plan, results));
        } catch (SQLException e) {
            RookeryException failure = failure(e);
            // The server skips what follows an error.
            if (isOpen() && !Probe.allPass(probes, this)) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    @Override
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        return execute(statement.prefixed(analyze ? "EXPLAIN (ANALYZE, BUFFERS) " : "EXPLAIN ", syntax()), results);
    }

    @Override
    public Product product() {
        return new Product(
                "postgresql",
                TextRow.query(this, "SHOW server_version").getFirst().text("server_version"));
    }

    @Override
    public Catalog catalog() {
        return new PostgresCatalog(this);
    }

    @Override
    protected JdbcRows.Source source(ResultSet rows, int column) throws SQLException {
        return PostgresTypes.source(rows, column, server.haveMinimumServerVersion(ServerVersion.v12));
    }

    // A named statement would be lost behind a pooler, and would bring values in binary.
    @Override
    protected void configure(Statement statement) throws SQLException {
        statement.unwrap(PGStatement.class).setPrepareThreshold(0);
    }

    @Override
    protected Outcome.Warning warning(SQLWarning warning) {
        ServerErrorMessage notice = warning instanceof PSQLWarning own ? own.getServerErrorMessage() : null;
        return new Outcome.Warning(
                notice == null ? "Note" : String.valueOf(notice.getSeverity()),
                0,
                String.valueOf(warning.getMessage()));
    }

    private PostgresParameters bound(SqlStatement statement) {
        // The driver would split the text and run it all.
        if (statement.shape().hasSecondStatement()) {
            throw StatementFailure.secondStatement();
        }
        if (isForPsql(statement)) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "Backslash commands and COPY with STDIN or STDOUT are psql's own, so this statement was not sent.",
                    "Run the script with psql, or make it with `pg_dump --inserts` and remove its backslash lines.");
        }
        return PostgresParameters.of(statement, syntax());
    }

    private boolean isForPsql(SqlStatement statement) {
        Lexer words = Lexer.ofStatement(statement.sql(), syntax());
        if (words.next() != TokenType.END && statement.sql()[words.start()] == '\\') {
            return true;
        }
        if (!statement.shape().firstWord().equals("COPY")) {
            return false;
        }
        for (boolean direction = false; words.next() != TokenType.END; direction = words.is("FROM") || words.is("TO")) {
            if (direction && (words.is("STDIN") || words.is("STDOUT"))) {
                return true;
            }
        }
        return false;
    }

    private interface Runner<T> {
        T run(Plan plan) throws SQLException;
    }

    private <T> T read(PostgresParameters bound, List<Probe> probes, ResultSink results, Runner<T> runner)
            throws SQLException {
        String sql =
                "SET LOCAL " + PostgresConnector.EXACT_FLOATS + ";" + localRole + timeLimit + searchPath + bound.sql();
        for (Probe probe : probes) {
            sql += "\n;" + probe.query();
        }
        int wanted = results.rowsWanted();
        try {
            if (wanted <= FEW_ROWS) {
                Plan whole = new Plan("BEGIN READ ONLY;" + sql + "\n;ROLLBACK", bound.values(), wanted, 0, () -> false);
                // Before 13, a time limit set in a message does not hold for the rest of it.
                boolean simple = wanted == 0 && isOneText(bound) && server.haveMinimumServerVersion(ServerVersion.v13);
                return sent(simple, whole, runner);
            }
            connection.setAutoCommit(false);
            return runner.run(
                    new Plan("SET TRANSACTION READ ONLY;" + sql, bound.values(), wanted, CURSOR_ROWS, () -> false));
        } finally {
            endTransaction("ROLLBACK");
        }
    }

    private Outcome write(PostgresParameters bound, StatementShape shape, ResultSink results) throws SQLException {
        TransactionState before = server.getTransactionState();
        boolean manyRows = shape.mayReturnRows() && results.rowsWanted() > 0;
        // The driver reads through a cursor only inside a transaction, which a procedure that commits cannot be in.
        boolean ownTransaction = before == TransactionState.IDLE
                && manyRows
                && !shape.firstWord().equals("CALL");
        connection.setAutoCommit(before == TransactionState.IDLE && !ownTransaction);
        Drain drain = new Drain(shape.isPlainQuery() && manyRows, ownTransaction);
        boolean changes = CHANGES.contains(shape.firstWord());
        boolean simple = shape.mayReturnRows()
                ? !manyRows && isOneText(bound)
                : changes && bound.values().isEmpty();
        Outcome outcome;
        try {
            outcome = sent(
                    simple,
                    new Plan(bound.sql(), bound.values(), 0, CURSOR_ROWS, drain),
                    plan -> run(plan, results, changes));
            if (ownTransaction) {
                endTransaction("COMMIT");
            }
        } finally {
            if (ownTransaction) {
                endTransaction("ROLLBACK");
            }
        }
        // The server answers such a COMMIT with a silent rollback.
        if (before == TransactionState.FAILED && Set.of("COMMIT", "END").contains(shape.firstWord())) {
            throw StatementFailure.of(
                    "An earlier statement failed, so the transaction was rolled back.",
                    0,
                    "25P02",
                    "Run it again from its start.",
                    null);
        }
        return drain.stopped
                ? new Outcome(
                        0,
                        outcome.warningCount(),
                        outcome.warnings(),
                        "The query was stopped on the server after the cut.")
                : outcome;
    }

    /** Without a semicolon, no server can find a second statement where the guard saw none. */
    private static boolean isOneText(PostgresParameters bound) {
        return bound.values().isEmpty() && bound.sql().indexOf(';') < 0;
    }

    /** The simple protocol takes one message in place of four for each statement, but no values and no row limit. */
    private <T> T sent(boolean simple, Plan plan, Runner<T> runner) throws SQLException {
        QueryExecutor protocol = server.getQueryExecutor();
        PreferQueryMode usual = protocol.getPreferQueryMode();
        protocol.setPreferQueryMode(simple ? PreferQueryMode.SIMPLE : usual);
        try {
            return runner.run(plan);
        } finally {
            protocol.setPreferQueryMode(usual);
        }
    }

    private void endTransaction(String how) throws SQLException {
        if (!isOpen()) {
            return;
        }
        if (server.getTransactionState() != TransactionState.IDLE) {
            try (Statement statement = connection.createStatement()) {
                statement.execute(how);
            }
        }
        connection.setAutoCommit(true);
    }

    /** Reads on past the cut, since a query may be calling a function that writes; not for long if it has not so far. */
    private final class Drain implements JdbcRows.Draining {
        private final boolean ownTransaction;
        private final Patience patience = new Patience();
        private boolean mayStop;
        private boolean stopped;

        Drain(boolean mayStop, boolean ownTransaction) {
            this.mayStop = mayStop;
            this.ownTransaction = ownTransaction;
        }

        @Override
        public boolean goOn() throws SQLException {
            if (mayStop && patience.isOver()) {
                mayStop = false;
                stopped = !ownTransaction || !hasWritten();
            }
            return !stopped;
        }

        private boolean hasWritten() throws SQLException {
            try (Statement statement = connection.createStatement();
                    ResultSet id = statement.executeQuery("SELECT txid_current_if_assigned()")) {
                return id.next() && id.getString(1) != null;
            }
        }
    }

    private RookeryException failure(SQLException e) {
        String state = String.valueOf(e.getSQLState());
        if (state.equals("08S01") && String.valueOf(e.getMessage()).contains("maxResultBuffer")) {
            sever();
            return new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The rows are too large to fetch.",
                    "Select fewer rows, or a part of each large value.",
                    e);
        }
        return lostLink(e, target).orElseGet(() -> {
            boolean aborted = server.getTransactionState() == TransactionState.FAILED;
            String advice = advice(state) + (aborted && !state.equals("25P02") ? " " + ABORTED : "");
            RookeryException failure = StatementFailure.of(message(e), 0, state, advice, e);
            return aborted && state.equals("57014") ? StatementFailure.transactionLost(failure, ABORTED) : failure;
        });
    }

    private static String message(SQLException e) {
        ServerErrorMessage error = e instanceof PSQLException own ? own.getServerErrorMessage() : null;
        return error == null
                ? String.valueOf(e.getMessage())
                : Stream.of(error.getMessage(), error.getDetail(), error.getHint())
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(". "));
    }

    private static String advice(String state) {
        return switch (state) {
            case "42P01" -> StatementFailure.SEE_TABLES;
            case "42703" -> StatementFailure.SEE_COLUMNS;
            case "25006" -> StatementFailure.READ_ONLY;
            case "25P02" -> ABORTED;
            default -> StatementFailure.TRY_AGAIN;
        };
    }
}
