package dev.rookery.engines;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.engines.mariadb.MariaDbSession;
import dev.rookery.engines.sqlite.SqliteSession;

/** The one place that knows every engine. A driver is loaded only when its kind of database is opened. */
public final class Engines {
    private Engines() {}

    /** Logs in. The caller closes the session. */
    public static DatabaseSession open(Endpoint endpoint) {
        return switch (endpoint.uri().kind()) {
            case MARIADB -> MariaDbSession.open(endpoint);
            case SQLITE -> SqliteSession.open(endpoint);
        };
    }
}
