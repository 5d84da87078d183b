package dev.rookery.gateway.mcp;

import static java.util.Objects.requireNonNullElse;

/** What the server says of itself, in both eras. */
public final class ServerIdentity {
    public static final String NAME = "rookery";
    public static final String VERSION =
            requireNonNullElse(ServerIdentity.class.getPackage().getImplementationVersion(), "development");

    static final String INSTRUCTIONS = """
            Rookery works on the databases that the user has configured. See them with db.list_connections, open one \
            with db.connect, and pass the id that it returns to the other tools. Learn a schema with db.get_schema, read with \
            db.query, write with db.execute_sql, and bind values with params. A result with `truncated` was cut: narrow \
            the query or raise limit. Only the user can add a connection or an allowed path, with `rookery setup`.""";

    private ServerIdentity() {}
}
