package dev.rookery.gateway.mcp;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** A JSON-RPC response. Where a request's id is unknown MCP leaves it out, and strict clients drop a null. */
public record Response(
        String jsonrpc,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Object id,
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
