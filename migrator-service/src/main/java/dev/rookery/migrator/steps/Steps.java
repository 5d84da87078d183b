package dev.rookery.migrator.steps;

import dev.rookery.access.Home;
import dev.rookery.access.PathGuard;
import dev.rookery.access.Unlocked;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.migrator.report.Ledger;
import dev.rookery.migrator.report.State.Status;
import dev.rookery.runtime.RunningStep;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Carries out the step that the worker asks for, and keeps the ledger true whatever becomes of it. */
public final class Steps {
    /** Runs after a cancel or a failure. */
    public static final String CLOSE = "close";
    /** In {@code out}: the id of the latest task. */
    public static final String TASK_FILE = "task.id";

    private final ProfileStore profiles;
    private final PathGuard paths;

    public Steps(ProfileStore profiles, PathGuard paths) {
        this.profiles = profiles;
        this.paths = paths;
    }

    public static List<Step> of(Order order) {
        List<Step> all = Step.of(order.config().mode());
        return order.planOnly() ? all.subList(0, 2) : all;
    }

    public static void noteTask(Path out, String id) {
        new Home(out).write(TASK_FILE, id.getBytes(StandardCharsets.UTF_8));
    }

    public TaskSteps.Outcome carryOut(RunningStep running) {
        Order order = running.input(Order.class);
        Ledger ledger = Ledger.open(order.out());
        if (running.name().equals(CLOSE)) {
            close(ledger);
            return running.soFar();
        }
        List<Step> steps = of(order);
        Step step = steps.stream()
                .filter(one -> one.id().equals(running.name()))
                .findFirst()
                .orElseThrow();
        if (step.equals(steps.getFirst())) {
            // Whoever started the task may have died before it could.
            noteTask(order.out(), running.taskId());
        }
        if (!ledger.status(step.id()).isSettled()) {
            attempt(step, step.equals(steps.getLast()), new Job(order, ledger, running, profiles, paths));
        }
        ObjectNode meta = ledger.meta(step.id());
        boolean waits = ledger.status(step.id()) == Status.WAITING;
        return new TaskSteps.Outcome(
                Math.max(running.soFar().rows(), meta.path("rows").asLong(0)),
                Math.max(running.soFar().bytes(), meta.path("bytes").asLong(0)),
                Json.MAPPER
                        .createObjectNode()
                        .put("out_dir", order.out().toString())
                        .put("status", waits ? "waiting" : "completed")
                        .put("succeeded", !waits),
                waits);
    }

    private static void attempt(Step step, boolean last, Job job) {
        Ledger ledger = job.ledger;
        long start = System.nanoTime();
        ledger.carryOn();
        ledger.mark(step.id(), Status.RUNNING);
        ledger.save();
        job.say(MessageLevel.STATUS, step.id() + ": " + step.name());
        try {
            Ending ending = Unlocked.await(
                    () -> step.run(job),
                    job.cancellation(),
                    locked -> job.say(MessageLevel.NOTE, "The step waits. " + locked.getMessage()));
            job.meta()
                    .put("message", ending.message())
                    .put("seconds", BigDecimal.valueOf((System.nanoTime() - start) / 1_000_000, 3));
            ledger.mark(step.id(), ending.status());
            job.say(MessageLevel.STATUS, step.id() + " " + ending.status() + ": " + ending.message());
            if (ending.status() == Status.WAITING) {
                ledger.end(null, ending.message());
            } else if (last && (job.order.planOnly() || ledger.isSettled())) {
                ledger.end(0, Success.of(job.order, ledger));
            }
            ledger.save();
        } catch (Blocked e) {
            throw fail(step, job, Ledger.BLOCKED, e.reason().getMessage(), e.reason());
        } catch (RookeryException e) {
            throw fail(step, job, Ledger.STEP_FAILED, e.getMessage(), e);
        } catch (RuntimeException e) {
            throw fail(
                    step,
                    job,
                    Ledger.STEP_FAILED,
                    "Rookery failed unexpectedly. The service's log has the details.",
                    e);
        } finally {
            if (job.order.planOnly() || ledger.isSettled()) {
                job.removeWorkFiles();
            }
        }
    }

    /** After a cancel, statements are killed, and fail in any number of ways. */
    private static RuntimeException fail(
            Step step, Job job, int exitCode, @Nullable String reason, RuntimeException failure) {
        boolean cancelled = job.cancellation().isCancelled();
        String message = cancelled ? "It was stopped. migrator.resume carries on." : String.valueOf(reason);
        job.meta().put("message", message);
        job.ledger.mark(step.id(), Status.FAILED);
        job.ledger.end(cancelled ? null : exitCode, step.id() + ": " + message);
        job.ledger.save();
        job.log(MessageLevel.ERROR, step.id() + " FAILED: " + message);
        return failure;
    }

    /** The task may have ended between two steps, where no step could record it. */
    private static void close(Ledger ledger) {
        if (!ledger.hasEnded()) {
            ledger.stepsIn(Status.RUNNING).forEach(step -> ledger.mark(step, Status.FAILED));
            ledger.end(null, "It was stopped. migrator.resume carries on.");
            ledger.save();
        }
    }
}
