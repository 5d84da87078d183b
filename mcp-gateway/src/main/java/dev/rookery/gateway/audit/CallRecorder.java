package dev.rookery.gateway.audit;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.db.connection.CallTrace;
import dev.rookery.tools.ToolResult;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Puts each tool call into the audit log before it is answered. Thread-safe. */
public final class CallRecorder {
    private static final int CALLS_PER_SWEEP = 256;

    private final AuditFiles shared;
    private final Function<UUID, AuditFiles> newSeries;
    private final Map<UUID, AuditFiles> ofTenants = new ConcurrentHashMap<>();
    private final AtomicLong tenantCalls = new AtomicLong();
    private final AuditLine line = new AuditLine();
    private volatile Consumer<FinishedCall> listener = call -> {};

    /** Nothing is opened before the first call. */
    public CallRecorder(Home home, SettingsStore settings) {
        shared = new AuditFiles(home, settings, null);
        newSeries = tenant -> new AuditFiles(home, settings, tenant);
    }

    public void alsoTell(Consumer<FinishedCall> other) {
        listener = other;
    }

    /** @throws dev.rookery.contracts.RookeryException without running the call, if it must be logged and cannot be */
    public ToolResult record(FinishedCall.Request request, Supplier<ToolResult> run) {
        long start = System.nanoTime();
        AuditFiles files = filesOf(request.caller().login().userId(), start);
        boolean logged = files.prepare(start);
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

    private AuditFiles filesOf(@Nullable UUID tenant, long now) {
        if (tenant == null) {
            return shared;
        }
        if (tenantCalls.incrementAndGet() % CALLS_PER_SWEEP == 0) {
            ofTenants.values().forEach(files -> files.restIfIdle(now));
        }
        return ofTenants.computeIfAbsent(tenant, newSeries);
    }
}
