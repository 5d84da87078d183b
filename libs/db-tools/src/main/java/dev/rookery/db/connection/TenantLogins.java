package dev.rookery.db.connection;

import dev.rookery.access.profile.Profile;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.access.uri.DatabaseKind;
import dev.rookery.access.uri.SshOptions;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;

/** What a profile leaves out is taken from the account that runs the gateway, which is not a tenant's to use. */
final class TenantLogins {
    private TenantLogins() {}

    static void requireOwn(Profile profile) {
        ConnectionUri uri = profile.uri();
        if (uri.tunnelled()
                && uri.option(SshOptions.IDENTITY_FILE).isEmpty()
                && uri.option(SshOptions.CONFIG_FILE).isEmpty()) {
            throw borrowed(profile, "SSH key", SshOptions.IDENTITY_FILE + " or " + SshOptions.CONFIG_FILE);
        }
        // Over a socket, that account's name is all that a login may take.
        if (uri.user().isEmpty() && (uri.kind() == DatabaseKind.MARIADB || uri.kind() == DatabaseKind.POSTGRESQL)) {
            throw borrowed(profile, "database user", "a user");
        }
    }

    private static RookeryException borrowed(Profile profile, String missing, String remedy) {
        return new RookeryException(
                ErrorCode.BAD_CONFIGURATION,
                "The profile `%s` names no %s, and the server's own is not lent.".formatted(profile.name(), missing),
                "Ask the administrator to give it " + remedy + ".");
    }
}
