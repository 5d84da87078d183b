package dev.rookery.access.users;

import static java.util.Objects.requireNonNullElse;

import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The OpenID Connect issuer whose access tokens are accepted.
 *
 * @param issuer exactly as its tokens spell it
 * @param clientIds the clients whose tokens count; empty for any
 * @param provision whether a token with the role {@link #ROLE} makes a user of its subject
 */
public record OAuthSettings(String issuer, List<String> clientIds, Boolean provision) {
    public static final String ROLE = "mcp-user";

    private static final Pattern LOOPBACK = Pattern.compile("(?i)localhost|127(\\.\\d{1,3}){3}|\\[::1]");

    public OAuthSettings {
        requireSafe("the issuer", issuer);
        clientIds = List.copyOf(requireNonNullElse(clientIds, List.of()));
        provision = requireNonNullElse(provision, true);
    }

    /** Tokens and keys travel to and from such a URL. */
    public static void requireSafe(String what, String url) {
        URI parsed = URI.create(String.valueOf(url));
        if (!isPrivate(parsed) || parsed.getRawQuery() != null || parsed.getRawFragment() != null) {
            throw new IllegalArgumentException(
                    what + " must be an https URL (or http on loopback) without a user, query or fragment");
        }
    }

    /** Whether nobody on the network can read or change what is sent to this URL. */
    public static boolean isPrivate(URI url) {
        return url.getHost() != null
                && url.getRawUserInfo() == null
                && ("https".equals(url.getScheme()) || ("http".equals(url.getScheme()) && isLoopback(url)));
    }

    public static boolean isLoopback(URI url) {
        return url.getHost() != null && LOOPBACK.matcher(url.getHost()).matches();
    }
}
