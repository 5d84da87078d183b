package dev.rookery.gateway.mcp;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC response. Unlike the SDK's, it writes the null id that an unreadable request must get. */
public record Response(
        String jsonrpc,
        @Nullable Object id,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Object result,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Fault error) {

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Fault(int code, String message, @Nullable Object data) {}

    static Response result(Object id, Object result) {
        return new Response("2.0", id, result, null);
    }

    static Response error(@Nullable Object id, Fault error) {
        return new Response("2.0", id, null, error);
    }

    public static Response error(@Nullable Object id, int code, String message) {
        return error(id, new Fault(code, message, null));
    }
}
