package dev.rookery.gateway.cli;

import static dev.rookery.gateway.cli.AtTerminal.answer;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.testing.RunningProgram;
import dev.rookery.testing.StdioClient;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With GNOME Keyring as the Secret Service, on a bus of the test's own. */
class MasterPasswordTest {
    private static final String VARIABLE = "ROOKERY_MASTER_PASSWORD";
    private static final String MASTER = "corréct horse";

    @TempDir
    Path folder;

    @Test
    @SuppressWarnings("try")
    void theServerTakesItFromTheVariableOrTheStoreAndNeverAsks() throws IOException {
        TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);
        TestingRookery rookery = TestingRookery.in(folder.resolve("home"))
                .withVariable("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + folder.resolve("bus"))
                .withVariable("HOME", folder.toString())
                .withVariable("XDG_DATA_HOME", folder.toString())
                .withVariable("XDG_RUNTIME_DIR", folder.toString());
        new ProfileStore(new Home(rookery.home()))
                .put(new ProfileChange(
                        ConnectionUri.parse(server.uri()), new Secret(TestingServer.PASSWORD), "main", null, null));
        String bareKey = Files.readString(rookery.home().resolve("secret.key")).strip();

        try (RunningProgram bus = bus(rookery);
                RunningProgram keyring = keyring(rookery);
                StdioClient agent = rookery.stdio()) {
            rookery.withVariable(VARIABLE, MASTER).succeed("setup", "--masterPassword");
            assertThat(rookery.home().resolve("secret.key")).content().doesNotContain(bareKey);
            assertThat(agent.call("db.list_connections").text()).contains("main");
            assertThat(agent.call("db.connect").error()).contains(VARIABLE, "OS credential store");

            String screen = AtTerminal.succeed(
                    rookery,
                    List.of("ping"),
                    answer("Master password: ", "guess"),
                    answer("wrong. Master password: ", MASTER));
            assertThat(screen)
                    .contains("Saved it in the OS credential store", "main: mariadb")
                    .doesNotContain("horse");
            agent.call("db.connect").ok();
            assertThat(agent.log()).doesNotContain("horse");

            assertThat(rookery.withVariable(VARIABLE, "stale").run("ping").err())
                    .as("the variable outranks the store")
                    .contains("in " + VARIABLE + " is wrong");
            assertThat(rookery.succeed("setup", "--removeMasterPassword"))
                    .contains("also from the OS credential store");
        }
        assertThat(rookery.home().resolve("secret.key")).hasContent(bareKey);
        TestingRookery.Finished asArgument = rookery.run("setup", "--masterPassword=hunter2");
        assertThat(asArgument.exitCode()).isNotZero();
        assertThat(asArgument.err()).doesNotContain("hunter2");
    }

    private RunningProgram bus(TestingRookery rookery) throws IOException {
        // It knows no services, so it starts none.
        Path config = Files.writeString(folder.resolve("bus.conf"), """
                <busconfig><type>session</type><listen>unix:path=%s</listen>
                <policy context="default"><allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy>
                </busconfig>""".formatted(folder.resolve("bus")));
        RunningProgram bus =
                new RunningProgram(rookery.process().command("dbus-daemon", "--nofork", "--config-file=" + config));
        await().pollInterval(Duration.ofMillis(10)).until(() -> Files.exists(folder.resolve("bus")));
        return bus;
    }

    private RunningProgram keyring(TestingRookery rookery) throws IOException {
        RunningProgram keyring = new RunningProgram(
                rookery.process().command("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets"));
        try (OutputStream input = keyring.process().getOutputStream()) {
            input.write("login".getBytes(UTF_8));
        }
        await().pollInterval(Duration.ofMillis(10)).until(() -> Files.exists(folder.resolve("keyrings/login.keyring")));
        return keyring;
    }
}
