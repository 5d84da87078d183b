package dev.rookery.contracts.util;

import dev.rookery.contracts.Failure;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Extended by the contract of a service whose long work runs as a task. The service starts one with {@link
 * UtilApi#startTask}, and the worker then asks it for each step in turn. After a crash it asks again for the step that
 * was running, so every step is idempotent.
 */
public interface TaskSteps {
    /**
     * @param contract the class name of the contract that extends this interface
     * @param kind shown as the task's, such as {@code sandbox_clone}
     * @param connection the name or id of the connection that the task is chiefly about
     * @param cleanUp a step that runs, and is never cancelled, after a failure or a cancel
     * @param input given to every step. It is stored in clear, so it holds no secret
     */
    record Plan(
            String contract,
            String kind,
            String title,
            String connection,
            List<String> steps,
            @Nullable String cleanUp,
            ObjectNode input) {}

    /**
     * What the steps so far have come to. The last one's is the task's result.
     *
     * @param details the service's own, shown as {@code result.details}
     * @param last completes the task without the steps that remain
     */
    record Outcome(long rows, long bytes, @Nullable ObjectNode details, boolean last) {
        public static final Outcome NONE = new Outcome(0, 0, null, false);
    }

    /** @param cancel asks a running step to stop, and starts none */
    record Request(String taskId, String step, ObjectNode input, Outcome soFar, boolean cancel) {}

    enum Unit {
        STEPS,
        ROWS,
        BYTES
    }

    /** @param total 0 if it is not known */
    record Phase(String name, Unit unit, long total, long current) {}

    record Note(MessageLevel level, String text) {}

    /**
     * A step has ended once it has an outcome or a failure.
     *
     * @param started whether this very request started the step
     * @param notes each is handed out once
     */
    record News(
            boolean started,
            List<Note> notes,
            @Nullable Phase phase,
            @Nullable Outcome outcome,
            @Nullable Failure failure) {}

    /** Starts the step unless it is running, waits a moment for its end, and tells what has happened. */
    @POST
    @Path("task_step")
    News taskStep(Request request);
}
