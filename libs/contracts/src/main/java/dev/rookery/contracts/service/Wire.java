package dev.rookery.contracts.service;

import dev.rookery.contracts.Json;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** What every service and its callers agree on, whatever the contract. Builds that differ still share all of it. */
public final class Wire {
    /** The file in the home that holds the bearer token. */
    public static final String TOKEN_FILE = "service.token";

    public static final String REQUEST_ID = "X-Request-Id";
    /** Names one exchange under {@link #CALLS}. A request that passes through two services has two. */
    public static final String CALL_ID = "Rookery-Call-Id";
    /** {@link Call#searchPath}, form-encoded. */
    public static final String SEARCH_PATH = "Rookery-Search-Path";

    /** With a call id appended: GET gives the latest {@link Progress} or null, DELETE cancels. */
    public static final String CALLS = "/rookery/calls/";
    /** GET gives a {@link Status}. */
    public static final String STATUS = "/rookery/status";
    /** POST ends the process. */
    public static final String STOP = "/rookery/stop";
    /** POST ends the process unless it is busy, and answers whether it will end. */
    public static final String STOP_IF_IDLE = "/rookery/stop-if-idle";

    /** POST gives the process a caller's credentials, as an object of variables, and answers with an id for them. */
    public static final String UNLOCK = "/rookery/unlock";

    /** On a call: the id that {@link #UNLOCK} answered. */
    public static final String CREDENTIALS = "Rookery-Credentials";

    /** The HTTP status of a call that was turned away untouched, because the process is ending. */
    public static final int ENDING = 503;

    /** {@link Json#MAPPER}, with paths as plain text. */
    public static final JsonMapper MAPPER = Json.MAPPER
            .rebuild()
            .addModule(new SimpleModule()
                    .addSerializer(Path.class, ToStringSerializer.instance)
                    .addDeserializer(Path.class, new AbsolutePath()))
            .build();

    /** @param busyWith running calls and jobs, in words */
    public record Status(List<String> services, List<String> busyWith) {}

    private static final class AbsolutePath extends ValueDeserializer<Path> {
        @Override
        public Path deserialize(JsonParser parser, DeserializationContext context) {
            Path path = Path.of(context.readValue(parser, String.class));
            return path.isAbsolute() ? path : context.reportInputMismatch(Path.class, "%s is not absolute", path);
        }
    }

    private Wire() {}
}
