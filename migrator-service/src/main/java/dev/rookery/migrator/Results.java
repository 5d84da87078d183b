package dev.rookery.migrator;

import dev.rookery.contracts.migrator.MigratorApi;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import dev.rookery.migrator.report.Ledger;
import dev.rookery.migrator.report.RunLog;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** What plan, run and resume answer. Success takes both the task's word and the report's. */
final class Results {
    private static final int MOST_LISTED = 100;
    /** Each has what matters most first. */
    private static final List<String> LONG_LISTS =
            List.of("/load_failures/findings", "/validation", "/users/grants_dropped");

    private Results() {}

    static MigratorApi.Result of(Migrator.Started started, TaskState task) {
        Path out = started.order().out();
        ObjectNode report = Ledger.readReport(out);
        boolean succeeded =
                task.status() == TaskStatus.COMPLETED && report.path("success").asBoolean(false);
        boolean failed = task.status() == TaskStatus.FAILED;
        String status = switch (task.status()) {
            case PENDING, RUNNING -> "running";
            case COMPLETED -> succeeded ? "completed" : "waiting";
            case FAILED, CANCELLED -> task.status().label();
        };
        Integer exitCode = null;
        if (succeeded || failed) {
            exitCode = succeeded
                    ? 0
                    : report.path("exit_code").asInt(0) == Ledger.BLOCKED ? Ledger.BLOCKED : Ledger.STEP_FAILED;
        }
        for (String path : LONG_LISTS) {
            if (report.at(path) instanceof ArrayNode list && list.size() > MOST_LISTED) {
                report.withObjectProperty("only_in_report_json").put(path, list.size() - MOST_LISTED);
                while (list.size() > MOST_LISTED) {
                    list.remove(list.size() - 1);
                }
            }
        }
        RunLog log = new RunLog(out);
        String errors = log.errorsSince(started.since());
        return new MigratorApi.Result(
                started.command(),
                started.order().config().mode().id(),
                out.toString(),
                started.order().home().toString(),
                task.taskId(),
                status,
                succeeded,
                exitCode,
                started.logins().passwordsFrom(),
                log.tail(),
                errors.isEmpty() && task.error() != null ? task.error() : errors,
                report);
    }
}
