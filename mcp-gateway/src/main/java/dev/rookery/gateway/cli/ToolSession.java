package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.access.profile.Profile;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.db.DbTools;
import dev.rookery.db.connection.ConnectionSource;
import dev.rookery.db.connection.Connections;
import dev.rookery.gateway.audit.CallRecorder;
import dev.rookery.gateway.audit.FinishedCall;
import dev.rookery.tools.CallContext;
import dev.rookery.tools.Caller;
import dev.rookery.tools.ToolRegistry;
import dev.rookery.tools.ToolResult;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** One connection for one command, on which it calls the db tools as an agent would. Ctrl-C stops the statement. */
final class ToolSession implements AutoCloseable {
    private static final long STOP_SECONDS = 5;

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
    JsonNode call(String tool, Map<String, ?> arguments) {
        Map<String, Object> all = new HashMap<>(arguments);
        all.put("connection_id", id);
        ToolResult result = recorder.record(
                new FinishedCall.Request(tool, context.caller(), null, all),
                () -> tools.call(tools.find(tool).orElseThrow(), all, context));
        JsonNode json = Json.MAPPER.readTree(String.valueOf(result.json()));
        if (result.failure() != null && !json.has("statements_run")) {
            throw new RookeryException(result.failure());
        }
        return json;
    }

    @Override
    public void close() {
        connections.close();
        closed.complete(true);
    }
}
