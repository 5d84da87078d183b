package dev.rookery.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.Json;
import dev.rookery.testing.RunningProgram;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** An MCP client over stdio that adds as little as it can: the clock runs from the request's write to the reply's last byte. */
final class WireClient extends RunningProgram {
    private final OutputStream requests = process().getOutputStream();
    private final InputStream replies = process().getInputStream();
    private byte[] reply = new byte[1 << 20];
    private int replyLength;
    private long id;

    WireClient(ProcessBuilder server) {
        super(server);
    }

    /** The handshake and tools/list. */
    void open() throws IOException {
        request(
                "initialize",
                Map.of(
                        "protocolVersion",
                        "2025-06-18",
                        "capabilities",
                        Map.of(),
                        "clientInfo",
                        Map.of("name", "bench", "version", "1")));
        requests.write("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n".getBytes(UTF_8));
        listTools();
    }

    /** Returns the bytes of the reply. */
    int listTools() throws IOException {
        request("tools/list", Map.of());
        if (reply().at("/result/tools").isEmpty()) {
            throw new IllegalStateException("No tools: " + reply() + log());
        }
        return replyLength;
    }

    /** Returns the nanoseconds that the call took. */
    long call(String tool, Map<String, ?> arguments) throws IOException {
        return request("tools/call", Map.of("name", tool, "arguments", arguments));
    }

    JsonNode reply() {
        return Json.MAPPER.readTree(reply, 0, replyLength);
    }

    /** What the model reads of the last reply. */
    String replyText() {
        JsonNode message = reply();
        if (!message.has("result") || message.at("/result/isError").asBoolean(false)) {
            throw new IllegalStateException("The call failed: " + message + log());
        }
        return message.at("/result/content")
                .valueStream()
                .map(block -> block.get("text").asString())
                .collect(Collectors.joining("\n"));
    }

    /** The most memory that the server has had resident, as Linux reports it. */
    double peakMegabytes() throws IOException {
        return peakMegabytes(process().pid());
    }

    static double peakMegabytes(long pid) throws IOException {
        String status = Files.readString(Path.of("/proc", Long.toString(pid), "status"));
        return Long.parseLong(status.replaceFirst("(?s).*VmHWM:\\s*(\\d+).*", "$1")) / 1024.0;
    }

    private long request(String method, Map<String, ?> params) throws IOException {
        byte[] line = (Json.MAPPER.writeValueAsString(
                                Map.of("jsonrpc", "2.0", "id", ++id, "method", method, "params", params))
                        + "\n")
                .getBytes(UTF_8);
        long start = System.nanoTime();
        requests.write(line);
        requests.flush();
        replyLength = 0;
        while (replyLength == 0 || reply[replyLength - 1] != '\n') {
            if (replyLength == reply.length) {
                reply = Arrays.copyOf(reply, 2 * reply.length);
            }
            int count = replies.read(reply, replyLength, Math.min(reply.length - replyLength, 64 * 1024));
            if (count < 0) {
                throw new IOException("The server ended: " + log());
            }
            replyLength += count;
        }
        return System.nanoTime() - start;
    }
}
