package dev.rookery.gateway.cli;

import dev.rookery.access.Home;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A command that starts a task and follows it. */
abstract class TaskCommand implements Callable<Integer> {
    @Option(
            names = {"-o", "--option"},
            paramLabel = "<name=value>",
            description =
                    "An option of docs/transfer.md, export-import.md or storage.md, as in -o threads=8 or -o excludeTables=shop.log,shop.cache. A value may be JSON.")
    private List<String> given = new ArrayList<>();

    @Option(names = "--detach", description = "Prints the task's id and returns. Without it, Ctrl-C cancels the task.")
    private boolean detach;

    @Spec
    private CommandSpec spec;

    abstract UtilApi.Started start(UtilApi api, ObjectNode options);

    static UtilApi api() {
        StderrLog.showOnlyWarnings();
        return new ServiceClient(Home.fromEnvironment()).of(UtilApi.class, Call.start());
    }

    /** Resolved here, so that a password typed into a URI goes no further. */
    static ConnectionRef connection(String nameOrUri) {
        MasterPassword.of(Home.fromEnvironment()).unlock();
        return ConnectionRef.named(new ProfileStore(Home.fromEnvironment())
                .allowList()
                .find(nameOrUri)
                .name());
    }

    @Override
    public Integer call() {
        UtilApi api = api();
        String id = started(api).taskId();
        if (detach) {
            spec.commandLine().getOut().println(id);
            return 0;
        }
        PrintWriter err = spec.commandLine().getErr();
        AtomicBoolean following = new AtomicBoolean(true);
        Thread onInterrupt = new Thread(() -> {
            if (following.get()
                    && !api.cancelTask(new UtilTools.CancelTask(id)).status().isFinished()) {
                err.printf("%nCancelling; `rookery tasks %s` shows when it has stopped.%n", id);
            }
        });
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        try {
            return new TaskFollower(api, spec.commandLine()).follow(id);
        } finally {
            following.set(false);
        }
    }

    private UtilApi.Started started(UtilApi api) {
        try {
            return start(api, options());
        } catch (RookeryException e) {
            String folder = e.failure().directory();
            throw folder == null
                    ? e
                    : new RookeryException(
                            e.code(),
                            e.failure().problem(),
                            "Allow it with `rookery setup --addPaths=" + folder + "`.",
                            e);
        }
    }

    private ObjectNode options() {
        ObjectNode options = Json.MAPPER.createObjectNode();
        for (String option : given) {
            String[] parts = option.split("=", 2);
            options.set(parts[0], parts.length == 1 ? options.booleanNode(true) : value(parts[0], parts[1]));
        }
        return options;
    }

    private static JsonNode value(String name, String text) {
        if (name.matches("(in|ex)clude.*|columns|partitions") && !text.startsWith("[") && !text.startsWith("{")) {
            return Json.MAPPER.valueToTree(List.of(text.split(",")));
        }
        if (name.endsWith("TerminatedBy") && !text.startsWith("\"")) {
            return Json.MAPPER.valueToTree(
                    text.replace("\\t", "\t").replace("\\r", "\r").replace("\\n", "\n"));
        }
        try {
            return text.isBlank() ? Json.MAPPER.valueToTree(text) : Json.MAPPER.readTree(text);
        } catch (JacksonException notJson) {
            return Json.MAPPER.valueToTree(text);
        }
    }
}
