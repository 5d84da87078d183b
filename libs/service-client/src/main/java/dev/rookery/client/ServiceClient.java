package dev.rookery.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Credentials;
import dev.rookery.access.DataKey;
import dev.rookery.access.Home;
import dev.rookery.client.ServiceConnection.NotSent;
import dev.rookery.client.ServiceConnection.Reply;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Logger;
import java.util.stream.Stream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * Calls services through their contracts. A service is at the URL that its variable gives, such as {@code
 * ROOKERY_SANDBOX_SERVICE_URL}, or else in the home's service host, which is started on need. A failure in the service
 * is thrown here unchanged. A request that may have reached the service is never sent again. Thread-safe.
 */
public final class ServiceClient {
    private static final Logger LOG = Logger.getLogger(ServiceClient.class.getName());
    private static final int MOST_ATTEMPTS = 5;

    private final Home home;
    private final Map<String, String> environment;
    private final LocalHost localHost;

    public ServiceClient(Home home) {
        this(home, System.getenv());
    }

    public ServiceClient(Home home, Map<String, String> environment) {
        this.home = home;
        this.environment = environment;
        localHost = new LocalHost(home);
    }

    /** The contract as an object whose methods call the service, each as part of {@code call}. */
    public <T> T of(Class<T> contract, Call call) {
        return contract.cast(Proxy.newProxyInstance(
                contract.getClassLoader(), new Class<?>[] {contract}, (proxy, method, arguments) -> {
                    if (method.getDeclaringClass() == Object.class) {
                        return method.invoke(contract, arguments);
                    }
                    byte[] json = send(new Operation(contract, method), (Record) arguments[0], call);
                    return method.getReturnType() == void.class
                            ? null
                            : Wire.MAPPER.readValue(json, Wire.MAPPER.constructType(method.getGenericReturnType()));
                }));
    }

    /** Returns the result as the JSON that the service wrote. */
    public byte[] send(Operation operation, Record request, Call call) {
        String service = Operation.serviceName(operation.contract());
        byte[] body = Wire.MAPPER.writeValueAsBytes(request);
        if (body.length > Json.MAX_MESSAGE_BYTES) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The request has %d bytes, and %s takes %d."
                            .formatted(body.length, service, Json.MAX_MESSAGE_BYTES),
                    "Send less at a time, or name a file.");
        }
        long start = System.nanoTime();
        String outcome = "ok";
        try {
            return result(service, deliver(service, operation.path(), body, call));
        } catch (RookeryException e) {
            outcome = e.code().name();
            throw e;
        } finally {
            LOG.info("request " + call.requestId() + " to " + service + " " + operation.path() + ": " + outcome + " in "
                    + (System.nanoTime() - start) / 1_000_000 + " ms");
        }
    }

    /** Where the service runs as a process of its own, if it does. */
    public Optional<URI> configuredAddress(String service) {
        String variable = variable(service);
        String url = environment.getOrDefault(variable, "").strip();
        if (url.isEmpty()) {
            return Optional.empty();
        }
        if (!url.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?")) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    variable + " is not of the form http://host:port.",
                    "Correct it, or unset it to use the local service host.");
        }
        return Optional.of(URI.create(url));
    }

    /** What the service process at this address says of itself, or nothing if it does not answer. */
    public Optional<Wire.Status> status(URI address) {
        try {
            Reply reply = connect(address).ask("GET", Wire.STATUS, Duration.ofSeconds(3));
            return reply.succeeded()
                    ? Optional.of(Wire.MAPPER.readValue(reply.body(), Wire.Status.class))
                    : Optional.empty();
        } catch (IOException | JacksonException silent) {
            return Optional.empty();
        }
    }

    private Reply deliver(String service, String path, byte[] body, Call call) {
        Optional<URI> configured = configuredAddress(service);
        String advice = configured.isPresent()
                ? "Check that it runs and that " + variable(service) + " is right."
                : "See " + localHost.log()
                        + ". `rookery stop` ends the service host, and the next call starts a new one.";
        for (int attempt = 1; ; attempt++) {
            call.cancellation().throwIfCancelled();
            URI address = configured.orElseGet(() -> localAddress(service, call));
            boolean last = configured.isPresent() || attempt == MOST_ATTEMPTS;
            try {
                ServiceConnection connection = connect(address);
                // A process of its own may be on another machine, and has an environment of its own.
                Map<String, String> headers = configured.isPresent() ? Map.of() : handOver(connection, call);
                Reply reply = new WatchedCall(connection, call).send(path, headers, body);
                if (last || reply.status() != Wire.ENDING) {
                    return reply;
                }
            } catch (NotSent e) {
                if (last) {
                    throw new RookeryException(
                            ErrorCode.UNAVAILABLE,
                            "%s cannot be reached at %s: %s.".formatted(service, address, e.getMessage()),
                            advice,
                            e);
                }
            } catch (IOException e) {
                throw new RookeryException(
                        e instanceof SocketTimeoutException ? ErrorCode.TIMED_OUT : ErrorCode.UNAVAILABLE,
                        "%s failed during request %s, which may or may not take effect: %s."
                                .formatted(service, call.requestId(), e.getMessage()),
                        advice,
                        e);
            }
            localHost.awaitDeparture(address, call.cancellation());
        }
    }

    /** Gives the host what it does not inherit. Before each call, since the host may be a new one. */
    private Map<String, String> handOver(ServiceConnection host, Call call) throws IOException {
        Map<String, String> headers = new HashMap<>();
        headers.put(Wire.SEARCH_PATH, URLEncoder.encode(call.searchPath(), UTF_8));
        Map<String, String> variables = Credentials.of(environment).revealed();
        new DataKey(home)
                .masterPassword()
                .ifPresent(password -> variables.putIfAbsent(Credentials.MASTER_PASSWORD, password.reveal()));
        if (variables.isEmpty()) {
            return headers;
        }
        try {
            Reply reply =
                    host.ask("POST", Wire.UNLOCK, ServiceConnection.PATIENCE, Wire.MAPPER.writeValueAsBytes(variables));
            // The busy host of an older build lacks the route, and everything that would use it.
            if (reply.succeeded()) {
                headers.put(Wire.CREDENTIALS, Wire.MAPPER.readValue(reply.body(), String.class));
            }
            return headers;
        } catch (SocketTimeoutException frozen) {
            throw new SocketTimeoutException(
                    "it has not answered for " + ServiceConnection.PATIENCE.toSeconds() + " s");
        } catch (IOException e) {
            throw new NotSent(e);
        }
    }

    private URI localAddress(String service, Call call) {
        try {
            return localHost.ensureRunning(call.cancellation());
        } catch (RookeryException e) {
            throw new RookeryException(e.failure().at(service), e);
        }
    }

    private ServiceConnection connect(URI address) {
        return new ServiceConnection(address, home.token(Wire.TOKEN_FILE));
    }

    private static byte[] result(String service, Reply reply) {
        if (reply.succeeded()) {
            return reply.body();
        }
        if (reply.status() == 401) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    service + " refused this home's service token.",
                    "Give both processes the same ROOKERY_HOME.");
        }
        throw new RookeryException(failure(reply)
                .orElseGet(() -> new Failure(
                        ErrorCode.UNAVAILABLE,
                        "%s answered HTTP %d without a reason.".formatted(service, reply.status()),
                        "It may be of a build that lacks this call: see `rookery status`, and its log.")));
    }

    private static Optional<Failure> failure(Reply reply) {
        try {
            JsonNode json = Wire.MAPPER.readTree(reply.body());
            return Stream.of("code", "problem", "advice").allMatch(json::hasNonNull)
                    ? Optional.of(Wire.MAPPER.treeToValue(json, Failure.class))
                    : Optional.empty();
        } catch (JacksonException foreign) {
            return Optional.empty();
        }
    }

    private static String variable(String service) {
        return "ROOKERY_" + service.toUpperCase(Locale.ROOT).replace('-', '_') + "_URL";
    }
}
