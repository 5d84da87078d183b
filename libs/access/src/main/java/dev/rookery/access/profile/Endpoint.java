package dev.rookery.access.profile;

import dev.rookery.access.Secret;
import dev.rookery.access.uri.ConnectionUri;

/** All that it takes to open a session. Whoever opens one enforces {@code readOnly}. */
public record Endpoint(ConnectionUri uri, Secret password, boolean readOnly) {
    public Endpoint forReading() {
        return new Endpoint(uri, password, true);
    }

    public Endpoint inDatabase(String name) {
        return new Endpoint(uri.withSchema(name), password, readOnly);
    }
}
