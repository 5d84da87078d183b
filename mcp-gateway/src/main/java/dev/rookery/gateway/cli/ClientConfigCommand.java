package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.gateway.http.HttpSettings;
import dev.rookery.gateway.http.HttpTransport;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Prints the configuration alone on standard output, so that it can be redirected, and where it goes on standard error. */
@Command(description = "Prints the configuration that connects an agent to Rookery.")
final class ClientConfigCommand implements Runnable {
    private static final String KEY_PLACEHOLDER = "API_KEY";

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "CLIENT", description = "claude-code, claude-desktop, cursor, vscode, codex or opencode.")
    private String client = "";

    @Option(
            names = "--transport",
            paramLabel = "NAME",
            converter = Transport.Converter.class,
            description = "streamable-http (default) for a running server, or stdio to have the agent start its own.")
    private @Nullable Transport transport;

    @Option(
            names = {"--url", "--publicUrl"},
            paramLabel = "URL",
            description = "HTTP: the server's endpoint, if not on this machine's --port.")
    private @Nullable URI url;

    @Option(names = "--port", paramLabel = "N", description = "HTTP: the server's port. Default: 8080.")
    private int port = HttpSettings.DEFAULT_PORT;

    @Option(names = "--demo", description = "stdio: starts the server with the demo database.")
    private boolean demo;

    @Override
    public void run() {
        McpClientApp app = app();
        boolean stdioOnly = app == McpClientApp.CLAUDE_DESKTOP;
        Usage.require(
                !stdioOnly || transport != Transport.STREAMABLE_HTTP,
                "Claude Desktop's configuration file takes stdio servers only.",
                "Leave --transport out.");
        Home home = Home.fromEnvironment();
        boolean stdio = stdioOnly || transport == Transport.STDIO;
        Settings settings = new SettingsStore(home).get();
        Usage.require(
                !stdio || !settings.multiTenant(),
                "Multi-tenant mode serves HTTP only.",
                "Choose a client and a transport that speak it.");
        Usage.require(
                stdio || !demo,
                "--demo belongs to the running server.",
                "Pass it to start-server, or add --transport=stdio here.");
        spec.commandLine().getOut().println(app.configuration(stdio ? spawn(home) : http(home, settings)));
        spec.commandLine()
                .getErr()
                .printf(
                        "Merge this into %s.%s%n",
                        app.file(),
                        stdio
                                ? ""
                                : settings.multiTenant()
                                        ? " Put the user's key in place of " + KEY_PLACEHOLDER
                                                + ", and keep it out of version control."
                                        : " It holds the token, so keep it out of version control.");
    }

    private McpClientApp app() {
        List<String> labels =
                Stream.of(McpClientApp.values()).map(McpClientApp::label).toList();
        return Stream.of(McpClientApp.values())
                .filter(app -> app.label().replace("-", "").equalsIgnoreCase(client.replaceAll("[-_ ]", "")))
                .findFirst()
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "`" + client + "` is not a known client.",
                        "Give one of " + String.join(", ", labels) + "."));
    }

    private McpClientApp.Route spawn(Home home) {
        List<String> arguments = new ArrayList<>(List.of("start-server", "--transport=stdio"));
        if (demo) {
            arguments.add("--demo");
        }
        // Agents start servers with a bare environment, so the home and the JDK are spelt out.
        return new McpClientApp.Route.Spawn(
                System.getProperty("rookery.launcher", "rookery"),
                arguments,
                new TreeMap<>(
                        Map.of(Home.VARIABLE, home.folder().toString(), "JAVA_HOME", System.getProperty("java.home"))));
    }

    private McpClientApp.Route http(Home home, Settings settings) {
        if (url != null) {
            Usage.hostOf("--url", url);
        }
        String token = settings.multiTenant()
                ? KEY_PLACEHOLDER
                : home.token(HttpSettings.TOKEN_FILE).reveal();
        return new McpClientApp.Route.Http(
                url == null ? HttpTransport.url(false, HttpSettings.DEFAULT_HOST, port) : url.toString(),
                Map.of("Authorization", "Bearer " + token));
    }
}
