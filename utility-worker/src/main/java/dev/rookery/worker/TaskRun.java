package dev.rookery.worker;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Unlocked;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Summary;
import dev.rookery.transfer.Totals;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.jobrunr.jobs.context.JobContext;
import org.jobrunr.jobs.context.JobDashboardLogger;
import org.jobrunr.jobs.context.JobDashboardProgressBar;

/**
 * One attempt at a task. The transfer runs on a thread of its own, which nothing interrupts; the job's thread carries
 * its progress to the store and to the dashboard, and a cancel the other way.
 */
final class TaskRun {
    private static final Logger LOG = Logger.getLogger(TaskRun.class.getName());
    private static final Duration TICK = Duration.ofMillis(400);
    private static final int MOST_DASHBOARD_LINES = 200;

    private final TaskStore store;
    private final StoredTask task;
    private final Instant startedAt;
    private final JobDashboardLogger dashboardLog;
    private final JobDashboardProgressBar dashboardBar;
    private final Narration narration;
    private final Cancellation cancellation = new Cancellation();
    private final CompletableFuture<Totals> outcome = new CompletableFuture<>();
    private volatile boolean abandoned;
    private StoredTask.Report lastSaved = StoredTask.Report.NONE;
    private int dashboardLines;

    TaskRun(TaskStore store, StoredTask claimed, JobContext job) {
        this.store = store;
        task = claimed;
        startedAt = requireNonNullElse(claimed.report().startedAt(), Narration.now());
        dashboardLog = job.logger();
        dashboardBar = job.progressBar(100);
        narration = new Narration(dashboardLog::info);
    }

    void cancel() {
        cancellation.cancel();
    }

    /** Stops the transfer and records nothing more, so that the next attempt carries on. */
    void suspend() {
        abandon();
        store.countStop(task);
    }

    /** Returns the task as it ended; empty if that is for another attempt to say. */
    Optional<StoredTask> run(Supplier<Planner.Work> plan, Path stateFolder) {
        Thread.ofPlatform().daemon().name("task-" + task.id()).start(() -> {
            try {
                outcome.complete(transfer(plan, stateFolder));
            } catch (RuntimeException | Error e) {
                outcome.completeExceptionally(e);
            }
        });
        // The first report comes soon, so that a follower sees the task move.
        Duration pause = TICK.dividedBy(4);
        while (!abandoned) {
            // join ignores the interrupt with which JobRunr answers a deleted job; that arrives as a cancel instead.
            boolean done = outcome.handle((totals, failure) -> true)
                    .completeOnTimeout(false, pause.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            Thread.interrupted();
            pause = TICK;
            try {
                if (done && !abandoned && finish(stateFolder)) {
                    return store.find(task.id());
                }
                report();
            } catch (RookeryException e) {
                LOG.warning("Task " + task.id() + " goes on, but cannot report: " + e.getMessage());
                LockSupport.parkNanos(TICK.toNanos());
            }
        }
        return Optional.empty();
    }

    private Totals transfer(Supplier<Planner.Work> plan, Path stateFolder) {
        if (task.cancelRequested()) {
            cancellation.cancel();
        }
        // Another service's step may still be running, and has to be told.
        if (task.spec().kind() != TaskSpec.Kind.SERVICE_STEPS) {
            cancellation.throwIfCancelled();
        }
        int deaths = task.attempt() - 1 - task.stops();
        if (deaths > Jobs.MOST_RESUMES) {
            throw new RookeryException(
                    ErrorCode.LIMIT_REACHED,
                    "The task's worker died %d times, so it is not resumed again.".formatted(deaths),
                    "See the worker's log and its memory, then start a new task.");
        }
        Planner.Work work = Unlocked.await(plan, cancellation, this::sayWaiting);
        if (task.attempt() > 1) {
            narration.message(
                    MessageLevel.STATUS,
                    "The worker ended while this task ran. Attempt %d carries on.".formatted(task.attempt()));
        } else {
            work.notes().forEach(note -> narration.message(MessageLevel.NOTE, note));
        }
        Supplier<Totals> run = () -> work.run().apply(new Attempt(task.id(), stateFolder, narration, cancellation));
        // Only a login shows that it needs the SSH agent, which a new host lacks until a caller brings it.
        return task.attempt() > 1 ? Unlocked.await(run, cancellation, this::sayWaiting) : run.get();
    }

    private void sayWaiting(RookeryException locked) {
        narration.begin(new Stage("Waiting for credentials", Stage.Unit.STEPS, 0));
        narration.message(MessageLevel.NOTE, "The task waits. " + locked.getMessage());
    }

    private void report() {
        Optional<StoredTask> now = store.find(task.id());
        if (now.isEmpty()
                || now.get().attempt() != task.attempt()
                || now.get().status().isFinished()) {
            abandon();
            return;
        }
        if (now.get().cancelRequested()) {
            cancel();
        }
        TaskState.StageProgress progress = narration.progress();
        if (progress != null && progress.percent() != null) {
            dashboardBar.setProgress(progress.percent().longValue());
        }
        StoredTask.Report report =
                new StoredTask.Report(startedAt, null, narration.stages(TaskStatus.RUNNING), progress, null, null);
        if (!report.equals(lastSaved) || !narration.unsaved().isEmpty()) {
            save(TaskStatus.RUNNING, report, List.of());
        }
    }

    private boolean finish(Path stateFolder) {
        Instant now = Narration.now();
        if (!outcome.isCompletedExceptionally()) {
            Totals totals = outcome.resultNow();
            dashboardBar.setProgress(100);
            dashboardLog.info("Completed: %,d rows, %,d bytes".formatted(totals.rows(), totals.bytes()));
            TaskState.Result result = task.spec()
                    .result(
                            totals,
                            Summary.read(stateFolder).orElse(null),
                            narration.warnings(),
                            Narration.seconds(Duration.between(startedAt, now)))
                    .withDetails(ServiceTask.details(stateFolder));
            return save(
                    TaskStatus.COMPLETED,
                    new StoredTask.Report(startedAt, now, narration.stages(TaskStatus.COMPLETED), null, result, null),
                    List.of());
        }
        // After a cancel, statements are killed, and fail in any number of ways.
        boolean cancelled = cancellation.isCancelled();
        TaskStatus status = cancelled ? TaskStatus.CANCELLED : TaskStatus.FAILED;
        String error = cancelled ? null : describe(outcome.exceptionNow());
        return save(
                status,
                new StoredTask.Report(startedAt, now, narration.stages(status), narration.progress(), null, error),
                List.of(new TaskState.Message(
                        0,
                        now,
                        cancelled ? MessageLevel.STATUS : MessageLevel.ERROR,
                        requireNonNullElse(error, "Cancelled."))));
    }

    private boolean save(TaskStatus status, StoredTask.Report report, List<TaskState.Message> closing) {
        List<TaskState.Message> said = narration.unsaved();
        List<TaskState.Message> messages =
                Stream.concat(said.stream(), closing.stream()).toList();
        boolean saved = store.save(task, status, report, messages);
        narration.saved(said.size());
        lastSaved = report;
        // JobRunr keeps these inside the job and saves it whole.
        messages.stream()
                .takeWhile(message -> dashboardLines++ < MOST_DASHBOARD_LINES)
                .forEach(message -> {
                    switch (message.level()) {
                        case STATUS, INFO, NOTE -> dashboardLog.info(message.text());
                        case WARNING -> dashboardLog.warn(message.text());
                        case ERROR -> dashboardLog.error(message.text());
                    }
                });
        return saved;
    }

    private void abandon() {
        abandoned = true;
        cancellation.cancel();
    }

    private String describe(Throwable failure) {
        if (failure instanceof RookeryException known) {
            return known.failure().message();
        }
        LOG.log(java.util.logging.Level.SEVERE, "Task " + task.id() + " failed", failure);
        return "Rookery failed unexpectedly: %s. The worker's log has the details; `rookery status` names it."
                .formatted(failure);
    }
}
