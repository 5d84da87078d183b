package dev.rookery.gateway.cli;

import static dev.rookery.gateway.cli.AtTerminal.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
import dev.rookery.access.profile.MaskRules;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileChange;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.access.uri.ConnectionUri;
import dev.rookery.contracts.Json;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import dev.rookery.testing.TestingSsh;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code connections}, {@code ping}, {@code tables} and {@code query}, as a person types them. */
class PeopleCommandsTest {
    private static final TestingServer SERVER = TestingServer.shared(TestingServer.Vendor.MARIADB);
    private static final String URI = SERVER.uri() + "/people";
    private static final String PASSWORD = "--password=" + TestingServer.PASSWORD;

    @TempDir
    Path folder;

    /** For what needs a terminal or standard input. */
    private TestingRookery rookery;

    private InProcess piped;
    private ProfileStore profiles;

    @BeforeAll
    static void fill() {
        SERVER.execute(
                "CREATE DATABASE people",
                "CREATE TABLE people.users (id INT, email TEXT) COMMENT 'Sign-ups'",
                "INSERT INTO people.users VALUES (1, 'ann@example.com'), (2, NULL)",
                "CREATE VIEW people.ids AS SELECT id FROM people.users");
    }

    @BeforeEach
    void emptyHome() {
        rookery = TestingRookery.in(folder.resolve("home")).withVariable("HOME", folder.toString());
        piped = new InProcess(new Home(rookery.home()));
        profiles = new ProfileStore(new Home(rookery.home()));
    }

    @Test
    void aTunnelledProfileIsAddedEditedAndShared() throws IOException {
        try (TestingSsh ssh = new TestingSsh()) {
            Path config = ssh.config("config", "UserKnownHostsFile " + folder.resolve(".ssh/known_hosts"));
            List<String> add = List.of(
                    "connections",
                    "add",
                    "shop",
                    URI.replace("://", "+ssh://") + "?ssh-config-file=" + config,
                    "--ssh-host=bastion",
                    "--sshKey=" + ssh.file("ed25519"),
                    PASSWORD);
            assertThat(piped.run(add.toArray(String[]::new)).err()).contains("is unknown", "Nothing was stored");

            assertThat(AtTerminal.succeed(rookery, add, answer("gave you: ", "yes")))
                    .contains("SHA256:", "Stored shop");

            assertThat(ssh.forwardsTo(SERVER.port())).isPositive();
        }
        assertThat(piped.run("connections", "edit", "shop", "--noSsh", "--keepPassword", "--dbUser=nobody")
                        .err())
                .contains("Access denied");
        piped.succeed(
                "connections",
                "edit",
                "shop",
                "--noSsh",
                "--keepPassword",
                "--name=main",
                "--env=staging",
                "--readOnly");
        assertThat(piped.succeed("connections", "list", "--format=csv").lines())
                .containsExactly(
                        "name,env,engine,uri,read_only,masked,tunnelled",
                        "main,staging,mariadb," + URI + ",true,false,false");
        Path team = Files.writeString(folder.resolve("team.yaml"), piped.succeed("connections", "export"));
        assertThat(team).content().doesNotContain("password", "enc:");

        Profile before = profiles.allowList().find("main");
        piped.succeed("connections", "remove", "main");
        Files.writeString(team, Files.readString(team) + "- {name: broken}\n- {name: other, url: 'sqlite:///a.db'}\n");
        String screen = AtTerminal.succeed(
                rookery,
                List.of("connections", "import", "yaml", "--file", team.toString()),
                answer("or all: ", "1"),
                answer("/people: ", TestingServer.PASSWORD));
        assertThat(screen).contains("Skipped broken").doesNotContain(TestingServer.PASSWORD);
        assertThat(profiles.allowList().profiles())
                .singleElement()
                .satisfies(again -> assertThat(profiles.endpoint(again)).isEqualTo(profiles.endpoint(before)));

        TestingRookery.Finished again = piped.run("connections", "import", "yaml", "--all", "--file", team.toString());
        assertThat(again.err()).contains("Skipped main: a profile has that name");
        assertThat(again.out()).contains("Stored other", "production");
    }

    @Test
    void anEditLiftsNoSafeguardThatItDoesNotName() {
        piped.succeed("connections", "add", "live", URI, "--mask=email,phone", "--maskStrict", PASSWORD, "--noVerify");
        piped.succeed("connections", "add", "other", URI + "2", PASSWORD, "--noVerify");

        assertThat(piped.succeed("connections", "edit", "live", "--env=staging", "--mask=email"))
                .contains("leave out phone", "(staging, read-only, masked)");
        assertThat(profiles.allowList().find("live").mask()).isEqualTo(MaskRules.of(List.of("email"), true));
        assertThat(piped.run("connections", "edit", "other", "--uri=" + URI).err())
                .contains("`live` has that URI already");

        assertThat(piped.succeed("connections", "edit", "live", "--maskStrict=false", "--readOnly=false"))
                .contains("(staging, read-write, masked)");
        assertThat(profiles.allowList().find("live").mask()).isEqualTo(MaskRules.of(List.of("email"), false));
    }

    @Test
    void aStoredPasswordTakesNoOtherWayUnasked() {
        String secured = URI + "?ssl-mode=REQUIRED";
        piped.succeed("connections", "add", "live", secured, PASSWORD, "--noVerify");
        Profile before = profiles.allowList().find("live");

        for (String move :
                List.of("--uri=" + URI, "--uri=" + secured.replace("127.0.0.1", "localhost"), "--sshHost=127.0.0.1")) {
            assertThat(piped.run("connections", "edit", "live", move, "--noVerify")
                            .err())
                    .contains("it was not sent", "--keepPassword");
        }
        assertThat(profiles.allowList().profiles()).containsExactly(before);

        piped.succeed("connections", "edit", "live", "--uri=" + secured.replace("people", "more"), "--noVerify");
        piped.succeed("connections", "edit", "live", "--uri=" + URI, "--keepPassword");
    }

    @Test
    void protectedValuesAreClearOnlyWhereAPersonMaySeeThem() throws IOException {
        String sql = "SELECT email AS e FROM users";
        piped.succeed("connections", "add", "live", URI, "--mask=email", PASSWORD, "--noVerify");

        assertThat(AtTerminal.succeed(rookery, List.of("query", sql))).contains("a***@example.com", "Masked: e");
        assertThat(piped.run("query", sql, "--raw"))
                .matches(run -> run.exitCode() == 1 && run.out().isEmpty());
        assertThat(AtTerminal.run(rookery, List.of("query", sql, "--raw"), answer("go on: ", "yes"))
                        .out())
                .contains("Nothing was run");
        assertThat(AtTerminal.succeed(rookery, List.of("query", sql, "--raw"), answer("go on: ", "live")))
                .contains("ann@");

        piped.succeed("connections", "edit", "live", "--env=staging");
        assertThat(AtTerminal.succeed(rookery, List.of("query", sql))).contains("ann@");
        assertThat(AtTerminal.succeed(rookery, List.of("query", sql, "--mask"))).contains("a***@");
        assertThat(piped.succeed("query", sql)).contains("a***@");
    }

    @Test
    void rowsGoToStandardOutputAndAllElseToStandardError() {
        profiles.put(
                new ProfileChange(ConnectionUri.parse(URI), new Secret(TestingServer.PASSWORD), "main", null, null));

        assertThat(piped.succeed("tables", "--format=md").lines().skip(2))
                .containsExactly("|users|table|Sign-ups|", "|ids|view||");
        assertThat(piped.succeed("query", "SELECT * FROM users WHERE id = ?", "--param=2"))
                .isEqualTo("""
                +----+-------+
                | id | email |
                +----+-------+
                |  2 | NULL  |
                +----+-------+
                """);
        TestingRookery.Finished many =
                piped.run("query", "main", "SELECT seq FROM seq_1_to_50000", "--format=csv", "--limit=20000");
        assertThat(many.out().lines()).hasSize(20_001).endsWith("20000");
        assertThat(many.err()).contains("more rows");
        assertThat(piped.succeed("query", "SELECT 1 AS a, 1e20 AS b, NULL AS truncated", "--format=json"))
                .contains("\"rows\":[{\"a\":1,\"b\":1.0E20,\"truncated\":null}]");
        assertThat(piped.succeed("query", "SELECT REPEAT('x', 999999) AS v FROM seq_1_to_68", "--format=csv")
                        .length())
                .isEqualTo(3 + 68 * 1_000_001)
                .isGreaterThan(Json.MAX_MESSAGE_BYTES);

        TestingRookery.Finished script = TestingRookery.finish(
                rookery.process("query", "main"),
                "\uFEFFCREATE TEMPORARY TABLE t (a INT);\r\nINSERT INTO t VALUES (1), (2);\r\nSELECT nothing;\r\nDROP TABLE users;");
        assertThat(script.out()).isEqualTo("Query OK, 0 rows affected\nQuery OK, 2 rows affected\n");
        assertThat(script.err()).contains("line 3", "nothing");
        assertThat(script.exitCode()).isEqualTo(1);
        assertThat(SERVER.value("SELECT COUNT(*) FROM people.users")).isEqualTo("2");
    }
}
