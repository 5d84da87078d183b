package dev.rookery.worker;

import static java.util.Objects.requireNonNull;

import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.contracts.util.TaskSteps.News;
import dev.rookery.contracts.util.TaskSteps.Outcome;
import dev.rookery.processes.Deadline;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One attempt at a task whose steps another service carries out. */
final class ServiceTask {
    private static final String CHECKPOINT = "steps.json";
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(2);
    private static final Duration TRY_AGAIN = Duration.ofMillis(500);

    private record Order(TaskSteps.Plan plan, String searchPath) {}

    /** @param done how many steps have ended well */
    private record Checkpoint(int version, int done, Outcome outcome) {}

    private final TaskSteps.Plan plan;
    private final TaskSteps service;
    private final Attempt attempt;
    private final BooleanSupplier cancelRequested;
    private Checkpoint checkpoint;
    private @Nullable Stage phase;

    private ServiceTask(ServiceClient services, Order order, Attempt attempt, BooleanSupplier cancelRequested) {
        plan = order.plan();
        service = services.of(
                contract(plan), new Call(attempt.id(), order.searchPath(), new Cancellation(), progress -> {}));
        this.attempt = attempt;
        this.cancelRequested = cancelRequested;
        checkpoint = read(attempt.stateFolder());
    }

    static TaskSpec spec(TaskSteps.Plan plan, String searchPath) {
        contract(plan);
        return new TaskSpec(
                TaskSpec.Kind.SERVICE_STEPS,
                new TaskSpec.Party(ConnectionRef.named(plan.connection()), ""),
                null,
                List.of(),
                List.of(),
                null,
                Wire.MAPPER.valueToTree(new Order(plan, searchPath)));
    }

    static TaskSteps.Plan planOf(TaskSpec spec) {
        return order(spec).plan();
    }

    /** @param cancelRequested tells a cancel from a worker that is ending, which leaves the step to its successor */
    static Planner.Work work(ServiceClient services, TaskSpec spec, BooleanSupplier cancelRequested) {
        return new Planner.Work(
                List.of(), attempt -> new ServiceTask(services, order(spec), attempt, cancelRequested).run());
    }

    /** Null for a task of the worker's own. */
    static @Nullable ObjectNode details(Path stateFolder) {
        return read(stateFolder).outcome().details();
    }

    private Totals run() {
        try {
            while (checkpoint.done() < plan.steps().size()
                    && !checkpoint.outcome().last()) {
                save(new Checkpoint(1, checkpoint.done() + 1, step(plan.steps().get(checkpoint.done()), true)));
            }
        } catch (RookeryException e) {
            cleanUp();
            throw e;
        }
        return new Totals(checkpoint.outcome().rows(), checkpoint.outcome().bytes());
    }

    private void cleanUp() {
        if (plan.cleanUp() != null && !isGivenUp()) {
            try {
                step(plan.cleanUp(), false);
            } catch (RookeryException e) {
                attempt.warn("The clean-up failed too: " + e.getMessage());
            }
        }
    }

    /** @param ofPlan false for the clean-up, which is never cancelled and leaves the failed stage the last */
    private Outcome step(String name, boolean ofPlan) {
        if (ofPlan) {
            phase = null;
            attempt.monitor().begin(new Stage(name, Stage.Unit.STEPS, 0));
        }
        for (int starts = 0; ; ) {
            News news = ask(name, ofPlan);
            news.notes().forEach(note -> attempt.monitor().message(note.level(), note.text()));
            if (ofPlan && news.phase() != null) {
                show(name, news.phase());
            }
            if (news.failure() != null) {
                throw new RookeryException(news.failure());
            }
            if (news.outcome() != null) {
                return news.outcome();
            }
            if (news.started() && starts++ > 0) {
                attempt.monitor()
                        .message(
                                MessageLevel.STATUS,
                                "The service ended during %s, which starts again.".formatted(name));
            }
            if (starts > Jobs.MOST_RESUMES + 1) {
                // Told to stop, so that no step outlives its task.
                service.taskStep(request(name, true));
                throw new RookeryException(
                        ErrorCode.LIMIT_REACHED,
                        "The service died %d times during %s.".formatted(starts - 1, name),
                        "See its log and its memory, then start a new task.");
            }
        }
    }

    /** Rides out a restart of the service. */
    private News ask(String step, boolean cancellable) {
        Deadline outage = new Deadline(LONGEST_OUTAGE);
        while (true) {
            if (isGivenUp()) {
                throw Cancellation.failure();
            }
            try {
                return service.taskStep(
                        request(step, cancellable && attempt.cancellation().isCancelled() && !isGivenUp()));
            } catch (RookeryException e) {
                if ((e.code() != ErrorCode.UNAVAILABLE && e.code() != ErrorCode.TIMED_OUT) || outage.hasPassed()) {
                    throw e;
                }
                LockSupport.parkNanos(TRY_AGAIN.toNanos());
            }
        }
    }

    private TaskSteps.Request request(String step, boolean cancel) {
        return new TaskSteps.Request(attempt.id(), step, plan.input(), checkpoint.outcome(), cancel);
    }

    private boolean isGivenUp() {
        return attempt.cancellation().isCancelled() && !cancelRequested.getAsBoolean();
    }

    private void show(String step, TaskSteps.Phase now) {
        String name = step + ": " + now.name();
        Stage shown = phase;
        if (shown == null || !shown.name().equals(name) || shown.total() != now.total()) {
            shown = new Stage(name, Stage.Unit.valueOf(now.unit().name()), now.total());
            shown.skip(now.current());
            attempt.monitor().begin(shown);
            phase = shown;
        }
        shown.advance(now.current() - shown.current());
    }

    private void save(Checkpoint next) {
        Path file = attempt.stateFolder().resolve(CHECKPOINT);
        try {
            Path draft = Files.write(file.resolveSibling(CHECKPOINT + ".new"), Wire.MAPPER.writeValueAsBytes(next));
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw RookeryException.io("write", file, e);
        }
        checkpoint = next;
    }

    private static Checkpoint read(Path stateFolder) {
        Path file = stateFolder.resolve(CHECKPOINT);
        try {
            return Wire.MAPPER.readValue(Files.readAllBytes(file), Checkpoint.class);
        } catch (NoSuchFileException none) {
            return new Checkpoint(1, 0, Outcome.NONE);
        } catch (IOException e) {
            throw RookeryException.io("read", file, e);
        }
    }

    private static Order order(TaskSpec spec) {
        return Wire.MAPPER.treeToValue(requireNonNull(spec.options()), Order.class);
    }

    private static Class<? extends TaskSteps> contract(TaskSteps.Plan plan) {
        try {
            return Class.forName(plan.contract(), false, TaskSteps.class.getClassLoader())
                    .asSubclass(TaskSteps.class);
        } catch (ClassNotFoundException | ClassCastException e) {
            throw new RookeryException(
                    ErrorCode.UNSUPPORTED,
                    "This worker knows no contract with steps named " + plan.contract() + ".",
                    "Run all services from the same build.",
                    e);
        }
    }
}
