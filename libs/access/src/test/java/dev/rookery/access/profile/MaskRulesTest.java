package dev.rookery.access.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MaskRulesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            email,             shop, users,  EMAIL,     true
            email,             shop, users,  email2,    false
            Users.Email,       shop, users,  email,     true
            users.email,       shop, orders, email,     false
            users.email,       '',   '',     email,     true
            shop.users.email,  shop, users,  email,     true
            shop.users.email,  hr,   users,  email,     false
            shop.users.email,  '',   users,  email,     true
            *token*,           shop, users,  api_token, true
            *_at,              shop, users,  seen_at_x, false
            a*a,               shop, users,  a,         false
            users.*,           shop, users,  city,      true
            users.*,           shop, orders, city,      false
            a.b,               shop, users,  a.b,       true
            """)
    void matchesWholeNames(String rule, String schema, String table, String column, boolean expected) {
        assertThat(MaskRules.of(List.of(rule), false).protects(schema, table, column))
                .isEqualTo(expected);
    }

    @Test
    void trimsWhatPastingAddsAndWarnsOfDoubtfulEntries() {
        List<String> typed = List.of("\uFEFF email\u200B\u00A0", " ", "first name");

        assertThat(MaskRules.of(typed, false).columns()).containsExactly("email", "first name");
        assertThat(MaskRules.warnings(typed)).hasSize(2);
    }

    @Test
    void onlyProductionAndStagingAreMasked(@TempDir Path folder) {
        Home home = new Home(folder);
        home.write("connections.yaml", """
                connections:
                  - {name: live, url: u@a, mask: {columns: 'email, phone', strict: true}}
                  - {name: local, url: u@b, env: development, mask: {columns: [email]}}
                """.getBytes(UTF_8));
        AllowList list = new ProfileStore(home).allowList();

        assertThat(list.find("live").activeMask()).isEqualTo(MaskRules.of(List.of("email", "phone"), true));
        assertThat(list.find("local").masked()).isFalse();
    }
}
