package dev.rookery.gateway.tenant;

import com.nimbusds.jwt.SignedJWT;
import dev.rookery.access.Home;
import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.ApiKey;
import dev.rookery.access.users.Identities;
import dev.rookery.access.users.OAuthSettings;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import dev.rookery.access.users.Users;
import dev.rookery.contracts.RookeryException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which user a bearer token stands for. It remembers no token, so each change holds from the next request. */
public final class Logins {
    public static final Duration RETRY_AFTER = BadTokens.WINDOW;

    private static final Logger LOG = Logger.getLogger(Logins.class.getName());
    private static final int LONGEST_SUBJECT = 64;

    private final Home home;
    private final SettingsStore settings;
    private final UserStore users;
    private final @Nullable String publicUrl;
    private final BadTokens badTokens = new BadTokens(System::nanoTime);
    private volatile @Nullable AccessTokens accessTokens;

    /** @param via {@code api-key}, or {@code oauth:} and the client's id */
    public record SignedIn(User user, String via) {}

    /** This gateway as an OAuth resource. */
    public record Resource(String url, OAuthSettings oauth) {}

    /** @param publicUrl in place of the stored one */
    public Logins(Home home, UserStore users, @Nullable String publicUrl) {
        this.home = home;
        this.users = users;
        this.publicUrl = publicUrl;
        settings = new SettingsStore(home);
    }

    /** Empty while OAuth is not set up. */
    public Optional<Resource> resource() {
        Settings current = settings.get();
        String url = publicUrl == null ? current.publicUrl() : publicUrl;
        OAuthSettings oauth = current.oauth();
        return url == null || oauth == null ? Optional.empty() : Optional.of(new Resource(url, oauth));
    }

    /** @throws Denial or a {@link RookeryException} while a file of the home cannot be read */
    public SignedIn check(@Nullable String token, String address) {
        if (token == null) {
            throw new Denial(
                    Denial.Kind.NO_TOKEN,
                    "A bearer token is needed. Sign in, or ask the administrator for an API key.");
        }
        Optional<Resource> resource = resource();
        Optional<ApiKey> key = ApiKey.parse(token);
        Optional<SignedJWT> jwt = key.isEmpty() && resource.isPresent() ? AccessTokens.parse(token) : Optional.empty();
        String named = key.map(parsed -> parsed.user().toString())
                .or(() -> jwt.map(
                        parsed -> ("sub %." + LONGEST_SUBJECT + "s").formatted(AccessTokens.claimedSubject(parsed))))
                .orElse(null);
        // Before the check, so that a right guess is not told from a wrong one.
        if (badTokens.blocks(address, named)) {
            throw new Denial(Denial.Kind.TOO_MANY_BAD_TOKENS, "Too many bad tokens. Try again in a minute.");
        }
        try {
            return key.map(this::byKey)
                    .or(() -> jwt.map(parsed -> byAccessToken(parsed, resource.orElseThrow())))
                    .orElseThrow(() -> Denial.badToken("neither an API key nor a token of a configured issuer"));
        } catch (Denial denial) {
            if (denial.kind() == Denial.Kind.BAD_TOKEN) {
                badTokens.count(address, named);
            }
            throw denial;
        }
    }

    private SignedIn byKey(ApiKey key) {
        User user = users.get().withId(key.user()).orElse(null);
        if (user == null || !key.opens(user)) {
            throw Denial.badToken(user, "a wrong API key");
        }
        return admitted(user, "api-key", user.scopes());
    }

    private SignedIn byAccessToken(SignedJWT jwt, Resource resource) {
        AccessTokens checker = accessTokens;
        if (checker == null || !checker.serves(resource.oauth(), resource.url())) {
            checker = new AccessTokens(resource.oauth(), resource.url());
            accessTokens = checker;
        }
        AccessTokens.Grant grant = checker.check(jwt);
        String subject = Identities.ofSubject(resource.oauth().issuer(), grant.subject())
                .filter(identity -> identity.equals(identity.strip()))
                .orElseThrow(() -> Denial.badToken("a token whose `sub` is blank or unprintable"));
        Optional<String> email = Optional.ofNullable(grant.verifiedEmail()).flatMap(Identities::ofEmail);
        User user = find(subject, email).orElseGet(() -> {
            if (!resource.oauth().provision() || !grant.mayBeProvisioned()) {
                throw new Denial(
                        Denial.Kind.NO_SUCH_USER,
                        "The token is valid, but names no user of this server. Ask the administrator to add "
                                + subject);
            }
            return home.locked(() -> find(subject, email).orElseGet(() -> provision(subject, email, grant.name())));
        });
        if (user.tokensRevoked() != null
                && (grant.issued() == null || !grant.issued().isAfter(user.tokensRevoked()))) {
            throw Denial.badToken(user, "a revoked token");
        }
        return admitted(user, "oauth:" + grant.clientId(), grant.scopes());
    }

    private Optional<User> find(String subject, Optional<String> email) {
        Users known = users.get();
        return known.withIdentity(subject).or(() -> email.flatMap(known::withIdentity));
    }

    private User provision(String subject, Optional<String> email, @Nullable String name) {
        User user = users.add(
                Stream.concat(email.stream(), Stream.of(subject)).toList(),
                name == null ? null : name.replaceAll("\\p{C}", ""),
                List.of(User.DB_SCOPE));
        LOG.info(() -> "Added the user " + user + ", whose token has the role " + OAuthSettings.ROLE);
        return user;
    }

    private static SignedIn admitted(User user, String via, List<String> granted) {
        if (user.disabled()) {
            throw Denial.badToken(user, "disabled");
        }
        if (!granted.contains(User.DB_SCOPE) || !user.scopes().contains(User.DB_SCOPE)) {
            String lacking = user.scopes().contains(User.DB_SCOPE) ? "token" : "user";
            String message = "The %s lacks the scope %s.".formatted(lacking, User.DB_SCOPE);
            throw new Denial(Denial.Kind.NO_SCOPE, message + " Ask the administrator.", user + ": " + message);
        }
        return new SignedIn(user, via);
    }
}
