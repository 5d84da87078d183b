package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.DbTools;
import dev.rookery.db.connection.ConnectionSource;
import dev.rookery.db.connection.Connections;
import dev.rookery.gateway.audit.CallRecorder;
import dev.rookery.gateway.audit.FinishedCall;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.Caller;
import dev.rookery.tools.EncodedJson;
import dev.rookery.tools.ToolRegistry;
import dev.rookery.tools.ToolResult;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One connection for one command, on which it calls the db tools as an agent would. Ctrl-C stops the statement. */
final class ToolSession implements AutoCloseable {
    private static final long STOP_SECONDS = 5;
    // A whole table of text is one string, and may be longer than any that a client can send.
    private static final JsonMapper RESULTS = new JsonMapper(JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .build());

    /** Only {@code json} has each number as the tool wrote it. */
    record Reply(JsonNode tree, EncodedJson json) {}

    private final Connections connections;
    private final ToolRegistry tools;
    private final CallRecorder recorder;
    private final CallContext context =
            new CallContext(Caller.inProcess("command line"), new Cancellation(), CallContext.Progress.NONE);
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private final String id;

    ToolSession(Home home, Profile profile) {
        this(home, profile, profile.masked());
    }

    ToolSession(Home home, Profile profile, boolean masked) {
        StderrLog.showNothing();
        if (profile.sealedPassword() != null) {
            MasterPassword.of(home).unlock();
        }
        SettingsStore settings = new SettingsStore(home);
        recorder = new CallRecorder(home, settings);
        connections = new Connections(ConnectionSource.ofPerson(new ProfileStore(home), masked), settings, 1);
        // The allowed paths bind agents. A person's script may include any file that the person can read.
        tools = new ToolRegistry(DbTools.on(connections, () -> FormatFlag.LIMITS, file -> file), ".");
        id = Setup.acceptingHostKeys(Terminal.attached(), () -> connections.connect(profile.name(), context));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            context.cancellation().cancel();
            closed.completeOnTimeout(false, STOP_SECONDS, TimeUnit.SECONDS).join();
        }));
    }

    /** The tool's result, which for a script may hold a failure. */
    Reply call(String tool, Map<String, ?> arguments) {
        Map<String, Object> all = new HashMap<>(arguments);
        all.put("connection_id", id);
        ToolResult result = recorder.record(
                new FinishedCall.Request(tool, context.caller(), null, all),
                () -> tools.call(tools.find(tool).orElseThrow(), all, context));
        EncodedJson json = requireNonNull(result.json());
        JsonNode tree = RESULTS.readTree(json.stream());
        if (result.failure() != null && !tree.has("statements_run")) {
            throw new RookeryException(result.failure());
        }
        return new Reply(tree, json);
    }

    @Override
    public void close() {
        connections.close();
        closed.complete(true);
    }
}
