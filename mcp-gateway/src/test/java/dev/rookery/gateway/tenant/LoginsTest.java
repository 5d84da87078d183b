package dev.rookery.gateway.tenant;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.gen.OctetSequenceKeyGenerator;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jose.util.Base64URL;
import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.OAuthSettings;
import dev.rookery.access.users.User;
import dev.rookery.access.users.UserStore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginsTest {
    private static final Map<String, Object> WITH_ROLE = Map.of("roles", List.of("other", "mcp-user"));

    private final long now = Instant.now().getEpochSecond();
    private Home home;
    private LocalIssuer issuer;
    private UserStore users;
    private Logins logins;
    private User ann;
    private int addresses;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        home = new Home(folder);
        issuer = new LocalIssuer();
        users = new UserStore(home);
        ann = users.add(List.of("ann@example.com", "oauth:" + issuer.url() + "|ann"), null, List.of(User.DB_SCOPE));
        configure(List.of(), true);
        logins = new Logins(home, users, null);
    }

    @AfterEach
    void stop() {
        issuer.close();
    }

    private void configure(List<String> clients, boolean provision) {
        new SettingsStore(home).setOAuth(new OAuthSettings(issuer.url(), clients, provision), LocalIssuer.AUDIENCE);
    }

    private User userOf(String token) {
        return logins.check(token, "address " + addresses++).user();
    }

    private Denial.Kind denialOf(String token) {
        return catchThrowableOfType(Denial.class, () -> userOf(token)).kind();
    }

    @Test
    void aTokenNeedsTheIssuersSignatureAndEveryClaim() throws Exception {
        JWK rsa = new RSAKeyGenerator(2048).keyID("rsa").generate();
        issuer.keys.add(rsa);
        String[] parts = issuer.token("ann").split("\\.");

        assertThat(List.of(
                        issuer.token("ann"),
                        issuer.token("ann", "exp", now - 5, "aud", LocalIssuer.AUDIENCE + "/"),
                        issuer.token("ann", "scope", null, "scp", List.of("mcp:db"), "typ", null),
                        issuer.signed(rsa, JWSAlgorithm.RS256, "ann"),
                        issuer.signed(rsa, JWSAlgorithm.PS512, "ann")))
                .allMatch(token -> userOf(token).equals(ann));
        assertThat(List.of(
                        issuer.token("ann", "exp", now - 31),
                        issuer.token("ann", "exp", null),
                        issuer.token("ann", "nbf", now + 600),
                        issuer.token("ann", "iss", issuer.url() + "/"),
                        issuer.token("ann", "aud", "https://rookery.example/other"),
                        issuer.token("ann", "aud", null),
                        issuer.token("ann", "typ", "ID"),
                        issuer.token("ann", "typ", null, "nonce", "n"),
                        issuer.token("ann", "at_hash", "h"),
                        issuer.token("ann "),
                        issuer.signed(LocalIssuer.newKey(), JWSAlgorithm.ES256, "ann"),
                        issuer.signed(
                                new OctetSequenceKeyGenerator(256).keyID("rsa").generate(), JWSAlgorithm.HS256, "ann"),
                        Base64URL.encode("{\"alg\":\"none\"}") + "." + parts[1] + ".",
                        parts[0] + "." + issuer.token("ann", "exp", now + 9_999).split("\\.")[1] + "." + parts[2],
                        parts[0] + "." + Base64URL.encode("[]") + "." + parts[2],
                        "rookery_",
                        ""))
                .allSatisfy(token -> assertThat(denialOf(token)).as(token).isEqualTo(Denial.Kind.BAD_TOKEN));

        configure(List.of("ide"), true);
        assertThat(denialOf(issuer.token("ann"))).isEqualTo(Denial.Kind.BAD_TOKEN);
        assertThat(logins.check(issuer.token("ann", "azp", "ide"), "a").via()).isEqualTo("oauth:ide");
    }

    @Test
    void theUserIsFoundBySubjectThenVerifiedEmailThenMadeForTheRole() {
        assertThat(userOf(issuer.token("x", "email", "ANN@example.com", "email_verified", true)))
                .isEqualTo(ann);
        assertThat(denialOf(issuer.token("x", "email", "ann@example.com", "email_verified", false)))
                .isEqualTo(Denial.Kind.NO_SUCH_USER);

        String newcomer = issuer.token("bob", "realm_access", WITH_ROLE, "email", "ann@example.com");
        assertThat(IntStream.range(0, 4)
                        .parallel()
                        .mapToObj(i -> logins.check(newcomer, "a").user()))
                .allMatch(user -> user.identities().equals(List.of("oauth:" + issuer.url() + "|bob")));
        assertThat(users.get().all()).hasSize(2);

        configure(List.of(), false);
        assertThat(denialOf(issuer.token("cy", "realm_access", WITH_ROLE))).isEqualTo(Denial.Kind.NO_SUCH_USER);
    }

    @Test
    void scopesAreThoseOfBothAndRevocationSparesLaterTokens() {
        assertThat(denialOf(issuer.token("ann", "scope", "openid mcp:dbx"))).isEqualTo(Denial.Kind.NO_SCOPE);
        String earlier = issuer.token("ann");
        users.revokeTokens(ann.id());
        String later = issuer.token("ann", "iat", Instant.now().getEpochSecond() + 1);

        assertThat(denialOf(earlier)).isEqualTo(Denial.Kind.BAD_TOKEN);
        assertThat(denialOf(issuer.token("ann", "iat", null))).isEqualTo(Denial.Kind.BAD_TOKEN);
        assertThat(userOf(later).id()).isEqualTo(ann.id());
        users.setScopes(ann.id(), List.of());
        assertThat(denialOf(later)).isEqualTo(Denial.Kind.NO_SCOPE);
        users.setDisabled(ann.id(), true);
        assertThat(denialOf(later)).isEqualTo(Denial.Kind.BAD_TOKEN);
    }

    @Test
    void aNewKeyIsFetchedButUnknownOnesDoNotFloodTheIssuer() {
        userOf(issuer.token("ann"));
        issuer.keys.addFirst(LocalIssuer.newKey());
        assertThat(userOf(issuer.token("ann"))).isEqualTo(ann);

        for (int i = 0; i < 20; i++) {
            assertThat(denialOf(issuer.signed(LocalIssuer.newKey(), JWSAlgorithm.ES256, "ann")))
                    .isEqualTo(Denial.Kind.BAD_TOKEN);
        }
        assertThat(issuer.keyFetches).hasValueLessThan(10);
    }

    @Test
    void anIssuerThatIsDownIsNotTheCallersFault() {
        String token = issuer.token("ann");
        String key = users.issueKey(ann.id()).text().reveal();
        assertThatThrownBy(() -> Issuer.requireKeys(issuer.url() + "/")).hasMessageContaining("must match exactly");
        assertThatThrownBy(() -> Issuer.requireKeys(issuer.url() + "2")).hasMessageContaining("not found");
        issuer.close();

        for (int i = 0; i < 12; i++) {
            assertThat(catchThrowableOfType(Denial.class, () -> logins.check(token, "a"))
                            .kind())
                    .isEqualTo(Denial.Kind.UNAVAILABLE);
        }
        assertThat(userOf(key).id()).isEqualTo(ann.id());
    }

    @Test
    void badTokensBlockAUserOrAnAddressForAMinute() {
        AtomicLong clock = new AtomicLong();
        BadTokens bad = new BadTokens(clock::get);
        IntStream.range(0, 9).forEach(i -> bad.count("a", "ann"));
        assertThat(bad.blocks("a", "ann")).isFalse();
        bad.count("a", "ann");
        assertThat(List.of(bad.blocks("a", "ann"), bad.blocks("a", "bob"), bad.blocks("b", "ann")))
                .containsExactly(true, false, false);

        IntStream.range(0, 189).forEach(i -> bad.count("a", null));
        assertThat(bad.blocks("a", "bob")).isFalse();
        bad.count("a", null);
        clock.set(BadTokens.WINDOW.toNanos() - 1);
        assertThat(bad.blocks("a", "bob")).isTrue();
        clock.incrementAndGet();
        assertThat(bad.blocks("a", "ann")).isFalse();
    }
}
