package dev.rookery.access.profile;

import dev.rookery.access.Secret;
import dev.rookery.access.uri.ConnectionUri;

/** All that it takes to open a session. Whoever opens one enforces {@code readOnly} and {@code mask}. */
public record Endpoint(ConnectionUri uri, Secret password, boolean readOnly, MaskRules mask) {
    public Endpoint(ConnectionUri uri, Secret password, boolean readOnly) {
        this(uri, password, readOnly, MaskRules.NONE);
    }

    public Endpoint forReading() {
        return new Endpoint(uri, password, true, mask);
    }

    public Endpoint inDatabase(String name) {
        return new Endpoint(uri.withSchema(name), password, readOnly, mask);
    }

    /** {@link MaskRules#NONE} is for a person at a terminal, and for work that shows no values. */
    public Endpoint withMask(MaskRules rules) {
        return new Endpoint(uri, password, readOnly, rules);
    }
}
