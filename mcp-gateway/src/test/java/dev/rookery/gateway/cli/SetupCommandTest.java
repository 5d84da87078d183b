package dev.rookery.gateway.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rookery.contracts.Json;
import dev.rookery.testing.TestingRookery;
import dev.rookery.testing.TestingServer;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class SetupCommandTest {
    private final TestingServer server = TestingServer.shared(TestingServer.Vendor.MARIADB);

    @TempDir
    Path folder;

    TestingRookery rookery;

    @BeforeEach
    void emptyHome() {
        rookery = TestingRookery.launcher(folder.resolve("home"));
    }

    private JsonNode shown() {
        return Json.MAPPER.readTree(rookery.succeed("setup", "--show", "--json"));
    }

    @Test
    void eachWayToGiveAPasswordLogsInAndLeavesNoTrace() throws IOException {
        String add = "--add-connection=" + server.uri();
        String inUri = "--addConnection="
                + server.uri().replace("@", ":" + URLEncoder.encode(TestingServer.PASSWORD, UTF_8) + "@");

        String said = rookery.succeed("setup", inUri)
                + rookery.withVariable("PW", TestingServer.PASSWORD).succeed("setup", add, "--password_env", "PW")
                + TestingRookery.finish(
                                rookery.process("setup", add, "--passwordStdin"),
                                TestingServer.PASSWORD + "\r\nignored")
                        .out();

        assertThat(said.lines()).hasSize(3).containsOnly("Stored " + server.uri() + " (development, read-write)");
        assertThat(shown().get("connections")).hasSize(1);
        assertThat(rookery.home().resolve("connections.yaml")).content().doesNotContain("s3cret");
    }

    @Test
    void productionIsReadOnlyUnlessToldOtherwise() {
        rookery.succeed(
                "setup", "--addConnection=a@h", "--noVerify", "--password=", "--env=PRODUCTION", "--connectionName=a");
        rookery.succeed(
                "setup",
                "--addConnection=b@h",
                "--noVerify",
                "--password=",
                "--env=production",
                "--readOnly=false",
                "--connectionName=b");
        rookery.succeed(
                "setup", "--addConnection=c@h", "--noVerify", "--password=", "--readOnly", "--connectionName=c");

        assertThat(shown().get("connections").findValuesAsString("read_only")).containsExactly("true", "false", "true");
        rookery.succeed("setup", "--deleteConnections=a,mysql://b@H:3306");
        assertThat(rookery.run("setup", "--deleteConnections=a").err()).contains("[c]");
    }

    @Test
    void theFirstFailureStopsTheRunAndEarlierStepsStand() throws IOException {
        Path first = Files.createDirectory(folder.resolve("first"));

        TestingRookery.Finished run = rookery.withVariable("HOME", folder.toString())
                .run("setup", "--addPaths=~/first," + first + "/,~/missing,~");

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).contains("Allowed " + first);
        assertThat(run.err()).contains("missing is not an existing folder");
        assertThat(shown().get("allowed_paths")).extracting(JsonNode::asString).containsExactly(first.toString());
        assertThat(rookery.run("setup", "--deletePaths=" + folder).err())
                .contains("not an allowed path", first.toString());
        rookery.succeed("setup", "--deletePaths=" + first);
        assertThat(shown().get("allowed_paths")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            setup                                                        | needs a terminal
            setup --addConnection=$ --password=hunter2                   | Access denied
            setup --addConnection=$ --pasword hunter2                    | --pasword
            setup --addConnection=$ --pasword=hunter2                    | --pasword
            setup --addConnection=$ --nonInteractive                     | No password
            setup --addConnection=$ --passwordEnv=NOT_SET                | NOT_SET is not set
            setup --addConnection=u:hunter2@h --password=x               | more than once
            setup --addConnection=u:hunter2@h --addConnection=v:hunter2@h | only once
            setup --addConnection=u:hunter2@h --noVerify --mask=,        | names no column
            setup --addConnection=u:hunter2@h --mask --env=development   | never masked
            setup --addConnection=sqlite+ssh://u:hunter2@h --noVerify    | SSH
            setup --readOnly                                             | go with --addConnection
            setup --show --addPaths=.                                    | cannot go with changes
            setup --addPaths=                                            | empty
            setup --toolNameSeparator=:                                  | _ . or -
            client-config emacs                                          | claude-code
            """)
    void badInputIsNamedAndStoresNothing(String command, String reason) {
        TestingRookery.Finished run =
                rookery.run(command.replace("$", server.uri()).split(" "));

        assertThat(run.exitCode()).isNotZero();
        assertThat(run.err()).contains(reason).doesNotContain("hunter2", "\tat ");
        assertThat(rookery.home().resolve("connections.yaml")).doesNotExist();
        assertThat(rookery.home().resolve("settings.json")).doesNotExist();
    }

    @Test
    void theMenuWorksAtATerminalAndHidesThePassword() throws IOException {
        String[][] dialogue = {
            {"Choice: ", "1"},
            {"file.db): ", server.uri()},
            {"Password for " + server.uri() + ": ", TestingServer.PASSWORD},
            {"default): ", "main"},
            {"default): ", "staging"},
            {"default): ", "y"},
            {"default,iban (Enter for the default): ", ""},
            {"Choice: ", "3"},
            {"Folder: ", folder + "/missing"},
            {"Choice: ", "q"}
        };

        String screen = AtTerminal.succeed(rookery, List.of("setup"), dialogue);

        assertThat(screen)
                .contains(
                        "main = " + server.uri() + " (staging, read-only, masked)", "*token*", "not an existing folder")
                .doesNotContain(TestingServer.PASSWORD);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            claude-code | /mcpServers/rookery/headers | /mcpServers/rookery/args/0
            cursor      | /mcpServers/rookery/headers | /mcpServers/rookery/args/0
            vscode      | /servers/rookery/headers    | /servers/rookery/args/0
            opencode    | /mcp/rookery/headers        | /mcp/rookery/command/1
            """)
    void aClientsConfigurationHoldsTheTokenOrTheCommand(String client, String headers, String firstArgument)
            throws IOException {
        JsonNode http = Json.MAPPER.readTree(rookery.succeed("client-config", client));
        JsonNode stdio = Json.MAPPER.readTree(rookery.succeed("client-config", client, "--transport=stdio"));

        assertThat(http.at(headers + "/Authorization").asString())
                .isEqualTo("Bearer "
                        + Files.readString(rookery.home().resolve("http.token")).strip());
        assertThat(http.findValuesAsString("url")).containsExactly("http://127.0.0.1:8080/mcp");
        assertThat(stdio.at(firstArgument).asString()).isEqualTo("start-server");
    }

    @Test
    void codexGetsTomlAndClaudeDesktopACommand() {
        assertThat(rookery.succeed("client-config", "codex", "--port=9000"))
                .startsWith(
                        "[mcp_servers.rookery]\nurl = \"http://127.0.0.1:9000/mcp\"\nhttp_headers = { Authorization = \"Bearer ");
        assertThat(Json.MAPPER
                        .readTree(rookery.succeed("client-config", "claude-desktop"))
                        .at("/mcpServers/rookery/command")
                        .asString())
                .isEqualTo(rookery.command().getFirst());
    }
}
