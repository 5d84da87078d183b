package dev.rookery.gateway.audit;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.db.connection.CallTrace;
import dev.rookery.tools.ToolResult;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Puts each tool call into the audit log before it is answered. Thread-safe. */
public final class CallRecorder {
    private final AuditFiles files;
    private final AuditLine line = new AuditLine();
    private volatile Consumer<FinishedCall> listener = call -> {};

    /** Nothing is opened before the first call. */
    public CallRecorder(Home home, SettingsStore settings) {
        files = new AuditFiles(home, settings);
    }

    public void alsoTell(Consumer<FinishedCall> other) {
        listener = other;
    }

    /** @throws dev.rookery.contracts.RookeryException without running the call, if it must be logged and cannot be */
    public ToolResult record(FinishedCall.Request request, Supplier<ToolResult> run) {
        long start = System.nanoTime();
        boolean logged = files.prepare(start, request.caller().login().userId() != null);
        try (CallTrace trace = CallTrace.begin(logged)) {
            ToolResult result = run.get();
            FinishedCall call = new FinishedCall(request, System.nanoTime() - start, trace, result.failure());
            if (logged) {
                files.append(line.of(call));
            }
            listener.accept(call);
            return result;
        }
    }
}
