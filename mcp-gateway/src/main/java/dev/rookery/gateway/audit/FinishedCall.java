package dev.rookery.gateway.audit;

import dev.rookery.contracts.Failure;
import dev.rookery.db.connection.CallTrace;
import dev.rookery.tools.Caller;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A tool call that has been answered. */
public record FinishedCall(
        Request request,
        long nanos,
        CallTrace trace,
        @Nullable Failure failure) {
    public static final String OK = "ok";

    /**
     * @param client what the MCP client calls itself
     * @param arguments as they were sent, values and all
     */
    public record Request(
            String tool, Caller caller, @Nullable String client, Map<?, ?> arguments) {}

    /** {@link #OK}, or the failure's code in lower case. */
    public String outcome() {
        return failure == null ? OK : failure.code().name().toLowerCase(Locale.ROOT);
    }
}
