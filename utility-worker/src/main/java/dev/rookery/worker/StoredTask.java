package dev.rookery.worker;

import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A task's row.
 *
 * @param attempt how many attempts have begun; only the latest may write
 * @param stops how many of them ended because their worker was told to stop
 * @param revision rises with every change
 */
record StoredTask(
        String id,
        Instant createdAt,
        TaskStatus status,
        boolean cancelRequested,
        int attempt,
        int stops,
        long revision,
        long lastSeq,
        TaskSpec spec,
        Report report) {
    /** The part that an attempt writes. */
    record Report(
            @Nullable Instant startedAt,
            @Nullable Instant finishedAt,
            List<TaskState.StageState> stages,
            TaskState.@Nullable StageProgress progress,
            TaskState.@Nullable Result result,
            @Nullable String error) {
        static final Report NONE = new Report(null, null, List.of(), null, null, null);
    }

    /** @param messages null for the short form */
    TaskState state(@Nullable List<TaskState.Message> messages, long since) {
        boolean atStage = !report.stages().isEmpty() && status != TaskStatus.COMPLETED;
        return new TaskState(
                id,
                spec.kindName(),
                spec.title(),
                spec.connection().ref().id(),
                status,
                cancelRequested,
                createdAt,
                report.startedAt(),
                report.finishedAt(),
                report.stages(),
                atStage ? report.stages().getLast().name() : null,
                report.progress(),
                messages,
                messages == null ? null : Math.max(0, lastSeq - since) - messages.size(),
                lastSeq,
                report.result(),
                report.error());
    }
}
