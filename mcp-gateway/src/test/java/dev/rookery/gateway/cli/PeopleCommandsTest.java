package dev.rookery.gateway.cli;

import static dev.rookery.gateway.cli.AtTerminal.answer;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.access.Home;
import dev.rookery.access.Secret;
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

    @TempDir
    Path folder;

    private TestingRookery rookery;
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
        rookery = TestingRookery.in(folder.resolve("home"))
                .withVariable("HOME", folder.toString())
                .withVariable("PW", TestingServer.PASSWORD);
        profiles = new ProfileStore(new Home(rookery.home()));
    }

    @Test
    void aTunnelledProfileIsAddedEditedAndShared() throws IOException {
        try (TestingSsh ssh = new TestingSsh()) {
            Files.copy(
                    ssh.config("config", "UserKnownHostsFile ~/.ssh/known_hosts"),
                    Files.createDirectory(folder.resolve(".ssh")).resolve("config"));
            List<String> add = List.of(
                    "connections",
                    "add",
                    "shop",
                    URI,
                    "--ssh-host=bastion",
                    "--sshKey=" + ssh.file("ed25519"),
                    "--passwordEnv=PW");
            assertThat(rookery.run(add.toArray(String[]::new)).err()).contains("is unknown", "Nothing was stored");

            assertThat(AtTerminal.succeed(rookery, add, answer("gave you: ", "yes")))
                    .contains("SHA256:", "Stored shop");

            assertThat(ssh.forwardsTo(SERVER.port())).isPositive();
        }
        assertThat(rookery.run("connections", "edit", "shop", "--noSsh", "--dbUser=nobody")
                        .err())
                .contains("Access denied");
        rookery.succeed("connections", "edit", "shop", "--noSsh", "--name=main", "--env=staging", "--readOnly");
        assertThat(rookery.succeed("connections", "list", "--format=csv").lines())
                .containsExactly(
                        "name,env,engine,uri,read_only,masked,tunnelled",
                        "main,staging,mariadb," + URI + ",true,false,false");
        Path team = Files.writeString(folder.resolve("team.yaml"), rookery.succeed("connections", "export"));
        assertThat(team).content().doesNotContain("password", "enc:");

        Profile before = profiles.allowList().find("main");
        rookery.succeed("connections", "remove", "main");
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

        TestingRookery.Finished again =
                rookery.run("connections", "import", "yaml", "--all", "--file", team.toString());
        assertThat(again.err()).contains("Skipped main: a profile has that name");
        assertThat(again.out()).contains("Stored other", "production");
    }

    @Test
    void protectedValuesAreClearOnlyWhereAPersonMaySeeThem() throws IOException {
        String sql = "SELECT email AS e FROM users";
        rookery.succeed("connections", "add", "live", URI, "--mask=email", "--passwordEnv=PW", "--noVerify");

        assertThat(AtTerminal.succeed(rookery, List.of("query", sql))).contains("a***@example.com", "Masked: e");
        assertThat(rookery.run("query", sql, "--raw"))
                .matches(piped -> piped.exitCode() == 1 && piped.out().isEmpty());
        assertThat(AtTerminal.run(rookery, List.of("query", sql, "--raw"), answer("go on: ", "yes"))
                        .out())
                .contains("Nothing was run");
        assertThat(AtTerminal.succeed(rookery, List.of("query", sql, "--raw"), answer("go on: ", "live")))
                .contains("ann@");

        rookery.succeed("connections", "edit", "live", "--env=staging");
        assertThat(AtTerminal.succeed(rookery, List.of("query", sql))).contains("ann@");
        assertThat(AtTerminal.succeed(rookery, List.of("query", sql, "--mask"))).contains("a***@");
        assertThat(rookery.succeed("query", sql)).contains("a***@");
    }

    @Test
    void rowsGoToStandardOutputAndAllElseToStandardError() {
        profiles.put(
                new ProfileChange(ConnectionUri.parse(URI), new Secret(TestingServer.PASSWORD), "main", null, null));

        assertThat(rookery.succeed("tables", "--format=md").lines().skip(2))
                .containsExactly("|users|table|Sign-ups|", "|ids|view||");
        assertThat(rookery.succeed("query", "SELECT * FROM users WHERE id = ?", "--param=2"))
                .isEqualTo("""
                +----+-------+
                | id | email |
                +----+-------+
                |  2 | NULL  |
                +----+-------+
                """);
        TestingRookery.Finished many =
                rookery.run("query", "main", "SELECT seq FROM seq_1_to_50000", "--format=csv", "--limit=20000");
        assertThat(many.out().lines()).hasSize(20_001).endsWith("20000");
        assertThat(many.err()).contains("more rows");
        assertThat(Json.MAPPER
                        .readTree(rookery.succeed("query", "SELECT 1 AS a, NULL AS truncated", "--format=json"))
                        .at("/result_sets/0/rows"))
                .hasToString("[{\"a\":1,\"truncated\":null}]");

        TestingRookery.Finished script = TestingRookery.finish(
                rookery.process("query", "main"),
                "\uFEFFCREATE TEMPORARY TABLE t (a INT);\r\nINSERT INTO t VALUES (1), (2);\r\nSELECT nothing;\r\nDROP TABLE users;");
        assertThat(script.out()).isEqualTo("Query OK, 0 rows affected\nQuery OK, 2 rows affected\n");
        assertThat(script.err()).contains("line 3", "nothing");
        assertThat(script.exitCode()).isEqualTo(1);
        assertThat(SERVER.value("SELECT COUNT(*) FROM people.users")).isEqualTo("2");
    }
}
