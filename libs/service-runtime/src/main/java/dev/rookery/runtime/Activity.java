package dev.rookery.runtime;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.service.Progress;
import dev.rookery.processes.Deadline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/** What the process is doing, and whether it still takes calls. Thread-safe. */
final class Activity {
    private static final Logger LOG = Logger.getLogger(Activity.class.getName());
    private static final Duration CALLS_END_WITHIN = Duration.ofSeconds(12);

    /** A call in flight. */
    record Running(String path, Cancellation cancellation, AtomicReference<@Nullable Progress> progress) {}

    private final List<Lifecycle> services;
    private final Map<String, Running> calls = new ConcurrentHashMap<>();
    private final AtomicInteger starting;
    private volatile boolean startFailed;
    private volatile boolean ending;
    private volatile long lastBusy = System.nanoTime();

    Activity(List<Lifecycle> services) {
        this.services = services;
        starting = new AtomicInteger(services.size());
    }

    void startServices() {
        for (Lifecycle service : services) {
            Thread.ofPlatform().daemon().name("service-start").start(() -> {
                try {
                    service.start();
                } catch (RuntimeException e) {
                    startFailed = true;
                    LOG.log(Level.SEVERE, "A service's start-up work failed", e);
                } finally {
                    starting.decrementAndGet();
                }
            });
        }
    }

    boolean isReady() {
        return starting.get() == 0 && !startFailed && !ending;
    }

    /** False when the process is ending. */
    synchronized boolean admit(String id, Running call) {
        if (!ending) {
            calls.put(id, call);
        }
        return !ending;
    }

    void finish(String id) {
        lastBusy = System.nanoTime();
        calls.remove(id);
    }

    Optional<Running> call(String id) {
        return Optional.ofNullable(calls.get(id));
    }

    List<String> busyWith() {
        // Calls are read first: a job that one of them starts shows before that call has gone.
        List<String> work = new ArrayList<>();
        calls.values().forEach(call -> work.add("a call to " + call.path()));
        if (starting.get() > 0) {
            work.add("start-up work");
        }
        services.forEach(service -> service.busyWith().ifPresent(work::add));
        return work;
    }

    /** Takes no more calls if nothing has run for this long. Returns whether the process is ending. */
    synchronized boolean endIfIdleFor(Duration quiet) {
        if (!busyWith().isEmpty()) {
            lastBusy = System.nanoTime();
        } else if (System.nanoTime() - lastBusy >= quiet.toNanos()) {
            ending = true;
        }
        return ending;
    }

    /** Cancels the calls in flight, lets them undo their work, and stops the services. */
    void end() {
        synchronized (this) {
            ending = true;
        }
        calls.values().forEach(call -> call.cancellation().cancel());
        new Deadline(CALLS_END_WITHIN).await(calls::isEmpty);
        for (Lifecycle service : services) {
            try {
                service.stop();
            } catch (RuntimeException e) {
                LOG.log(Level.SEVERE, "A service's shutdown work failed", e);
            }
        }
    }
}
