package dev.rookery.gateway.cli;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(description = "Lists the dumps, loads and copies of the last hour, or follows or cancels one.")
final class TasksCommand implements Callable<Integer> {
    @Parameters(
            arity = "0..1",
            paramLabel = "<id>",
            description = "Follows this task to its end. Ctrl-C leaves it running.")
    private @Nullable String id;

    @Option(names = "--cancel", description = "Cancels the task first.")
    private boolean cancel;

    @Option(names = "--json", description = "Prints the list, or the task as it is now, as JSON.")
    private boolean json;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        UtilApi api = TaskCommand.api();
        if (cancel && id == null) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT, "--cancel needs a task's id.", "`rookery tasks` lists them.");
        }
        if (cancel && id != null) {
            api.cancelTask(new UtilTools.CancelTask(id));
        }
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(Json.MAPPER
                    .writerWithDefaultPrettyPrinter()
                    .writeValueAsString(
                            id == null
                                    ? api.listTasks(new UtilTools.ListTasks())
                                    : api.getTask(new UtilTools.GetTask(id, 0, 0))));
        } else if (id == null) {
            List<TaskState> tasks = api.listTasks(new UtilTools.ListTasks());
            tasks.forEach(task -> out.printf(
                    "%s  %-9s  %s%s%n",
                    task.taskId(),
                    task.status().label(),
                    task.title(),
                    task.status() == TaskStatus.RUNNING ? "  " + TaskFollower.describe(task) : ""));
            if (tasks.isEmpty()) {
                out.println("No tasks.");
            }
        } else {
            int exitCode = new TaskFollower(api, spec.commandLine()).follow(id);
            return cancel ? 0 : exitCode;
        }
        return 0;
    }
}
