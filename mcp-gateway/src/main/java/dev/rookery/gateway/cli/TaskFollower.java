package dev.rookery.gateway.cli;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine;

/** Shows a task until it ends: a bar that redraws itself at a terminal, and a line per stage anywhere else. */
final class TaskFollower {
    private static final int BAR_WIDTH = 20;
    private static final int LONGEST_WAIT_MILLIS = 10_000;
    private static final int MOST_FAILED_CALLS = 5;
    private static final String CLEAR_LINE = "\r\033[K";

    private final UtilApi api;
    private final PrintWriter out;
    private final PrintWriter err;

    @SuppressWarnings("SystemConsoleNull") // The launcher chooses the console that is null without a terminal.
    private final boolean terminal = System.console() != null;

    private String shown = "";

    TaskFollower(UtilApi api, CommandLine command) {
        this.api = api;
        out = command.getOut();
        err = command.getErr();
    }

    /** Returns the exit code. */
    int follow(String id) {
        TaskState task = ask(id, 0);
        show(task);
        while (!task.status().isFinished()) {
            task = ask(id, task.nextSince());
            show(task);
        }
        TaskState.Result result = task.result();
        if (result == null) {
            return 1;
        }
        out.printf(
                "%s: completed. %,d rows, %s, in %.1f s%s.%n",
                task.title(),
                result.rows(),
                bytes(result.bytes()),
                result.seconds(),
                result.warnings() == 0 ? "" : "; warnings: " + result.warnings());
        if (requireNonNullElse(result.skipped(), 0L) + requireNonNullElse(result.deleted(), 0L) > 0) {
            out.printf("Duplicates skipped: %,d. Rows replaced: %,d.%n", result.skipped(), result.deleted());
        }
        if (result.importOptions() != null && result.importOptions().has("columns")) {
            out.println("The options that import it: " + result.importOptions());
        }
        return 0;
    }

    /** The stage, and how far it is. */
    static String describe(TaskState task) {
        String stage = requireNonNullElse(task.stage(), "Starting");
        TaskState.StageProgress progress = task.progress();
        if (progress == null || progress.percent() == null) {
            return stage;
        }
        int filled = progress.percent().intValue() * BAR_WIDTH / 100;
        String bar = "%s [%s%s] %5.1f%%"
                .formatted(stage, "#".repeat(filled), "-".repeat(BAR_WIDTH - filled), progress.percent());
        if (progress.throughput() == null) {
            return bar;
        }
        return bar + "  "
                + ("bytes".equals(progress.items())
                        ? bytes(progress.throughput())
                        : "%,d rows".formatted(progress.throughput()))
                + "/s"
                + (progress.etaSeconds() == null
                        ? ""
                        : "  %d:%02d left".formatted(progress.etaSeconds() / 60, progress.etaSeconds() % 60));
    }

    /** If the worker dies, the next call starts another, which carries on. */
    private TaskState ask(String id, long since) {
        for (int failed = 1; ; failed++) {
            try {
                return api.getTask(new UtilTools.GetTask(id, since, LONGEST_WAIT_MILLIS));
            } catch (RookeryException e) {
                if (e.code() != ErrorCode.UNAVAILABLE || failed == MOST_FAILED_CALLS) {
                    throw e;
                }
                LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            }
        }
    }

    private void show(TaskState task) {
        if (terminal) {
            err.print(CLEAR_LINE);
        }
        for (TaskState.Message message : requireNonNullElse(task.messages(), List.<TaskState.Message>of())) {
            boolean labelled = message.level() != MessageLevel.STATUS && message.level() != MessageLevel.INFO;
            err.println((labelled ? message.level().label() + ": " : "") + message.text());
        }
        if (task.status().isFinished()) {
            err.flush();
        } else if (terminal) {
            err.print(describe(task));
            err.flush();
        } else if (task.stage() != null && !task.stage().equals(shown)) {
            shown = task.stage();
            err.println(shown);
        }
    }

    private static String bytes(long count) {
        return count < 1_000_000
                ? "%.1f kB".formatted(count / 1e3)
                : count < 1_000_000_000 ? "%.1f MB".formatted(count / 1e6) : "%.2f GB".formatted(count / 1e9);
    }
}
