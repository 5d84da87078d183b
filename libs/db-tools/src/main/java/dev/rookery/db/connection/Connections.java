package dev.rookery.db.connection;

import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.Caller;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** The gateway's open connections by id: their capsand their lifetimes. Thread-safe. */
public final class Connections implements Databases, AutoCloseable {
    public static final int MOST_PER_CLIENT = 16;

    private static final Logger LOG = Logger.getLogger(Connections.class.getName());

    private static final Duration CLOSE_PATIENCE = Duration.ofMinutes(5);
    private static final Duration TIDY_PERIOD = Duration.ofSeconds(1);

    private final ConnectionSource source;
    private final SettingsStore settings;
    private final int mostInAll;
    private final Map<String, OpenConnection> byId = new ConcurrentHashMap<>();
    private final Watchdog watchdog = new Watchdog();
    private boolean tidying;

    public Connections(ConnectionSource source, SettingsStore settings, int mostInAll) {
        this.source = source;
        this.settings = settings;
        this.mostInAll = mostInAll;
    }

    public List<Profile> profiles() {
        return source.allowList().profiles();
    }

    /** False also while the profiles cannot be read. */
    public boolean hasProfileOf(DatabaseKind kind) {
        try {
            return profiles().stream().anyMatch(profile -> profile.uri().kind() == kind);
        } catch (RookeryException unreadable) {
            return false;
        }
    }

    /** Logs in, and returns the new id. */
    public String connect(@Nullable String nameOrUri, CallContext context) {
        String id = UUID.randomUUID().toString();
        OpenConnection connection = reserve(id, allowed(nameOrUri, context.caller()), context.caller());
        try {
            connection.use(
                    Purpose.OWN_SESSION,
                    context.cancellation(),
                    CLOSE_PATIENCE,
                    settings.get().limits(),
                    lease -> lease);
            // A cancelled call gets no response, so nobody would learn the id.
            context.cancellation().throwIfCancelled();
            return id;
        } catch (RuntimeException | Error e) {
            byId.remove(id);
            connection.tidy(settings.get().limits(), true);
            throw e;
        }
    }

    @Override
    public <T> T use(String id, Purpose purpose, CallContext context, Duration timeout, Function<Lease, T> work) {
        return find(id, context.caller())
                .use(purpose, context.cancellation(), timeout, settings.get().limits(), work);
    }

    /** The profile behind an id, as it is configured now. It opens no session. */
    public Profile profileOf(String id, Caller caller) {
        return find(id, caller).currentProfile(settings.get().limits()).orElseThrow(OpenConnection::unknownId);
    }

    public void close(String id, CallContext context) {
        OpenConnection connection = byId.get(id);
        if (connection == null) {
            throw OpenConnection.unknownId();
        }
        connection.close(context.cancellation(), CLOSE_PATIENCE);
        byId.remove(id, connection);
    }

    /** Says goodbye to the servers, which spares their logs a warning about an aborted connection. */
    @Override
    public void close() {
        tidyAll(true);
    }

    private Profile allowed(@Nullable String nameOrUri, Caller caller) {
        try {
            return source.allowList().find(nameOrUri);
        } catch (RookeryException e) {
            LOG.warning(() -> "Refused a connection for %s: %s"
                    .formatted(caller.address(), e.failure().problem()));
            throw e;
        }
    }

    private OpenConnection find(String id, Caller caller) {
        OpenConnection connection = byId.get(id);
        return connection != null && !connection.hasEnded() ? connection : byName(id, caller);
    }

    /**
     * A client that starts a gateway for each call, as command-line ones do, cannot keep an id and gives a profile's
     * name instead. Not where clients share a gateway: they would share the session and its transaction.
     */
    private synchronized OpenConnection byName(String name, Caller caller) {
        OpenConnection existing = byId.get(name);
        if (existing != null && !existing.hasEnded()) {
            return existing;
        }
        Optional<Profile> profile = caller.sole() ? source.allowList().named(name) : Optional.empty();
        return reserve(name, profile.orElseThrow(OpenConnection::unknownId), caller);
    }

    private synchronized OpenConnection reserve(String id, Profile profile, Caller caller) {
        tidyAll(false);
        Predicate<OpenConnection> own = open -> open.caller().client().equals(caller.client());
        if (byId.values().stream().filter(own).count() >= MOST_PER_CLIENT) {
            endLongestAbandoned(own);
        } else if (byId.size() >= mostInAll) {
            endLongestAbandoned(any -> true);
        }
        if (byId.values().stream().filter(own).count() >= MOST_PER_CLIENT || byId.size() >= mostInAll) {
            String cap = byId.size() >= mostInAll
                    ? mostInAll + " in all (--maxConnections)"
                    : MOST_PER_CLIENT + " per client";
            LOG.warning(() -> "Refused %s for %s at the cap of %s".formatted(profile.uri(), caller.address(), cap));
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "Open connections are at the cap of " + cap + ".",
                    "Reuse one, or end one with db.close.");
        }
        OpenConnection connection = new OpenConnection(profile, caller, source, watchdog);
        byId.put(id, connection);
        if (!tidying) {
            tidying = true;
            watchdog.every(TIDY_PERIOD, () -> tidyAll(false));
        }
        return connection;
    }

    /** Few clients close their connections. Without this, those who have left would lock out the rest for hours. */
    private void endLongestAbandoned(Predicate<OpenConnection> among) {
        Settings.Limits limits = settings.get().limits();
        byId.values().stream()
                .filter(among)
                .filter(connection -> !connection.caller().present().getAsBoolean() || connection.isIdle(limits))
                .max(Comparator.comparing(OpenConnection::unusedFor))
                .filter(connection -> connection.tidy(limits, true))
                .ifPresent(byId.values()::remove);
    }

    private void tidyAll(boolean ending) {
        forEach(connection -> {
            Settings.Limits limits = settings.get().limits();
            if (connection.tidy(
                    limits, ending || connection.currentProfile(limits).isEmpty())) {
                byId.values().remove(connection);
            }
        });
    }

    // An exception would end a scheduled task for good.
    private void forEach(Consumer<OpenConnection> action) {
        for (OpenConnection connection : byId.values()) {
            try {
                action.accept(connection);
            } catch (RuntimeException e) {
                LOG.log(Level.FINE, "Skipped " + connection, e);
            }
        }
    }
}
