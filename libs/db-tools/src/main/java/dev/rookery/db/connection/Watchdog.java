package dev.rookery.db.connection;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Looks after running work. Polling costs a call nothing, where a timer set and cleared for each would wake a thread twice. */
public final class Watchdog implements AutoCloseable {
    private static final long WATCH_MILLIS = 50;

    private final Set<RunningWork> running = ConcurrentHashMap.newKeySet();
    private volatile @Nullable ScheduledExecutorService timer;

    void watch(RunningWork work) {
        running.add(work);
        if (timer == null) {
            start();
        }
    }

    void forget(RunningWork work) {
        running.remove(work);
    }

    /** The chore must not throw, or it would not run again. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void every(Duration period, Runnable chore) {
        start().scheduleWithFixedDelay(chore, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void close() {
        if (timer != null) {
            timer.shutdownNow();
            timer = null;
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private synchronized ScheduledExecutorService start() {
        ScheduledExecutorService started = timer;
        if (started == null) {
            started = Executors.newScheduledThreadPool(
                    2, Thread.ofPlatform().daemon().name("rookery-watchdog-", 1).factory());
            started.scheduleWithFixedDelay(
                    () -> running.forEach(work -> work.check(System.nanoTime())),
                    WATCH_MILLIS,
                    WATCH_MILLIS,
                    TimeUnit.MILLISECONDS);
            timer = started;
        }
        return started;
    }
}
