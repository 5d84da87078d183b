package dev.rookery.db.connection;

import dev.rookery.access.Settings;
import dev.rookery.access.profile.Profile;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.DatabaseSession;
import dev.rookery.engines.Engines;
import dev.rookery.tools.Caller;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What a connection id stands for. The session under it comes and goes; it is touched only by whoever has the turn. */
final class OpenConnection {
    private static final Logger LOG = Logger.getLogger(OpenConnection.class.getName());

    private final Caller caller;
    private final ConnectionSource source;
    private final long openedAt = System.nanoTime();
    private final Turns turns = new Turns();
    private volatile Profile profile;
    private volatile long lastUsed = openedAt;
    private volatile @Nullable RunningWork running;
    private volatile boolean ended;
    private @Nullable DatabaseSession session;
    private boolean everOpened;
    private boolean restarted;

    OpenConnection(Profile profile, Caller caller, ConnectionSource source) {
        this.profile = profile;
        this.caller = caller;
        this.source = source;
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

    boolean readOnly() {
        return profile.readOnly();
    }

    /** The profile as it is configured now. Empty when it was removed, or the id has ended or is too old. */
    Optional<Profile> currentProfile(Settings.Limits limits) {
        boolean expired = System.nanoTime() - openedAt > TimeUnit.SECONDS.toNanos(limits.connectionLifetimeSeconds());
        return ended || expired ? Optional.empty() : source.successorOf(profile);
    }

    <T> T use(Cancellation cancellation, Duration patience, Settings.Limits limits, Function<Lease, T> work) {
        turns.await(cancellation, patience);
        try {
            // Asked only now, since the wait may have been long.
            Profile current = currentProfile(limits).orElseThrow(() -> {
                ended = true;
                return unknownId();
            });
            return work.apply(new Lease(this, sessionFor(current, limits), cancellation));
        } finally {
            lastUsed = System.nanoTime();
            if (ended) {
                closeSession();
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
            closeSession();
        } finally {
            turns.leave();
        }
    }

    /** Closes an idle session and ends an id that has lapsed, never during a call. Returns whether it is gone. */
    boolean tidy(Settings.Limits limits, boolean lapsed) {
        if (!turns.takeIfFree()) {
            return false;
        }
        try {
            ended |= lapsed;
            if (ended) {
                closeSession();
            } else {
                closeIfIdle(limits);
            }
            return ended;
        } finally {
            turns.leave();
        }
    }

    boolean hasEnded() {
        return ended;
    }

    void watch(RunningWork work) {
        running = work;
    }

    void checkRunning(long now) {
        RunningWork work = running;
        if (work != null) {
            work.check(now);
        }
    }

    boolean restarted() {
        return restarted;
    }

    boolean takeRestarted() {
        boolean was = restarted;
        restarted = false;
        return was;
    }

    private DatabaseSession sessionFor(Profile current, Settings.Limits limits) {
        closeIfIdle(limits);
        // A session opened under other safety settings must not outlive them.
        boolean rulesChanged = current.readOnly() != profile.readOnly() || current.masked() || current.tunnelled();
        if (session != null && (rulesChanged || !session.isOpen())) {
            closeSession();
        }
        profile = current;
        if (session == null) {
            session = open();
            restarted = everOpened;
            everOpened = true;
        }
        return session;
    }

    private DatabaseSession open() {
        try {
            DatabaseSession opened = Engines.open(source.endpoint(profile));
            LOG.info(() -> "Opened " + this);
            return opened;
        } catch (RookeryException e) {
            LOG.warning(() -> "Could not open " + this + ": " + e.failure().problem());
            throw e;
        }
    }

    private void closeIfIdle(Settings.Limits limits) {
        if (session != null && System.nanoTime() - lastUsed > TimeUnit.SECONDS.toNanos(limits.sessionIdleSeconds())) {
            LOG.info(() -> "Closed the idle session on " + this);
            closeSession();
        }
    }

    private void closeSession() {
        if (session != null) {
            session.close();
            session = null;
        }
    }

    @Override
    public String toString() {
        return profile.uri() + " for " + caller.address();
    }
}
