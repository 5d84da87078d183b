package dev.rookery.runtime;

import dev.rookery.access.Credentials;
import dev.rookery.access.Unlocked;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.service.Wire;
import dev.rookery.processes.Deadline;
import io.helidon.http.HeaderValues;
import io.helidon.webserver.http.HttpRules;
import io.helidon.webserver.http.ServerRequest;
import io.helidon.webserver.http.ServerResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.type.TypeReference;

/** The routes that {@link Wire} names, which every service process has beside its contracts. */
record ControlRoutes(Activity activity, List<String> services) {
    /** A call counts as running for a moment after its caller has the answer. */
    private static final Duration LAST_CALL_ENDS_WITHIN = Duration.ofMillis(50);

    static boolean owns(String path) {
        return path.equals(Wire.STOP) || path.equals(Wire.STOP_IF_IDLE) || path.equals(Wire.UNLOCK);
    }

    static void send(ServerResponse response, @Nullable Object value) {
        response.header(HeaderValues.CONTENT_TYPE_JSON).send(Wire.MAPPER.writeValueAsBytes(value));
    }

    void addTo(HttpRules rules) {
        rules.get(Wire.CALLS + "{id}", (request, response) -> withCall(request, response, call -> {}))
                .delete(
                        Wire.CALLS + "{id}",
                        (request, response) -> withCall(
                                request, response, call -> call.cancellation().cancel()))
                .get(Wire.STATUS, (request, response) -> send(response, new Wire.Status(services, activity.busyWith())))
                .post(Wire.UNLOCK, ControlRoutes::unlock)
                .post(Wire.STOP, (request, response) -> stop(response, true))
                .post(
                        Wire.STOP_IF_IDLE,
                        (request, response) -> stop(
                                response,
                                new Deadline(LAST_CALL_ENDS_WITHIN).await(() -> activity.endIfIdleFor(Duration.ZERO))));
    }

    private void withCall(ServerRequest request, ServerResponse response, Consumer<Activity.Running> action) {
        Optional<Activity.Running> call =
                activity.call(request.path().pathParameters().get("id"));
        if (call.isEmpty()) {
            send(
                    response.status(404),
                    new Failure(ErrorCode.NOT_FOUND, "No such call is running.", "Wait for its own answer."));
            return;
        }
        action.accept(call.get());
        send(response, call.get().progress().get());
    }

    private static void unlock(ServerRequest request, ServerResponse response) {
        try {
            Map<String, String> variables =
                    Wire.MAPPER.readValue(request.content().as(byte[].class), new TypeReference<>() {});
            send(response, Unlocked.add(Credentials.of(variables)).id());
        } catch (JacksonException quotesTheBody) {
            send(
                    response.status(400),
                    new Failure(ErrorCode.INVALID_ARGUMENT, "The body is not an object of texts.", "Correct it."));
        }
    }

    private static void stop(ServerResponse response, boolean agreed) {
        try {
            send(response, agreed);
        } finally {
            if (agreed) {
                Thread.ofPlatform().name("exit").start(() -> System.exit(0));
            }
        }
    }
}
