package dev.rookery.db.connection;

import dev.rookery.tools.CallContext;
import java.time.Duration;
import java.util.function.Function;

/** Where the tools get their sessions: the gateway's connections, or an application's DataSource. */
public interface Databases {
    /** Runs {@code work} on a session. {@code timeout} bounds the wait for it, and then each piece of work on it. */
    <T> T use(String connectionId, Purpose purpose, CallContext context, Duration timeout, Function<Lease, T> work);
}
