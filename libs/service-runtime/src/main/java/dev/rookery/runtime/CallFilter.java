package dev.rookery.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Home;
import dev.rookery.access.Unlocked;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import io.helidon.http.HeaderNames;
import io.helidon.http.Method;
import io.helidon.metrics.api.Metrics;
import io.helidon.metrics.api.Tag;
import io.helidon.metrics.api.Timer;
import io.helidon.webserver.http.Filter;
import io.helidon.webserver.http.FilterChain;
import io.helidon.webserver.http.RoutingRequest;
import io.helidon.webserver.http.RoutingResponse;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Logger;
import java.util.regex.Pattern;

/** Stands before every route: checks the token, and makes each POST to a contract a {@link Call}. */
final class CallFilter implements Filter {
    private static final Logger LOG = Logger.getLogger(CallFilter.class.getName());
    private static final Set<String> OPEN = Set.of("/health", "/health/live", "/health/ready", "/health/started");
    private static final Pattern ID = Pattern.compile("[\\w-]{1,64}");
    private static final String BEARER = "Bearer ";

    private final Home home;
    private final Activity activity;

    CallFilter(Home home, Activity activity) {
        this.home = home;
        this.activity = activity;
    }

    @Override
    public void filter(FilterChain chain, RoutingRequest request, RoutingResponse response) {
        String path = request.prologue().uriPath().rawPath();
        if (OPEN.contains(path)) {
            chain.proceed();
        } else if (!hasToken(request)) {
            response.header(HeaderNames.WWW_AUTHENTICATE, "Bearer");
            ControlRoutes.send(
                    response.status(401),
                    new Failure(
                            ErrorCode.BAD_CONFIGURATION,
                            "The service token is missing or wrong.",
                            "Send the content of the home's " + Wire.TOKEN_FILE + " as a bearer token."));
        } else if (request.prologue().method().equals(Method.POST) && !ControlRoutes.owns(path)) {
            serve(chain, path, request, response);
        } else {
            chain.proceed();
        }
    }

    private void serve(FilterChain chain, String path, RoutingRequest request, RoutingResponse response) {
        String id = id(request, Wire.CALL_ID);
        Activity.Running running = new Activity.Running(path, new Cancellation(), new AtomicReference<>());
        Call call = new Call(
                id(request, Wire.REQUEST_ID),
                header(request, Wire.SEARCH_PATH)
                        .map(encoded -> URLDecoder.decode(encoded, UTF_8))
                        .orElseGet(Call::ownSearchPath),
                running.cancellation(),
                running.progress()::set);
        response.header(Wire.REQUEST_ID, call.requestId());
        if (!activity.admit(id, running)) {
            // A caller that is still sending would see a broken pipe instead of this answer.
            request.content().consume();
            ControlRoutes.send(
                    response.status(Wire.ENDING),
                    new Failure(ErrorCode.UNAVAILABLE, "The service for " + path + " is ending.", "Call again."));
            return;
        }
        long start = System.nanoTime();
        try {
            CurrentCall.during(
                    call, Unlocked.of(header(request, Wire.CREDENTIALS).orElse("")), chain::proceed);
        } finally {
            activity.finish(id);
            report(call, path, response.status().code(), Duration.ofNanos(System.nanoTime() - start));
        }
    }

    private static void report(Call call, String path, int status, Duration time) {
        LOG.info("request " + call.requestId() + " " + path + ": " + status + " in " + time.toMillis() + " ms");
        Metrics.globalRegistry()
                .getOrCreate(Timer.builder("rookery.calls")
                        .description("Calls to a contract.")
                        .tags(List.of(Tag.create("path", path), Tag.create("status", Integer.toString(status)))))
                .record(time);
    }

    private boolean hasToken(RoutingRequest request) {
        return header(request, "Authorization")
                .filter(value -> value.startsWith(BEARER))
                .filter(value -> home.token(Wire.TOKEN_FILE).matches(value.substring(BEARER.length())))
                .isPresent();
    }

    private static String id(RoutingRequest request, String name) {
        return header(request, name).filter(ID.asMatchPredicate()).orElseGet(Call::newId);
    }

    private static Optional<String> header(RoutingRequest request, String name) {
        return request.headers().first(HeaderNames.create(name));
    }
}
