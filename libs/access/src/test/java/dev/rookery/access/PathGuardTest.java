package dev.rookery.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PathGuardTest {
    @TempDir
    Path top;

    Path allowed;
    Home home;
    SettingsStore settings;
    PathGuard guard;

    @BeforeEach
    void allowOneFolder() throws IOException {
        top = top.toRealPath();
        allowed = Files.createDirectories(top.resolve("a/b"));
        Files.createDirectories(top.resolve("a/bc"));
        home = new Home(allowed.resolve("home"));
        settings = new SettingsStore(home);
        guard = new PathGuard(home, settings);
        settings.allowPath(allowed);
    }

    @Test
    void admitsTheFolderAndWhatIsOrWillBeUnderIt() {
        assertThat(guard.check(allowed)).isEqualTo(allowed);
        assertThat(guard.check(allowed.resolve("new/./deep/../file.sql"))).isEqualTo(allowed.resolve("new/file.sql"));
    }

    @Test
    void comparesWholeComponentsAndNamesTheFix() {
        assertThatThrownBy(() -> guard.check(top.resolve("a/bc/file.sql")))
                .hasMessageContaining("rookery setup --addPaths=" + top.resolve("a/bc"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"../bc", "out/file", "out/../bc", "dangling", "missing/../out/file", "missing/../../bc"})
    void refusesEveryWayOut(String path) throws IOException {
        Files.createSymbolicLink(allowed.resolve("out"), top.resolve("a/bc"));
        Files.createSymbolicLink(allowed.resolve("dangling"), top.resolve("a/bc/not-yet"));

        assertThatThrownBy(() -> guard.check(allowed.resolve(path))).hasMessageContaining("not under an allowed path");
    }

    @Test
    void aLoopOfLinksIsAnError() throws IOException {
        Files.createSymbolicLink(allowed.resolve("loop"), allowed.resolve("loop"));

        assertThatThrownBy(() -> guard.check(allowed.resolve("loop"))).hasMessageContaining("loop");
    }

    @Test
    void theHomeIsOutOfReachButForItsSandboxes() {
        assertThatThrownBy(() -> guard.check(home.file("secret.key"))).hasMessageContaining("inside Rookery's home");
        assertThat(guard.check(home.file("sandboxes/3310"))).isEqualTo(home.file("sandboxes/3310"));
    }

    @Test
    void aRemovalByAnotherProcessBitesAtOnce() {
        guard.check(allowed);
        new SettingsStore(home).removePath(allowed);

        assertThatThrownBy(() -> guard.check(allowed)).hasMessageContaining("not under an allowed path");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"allowedPaths": [           | cannot be read
            {"allowedPath": []}          | `allowedPath` is not a setting
            {"version": 2}               | version 2
            {"audit": {"files": 1}}      | audit.files 2 or more
            {"limits": {"rows": 0}}      | 1 or more
            {"allowedPaths": null}       | cannot be read
            null                         | cannot be read
            """)
    void damagedSettingsRefuseEverythingAndAreNotOverwritten(String content, String reason) throws IOException {
        Files.writeString(home.file("settings.json"), content);

        assertThatThrownBy(() -> guard.check(allowed)).hasMessageContaining(reason);
        assertThatThrownBy(() -> settings.allowPath(top)).hasMessageContaining(reason);
        assertThat(home.file("settings.json")).hasContent(content);
    }

    @Test
    void oneLimitChangesAndTheRestKeepTheirDefaults() throws IOException {
        Files.writeString(home.file("settings.json"), "\uFEFF{\"limits\": {\"rows\": 5}}\r\n");
        settings.allowPath(top);

        assertThat(settings.get().limits().rows()).isEqualTo(5);
        assertThat(settings.get().limits().rowsWithLimit()).isEqualTo(10_000);
    }
}
