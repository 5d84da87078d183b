package dev.rookery.gateway.http;

import dev.rookery.access.DataKey;
import dev.rookery.access.Home;
import dev.rookery.access.PemFiles;
import dev.rookery.access.Secret;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.gateway.Gateway;
import dev.rookery.gateway.tenant.Logins;
import dev.rookery.processes.ListenerWatch;
import io.helidon.common.tls.Tls;
import io.helidon.webserver.WebServer;
import io.helidon.webserver.WebServerConfig;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.concurrent.CompletableFuture;
import java.util.logging.Logger;
import javax.net.ssl.SSLContext;

/** The Helidon server around the MCP endpoint. */
public final class HttpTransport {
    private static final Logger LOG = Logger.getLogger(HttpTransport.class.getName());

    private HttpTransport() {}

    /** Starts listening, and returns the endpoint's URL. The server runs until the process ends. */
    public static String start(Gateway gateway, Home home, HttpSettings settings) {
        InetAddress address = resolve(settings.host());
        if (settings.access() instanceof HttpSettings.Access.Anybody && !address.isLoopbackAddress()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "--noAuth would open the databases to the network.",
                    "Leave it out, or bind to 127.0.0.1.");
        }
        if (settings.access() instanceof HttpSettings.Access.Tenants
                && settings.certificateFile() == null
                && !address.isLoopbackAddress()) {
            LOG.warning(
                    "Tokens and data will cross the network in clear. Pass --sslCertfile and --sslKeyfile, or put a TLS proxy in front.");
        }
        if (settings.access() instanceof HttpSettings.Access.Tenants) {
            // Only the operator can unlock the passwords, and it is the tenants who would be told.
            new DataKey(home).requireUnlocked();
        }
        Door door = door(gateway, home, settings.access());
        Secret metricsToken = metricsToken(home);
        ToolMetrics metrics = new ToolMetrics(gateway::openConnections);
        gateway.recorder().alsoTell(metrics::count);
        ClientAddress clients = new ClientAddress(settings.trustedProxies());
        // The accepted hosts hold the port, which is known only once the server listens.
        CompletableFuture<McpEndpoint> endpoint = new CompletableFuture<>();
        WebServerConfig.Builder config = WebServer.builder()
                .address(address)
                .port(settings.port())
                // Past this Helidon hangs up. Below it, the endpoint refuses a large message in words.
                .maxPayloadSize(4L * Json.MAX_MESSAGE_BYTES)
                .shutdownHook(false)
                .connectionOptions(socket -> socket.tcpNoDelay(true))
                .routing(routing ->
                        routing.any((request, response) -> endpoint.join().handle(request, response)));
        if (settings.certificateFile() != null && settings.keyFile() != null) {
            config.tls(tls(settings.certificateFile(), settings.keyFile()));
        }
        int port = listen(config, settings).port();
        ListenerWatch.start();
        endpoint.complete(new McpEndpoint(
                new Admission(AcceptedHosts.validator(settings, address, port), door, metricsToken), clients, metrics));
        return url(settings.certificateFile() != null, settings.host(), port);
    }

    public static String url(boolean tls, String host, int port) {
        return "%s://%s:%d%s".formatted(tls ? "https" : "http", AcceptedHosts.inUrl(host), port, HttpSettings.PATH);
    }

    /** A home that is mounted read-only still serves. */
    private static Secret metricsToken(Home home) {
        try {
            return home.token(HttpSettings.METRICS_TOKEN_FILE);
        } catch (RookeryException e) {
            LOG.warning("There is no token for the metrics: " + e.failure().problem());
            return Secret.random();
        }
    }

    private static Door door(Gateway gateway, Home home, HttpSettings.Access access) {
        return switch (access) {
            case HttpSettings.Access.Anybody() -> new TokenDoor(null, gateway.router());
            case HttpSettings.Access.Token(Secret token) -> new TokenDoor(token, gateway.router());
            case HttpSettings.Access.Tenants mode ->
                new TenantDoor(new Logins(home, gateway.tenants().users(), mode.publicUrl()), gateway.tenants());
        };
    }

    private static WebServer listen(WebServerConfig.Builder config, HttpSettings settings) {
        // Helidon only logs a failure to bind.
        WebServer server = config.build().start();
        if (!server.isRunning()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "Cannot listen on %s port %d: it is in use, or not this machine's to take."
                            .formatted(settings.host(), settings.port()),
                    "Choose another with --port or --host.");
        }
        return server;
    }

    private static InetAddress resolve(String host) {
        try {
            return InetAddress.getByName(host);
        } catch (UnknownHostException e) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The host " + host + " is unknown.",
                    "Give --host an address of this machine.",
                    e);
        }
    }

    private static Tls tls(Path certificateFile, Path keyFile) {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(PemFiles.identity(certificateFile, keyFile), null, null);
            return Tls.builder().sslContext(context).build();
        } catch (GeneralSecurityException | IOException e) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The TLS certificate and key cannot be used: " + e.getMessage(),
                    "Check both PEM files.",
                    e);
        }
    }
}
