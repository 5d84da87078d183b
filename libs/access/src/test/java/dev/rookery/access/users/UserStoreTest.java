package dev.rookery.access.users;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.SettingsStore;
import dev.rookery.contracts.RookeryException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserStoreTest {
    private static final String ID = "0a0a0a0a-0000-4000-8000-000000000001";

    @TempDir
    Path scratch;

    Home home;
    UserStore users;

    @BeforeEach
    void open() throws IOException {
        home = new Home(Files.createDirectory(scratch.resolve("home")));
        users = new UserStore(home);
    }

    private User add(String... identities) {
        return users.add(List.of(identities), null, List.of(User.DB_SCOPE));
    }

    @Test
    void anIdentityNamesOneUserInAnyCase() {
        User ann = add("Ann@Example.com", "USERID:Ann7", "oauth:https://id.example|auth0|1");

        assertThat(List.of(
                        " ann@EXAMPLE.com", "userId:Ann7", ann.id().toString().toUpperCase()))
                .allMatch(typed -> users.get().named(typed).equals(ann));
        assertThatThrownBy(() -> users.get().named("userId:ann7")).hasMessageContaining("ann@example.com");
        assertThatThrownBy(() -> add("bob@example.com", "ANN@example.com")).hasMessageContaining("belongs to a user");
        assertThatThrownBy(() -> add("bob")).hasMessageContaining("is not an identity");
        assertThatThrownBy(() -> users.changeIdentities(ann.id(), ann.identities(), List.of()))
                .hasMessageContaining("at least one");
        assertThat(users.get().all()).containsExactly(ann);
    }

    @Test
    void aClaimCannotPoseAsSomebodyElse() {
        assertThat(Identities.ofEmail("userId:ann@example.com")).isEmpty();
        assertThat(Identities.ofEmail("\u212Aim@example.com")).isNotEqualTo(Identities.ofEmail("kim@example.com"));
    }

    @Test
    void aKeyIsStoredAsAHashAndRotationVoidsIt() throws IOException {
        User ann = add("ann@example.com");
        ApiKey first = users.issueKey(ann.id());
        ApiKey second = users.issueKey(ann.id());

        assertThat(second.text().reveal()).matches("rookery_[0-9a-f]{32}_[\\w-]{43}");
        assertThat(ApiKey.parse(second.text().reveal())).contains(second);
        assertThat(List.of(first, second))
                .filteredOn(key -> key.opens(users.get().named("ann@example.com")))
                .containsExactly(second);
        assertThat(second.opens(ann)).isFalse();
        assertThat(Files.readString(home.file("users.json")) + second)
                .doesNotContain(second.text().reveal().substring(41));
    }

    @Test
    void eachUserHasPathsOfTheirOwnAndLearnsNothingOfOthers() throws IOException {
        Home ann = home.ofUser(add("ann@example.com").id());
        Path own = Files.createDirectory(scratch.resolve("ann")).toRealPath();
        Path other = Files.createDirectories(scratch.resolve("bob/present")).getParent();
        Files.createSymbolicLink(own.resolve("link"), other);
        new SettingsStore(ann).allowPath(own);
        new SettingsStore(ann).allowPath(home.folder());
        new SettingsStore(home).allowPath(other);
        new SettingsStore(home.ofUser(add("bob@example.com").id())).allowPath(other);
        PathGuard guard = new PathGuard(ann, new SettingsStore(ann));

        assertThat(guard.check(own.resolve("a.sql"))).isEqualTo(own.resolve("a.sql"));
        assertThat(new SettingsStore(home).get().allowedPaths()).containsExactly(other.toString());
        for (Path refused : List.of(
                other.resolve("present/a.sql"),
                other.resolve("absent/a.sql"),
                own.resolve("link/a.sql"),
                own.resolve("../bob"),
                home.file("users.json"),
                home.file("sandboxes"))) {
            assertThatThrownBy(() -> guard.check(refused))
                    .hasMessage(refused + " is not under an allowed path. Ask the administrator to allow its folder.")
                    .matches(e -> ((RookeryException) e).failure().directory() == null);
        }
    }

    @Test
    void aFileAsAnEditorSavesItIsRead() throws IOException {
        Files.writeString(
                home.file("users.json"),
                "\uFEFF{\"users\": {\r\n\"" + ID + "\": {\"identities\": [\"Ann@example.com\"]}},\r\n\"version\": 1}");

        assertThat(users.get().named("ann@example.com").scopes()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                                         | version
            {"version": 2, "users": {}}                                                | version
            {"version": 1, "users": {"../x": {"identities": ["a@b"]}}}                 | UUID
            {"version": 1, "users": {"ID": {"identities": ["a@b"], "disable": true}}}  | `disable` is not a key
            {"version": 1, "users": {"ID": {"identities": ["a@b", "A@b"]}}}            | given twice
            {"version": 1, "users": {"ID": {"identities": ["a@b"], "allowedPaths": [""]}}} | absolute
            {"version": 1, "users": {"ID": {}}}                                        | at least one identity
            {"version": 1, "users": {"ID": 7}}                                         | users.json cannot be read
            """)
    void aDamagedFileRefusesEverybodyAndIsNotOverwritten(String content, String reason) throws IOException {
        Files.writeString(home.file("users.json"), content.replace("\"ID\"", '"' + ID + '"'));

        assertThatThrownBy(users::get).isInstanceOf(RookeryException.class).hasMessageContaining(reason);
        assertThatThrownBy(() -> add("ann@example.com")).hasMessageContaining(reason);
    }
}
