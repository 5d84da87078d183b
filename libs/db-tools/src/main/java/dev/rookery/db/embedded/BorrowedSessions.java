package dev.rookery.db.embedded;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.connection.Databases;
import dev.rookery.db.connection.Lease;
import dev.rookery.db.connection.Purpose;
import dev.rookery.db.connection.Watchdog;
import dev.rookery.engines.Engines;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.sql.StatementShape;
import dev.rookery.tools.CallContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Gives each call a session on a connection from an application's pool. */
record BorrowedSessions(Supplier<@Nullable DataSource> source, boolean readOnly, Watchdog watchdog)
        implements Databases {
    // These would leave their state on a connection that the application uses next.
    private static final Set<String> STATEFUL = Set.of(
            "BEGIN",
            "START",
            "COMMIT",
            "END",
            "ROLLBACK",
            "SAVEPOINT",
            "RELEASE",
            "XA",
            "SET",
            "RESET",
            "DISCARD",
            "USE",
            "LOCK",
            "PRAGMA",
            "PREPARE",
            "LISTEN");

    @Override
    public <T> T use(
            String connectionId, Purpose purpose, CallContext context, Duration timeout, Function<Lease, T> work) {
        DataSource dataSource = source.get();
        if (dataSource == null) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "There is no database configured.",
                    "Try again when the application has one.");
        }
        boolean reads = readOnly || purpose instanceof Purpose.Reading;
        try (Connection connection = dataSource.getConnection()) {
            boolean autoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            try (SqlSession session = Engines.borrow(connection, reads)) {
                if (purpose instanceof Purpose.Reading reading && reading.schema() != null) {
                    session.useSchema(reading.schema());
                }
                return work.apply(new Lease(
                        session,
                        new Lease.Terms(
                                reads,
                                timeout,
                                context.cancellation(),
                                watchdog,
                                new AtomicBoolean(),
                                BorrowedSessions::requireStateless)));
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(autoCommit);
                }
            }
        } catch (SQLException e) {
            throw new RookeryException(
                    ErrorCode.CONNECTION_FAILED,
                    "The database cannot be reached: " + e.getMessage(),
                    "Try again later.",
                    e);
        }
    }

    private static void requireStateless(SqlStatement statement) {
        StatementShape shape = statement.shape();
        if (STATEFUL.contains(shape.firstWord())
                || (shape.firstWord().equals("CREATE")
                        && (shape.hasTopLevelWord("TEMPORARY") || shape.hasTopLevelWord("TEMP")))) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "Here each statement commits by itself on a pooled connection, which keeps no transaction, setting or temporary table.",
                    "Do without " + shape.firstWord() + ".");
        }
    }
}
