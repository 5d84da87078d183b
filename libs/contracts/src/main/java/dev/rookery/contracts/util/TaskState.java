package dev.rookery.contracts.util;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * A task as its followers see it.
 *
 * @param kind the tool's name without {@code util.}
 * @param messages left out of listings, as is {@code messagesDropped}
 */
public record TaskState(
        String taskId,
        String kind,
        String title,
        String connectionId,
        TaskStatus status,
        boolean cancelRequested,
        Instant createdAt,
        @Nullable Instant startedAt,
        @Nullable Instant finishedAt,
        List<StageState> stages,
        @Nullable String stage,
        @Nullable StageProgress progress,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Message> messages,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long messagesDropped,
        long nextSince,
        @Nullable Result result,
        @Nullable String error) {

    /** @param seconds null while it runs */
    public record StageState(
            String name, TaskStatus status, @Nullable BigDecimal seconds) {}

    /** A stage that moves data has {@code items} and what goes with it; one that counts steps has {@code totalKnown}. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record StageProgress(
            long current,
            @JsonInclude @Nullable Long total,
            @JsonInclude @Nullable BigDecimal percent,
            @Nullable Long throughput,
            @Nullable Long etaSeconds,
            @Nullable String items,
            @Nullable Boolean totalIsApproximate,
            @Nullable Boolean totalKnown) {}

    public record Message(long seq, Instant time, MessageLevel level, String text) {}

    /** It has the one of the first four that the call had. Bytes are uncompressed. Another service's task has details. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Result(
            @Nullable String outputUrl,
            @Nullable String url,
            @Nullable List<String> urls,
            @Nullable String targetConnectionId,
            long rows,
            long bytes,
            int warnings,
            BigDecimal seconds,
            @Nullable Long skipped,
            @Nullable Long deleted,
            @Nullable ObjectNode importOptions,
            @Nullable ObjectNode details) {
        public Result withDetails(@Nullable ObjectNode ofService) {
            return new Result(
                    outputUrl,
                    url,
                    urls,
                    targetConnectionId,
                    rows,
                    bytes,
                    warnings,
                    seconds,
                    skipped,
                    deleted,
                    importOptions,
                    ofService);
        }
    }
}
