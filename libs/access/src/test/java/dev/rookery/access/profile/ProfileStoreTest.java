package dev.rookery.access.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.uri.ConnectionUri;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileStoreTest {
    private static final ConnectionUri SHOP = ConnectionUri.parse("app@db.example/shop");

    Home home;
    ProfileStore store;

    @BeforeEach
    void emptyHome(@TempDir Path folder) {
        home = new Home(folder.resolve("home"));
        store = new ProfileStore(home);
    }

    @Test
    void aPasswordIsStoredEncryptedInPrivateFiles() throws IOException {
        Profile profile = store.put(change(SHOP, "hunter2 é"));

        assertThat(store.endpoint(store.allowList().find("mysql://app:other@DB.example:3306/shop/")))
                .isEqualTo(new Endpoint(SHOP, new Secret("hunter2 é"), false));
        assertThat(profile.env()).isEqualTo(Environment.DEVELOPMENT);
        assertThat(yaml()).doesNotContain("hunter2");
        assertThat(mode(home.folder())).isEqualTo("rwx------");
        assertThat(mode(home.file("connections.yaml"))).isEqualTo("rw-------");
        assertThat(mode(home.file("secret.key"))).isEqualTo("rw-------");
    }

    @Test
    void addingAgainReplacesThePasswordAndKeepsTheSafetySettings() {
        store.put(new ProfileChange(SHOP, new Secret("old"), "shop", Environment.STAGING, true));
        store.put(change(SHOP, "new"));

        assertThat(store.allowList().profiles()).singleElement().satisfies(profile -> {
            assertThat(profile.name()).isEqualTo("shop");
            assertThat(profile.env()).isEqualTo(Environment.STAGING);
            assertThat(store.endpoint(profile)).isEqualTo(new Endpoint(SHOP, new Secret("new"), true));
        });
    }

    @Test
    void storingThePasswordOfASkippedProfileRepairsItAndKeepsItReadOnly() throws IOException {
        home.write(
                "connections.yaml", "connections: [{name: live, url: 'app:hunter2@db.example/shop'}]".getBytes(UTF_8));

        store.put(change(SHOP, "hunter2"));

        assertThat(store.allowList().profiles())
                .singleElement()
                .matches(profile -> profile.name().equals("live") && profile.readOnly());
        assertThat(yaml()).doesNotContain("hunter2");
    }

    @Test
    void anEmptyListWithARemarkTakesItsFirstProfile() {
        home.write("connections.yaml", "connections: [] # none yet\n".getBytes(UTF_8));

        assertThat(store.put(change(SHOP, ""))).isEqualTo(store.allowList().find(null));
    }

    @Test
    void aNameIsNeverTakenFromAnotherProfile() {
        store.put(new ProfileChange(SHOP, Secret.EMPTY, "main", null, null));

        assertThatThrownBy(() ->
                        store.put(new ProfileChange(ConnectionUri.parse("x@y"), Secret.EMPTY, "main", null, null)))
                .hasMessageContaining("Another profile is named `main`");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "app@db.example",
                "app@db.example/other",
                "App@db.example/shop",
                "app@db.example/shop?ssl=false",
                "x:y"
            })
    void anyOtherTargetIsRefused(String uri) {
        store.put(change(SHOP, ""));

        assertThatThrownBy(() -> store.allowList().find(uri))
                .hasMessageContainingAll("not a configured connection", "db.list_connections", "rookery setup");
    }

    @Test
    void aHandWrittenFileKeepsItsCommentsAndBrokenEntriesThroughAWrite() throws IOException {
        home.write(
                "connections.yaml", "\uFEFF".concat("""
                # the team's databases
                version: 1
                connections:
                  # careful
                  - name: "live"
                    db: {host: DB.example, port: "3307", user: 007, database: shop, driver: cli}
                  - name: typo
                    env: development # for now
                    url: app@h
                    readonly: true
                """).replace("\n", "\r\n").getBytes(UTF_8));

        store.put(change(SHOP, "pw"));

        assertThat(yaml()).contains("# the team's databases", "# careful", "# for now", "readonly: true");
        Profile live = store.allowList().find("live");
        assertThat(live.uri()).hasToString("mariadb://007@db.example:3307/shop");
        assertThat(live.readOnly()).isTrue();
        assertThatThrownBy(() -> store.allowList().find("typo")).hasMessageContaining("the key `readonly`");
        assertThat(store.remove("typo")).isEqualTo("typo");
        assertThat(store.allowList().skipped()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            password: hunter2             | not encrypted
            password: 'enc:v1:AAAA'       | secret.key
            """)
    void whatCannotBeHonouredIsRefused(String setting, String reason) {
        home.write("connections.yaml", ("connections: [{name: p, url: u@h, " + setting + "}]").getBytes(UTF_8));

        assertThatThrownBy(() -> store.endpoint(store.allowList().find("p")))
                .hasMessageContaining(reason)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aPasswordUnderAnotherKeyIsAnErrorNotGarbage() throws IOException {
        Profile profile = store.put(change(SHOP, "pw"));
        Files.writeString(home.file("secret.key"), Secret.random().reveal());

        assertThatThrownBy(() -> store.endpoint(profile)).hasMessageContaining("another secret.key");
    }

    @Test
    void aDamagedFileRefusesEverythingAndQuotesNothing() {
        store.put(change(SHOP, "pw"));
        store.allowList();
        home.write("connections.yaml", "connections:\n  - password: hunter2: x\n".getBytes(UTF_8));

        assertThatThrownBy(store::allowList).hasMessageContaining("line 2").hasMessageNotContaining("hunter2");
    }

    @Test
    void writersAtOnceLoseNothing() {
        IntStream.range(0, 16)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> new ProfileStore(home).put(change(ConnectionUri.parse("u@host" + i), "pw" + i)),
                        Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(store.allowList().profiles())
                .hasSize(16)
                .allSatisfy(profile -> assertThat(profile.name())
                        .contains("host"
                                + store.endpoint(profile).password().reveal().substring(2) + ":"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "true", "123", "a: b", "# x", "é 'q'", "~"})
    void anyNameStaysText(String name) {
        store.put(new ProfileChange(SHOP, Secret.EMPTY, name, null, null));

        assertThat(store.allowList().find(name).uri()).isEqualTo(SHOP);
    }

    private static ProfileChange change(ConnectionUri uri, String password) {
        return new ProfileChange(uri, new Secret(password), null, null, null);
    }

    private String yaml() throws IOException {
        return Files.readString(home.file("connections.yaml"));
    }

    private static String mode(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }
}
