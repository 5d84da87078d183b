package dev.rookery.db.connection;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.sql.ReadOnlyGuard;
import dev.rookery.sql.Syntax;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.Supplier;

/** One call's use of a connection. */
public final class Lease {
    private final OpenConnection connection;
    private final DatabaseSession session;
    private final Cancellation cancellation;
    private boolean callStarted;

    Lease(OpenConnection connection, DatabaseSession session, Cancellation cancellation) {
        this.connection = connection;
        this.session = session;
        this.cancellation = cancellation;
    }

    public Syntax syntax() {
        return session.syntax();
    }

    public String sqlMode() {
        return session.sqlMode();
    }

    public boolean isOpen() {
        return session.isOpen();
    }

    /** Whether the session was replaced and no result has said so yet. */
    public boolean restarted() {
        return connection.restarted();
    }

    /** True once after the session was replaced, for the result that tells the caller. */
    public boolean takeRestarted() {
        return connection.takeRestarted();
    }

    /** The only way to run a caller's SQL, so that on a read-only connection nothing gets past the guard. */
    public Outcome execute(SqlStatement statement, ResultSink results, Duration timeout) {
        if (connection.readOnly()) {
            ReadOnlyGuard.check(statement.sql(), session.syntax());
        }
        return watched(timeout, () -> session.execute(statement, results));
    }

    <T> T browse(Duration timeout, Function<Catalog, T> question) {
        return watched(timeout, () -> question.apply(session.catalog()));
    }

    private <T> T watched(Duration timeout, Supplier<T> work) {
        cancellation.throwIfCancelled();
        RunningWork running = new RunningWork(session, cancellation, timeout);
        connection.watch(running);
        try {
            if (!callStarted) {
                callStarted = true;
                session.startCall();
            }
            T result = work.get();
            if (!running.finish()) {
                return result;
            }
        } catch (RookeryException e) {
            throw running.finish() ? running.stopped(e) : e;
        } finally {
            running.finish();
        }
        throw running.stopped(null);
    }
}
