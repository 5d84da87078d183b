package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.Settings;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.users.OAuthSettings;
import dev.rookery.access.users.UserStore;
import dev.rookery.db.DbTools;
import dev.rookery.gateway.Gateway;
import dev.rookery.gateway.http.HttpSettings;
import dev.rookery.gateway.http.HttpTransport;
import dev.rookery.gateway.stdio.StdioTransport;
import dev.rookery.processes.HeapTrim;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs the gateway until its client leaves or the process is told to end. */
@Command(description = "Serves MCP, on stdio or over HTTP.")
final class StartServerCommand implements Callable<Integer> {
    private static final Logger LOG = Logger.getLogger(StartServerCommand.class.getName());

    @Option(
            names = "--transport",
            paramLabel = "NAME",
            converter = Transport.Converter.class,
            description = "streamable-http (default) or stdio.")
    private Transport transport = Transport.STREAMABLE_HTTP;

    @Option(names = "--demo", description = "Adds a small read-only SQLite database as the connection `demo`.")
    private boolean demo;

    @Option(
            names = "--functionGroups",
            paramLabel = "GROUP",
            split = "\\s*,\\s*",
            splitSynopsisLabel = ",",
            description = "The groups of tools to serve. Default: all.")
    private @Nullable List<String> groups;

    @Option(
            names = "--toolNameSeparator",
            paramLabel = "CHAR",
            description = "_ . or - in listed tool names. Default: as set up, else _.")
    private @Nullable String separator;

    @Option(
            names = "--maxConnections",
            paramLabel = "N",
            description = "Open database connections in all. Default: 64.")
    private int maxConnections = Gateway.Options.DEFAULT.maxConnections();

    @Option(names = "--host", paramLabel = "ADDRESS", description = "HTTP: where to listen. Default: 127.0.0.1.")
    private String host = HttpSettings.DEFAULT_HOST;

    @Option(names = "--port", paramLabel = "N", description = "HTTP: the port; 0 takes a free one. Default: 8080.")
    private int port = HttpSettings.DEFAULT_PORT;

    @Option(names = "--noAuth", description = "HTTP: asks for no token. Only on loopback.")
    private boolean noAuth;

    @Option(names = "--sslCertfile", paramLabel = "PEM", description = "HTTP: the TLS certificate chain.")
    private @Nullable Path certificateFile;

    @Option(names = "--sslKeyfile", paramLabel = "PEM", description = "HTTP: its private key.")
    private @Nullable Path keyFile;

    @Option(
            names = "--allowedHosts",
            paramLabel = "NAME",
            split = ",",
            description = "HTTP: more names to accept in Host and Origin.")
    private List<String> allowedHosts = new ArrayList<>();

    @Option(
            names = "--trustedProxies",
            paramLabel = "CIDR",
            split = ",",
            description = "HTTP: proxies whose X-Forwarded-For is believed.")
    private List<String> trustedProxies = new ArrayList<>();

    @Option(names = "--publicUrl", paramLabel = "URL", description = "HTTP: the URL that clients use behind a proxy.")
    private @Nullable URI publicUrl;

    @Override
    public Integer call() throws InterruptedException {
        Usage.requireSeparator(separator);
        Usage.require(maxConnections >= 1, "--maxConnections must be 1 or more.", "Correct it.");
        // Nothing but the transport may write to standard output.
        System.setOut(System.err);
        Home home = Home.fromEnvironment();
        Settings settings = new SettingsStore(home).get();
        if (settings.multiTenant()) {
            checkForTenants(home, settings);
        }
        Gateway gateway = new Gateway(home, new Gateway.Options(groups, separator, maxConnections, demo));
        HeapTrim.above(128);
        Runtime.getRuntime().addShutdownHook(new Thread(gateway::close));
        switch (transport) {
            case STDIO ->
                new StdioTransport(
                                gateway.router(),
                                new FileInputStream(FileDescriptor.in),
                                new FileOutputStream(FileDescriptor.out))
                        .serve();
            case STREAMABLE_HTTP -> serveHttp(gateway, home, settings);
        }
        return 0;
    }

    private void checkForTenants(Home home, Settings settings) {
        String otherwise = ", or turn the mode off with `rookery setup --multiTenant=false`.";
        Usage.require(
                transport == Transport.STREAMABLE_HTTP,
                "Multi-tenant mode serves HTTP only.",
                "Leave --transport out" + otherwise);
        Usage.require(
                groups == null || groups.stream().allMatch(DbTools.GROUP::equals),
                "Multi-tenant mode serves the group db only.",
                "Leave --functionGroups out" + otherwise);
        Usage.require(
                !noAuth && !demo,
                "In multi-tenant mode every caller signs in and nothing is shared.",
                "Leave --noAuth and --demo out" + otherwise);
        OAuthSettings oauth = settings.oauth();
        Usage.require(
                new UserStore(home).get().all().stream().anyMatch(user -> !user.disabled())
                        || (oauth != null && oauth.provision()),
                "Multi-tenant mode is on, but nobody could sign in.",
                "Add a user with `rookery setup --addUser=<email>`, or an issuer with `rookery setup-oauth`.");
        if (oauth != null && publicUrl != null) {
            Usage.requireSafeUrl("--publicUrl", publicUrl.toString());
        }
    }

    private void serveHttp(Gateway gateway, Home home, Settings settings) throws InterruptedException {
        Usage.require(port >= 0 && port <= 65_535, "--port must be from 0 to 65535.", "Correct it.");
        Usage.require(
                (certificateFile == null) == (keyFile == null),
                "--sslCertfile and --sslKeyfile go together.",
                "Give both or neither.");
        if (publicUrl != null) {
            allowedHosts.add(Usage.hostOf("--publicUrl", publicUrl));
        }
        if (settings.publicUrl() != null) {
            allowedHosts.add(URI.create(settings.publicUrl()).getHost());
        }
        HttpSettings.Access access = settings.multiTenant()
                ? new HttpSettings.Access.Tenants(publicUrl == null ? null : publicUrl.toString())
                : noAuth
                        ? new HttpSettings.Access.Anybody()
                        : new HttpSettings.Access.Token(home.token(HttpSettings.TOKEN_FILE));
        String url = HttpTransport.start(
                gateway,
                home,
                new HttpSettings(host, port, access, allowedHosts, trustedProxies, certificateFile, keyFile));
        LOG.info("Serving MCP at " + url + " - `rookery client-config <client>` prints a client's configuration.");
        Thread.currentThread().join();
    }
}
