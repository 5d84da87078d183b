package dev.rookery.db.connection;

import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Profile;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.tools.Caller;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Every open connection of a gateway, whoever's it is: their caps and their lifetimes. Thread-safe. */
final class ConnectionTable {
    private static final Logger LOG = Logger.getLogger(ConnectionTable.class.getName());
    private static final Duration TIDY_PERIOD = Duration.ofSeconds(1);

    private final SettingsStore settings;
    private final int mostInAll;
    private final Map<String, OpenConnection> byId = new ConcurrentHashMap<>();
    private final Watchdog watchdog = new Watchdog();
    private boolean tidying;

    ConnectionTable(SettingsStore settings, int mostInAll) {
        this.settings = settings;
        this.mostInAll = mostInAll;
    }

    /** Null also for somebody else's id. */
    @Nullable
    OpenConnection get(String id, Caller caller) {
        OpenConnection connection = byId.get(id);
        return connection != null && connection.caller().login().isSameAs(caller.login()) ? connection : null;
    }

    void remove(String id, OpenConnection connection) {
        byId.remove(id, connection);
    }

    int size() {
        return byId.size();
    }

    synchronized OpenConnection reserve(String id, Profile profile, Caller caller, ConnectionSource source) {
        tidyAll(false);
        Predicate<OpenConnection> own = open -> open.caller().client().equals(caller.client());
        if (byId.values().stream().filter(own).count() >= Connections.MOST_PER_CLIENT) {
            endLongestAbandoned(own);
        } else if (byId.size() >= mostInAll) {
            endLongestAbandoned(any -> true);
        }
        if (byId.values().stream().filter(own).count() >= Connections.MOST_PER_CLIENT || byId.size() >= mostInAll) {
            String cap = byId.size() >= mostInAll
                    ? mostInAll + " in all (--maxConnections)"
                    : Connections.MOST_PER_CLIENT + " per client";
            LOG.warning(() -> "Refused %s for %s at the cap of %s".formatted(profile.uri(), caller, cap));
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

    void tidyAll(boolean ending) {
        forEach(connection -> {
            Settings.Limits limits = settings.get().limits();
            if (connection.tidy(
                    limits, ending || connection.currentProfile(limits).isEmpty())) {
                byId.values().remove(connection);
            }
        });
    }

    // An exception would end a scheduled task for good.
    void forEach(Consumer<OpenConnection> action) {
        for (OpenConnection connection : byId.values()) {
            try {
                action.accept(connection);
            } catch (RuntimeException e) {
                LOG.log(Level.FINE, "Skipped " + connection, e);
            }
        }
    }
}
