package dev.rookery.access.users;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Secret;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code rookery_<the user's id>_<256 random bits>}. Only its hash is stored. */
public record ApiKey(UUID user, Secret text) {
    private static final String PREFIX = "rookery_";
    private static final Pattern FORM = Pattern.compile(PREFIX + "([0-9a-f]{16})([0-9a-f]{16})_.*");

    static ApiKey issue(UUID user) {
        return new ApiKey(
                user,
                new Secret(PREFIX + user.toString().replace("-", "") + "_"
                        + Secret.random().reveal()));
    }

    /** Empty for a token of another kind. */
    public static Optional<ApiKey> parse(String token) {
        Matcher parts = FORM.matcher(token);
        if (!parts.matches()) {
            return Optional.empty();
        }
        UUID user =
                new UUID(HexFormat.fromHexDigitsToLong(parts.group(1)), HexFormat.fromHexDigitsToLong(parts.group(2)));
        return Optional.of(new ApiKey(user, new Secret(token)));
    }

    /** Compares in constant time. */
    public boolean opens(User candidate) {
        String stored = candidate.apiKeyHash();
        return stored != null && new Secret(stored).matches(hash());
    }

    // The key is random, so a slow hash would protect it no better.
    String hash() {
        try {
            return "sha256:"
                    + HexFormat.of()
                            .formatHex(MessageDigest.getInstance("SHA-256")
                                    .digest(text.reveal().getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
