package dev.rookery.access.users;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One tenant.
 *
 * @param identities never empty
 * @param defaultRole the database role that each of the user's sessions takes
 * @param apiKeyHash null for a user who signs in through the issuer alone
 * @param tokensRevoked OAuth tokens issued up to then are void
 */
public record User(
        UUID id,
        @Nullable String name,
        List<String> identities,
        List<String> scopes,
        @Nullable String defaultRole,
        List<String> allowedPaths,
        boolean disabled,
        @Nullable Instant created,
        @Nullable Instant apiKeyCreated,
        @Nullable String apiKeyHash,
        @Nullable Instant tokensRevoked) {
    /** The scope that the db group needs, and so far the only one. */
    public static final String DB_SCOPE = "mcp:db";

    public User {
        identities = identities.stream().map(Identities::parse).toList();
        scopes = List.copyOf(scopes);
        allowedPaths = List.copyOf(allowedPaths);
        if (identities.isEmpty()) {
            throw new IllegalArgumentException("a user needs at least one identity");
        }
        if (allowedPaths.stream()
                .anyMatch(path -> !path.startsWith("~") && !Path.of(path).isAbsolute())) {
            throw new IllegalArgumentException("allowedPaths must be absolute");
        }
    }

    /** What logs and messages call the user. */
    @Override
    public String toString() {
        return identities.getFirst();
    }
}
