package dev.rookery.engines.sqlite;

import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.Address;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.engines.jdbc.JdbcRows;
import dev.rookery.engines.jdbc.JdbcSession;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.DB;

/** A session on one SQLite file. It never creates a file and opens no other. */
public final class SqliteSession implements SqlSession {
    static final String SCHEMA = "main";

    private static final Syntax SYNTAX = Syntax.of(Dialect.SQLITE);
    private static final int LOCK_WAIT_MILLIS = 5_000;
    private static final int DEFAULT_ATTACHED = 10;
    private static final String TRANSACTION_GONE = "SQLite has rolled the whole transaction back.";

    private final SQLiteConnection connection;
    private final DB database;
    // What gives a borrowed connection back as it was found; null for a connection of our own.
    private @Nullable String undo;
    private boolean inTransaction;
    private boolean open = true;

    private SqliteSession(SQLiteConnection connection) {
        this.connection = connection;
        database = connection.getDatabase();
    }

    public static SqlSession open(Endpoint endpoint) {
        Path file = UserPaths.absolute(((Address.LocalFile) endpoint.uri().address()).path());
        if (!Files.isRegularFile(file)) {
            throw cannotOpen(endpoint, "there is no file " + file, new NoSuchFileException(file.toString()));
        }
        SQLiteConfig config = new SQLiteConfig();
        config.setReadOnly(endpoint.readOnly());
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        config.enableLoadExtension(false);
        config.setGetGeneratedKeys(false);
        config.setBusyTimeout(LOCK_WAIT_MILLIS);
        SqliteSession session = null;
        try {
            session = new SqliteSession((SQLiteConnection) config.createConnection("jdbc:sqlite:" + file.toUri()));
            // SQLite reads nothing at open, so any file would pass for a database.
            TextRow.query(session, "SELECT count(*) FROM sqlite_schema");
            return session;
        } catch (SQLException | RookeryException e) {
            if (session != null) {
                session.close();
            }
            throw cannotOpen(
                    endpoint,
                    e instanceof RookeryException known ? known.failure().problem() : e.getMessage(),
                    e);
        }
    }

    public static SqlSession borrow(Connection pooled, boolean readOnly) throws SQLException {
        SqliteSession session = new SqliteSession(pooled.unwrap(SQLiteConnection.class));
        session.undo = "PRAGMA query_only = "
                + TextRow.query(session, "PRAGMA query_only").getFirst().number("query_only");
        if (readOnly) {
            TextRow.query(session, "PRAGMA query_only = 1");
        }
        return session;
    }

    @Override
    public DatabaseKind kind() {
        return DatabaseKind.SQLITE;
    }

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        StatementShape shape = statement.shape();
        requireRunnable(statement);
        try {
            // ATTACH and VACUUM INTO reach files beyond the allow-list. A plain VACUUM attaches a scratch file.
            boolean plainVacuum = shape.firstWord().equals("VACUUM") && !shape.hasTopLevelWord("INTO");
            connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, plainVacuum ? 1 : 0);
            long changesBefore = database.total_changes();
            run(statement, results);
            long changes = database.total_changes() == changesBefore ? 0 : database.changes();
            if (Set.of("BEGIN", "SAVEPOINT", "COMMIT", "END", "ROLLBACK", "RELEASE")
                    .contains(shape.firstWord())) {
                inTransaction = findsTransaction();
            }
            return new Outcome(changes, 0, List.of(), null);
        } catch (SQLException e) {
            throw failure(e, shape);
        }
    }

    @Override
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        if (analyze) {
            throw StatementFailure.unsupported("SQLite's plans have no measurements.", "Leave analyze out.");
        }
        return execute(statement.prefixed("EXPLAIN QUERY PLAN ", SYNTAX), results);
    }

    @Override
    public void useSchema(String schema) {
        if (!schema.equalsIgnoreCase(SCHEMA)) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND, "A SQLite file has only the schema `main`.", "Leave schema_name out.");
        }
    }

    @Override
    public Product product() {
        return new Product(
                "sqlite",
                TextRow.query(this, "SELECT sqlite_version() AS v").getFirst().text("v"));
    }

    @Override
    public Catalog catalog() {
        return new SqliteCatalog(this);
    }

    @Override
    public synchronized void interrupt() {
        try {
            if (open) {
                database.interrupt();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** There is no link to cut, and a statement always heeds an interrupt. */
    @Override
    public void sever() {
        interrupt();
    }

    @Override
    public synchronized boolean isOpen() {
        return open;
    }

    @Override
    public synchronized void close() {
        open = false;
        try {
            if (undo == null) {
                connection.close();
            } else {
                TextRow.query(this, undo);
                connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, DEFAULT_ATTACHED);
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void requireRunnable(SqlStatement statement) {
        StatementShape shape = statement.shape();
        // SQLite would run the first and drop the rest in silence.
        if (shape.hasSecondStatement()) {
            throw StatementFailure.secondStatement();
        }
        if (shape.firstWord().isEmpty()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The text starts no statement.",
                    "Check that its quotes and comments are closed.");
        }
        if (shape.hasTopLevelWord("PRAGMA")
                && statement.text().toLowerCase(Locale.ROOT).contains("_store_directory")) {
            throw StatementFailure.unsupported(
                    "That pragma would have SQLite write to another folder.", "Leave it out.");
        }
        // With a bound argument it reads and sets addresses in this process, which holds everybody's passwords.
        if (statement.text().toLowerCase(Locale.ROOT).contains("fts3_tokenizer")) {
            throw StatementFailure.unsupported(
                    "fts3_tokenizer() reaches outside the database.",
                    "Leave it out. If the word is part of a value, pass that in params.");
        }
    }

    private void run(SqlStatement statement, ResultSink results) throws SQLException {
        // Always prepared: a plain Statement would also take the driver's own "backup to <file>".
        try (PreparedStatement prepared = connection.prepareStatement(statement.text())) {
            List<Parameter> parameters = statement.parameters();
            int placeholders = prepared.getParameterMetaData().getParameterCount();
            if (placeholders != parameters.size()) {
                throw StatementFailure.parameterCount(placeholders, parameters.size());
            }
            JdbcSession.bind(prepared, parameters);
            for (int i = 0; i < placeholders; i++) {
                // The driver would bind a decimal as text.
                if (parameters.get(i) instanceof Parameter.Decimal(BigDecimal value)) {
                    prepared.setDouble(i + 1, real(value));
                }
            }
            if (prepared.execute()) {
                try (ResultSet rows = prepared.getResultSet()) {
                    JdbcRows.stream(
                            rows,
                            SqliteTypes::source,
                            results,
                            () -> !statement.shape().isPlainQuery());
                }
            }
        }
    }

    private static double real(BigDecimal value) {
        if (BigDecimal.valueOf(value.doubleValue()).compareTo(value) != 0 && value.scale() == 0) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "A number in params is beyond SQLite's 64 bits.",
                    "Pass it as a string.");
        }
        return value.doubleValue();
    }

    /** The driver does not tell, but BEGIN fails inside a transaction and costs nothing outside one. */
    private boolean findsTransaction() {
        try (Statement probe = connection.createStatement()) {
            probe.execute("BEGIN");
            probe.execute("ROLLBACK");
            return false;
        } catch (SQLException nested) {
            return true;
        }
    }

    private RookeryException failure(SQLException e, StatementShape shape) {
        String message = String.valueOf(e.getMessage()).replaceFirst("(?s)^\\[\\w+] [^(]*\\((.*)\\)$", "$1");
        boolean transactionLost = inTransaction && !findsTransaction();
        inTransaction &= !transactionLost;
        RookeryException failure = StatementFailure.of(
                message, e.getErrorCode(), null, transactionLost ? TRANSACTION_GONE : advice(e, shape), e);
        boolean stopped = e.getErrorCode() == SQLiteErrorCode.SQLITE_INTERRUPT.code;
        return transactionLost && stopped ? StatementFailure.transactionLost(failure, TRANSACTION_GONE) : failure;
    }

    private static String advice(SQLException e, StatementShape shape) {
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_READONLY.code) {
            return StatementFailure.READ_ONLY;
        }
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
            return "Another session holds the lock. Try again when it has finished.";
        }
        String message = String.valueOf(e.getMessage());
        if (message.contains("no such table")) {
            return StatementFailure.SEE_TABLES;
        }
        if (message.contains("no such column")) {
            return StatementFailure.SEE_COLUMNS;
        }
        return shape.firstWord().equals("ATTACH") || shape.firstWord().equals("VACUUM")
                ? "A connection opens no file but its own. Add another file with `rookery setup --addConnection`."
                : StatementFailure.TRY_AGAIN;
    }

    private static RookeryException cannotOpen(Endpoint endpoint, @Nullable String reason, Exception cause) {
        return new RookeryException(
                ErrorCode.CONNECTION_FAILED,
                "Cannot open %s: %s".formatted(endpoint.uri(), reason),
                "Name an existing SQLite file, as in sqlite:///absolute/path.db.",
                cause);
    }
}
