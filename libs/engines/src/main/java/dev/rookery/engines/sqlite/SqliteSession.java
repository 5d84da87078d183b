package dev.rookery.engines.sqlite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.UserPaths;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.Address;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.Parameter;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.StatementFailure;
import dev.rookery.engines.TextRow;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.sql.Dialect;
import dev.rookery.sql.StatementShape;
import dev.rookery.sql.Syntax;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;
import org.sqlite.core.DB;

/** A session on one SQLite file. It never creates a file and opens no other. */
public final class SqliteSession implements DatabaseSession {
    private static final Syntax SYNTAX = Syntax.of(Dialect.SQLITE);
    private static final int LOCK_WAIT_MILLIS = 5_000;

    private final SQLiteConnection connection;
    private final DB database;
    private boolean open = true;

    private SqliteSession(SQLiteConnection connection) {
        this.connection = connection;
        database = connection.getDatabase();
    }

    public static DatabaseSession open(Endpoint endpoint) {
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

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Outcome execute(SqlStatement statement, ResultSink results) {
        StatementShape shape = statement.shape();
        // SQLite would run the first and drop the rest in silence.
        if (shape.hasSecondStatement()) {
            throw StatementFailure.secondStatement();
        }
        try {
            // ATTACH and VACUUM INTO reach files beyond the allow-list. A plain VACUUM attaches a scratch file.
            boolean plainVacuum = shape.firstWord().equals("VACUUM") && !shape.hasTopLevelWord("INTO");
            connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, plainVacuum ? 1 : 0);
            long changesBefore = database.total_changes();
            run(statement, results);
            return new Outcome(database.total_changes() == changesBefore ? 0 : database.changes(), 0, List.of(), null);
        } catch (SQLException e) {
            String message = String.valueOf(e.getMessage()).replaceFirst("(?s)^\\[\\w+] [^(]*\\((.*)\\)$", "$1");
            throw StatementFailure.of(message, e.getErrorCode(), null, advice(e, shape), e);
        }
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
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private void run(SqlStatement statement, ResultSink results) throws SQLException {
        // Always prepared: a plain Statement would also take the driver's own "backup to <file>".
        try (PreparedStatement prepared = connection.prepareStatement(new String(statement.sql(), UTF_8))) {
            List<Parameter> parameters = statement.parameters();
            int placeholders = prepared.getParameterMetaData().getParameterCount();
            if (placeholders != parameters.size()) {
                throw StatementFailure.parameterCount(placeholders, parameters.size());
            }
            for (int i = 0; i < placeholders; i++) {
                switch (parameters.get(i)) {
                    case Parameter.Null none -> prepared.setObject(i + 1, null);
                    case Parameter.Whole(long value) -> prepared.setLong(i + 1, value);
                    case Parameter.Decimal(BigDecimal value) -> prepared.setDouble(i + 1, value.doubleValue());
                    case Parameter.Text(String value) -> prepared.setString(i + 1, value);
                }
            }
            if (prepared.execute()) {
                try (ResultSet rows = prepared.getResultSet()) {
                    SqliteRows.stream(rows, results, statement.shape().isPlainQuery());
                }
            }
        }
    }

    private static String advice(SQLException e, StatementShape shape) {
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_READONLY.code) {
            return "The file is open read-only. Use a connection that takes writes.";
        }
        if (e.getErrorCode() == SQLiteErrorCode.SQLITE_BUSY.code) {
            return "Another process holds the lock. Try again when it has finished.";
        }
        return shape.firstWord().equals("ATTACH") || shape.firstWord().equals("VACUUM")
                ? "A connection opens no file but its own. Add another file with `rookery setup --addConnection`."
                : "Remove the cause, then run the statement again.";
    }

    private static RookeryException cannotOpen(Endpoint endpoint, @Nullable String reason, Exception cause) {
        return new RookeryException(
                ErrorCode.CONNECTION_FAILED,
                "Cannot open %s: %s".formatted(endpoint.uri(), reason),
                "Name an existing SQLite file, as in sqlite:///absolute/path.db.",
                cause);
    }
}
