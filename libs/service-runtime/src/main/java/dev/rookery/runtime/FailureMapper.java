package dev.rookery.runtime;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import jakarta.enterprise.context.Dependent;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.util.logging.Level;
import java.util.logging.Logger;

/** Answers every exception with a {@link Failure}. The HTTP status is for operators; callers read the body. */
@Provider
@Dependent
public class FailureMapper implements ExceptionMapper<Throwable> {
    private static final Logger LOG = Logger.getLogger(FailureMapper.class.getName());

    @Override
    public Response toResponse(Throwable thrown) {
        return switch (thrown) {
            case RookeryException known -> answer(status(known.code()), known.failure());
            // Without a body, Helidon goes on to its own routes, such as /health.
            case NotFoundException unknown -> unknown.getResponse();
            case WebApplicationException unrouted ->
                answer(
                        unrouted.getResponse().getStatus(),
                        new Failure(
                                ErrorCode.UNSUPPORTED,
                                "The service does not take this request (" + unrouted.getMessage() + ").",
                                "POST a JSON body to an operation of its contract."));
            case OutOfMemoryError full ->
                answer(
                        status(ErrorCode.LIMIT_REACHED),
                        new Failure(
                                ErrorCode.LIMIT_REACHED,
                                "The call needs more memory than the service has, and may have taken effect in part.",
                                "Ask for less, or raise -Xmx in ROOKERY_JAVA_OPTS and run `rookery stop`."));
            default -> {
                String id = CurrentCall.get().requestId();
                LOG.log(Level.SEVERE, "request " + id + " failed", thrown);
                // The exception's own text may quote a secret.
                yield answer(
                        500,
                        new Failure(
                                ErrorCode.INTERNAL,
                                "The service failed with " + thrown.getClass().getSimpleName() + ".",
                                "Look for request " + id + " in its log, and report this as a bug."));
            }
        };
    }

    private static Response answer(int status, Failure failure) {
        return Response.status(status).entity(failure).build();
    }

    // Never Wire.ENDING, on which a caller sends the request again.
    private static int status(ErrorCode code) {
        return switch (code) {
            case INVALID_ARGUMENT, UNSUPPORTED -> 400;
            case PATH_NOT_ALLOWED, CONNECTION_NOT_ALLOWED, READ_ONLY, MASKED -> 403;
            case LOCKED -> 423;
            case NOT_FOUND -> 404;
            case CONFLICT, CANCELLED -> 409;
            case STATEMENT_FAILED, LIMIT_REACHED -> 422;
            case BAD_CONFIGURATION, IO_FAILED, INTERNAL -> 500;
            case CONNECTION_FAILED, UNAVAILABLE -> 502;
            case TIMED_OUT -> 504;
        };
    }
}
