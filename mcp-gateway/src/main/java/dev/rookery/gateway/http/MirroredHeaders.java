package dev.rookery.gateway.http;

import dev.rookery.gateway.mcp.Message;
import io.helidon.webserver.http.ServerRequest;
import io.modelcontextprotocol.modern.server.transport.McpHeaderDecoder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** In the stateless era headers repeat parts of the body for proxies, which must not be misled by a difference. */
final class MirroredHeaders {
    static final String VERSION = "MCP-Protocol-Version";
    static final int MISMATCH = -32_020;

    private MirroredHeaders() {}

    static Optional<String> mismatch(ServerRequest http, Message.Request request) {
        return differs(http, VERSION, request.meta().get(Message.VERSION_KEY))
                .or(() -> differs(http, "Mcp-Method", request.method()))
                .or(() -> switch (request.method()) {
                    case "tools/call", "prompts/get" ->
                        differs(http, "Mcp-Name", request.params().get("name"));
                    case "resources/read" ->
                        differs(http, "Mcp-Name", request.params().get("uri"));
                    default -> Optional.empty();
                });
    }

    private static Optional<String> differs(ServerRequest http, String header, @Nullable Object inBody) {
        // What the body lacks, the protocol reports.
        if (!(inBody instanceof String expected)) {
            return Optional.empty();
        }
        List<String> sent = Admission.values(http, header);
        try {
            if (sent.size() == 1 && expected.equals(McpHeaderDecoder.decodeValue(sent.getFirst()))) {
                return Optional.empty();
            }
        } catch (IllegalArgumentException undecodable) {
            return Optional.of("The " + header + " header is malformed");
        }
        return Optional.of("The " + header + " header " + (sent.isEmpty() ? "is missing" : "does not match the body"));
    }
}
