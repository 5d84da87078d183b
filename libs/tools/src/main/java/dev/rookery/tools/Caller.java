package dev.rookery.tools;

import java.util.Objects;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Who is calling.
 *
 * @param client what the cap on open connections counts by: the tenant, or else the MCP session where there is one
 * @param address for the log
 * @param sole no other client can reach this gateway, as on stdio
 * @param present false once the client has said that it has left
 */
public record Caller(String client, String address, boolean sole, BooleanSupplier present, Login login) {
    public static final Caller STDIO = inProcess("stdio");

    /**
     * How the caller got in.
     *
     * @param via the kind of authorization, with the client's id for OAuth
     * @param userId set for a tenant
     */
    public record Login(
            String via, @Nullable UUID userId, @Nullable String user) {
        /** Whether both may use the same connection ids and sessions. */
        public boolean isSameAs(Login other) {
            return via.equals(other.via) && Objects.equals(userId, other.userId);
        }
    }

    /** The only client of this process, which runs as the system's user. */
    public static Caller inProcess(String via) {
        return new Caller(via, via, true, () -> true, new Login(via, null, System.getProperty("user.name")));
    }

    /** For the log. */
    @Override
    public String toString() {
        return login.userId() == null ? address : login.user() + " at " + address;
    }
}
