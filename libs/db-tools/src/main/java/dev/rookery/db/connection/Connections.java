package dev.rookery.db.connection;

import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.contracts.RookeryException;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.Caller;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.logging.Logger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The connections that can be opened from one source, and the open ones by id. Thread-safe. */
public final class Connections implements Databases, AutoCloseable {
    public static final int MOST_PER_CLIENT = 16;

    private static final Logger LOG = Logger.getLogger(Connections.class.getName());

    private static final Duration CLOSE_PATIENCE = Duration.ofMinutes(5);
    // A refusal quotes what was asked for, and agents give a connection id or an API key in place of a name.
    private static final Pattern TOKEN =
            Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|rookery_[\\w-]{32,}");

    private final ConnectionSource source;
    private final SettingsStore settings;
    private final ConnectionTable table;

    public Connections(ConnectionSource source, SettingsStore settings, int mostInAll) {
        this(source, settings, new ConnectionTable(settings, mostInAll));
    }

    private Connections(ConnectionSource source, SettingsStore settings, ConnectionTable table) {
        this.source = source;
        this.settings = settings;
        this.table = table;
    }

    /** Those of a tenant. They count towards the same cap in all, and {@link #close()} ends them too. */
    public Connections from(ConnectionSource other) {
        return new Connections(other, settings, table);
    }

    /** Of every source. */
    public int openCount() {
        return table.size();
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
        Profile profile = allowed(nameOrUri, context.caller());
        CallTrace.current().reached(profile);
        OpenConnection connection = table.reserve(id, profile, context.caller(), source);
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
            table.remove(id, connection);
            connection.tidy(settings.get().limits(), true);
            throw e;
        }
    }

    @Override
    public <T> T use(String id, Purpose purpose, CallContext context, Duration timeout, Function<Lease, T> work) {
        OpenConnection connection = find(id, context.caller());
        CallTrace trace = CallTrace.current();
        return connection.use(
                purpose, context.cancellation(), timeout, settings.get().limits(), lease -> {
                    trace.leased(lease);
                    T result = work.apply(lease);
                    trace.answered(result);
                    return result;
                });
    }

    /** The profile behind an id, as it is configured now. It opens no session. */
    public Profile profileOf(String id, Caller caller) {
        return find(id, caller).currentProfile(settings.get().limits()).orElseThrow(OpenConnection::unknownId);
    }

    public void close(String id, CallContext context) {
        OpenConnection connection = table.get(id, context.caller());
        if (connection == null) {
            throw OpenConnection.unknownId();
        }
        CallTrace.current().reached(connection.profile());
        connection.close(context.cancellation(), CLOSE_PATIENCE);
        table.remove(id, connection);
    }

    /** The sandbox on this port has restarted, so the next call on it opens a new session. */
    public void sandboxRestarted(int port) {
        table.forEach(connection -> {
            Path sandbox = connection.profile().sandbox();
            if (sandbox != null && sandbox.endsWith(Integer.toString(port))) {
                connection.dropSessions();
            }
        });
    }

    /** Says goodbye to the servers, which spares their logs a warning about an aborted connection. */
    @Override
    public void close() {
        table.tidyAll(true);
    }

    private Profile allowed(@Nullable String nameOrUri, Caller caller) {
        try {
            Profile profile = source.allowList().find(nameOrUri);
            if (caller.login().userId() != null) {
                TenantLogins.requireOwn(profile);
            }
            return profile;
        } catch (RookeryException e) {
            LOG.warning(() -> "Refused a connection for %s: %s"
                    .formatted(caller, TOKEN.matcher(e.failure().problem()).replaceAll("<id>")));
            throw e;
        }
    }

    private OpenConnection find(String id, Caller caller) {
        OpenConnection known = table.get(id, caller);
        OpenConnection connection = known != null && !known.hasEnded() ? known : byName(id, caller);
        CallTrace.current().reached(connection.profile());
        return connection;
    }

    /**
     * A client that starts a gateway for each call, as command-line ones do, cannot keep an id and gives a profile's
     * name instead. Not where clients share a gateway: they would share the session and its transaction.
     */
    private synchronized OpenConnection byName(String name, Caller caller) {
        OpenConnection existing = table.get(name, caller);
        if (existing != null && !existing.hasEnded()) {
            return existing;
        }
        Optional<Profile> profile = caller.sole() ? source.allowList().named(name) : Optional.empty();
        return table.reserve(name, profile.orElseThrow(OpenConnection::unknownId), caller, source);
    }
}
