package dev.rookery.runtime;

import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.util.TaskSteps.News;
import dev.rookery.contracts.util.TaskSteps.Outcome;
import dev.rookery.contracts.util.TaskSteps.Request;
import dev.rookery.processes.Deadline;
import jakarta.enterprise.context.ApplicationScoped;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;

/**
 * Answers {@link dev.rookery.contracts.util.TaskSteps#taskStep} for a service. A step has a thread of its own, so it
 * outlives the worker that asked for it, and a task never has two at once. Thread-safe.
 */
@ApplicationScoped
public class StepRunner implements Lifecycle {
    private static final Logger LOG = Logger.getLogger(StepRunner.class.getName());
    private static final Duration NEWS_EVERY = Duration.ofMillis(400);
    private static final Duration STEPS_END_WITHIN = Duration.ofSeconds(5);

    private record Run(RunningStep step, CompletableFuture<Outcome> outcome) {}

    /** By task. */
    private final Map<String, Run> runs = new ConcurrentHashMap<>();

    /** @param work carries out the step that it is given; it fails the task by throwing */
    public News serve(Request request, Function<RunningStep, Outcome> work) {
        Call caller = CurrentCall.get();
        Call own = new Call(caller.requestId(), caller.searchPath(), new Cancellation(), progress -> {});
        Run fresh = new Run(new RunningStep(request, own), new CompletableFuture<>());
        Run run = runs.computeIfAbsent(request.taskId(), id -> fresh);
        boolean started = run.equals(fresh);
        if (request.cancel()) {
            run.step().call().cancellation().cancel();
        }
        if (started) {
            Thread.ofPlatform().daemon().name("step-" + request.taskId()).start(() -> carryOut(run, work));
        }
        boolean ended = run.outcome()
                .handle((outcome, failure) -> true)
                .completeOnTimeout(false, NEWS_EVERY.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        if (!ended) {
            return run.step().news(started, null, null);
        }
        runs.remove(request.taskId(), run);
        if (!run.step().name().equals(request.step())) {
            // An earlier worker asked for that one. The next request starts the step that is wanted now.
            return new News(false, List.of(), null, null, null);
        }
        return run.outcome().isCompletedExceptionally()
                ? run.step().news(started, null, failure(run))
                : run.step().news(started, run.outcome().resultNow(), null);
    }

    @Override
    public Optional<String> busyWith() {
        return runs.values().stream()
                .filter(run -> !run.outcome().isDone())
                .map(run -> "the step " + run.step().name())
                .findFirst();
    }

    /** No call is answered any more, so the worker hears of no cancel, and asks the next process for the same step. */
    @Override
    public void stop() {
        runs.values().forEach(run -> run.step().call().cancellation().cancel());
        new Deadline(STEPS_END_WITHIN).await(() -> busyWith().isEmpty());
    }

    private static void carryOut(Run run, Function<RunningStep, Outcome> work) {
        try {
            run.step().call().cancellation().throwIfCancelled();
            run.outcome().complete(work.apply(run.step()));
        } catch (RuntimeException | Error e) {
            run.outcome().completeExceptionally(e);
        }
    }

    private static Failure failure(Run run) {
        Throwable thrown = run.outcome().exceptionNow();
        if (thrown instanceof RookeryException known) {
            return known.failure();
        }
        LOG.log(Level.SEVERE, "Task " + run.step().taskId() + " failed", thrown);
        // The exception's own text may quote a secret.
        return new Failure(
                ErrorCode.INTERNAL,
                "The step %s failed with %s."
                        .formatted(run.step().name(), thrown.getClass().getSimpleName()),
                "Look for the task's id in the service's log, and report this as a bug.");
    }
}
