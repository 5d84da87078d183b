package dev.rookery.worker;

import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Stage;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one attempt has said and how far it is, gathered from the transfer's threads for the next write to the store. */
final class Narration implements Monitor {
    private static final BigDecimal ALL = new BigDecimal("100.0");

    private final List<TaskState.StageState> ended = new ArrayList<>();
    private final List<TaskState.Message> unsaved = new ArrayList<>();
    private final Consumer<String> stageLog;
    private @Nullable Stage stage;
    private long stageStart;
    private int warnings;

    Narration(Consumer<String> stageLog) {
        this.stageLog = stageLog;
    }

    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    static BigDecimal seconds(Duration duration) {
        return BigDecimal.valueOf(duration.toMillis(), 3);
    }

    @Override
    public synchronized void message(MessageLevel level, String text) {
        warnings += level == MessageLevel.WARNING ? 1 : 0;
        unsaved.add(new TaskState.Message(0, now(), level, text));
    }

    @Override
    public synchronized void begin(Stage next) {
        if (stage != null) {
            ended.add(current(stage, TaskStatus.COMPLETED));
        }
        stage = next;
        stageStart = System.nanoTime();
        stageLog.accept(next.name());
    }

    synchronized int warnings() {
        return warnings;
    }

    synchronized List<TaskState.Message> unsaved() {
        return List.copyOf(unsaved);
    }

    synchronized void saved(int count) {
        unsaved.subList(0, count).clear();
    }

    /** The open stage has the task's status. */
    synchronized List<TaskState.StageState> stages(TaskStatus status) {
        return stage == null
                ? List.of()
                : Stream.concat(ended.stream(), Stream.of(current(stage, status)))
                        .toList();
    }

    synchronized TaskState.@Nullable StageProgress progress() {
        if (stage == null || (stage.unit() == Stage.Unit.STEPS && stage.total() == 0)) {
            return null;
        }
        long current = stage.current();
        Long total = stage.total() == 0 ? null : stage.total();
        BigDecimal percent = total == null
                ? null
                : BigDecimal.valueOf(current)
                        .movePointRight(2)
                        .divide(BigDecimal.valueOf(total), 1, RoundingMode.DOWN)
                        .min(ALL);
        if (stage.unit() == Stage.Unit.STEPS) {
            return new TaskState.StageProgress(current, total, percent, null, null, null, null, true);
        }
        double rate = stage.worked() / Math.max(1e-3, (System.nanoTime() - stageStart) / 1e9);
        Long eta = total == null || rate == 0 ? null : (long) Math.ceil(Math.max(0, total - current) / rate);
        return new TaskState.StageProgress(
                current,
                total,
                percent,
                Math.round(rate),
                eta,
                stage.unit().name().toLowerCase(Locale.ROOT),
                stage.unit() == Stage.Unit.ROWS,
                null);
    }

    private TaskState.StageState current(Stage open, TaskStatus status) {
        return new TaskState.StageState(
                open.name(),
                status,
                status.isFinished() ? seconds(Duration.ofNanos(System.nanoTime() - stageStart)) : null);
    }
}
