package dev.rookery.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Home;
import dev.rookery.access.Settings;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.logging.Logger;
import org.jobrunr.jobs.Job;
import org.jobrunr.jobs.context.JobContext;
import org.jobrunr.jobs.states.StateName;
import org.jobrunr.scheduling.JobBuilder;
import org.jobrunr.scheduling.JobRequestScheduler;
import org.jobrunr.server.BackgroundJobServer;
import org.jobrunr.server.BackgroundJobServerConfiguration;
import org.jobrunr.server.JobActivator;
import org.jobrunr.storage.ConcurrentJobModificationException;
import org.jobrunr.storage.JobNotFoundException;
import org.jobrunr.storage.StorageProvider;

/** JobRunr, which hands each task's job to one worker and to another if that one dies. A job has its task's id. */
final class Jobs {
    static final int MOST_RESUMES = 3;

    private static final Duration SHORTEST_POLL = Duration.ofSeconds(5);
    private static final int LONGEST_LABEL = 45;
    private static final int MOST_NUDGES = 200;

    private final StorageProvider storage;
    private final JobRequestScheduler scheduler;
    private final BackgroundJobServer server;

    Jobs(StoreDatabase database, Home home, BiConsumer<String, JobContext> runner) {
        storage = database.jobs();
        scheduler = new JobRequestScheduler(storage);
        TaskJob.Handler handler = new TaskJob.Handler(runner);
        JobActivator activator = new JobActivator() {
            @Override
            public <T> T activateJob(Class<T> type) {
                return type.cast(handler);
            }
        };
        // The only worker of a store keeps one id, and so replaces its dead predecessor at once.
        UUID id = database.shared()
                ? UUID.randomUUID()
                : UUID.nameUUIDFromBytes(home.folder().toString().getBytes(UTF_8));
        server = new BackgroundJobServer(
                storage,
                database.jobJson(),
                activator,
                BackgroundJobServerConfiguration.usingStandardBackgroundJobServerConfiguration()
                        .andId(id)
                        .andName(requireNonNullElse(System.getenv("HOSTNAME"), "utility-worker") + ", pid "
                                + ProcessHandle.current().pid())
                        .andPollInterval(SHORTEST_POLL)
                        .andWorkerCount(Settings.Tasks.MOST)
                        .andInterruptJobsAwaitDurationOnStopBackgroundJobServer(Duration.ofSeconds(2)));
    }

    /** Also after the server has stopped itself, as it does when its store fails for a while. */
    void keepRunning() {
        if (!server.isRunning()) {
            server.start();
        }
    }

    void stop() {
        server.stop();
    }

    void enqueue(String id, TaskSpec spec) {
        String connection = spec.connection().ref().name();
        scheduler.create(JobBuilder.aJob()
                .withId(UUID.fromString(id))
                .withName(spec.title())
                .withAmountOfRetries(MOST_RESUMES)
                .withLabels(spec.kindName(), connection.substring(0, Math.min(LONGEST_LABEL, connection.length())))
                .withJobRequest(new TaskJob(id)));
    }

    /** Starts a waiting job now instead of at the next poll. JobRunr ignores this while it is fetching, so it is repeated. */
    void nudge(String id) {
        for (int i = 0; i < MOST_NUDGES && state(id).equals(Optional.of(StateName.ENQUEUED)); i++) {
            if (server.isAnnounced()) {
                server.getJobSteward().notifyThreadOccupied();
                server.getJobSteward().notifyThreadIdle();
            }
            LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
        }
    }

    Optional<StateName> state(String id) {
        return find(id).map(Job::getState);
    }

    /** For a job that no worker is running. */
    void requeue(String id) {
        find(id).filter(job -> !job.hasState(StateName.ENQUEUED) && !job.hasState(StateName.DELETED))
                .ifPresent(job -> change(job, () -> {
                    if (job.hasState(StateName.PROCESSING)) {
                        job.failed("Its worker died", new IllegalStateException("The worker died while the job ran."));
                    }
                    job.enqueue();
                }));
    }

    void delete(String id, String reason) {
        find(id).filter(job -> !job.hasState(StateName.DELETED))
                .ifPresent(job -> change(job, () -> job.delete(reason)));
    }

    private void change(Job job, Runnable edit) {
        edit.run();
        try {
            storage.save(job);
        } catch (ConcurrentJobModificationException e) {
            Logger.getLogger(Jobs.class.getName()).fine("Another worker changed the job " + job.getId() + " first");
        }
    }

    private Optional<Job> find(String id) {
        try {
            return Optional.of(storage.getJobById(UUID.fromString(id)));
        } catch (JobNotFoundException absent) {
            return Optional.empty();
        }
    }
}
