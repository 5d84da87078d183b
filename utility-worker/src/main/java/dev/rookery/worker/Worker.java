package dev.rookery.worker;

import static java.util.Objects.requireNonNull;

import dev.rookery.access.Home;
import dev.rookery.access.SettingsStore;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.logging.Logger;
import org.jobrunr.JobRunrException;
import org.jobrunr.jobs.context.JobContext;
import org.jobrunr.jobs.states.StateName;

/** Takes tasks, runs those whose jobs come its way, and keeps tasks and jobs in step. Thread-safe. */
final class Worker implements AutoCloseable {
    private static final Logger LOG = Logger.getLogger(Worker.class.getName());
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(200);
    /** A younger task that has no job is about to get one. */
    private static final Duration JOB_IS_DUE = Duration.ofSeconds(5);

    private final StoreDatabase database;
    private final SettingsStore settings;
    private final Planner planner;
    private final ServiceClient services;
    private final TaskStore store;
    private final Jobs jobs;
    private final StateFolders folders;
    private final Map<String, TaskRun> running = new ConcurrentHashMap<>();
    private final ScheduledExecutorService keeper = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().daemon().name("task-keeper").factory());
    /** When each task was first seen without its job. */
    private final Map<String, Instant> orphans = new ConcurrentHashMap<>();

    private volatile boolean closing;

    /** Takes over the database, and closes it with itself. */
    Worker(Home home, SettingsStore settings, StoreDatabase database, Planner planner) {
        this.database = database;
        this.settings = settings;
        this.planner = planner;
        services = new ServiceClient(home);
        folders = new StateFolders(home);
        store = new TaskStore(database);
        jobs = new Jobs(database, home, this::run);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The keeper logs its own failures.
    void start() {
        if (!database.shared()) {
            // No other worker can be running them, so there is no need to wait until they are missed.
            store.unfinished().forEach(task -> jobs.requeue(task.id()));
        }
        purge();
        jobs.keepRunning();
        keeper.scheduleWithFixedDelay(this::keepInStep, 0, 1, TimeUnit.SECONDS);
    }

    StoreDatabase database() {
        return database;
    }

    UtilApi.Started submit(TaskSpec spec) {
        String id = UUID.randomUUID().toString();
        store.add(id, spec, settings.get().tasks().limit());
        try {
            folders.create(id);
            jobs.enqueue(id, spec);
        } catch (RuntimeException e) {
            // The task is stored and will get its job, so an error here would have the caller start a second.
            LOG.warning("Task " + id + " has no job yet: " + e.getMessage());
        }
        Thread.startVirtualThread(() -> jobs.nudge(id));
        return new UtilApi.Started(id, TaskStatus.PENDING);
    }

    TaskState follow(UtilTools.GetTask request, Cancellation caller) {
        long deadline = System.nanoTime()
                + Duration.ofMillis(Math.min(request.waitMs(), LONGEST_WAIT.toMillis()))
                        .toNanos();
        CompletableFuture<Boolean> change = store.nextChange();
        StoredTask first = find(request.taskId());
        StoredTask task = first;
        while (task.revision() == first.revision()
                && !task.status().isFinished()
                && task.lastSeq() <= request.since()
                && deadline - System.nanoTime() > 0) {
            caller.throwIfCancelled();
            change.completeOnTimeout(
                            false, Math.min(deadline - System.nanoTime(), LOOK_AGAIN.toNanos()), TimeUnit.NANOSECONDS)
                    .join();
            change = store.nextChange();
            task = find(request.taskId());
        }
        return task.state(store.messages(task, request.since()), request.since());
    }

    List<TaskState> list() {
        return store.all().stream().map(task -> task.state(null, 0)).toList();
    }

    TaskState cancel(String id) {
        store.requestCancel(find(id).id());
        TaskRun run = running.get(id);
        if (run != null) {
            run.cancel();
        }
        return find(id).state(null, 0);
    }

    /** With a shared store only this worker's own count, as the others do not need it. */
    int unfinished() {
        return database.shared()
                ? running.size()
                : Math.max(running.size(), folders.ids().size());
    }

    @Override
    public void close() {
        closing = true;
        keeper.shutdown();
        running.values().forEach(TaskRun::suspend);
        jobs.stop();
        database.close();
    }

    /** The body of a job. It ends as its task does, so that the dashboard tells the truth. */
    private void run(String id, JobContext job) {
        if (closing) {
            throw new JobRunrException("The worker is stopping.");
        }
        StoredTask task = store.find(id).orElseThrow(() -> new JobRunrException("The task has expired.", true));
        if (!task.status().isFinished()) {
            task = attempt(task, job)
                    .orElseThrow(() -> new JobRunrException("This attempt was given up; another carries on."));
        }
        folders.remove(id);
        switch (task.status()) {
            case FAILED ->
                throw new JobRunrException(requireNonNull(task.report().error()), true);
            case CANCELLED -> jobs.delete(id, "The task was cancelled");
            case COMPLETED, PENDING, RUNNING -> {}
        }
    }

    private Optional<StoredTask> attempt(StoredTask seen, JobContext job) {
        return store.claim(seen).flatMap(task -> {
            TaskRun run = new TaskRun(store, task, job);
            running.put(task.id(), run);
            try {
                return run.run(() -> plan(task), folders.of(task.id()));
            } finally {
                running.remove(task.id(), run);
            }
        });
    }

    /** Part of the attempt, so that a failure here ends the task. One of the job would be retried for ever. */
    private Planner.Work plan(StoredTask task) {
        folders.create(task.id());
        return task.spec().kind() == TaskSpec.Kind.SERVICE_STEPS
                ? ServiceTask.work(services, task.spec(), () -> find(task.id()).cancelRequested())
                : planner.plan(task.spec());
    }

    private void keepInStep() {
        try {
            if (!closing) {
                jobs.keepRunning();
                store.unfinished().forEach(this::keepInStep);
                purge();
            }
        } catch (RuntimeException e) {
            LOG.warning("The task store could not be checked: " + e.getMessage());
        }
    }

    /** A crash, or an operator at the dashboard, can change a job without its task. */
    private void keepInStep(StoredTask task) {
        Optional<StateName> job = jobs.state(task.id());
        if (job.isEmpty() && task.attempt() == 0) {
            if (task.createdAt().plus(JOB_IS_DUE).isBefore(Instant.now())) {
                jobs.enqueue(task.id(), task.spec());
            }
        } else if (job.isEmpty() || job.get() == StateName.DELETED) {
            cancelWithoutJob(task);
        } else if (job.get() == StateName.ENQUEUED) {
            jobs.nudge(task.id());
        } else if ((job.get() == StateName.FAILED || job.get() == StateName.SUCCEEDED)
                && !find(task.id()).status().isFinished()) {
            jobs.requeue(task.id());
        }
    }

    /** No attempt will follow. One that still runs ends the task itself, unless its worker has died too. */
    private void cancelWithoutJob(StoredTask task) {
        cancel(task.id());
        Instant since = orphans.computeIfAbsent(task.id(), id -> Instant.now());
        boolean mayRunElsewhere = database.shared()
                && task.attempt() > 0
                && since.plus(Duration.ofMinutes(1)).isAfter(Instant.now());
        if (!running.containsKey(task.id()) && !mayRunElsewhere) {
            StoredTask.Report last = task.report();
            List<TaskState.StageState> stages = last.stages().stream()
                    .map(stage -> stage.status().isFinished()
                            ? stage
                            : new TaskState.StageState(stage.name(), TaskStatus.CANCELLED, null))
                    .toList();
            store.save(
                    task,
                    TaskStatus.CANCELLED,
                    new StoredTask.Report(last.startedAt(), Narration.now(), stages, last.progress(), null, null),
                    List.of(new TaskState.Message(
                            0, Narration.now(), MessageLevel.STATUS, "Cancelled: its job was deleted.")));
        }
    }

    private void purge() {
        // JobRunr removes succeeded and deleted jobs by itself, and failed ones never.
        for (String id : store.purge(Instant.now())) {
            orphans.remove(id);
            if (jobs.state(id).equals(Optional.of(StateName.FAILED))) {
                jobs.delete(id, "The task has expired");
            }
        }
        folders.ids().stream()
                .filter(id ->
                        store.find(id).map(task -> task.status().isFinished()).orElse(true))
                // H2 shows a commit before it has written it, and a kill in between needs the checkpoints again.
                .filter(id -> !running.containsKey(id))
                .forEach(folders::remove);
    }

    private StoredTask find(String id) {
        return store.find(id)
                .orElseThrow(() -> new RookeryException(
                        ErrorCode.NOT_FOUND,
                        "There is no task with the id '%.64s'.".formatted(id),
                        "util.list_tasks shows the tasks; a finished one is kept for an hour."));
    }
}
