package dev.rookery.db.connection;

import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.Outcome;
import dev.rookery.engines.ResultSink;
import dev.rookery.engines.SqlSession;
import dev.rookery.engines.SqlStatement;
import dev.rookery.engines.catalog.Catalog;
import dev.rookery.sql.ReadOnlyGuard;
import dev.rookery.sql.Syntax;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;

/** One call's use of a session. All work on it is under the watchdog, and all of a caller's SQL passes the guard. */
public final class Lease {
    private final DatabaseSession session;
    private final Terms terms;
    private boolean callStarted;

    /**
     * @param restarted set while the caller has not been told that its session was replaced
     * @param rule a further check on each of the caller's statements
     */
    public record Terms(
            boolean readOnly,
            Duration timeout,
            Cancellation cancellation,
            Watchdog watchdog,
            AtomicBoolean restarted,
            Consumer<SqlStatement> rule) {}

    public Lease(DatabaseSession session, Terms terms) {
        this.session = session;
        this.terms = terms;
    }

    public DatabaseKind kind() {
        return session.kind();
    }

    public boolean isOpen() {
        return session.isOpen();
    }

    public Syntax syntax() {
        return sql().syntax();
    }

    public String sqlMode() {
        return sql().sqlMode();
    }

    public String sampleQuery(String schema, String table, int rows) {
        return sql().sample(schema, table, rows);
    }

    /** Whether the session was replaced and no result has said so yet. */
    public boolean restarted() {
        return terms.restarted().get();
    }

    /** True once after the session was replaced, for the result that tells the caller. */
    public boolean takeRestarted() {
        return terms.restarted().getAndSet(false);
    }

    /** Has the next statement read as a call's first is, whatever character set an earlier one chose. */
    public void startAfresh() {
        callStarted = false;
    }

    public Outcome execute(SqlStatement statement, ResultSink results) {
        if (terms.readOnly()) {
            ReadOnlyGuard.check(statement.sql(), syntax());
        }
        terms.rule().accept(statement);
        return on(SqlSession.class, sql -> sql.execute(statement, results));
    }

    /** A change may be planned, but only a read may be analysed, as that runs it. */
    public Outcome explain(SqlStatement statement, boolean analyze, ResultSink results) {
        boolean asItIs = analyze || kind() == DatabaseKind.SQLSERVER;
        ReadOnlyGuard.check((asItIs ? statement : statement.prefixed("EXPLAIN ", syntax())).sql(), syntax());
        return on(SqlSession.class, sql -> sql.explain(statement, analyze, results));
    }

    public <T> T browse(Function<Catalog, T> question) {
        return on(DatabaseSession.class, any -> question.apply(any.catalog()));
    }

    /** For what only one kind of session can do. On another, the error names the tools that fit. */
    public <S extends DatabaseSession, T> T on(Class<S> type, Function<S, T> work) {
        S typed = as(type);
        terms.cancellation().throwIfCancelled();
        RunningWork running = new RunningWork(session, terms.cancellation(), terms.timeout());
        terms.watchdog().watch(running);
        try {
            if (!callStarted) {
                callStarted = true;
                session.startCall(terms.timeout());
            }
            T result = work.apply(typed);
            if (!running.finish()) {
                return result;
            }
        } catch (RookeryException e) {
            throw running.finish() ? running.stopped(e) : e;
        } finally {
            running.finish();
            terms.watchdog().forget(running);
        }
        throw running.stopped(null);
    }

    private SqlSession sql() {
        return as(SqlSession.class);
    }

    private <S> S as(Class<S> type) {
        if (type.isInstance(session)) {
            return type.cast(session);
        }
        String tools = switch (kind()) {
            case MONGODB -> "mongo.find_documents, mongo.aggregate, mongo.count_documents or mongo.distinct_values";
            case REDIS -> "redis.command";
            case SEARCH -> "search.query";
            case MARIADB, POSTGRESQL, SQLITE, SQLSERVER, CLICKHOUSE, REDASH -> "db.query or db.execute_sql";
        };
        throw new RookeryException(
                ErrorCode.UNSUPPORTED,
                "This tool does not work on a %s connection."
                        .formatted(kind().name().toLowerCase(Locale.ROOT)),
                "Use " + tools + ".");
    }
}
