package dev.rookery.gateway.tenant;

import static java.util.Objects.requireNonNullElse;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.rookery.access.users.OAuthSettings;
import dev.rookery.contracts.RookeryException;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the access tokens of one issuer for one audience. Thread-safe. */
final class AccessTokens {
    private static final int LEEWAY_SECONDS = 30;
    private static final Duration BETWEEN_FETCHES = Duration.ofSeconds(5);
    private static final Duration OUTAGE_BRIDGED = Duration.ofHours(1);

    private final OAuthSettings settings;
    private final String audience;
    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private volatile @Nullable String lastFetchFailure;

    /**
     * What a valid token says.
     *
     * @param verifiedEmail null unless the issuer vouches for it
     * @param mayBeProvisioned it has the role {@link OAuthSettings#ROLE}
     */
    record Grant(
            String subject,
            String clientId,
            @Nullable String verifiedEmail,
            @Nullable String name,
            List<String> scopes,
            boolean mayBeProvisioned,
            @Nullable Instant issued) {}

    AccessTokens(OAuthSettings settings, String audience) {
        this.settings = settings;
        this.audience = audience;
        Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
        algorithms.addAll(List.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(
                algorithms,
                JWKSourceBuilder.create(new DiscoveredKeys())
                        .refreshAheadCache(false)
                        .rateLimited(BETWEEN_FETCHES.toMillis())
                        .outageTolerant(OUTAGE_BRIDGED.toMillis())
                        .build()));
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        // Clients put a slash after a bare host. Nimbus asks these sets for null, which Set.of would not bear.
        String bare = audience.replaceFirst("/$", "");
        DefaultJWTClaimsVerifier<SecurityContext> claims = new DefaultJWTClaimsVerifier<>(
                new HashSet<>(List.of(bare, bare + "/")),
                new JWTClaimsSet.Builder().issuer(settings.issuer()).build(),
                new HashSet<>(List.of("sub", "exp")),
                new HashSet<>(List.of("at_hash", "c_hash")));
        claims.setMaxClockSkew(LEEWAY_SECONDS);
        processor.setJWTClaimsSetVerifier(claims);
    }

    /** Empty for a token of another kind. Nothing in it is checked yet. */
    static Optional<SignedJWT> parse(String token) {
        try {
            SignedJWT jwt = SignedJWT.parse(token);
            jwt.getJWTClaimsSet();
            return Optional.of(jwt);
        } catch (ParseException | RuntimeException notOne) {
            return Optional.empty();
        }
    }

    static String claimedSubject(SignedJWT jwt) {
        return String.valueOf(jwt.getPayload().toJSONObject().get("sub"));
    }

    boolean serves(OAuthSettings other, String otherAudience) {
        return settings.equals(other) && audience.equals(otherAudience);
    }

    Grant check(SignedJWT jwt) {
        JWTClaimsSet claims = verified(jwt);
        Map<String, Object> all = claims.getClaims();
        if (claims.getExpirationTime() == null || claims.getSubject() == null) {
            throw Denial.badToken("a token without `exp` or `sub`");
        }
        if (!isAccessToken(jwt, all)) {
            throw Denial.badToken("an ID token, or another that is not for access");
        }
        String client = requireNonNullElse(text(all, "azp", "client_id", "cid"), "");
        if (!settings.clientIds().isEmpty() && !settings.clientIds().contains(client)) {
            throw Denial.badToken("a token of the client `%.100s`, which is not in --clientIds".formatted(client));
        }
        boolean hasRole = Stream.of(
                        all.get("roles"),
                        at(all.get("realm_access"), "roles"),
                        at(at(all.get("resource_access"), client), "roles"))
                .anyMatch(roles -> words(roles).contains(OAuthSettings.ROLE));
        return new Grant(
                claims.getSubject(),
                client,
                "true".equals(String.valueOf(all.get("email_verified"))) ? text(all, "email") : null,
                text(all, "name", "preferred_username"),
                words(all.containsKey("scope") ? all.get("scope") : all.get("scp")),
                hasRole,
                claims.getIssueTime() == null ? null : claims.getIssueTime().toInstant());
    }

    private JWTClaimsSet verified(SignedJWT jwt) {
        try {
            return processor.process(jwt, null);
        } catch (KeySourceException e) {
            String failure = lastFetchFailure;
            if (failure == null && e instanceof RateLimitReachedException) {
                throw Denial.badToken("a token signed with a key that the issuer does not publish");
            }
            throw new Denial(
                    Denial.Kind.UNAVAILABLE,
                    "The issuer's keys cannot be fetched, so the token cannot be checked. Try again shortly.",
                    requireNonNullElse(failure, e.toString()));
        } catch (BadJOSEException | JOSEException e) {
            throw Denial.badToken("%.200s".formatted(e.getMessage()));
        }
    }

    /** Issuers mark the kind in different ways. Unmarked, a nonce gives an ID token away. */
    private static boolean isAccessToken(SignedJWT jwt, Map<String, Object> claims) {
        String marked = text(claims, "typ", "token_use");
        if (marked != null) {
            return Stream.of("Bearer", "access").anyMatch(marked::equalsIgnoreCase);
        }
        JOSEObjectType type = jwt.getHeader().getType();
        return (type != null && !type.equals(JOSEObjectType.JWT)) || !claims.containsKey("nonce");
    }

    private static @Nullable String text(Map<String, Object> claims, String... names) {
        for (String name : names) {
            if (claims.get(name) instanceof String value) {
                return value;
            }
        }
        return null;
    }

    private static @Nullable Object at(@Nullable Object claim, String key) {
        return claim instanceof Map<?, ?> fields ? fields.get(key) : null;
    }

    private static List<String> words(@Nullable Object claim) {
        return switch (claim) {
            case String spaced -> List.of(spaced.split(" "));
            case List<?> list -> list.stream().map(String::valueOf).toList();
            case null, default -> List.of();
        };
    }

    private final class DiscoveredKeys implements JWKSetSource<SecurityContext> {
        @Override
        public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator evaluator, long now, SecurityContext context)
                throws KeySourceException {
            try {
                JWKSet keys = Issuer.keys(settings.issuer());
                lastFetchFailure = null;
                return keys;
            } catch (RookeryException e) {
                lastFetchFailure = e.getMessage();
                throw new JWKSetUnavailableException(e.getMessage(), e);
            }
        }

        @Override
        public void close() {}
    }
}
