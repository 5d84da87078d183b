package dev.rookery.contracts.tool;

import static java.util.Objects.requireNonNullElse;

/**
 * An argument that names a connection. A tool's caller gives the id from db.connect; the gateway adds the profile's
 * name, by which a service finds the login in the home.
 *
 * @param id as the caller gave it; the name where there is no gateway
 */
public record ConnectionRef(String id, String name) {
    public ConnectionRef {
        name = requireNonNullElse(name, "");
        id = requireNonNullElse(id, name);
    }

    public static ConnectionRef named(String name) {
        return new ConnectionRef(name, name);
    }
}
