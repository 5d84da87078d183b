package dev.rookery.db.connection;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a call needs a connection for, which decides the session that it gets. */
public sealed interface Purpose {
    /** The caller's own session, with its variables and transaction. It takes writes if the connection does. */
    Purpose OWN_SESSION = new Own();

    record Own() implements Purpose {}

    /**
     * A read-only session apart from that one, so that a read sees what is committed and disturbs no transaction.
     *
     * @param database another than the default, where the profile names none
     * @param schema where unqualified names are looked up; null for the default
     * @param anySchema every name is qualified, so {@code schema} does not matter
     */
    record Reading(@Nullable String database, @Nullable String schema, boolean anySchema) implements Purpose {
        boolean isServedBy(Reading open) {
            return Objects.equals(database, open.database) && (anySchema || Objects.equals(schema, open.schema));
        }
    }

    static Purpose reading(@Nullable String database, @Nullable String schema) {
        return new Reading(database, schema, false);
    }

    /** With no schema named, the session's default is needed. */
    static Purpose browsing(@Nullable String database, @Nullable String schema) {
        return new Reading(database, null, schema != null);
    }
}
