package dev.rookery.db.connection;

import dev.rookery.access.Settings;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.Profile;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.SqlSession;
import dev.rookery.tools.Caller;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What a connection id stands for. The sessions under it come and go; only whoever has the turn touches them. */
final class OpenConnection {
    private static final Logger LOG = Logger.getLogger(OpenConnection.class.getName());
    private static final Purpose.Reading DEFAULT_SCOPE = new Purpose.Reading(null, null, false);

    private final Caller caller;
    private final ConnectionSource source;
    private final Watchdog watchdog;
    private final long openedAt = System.nanoTime();
    private final Turns turns = new Turns();
    private final AtomicBoolean restarted = new AtomicBoolean();
    private volatile Profile profile;
    private volatile long lastUsed = openedAt;
    private volatile boolean ended;
    private @Nullable DatabaseSession own;
    private boolean everOpened;
    private @Nullable DatabaseSession reader;
    private Purpose.Reading readerScope = DEFAULT_SCOPE;

    OpenConnection(Profile profile, Caller caller, ConnectionSource source, Watchdog watchdog) {
        this.profile = profile;
        this.caller = caller;
        this.source = source;
        this.watchdog = watchdog;
    }

    /** One text for an id that is unknown, closed, expired or revoked, so that it tells nothing about other ids. */
    static RookeryException unknownId() {
        return new RookeryException(
                ErrorCode.NOT_FOUND,
                "This connection_id is unknown, closed or expired.",
                "Call db.connect for a new one.");
    }

    Caller caller() {
        return caller;
    }

    /** As it was at the last call. */
    Profile profile() {
        return profile;
    }

    boolean hasEnded() {
        return ended;
    }

    Duration unusedFor() {
        return Duration.ofNanos(System.nanoTime() - lastUsed);
    }

    boolean isIdle(Settings.Limits limits) {
        return System.nanoTime() - lastUsed > TimeUnit.SECONDS.toNanos(limits.sessionIdleSeconds());
    }

    /** The profile as it is configured now. Empty when it was removed, or the id has ended or is too old. */
    Optional<Profile> currentProfile(Settings.Limits limits) {
        boolean expired = System.nanoTime() - openedAt > TimeUnit.SECONDS.toNanos(limits.connectionLifetimeSeconds());
        return ended || expired ? Optional.empty() : source.successorOf(profile);
    }

    <T> T use(
            Purpose purpose,
            Cancellation cancellation,
            Duration timeout,
            Settings.Limits limits,
            Function<Lease, T> work) {
        turns.await(cancellation, timeout);
        try {
            // Asked only now, since the wait may have been long.
            adopt(currentProfile(limits).orElseThrow(this::revoked), limits);
            boolean reads = purpose instanceof Purpose.Reading;
            DatabaseSession session = purpose instanceof Purpose.Reading scope ? readerFor(scope) : ownSession();
            return work.apply(new Lease(
                    session,
                    new Lease.Terms(
                            reads || profile.readOnly(), timeout, cancellation, watchdog, restarted, statement -> {})));
        } finally {
            lastUsed = System.nanoTime();
            if (ended) {
                closeSessions();
            }
            turns.leave();
        }
    }

    /** Lets the calls that came earlier finish, then ends the id. */
    void close(Cancellation cancellation, Duration patience) {
        turns.await(cancellation, patience);
        try {
            if (ended) {
                throw unknownId();
            }
            ended = true;
            closeSessions();
        } finally {
            turns.leave();
        }
    }

    /** Closes idle sessions and ends an id that has lapsed, never during a call. Returns whether it is gone. */
    boolean tidy(Settings.Limits limits, boolean lapsed) {
        if (!turns.takeIfFree()) {
            return false;
        }
        try {
            ended |= lapsed;
            if (ended) {
                closeSessions();
            } else {
                closeIfIdle(limits);
            }
            return ended;
        } finally {
            turns.leave();
        }
    }

    /** For sessions that are known to be dead, so that the next call does not fail on one. A running call finds out itself. */
    void dropSessions() {
        if (turns.takeIfFree()) {
            try {
                closeSessions();
            } finally {
                turns.leave();
            }
        }
    }

    private RookeryException revoked() {
        ended = true;
        return unknownId();
    }

    private void adopt(Profile current, Settings.Limits limits) {
        closeIfIdle(limits);
        // A session opened under other safety settings must not outlive them.
        if (current.readOnly() != profile.readOnly() || !current.activeMask().equals(profile.activeMask())) {
            closeSessions();
        }
        profile = current;
    }

    private DatabaseSession ownSession() {
        if (own == null || !own.isOpen()) {
            own = closed(own);
            own = open(UnaryOperator.identity());
            restarted.set(everOpened);
            everOpened = true;
        }
        return own;
    }

    private DatabaseSession readerFor(Purpose.Reading asked) {
        Purpose.Reading scope = new Purpose.Reading(otherDatabase(asked.database()), asked.schema(), asked.anySchema());
        if (profile.readOnly() && scope.isServedBy(DEFAULT_SCOPE)) {
            return ownSession();
        }
        if (reader == null || !reader.isOpen() || !scope.isServedBy(readerScope)) {
            reader = closed(reader);
            String database = scope.database();
            DatabaseSession opened =
                    open(endpoint -> (database == null ? endpoint : endpoint.inDatabase(database)).forReading());
            try {
                if (scope.schema() != null && opened instanceof SqlSession sql) {
                    sql.useSchema(scope.schema());
                }
            } catch (RookeryException e) {
                opened.close();
                throw e;
            }
            reader = opened;
            readerScope = scope;
        }
        return reader;
    }

    /** The database to log in to, where the call names one that takes a login of its own. */
    private @Nullable String otherDatabase(@Nullable String asked) {
        String named = profile.uri().schema();
        if (asked == null || asked.equals(named)) {
            return null;
        }
        if (!named.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONNECTION_NOT_ALLOWED,
                    "The connection is configured for the database `" + named + "`.",
                    "Leave `database` out.");
        }
        return switch (profile.uri().kind()) {
            case POSTGRESQL, SQLSERVER -> asked;
            case MONGODB, REDIS -> null;
            case MARIADB, SQLITE, CLICKHOUSE, SEARCH, REDASH ->
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "This engine has no databases above its schemas.",
                        "Use schema_name instead.");
        };
    }

    private DatabaseSession open(UnaryOperator<Endpoint> adjust) {
        try {
            DatabaseSession opened = source.open(adjust.apply(source.endpoint(profile)));
            LOG.info(() -> "Opened " + this);
            return opened;
        } catch (RookeryException e) {
            LOG.warning(() -> "Could not open " + this + ": " + e.failure().problem());
            throw e;
        }
    }

    private void closeIfIdle(Settings.Limits limits) {
        if ((own != null || reader != null) && isIdle(limits)) {
            LOG.info(() -> "Closed the idle session on " + this);
            closeSessions();
        }
    }

    private void closeSessions() {
        own = closed(own);
        reader = closed(reader);
    }

    private static @Nullable DatabaseSession closed(@Nullable DatabaseSession session) {
        if (session != null) {
            session.close();
        }
        return null;
    }

    @Override
    public String toString() {
        return profile.uri() + " for " + caller;
    }
}
