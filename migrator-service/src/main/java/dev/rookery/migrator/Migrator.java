package dev.rookery.migrator;

import dev.rookery.access.PathGuard;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.client.ServiceClient;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorApi;
import dev.rookery.contracts.migrator.MigratorTools;
import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Progress;
import dev.rookery.contracts.service.Wire;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.contracts.util.UtilTools;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.config.ConfigFile;
import dev.rookery.migrator.config.Logins;
import dev.rookery.migrator.report.Ledger;
import dev.rookery.migrator.report.State;
import dev.rookery.migrator.steps.Order;
import dev.rookery.migrator.steps.Places;
import dev.rookery.migrator.steps.Step;
import dev.rookery.migrator.steps.Steps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The four tools. Every refusal comes before the first file is written. Thread-safe. */
final class Migrator {
    private static final DateTimeFormatter STAMP =
            DateTimeFormatter.ofPattern("yyyyMMdd_HHmmss").withZone(ZoneOffset.UTC);

    /** A task that a call waits for. */
    record Started(String command, String taskId, Order order, Logins logins, Instant since) {}

    private final Path home;
    private final ProfileStore profiles;
    private final PathGuard paths;
    private final ServiceClient services;
    private final ConfigFile file;
    /** Held from the look at a folder until its task is noted in it, so that no two tasks get one folder. */
    private final ReentrantLock turn = new ReentrantLock();

    private final Set<String> ownTasks = new HashSet<>();

    Migrator(Path home, ProfileStore profiles, PathGuard paths, ServiceClient services) {
        this.home = home;
        this.profiles = profiles;
        this.paths = paths;
        this.services = services;
        file = new ConfigFile(home);
    }

    MigratorApi.Configured configure(MigratorTools.SetConfig request) {
        return inTurn(() -> {
            Map<String, String> env = new TreeMap<>(request.merge() && file.exists() ? file.read() : Map.of());
            env.putAll(ConfigFile.flatten(Json.MAPPER.treeToValue(request.env(), Map.class)));
            Logins logins = new Logins(Config.of(request.mode(), env), profiles.allowList());
            file.write(request.mode(), env);
            return new MigratorApi.Configured(
                    file.path().toString(),
                    request.mode().id(),
                    List.copyOf(env.keySet()),
                    file.example().toString(),
                    logins.connections(),
                    logins.passwordsFrom(),
                    Config.ignoredKeys(env));
        });
    }

    Started begin(boolean planOnly, Mode mode, @Nullable String out, Call call) {
        String command = planOnly ? "plan" : "run";
        return inTurn(() -> {
            Path folder = out == null || out.isBlank() ? newFolder(command, mode) : Places.out(home, out);
            if (Files.exists(folder.resolve(Ledger.STATE))) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "%s holds the %s of an earlier migration. Nothing was written.".formatted(folder, Ledger.STATE),
                        "Continue that one with migrator.resume, or leave `out` out to get a new folder.");
            }
            holder(folder, call).ifPresent(task -> {
                throw held(folder, task);
            });
            Started checked = check(command, mode, folder);
            Ledger.begin(folder, opening(checked.order())).save();
            try {
                return start(checked, call);
            } catch (RookeryException e) {
                if (e.code() == ErrorCode.LIMIT_REACHED) {
                    Ledger.discard(folder);
                }
                throw e;
            }
        });
    }

    Started resume(Mode mode, String out, Call call) {
        return inTurn(() -> {
            Path folder = Places.out(home, out);
            // Asked first: once no task holds the folder, its state stands still.
            Optional<String> holder = holder(folder, call);
            State state = Ledger.readState(folder);
            if (state.completed()) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "The migration in " + folder + " has succeeded, so there is nothing to resume.",
                        "Its report.md has the outcome; migrator.run starts a new one.");
            }
            if (!mode.id().equals(state.mode())) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "That migration has the mode %s, not %s.".formatted(state.mode(), mode.id()),
                        "Resume it in its own mode.");
            }
            Started checked = check("resume", mode, folder);
            Ledger.Opening opening = opening(checked.order());
            if (!checked.order().config().fingerprint().equals(state.fingerprint())
                    || !state.steps().keySet().equals(opening.stepNames().keySet())) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "The configuration is not the one that this migration began with: a server, schema, folder, phase or rewrite option differs.",
                        "Put it back with migrator.set_config, or start anew with migrator.run.");
            }
            if (holder.isPresent() && ownTasks.contains(holder.get())) {
                throw held(folder, holder.get());
            }
            // A task from before a crash is being resumed by the worker, and has lost its caller.
            if (holder.isPresent()) {
                return withTask(checked, holder.get());
            }
            Ledger.reopen(folder, state, opening).save();
            return start(checked, call);
        });
    }

    /** A cancelled call leaves the task running, as the end of its time does. */
    MigratorApi.Result await(Started started, int timeoutSeconds, Call call) {
        UtilApi util = services.of(UtilApi.class, call);
        Instant deadline = Instant.now().plusSeconds(timeoutSeconds);
        TaskState task = util.getTask(new UtilTools.GetTask(started.taskId(), 0, 0));
        for (long changes = 1; !task.status().isFinished() && Instant.now().isBefore(deadline); changes++) {
            if (task.stage() != null) {
                call.progress().accept(new Progress(changes, null, task.stage()));
            }
            task = util.getTask(new UtilTools.GetTask(
                    started.taskId(),
                    task.nextSince(),
                    Math.max(0, Duration.between(Instant.now(), deadline).toMillis())));
        }
        return Results.of(started, task);
    }

    private Started check(String command, Mode mode, Path folder) {
        Config config = Config.of(mode, file.read());
        Logins logins = new Logins(config, profiles.allowList());
        config.requireComplete();
        Order order = new Order(config, home, folder, command.equals("plan"));
        Places.dump(order, paths);
        return new Started(command, "", order, logins, Instant.now());
    }

    private Started start(Started checked, Call call) {
        Order order = checked.order();
        Config config = order.config();
        String id = services.of(UtilApi.class, call)
                .startTask(new TaskSteps.Plan(
                        MigratorApi.class.getName(),
                        "migrator_" + checked.command(),
                        "%s %.80s to MariaDB (%s)"
                                .formatted(
                                        order.planOnly() ? "Plan the migration of" : "Migrate",
                                        config.schemas().isEmpty() ? "a dump" : String.join(", ", config.schemas()),
                                        config.mode().id()),
                        (config.readsSource()
                                        ? checked.logins().source()
                                        : checked.logins().target())
                                .name(),
                        Steps.of(order).stream().map(Step::id).toList(),
                        Steps.CLOSE,
                        Wire.MAPPER.valueToTree(order)))
                .taskId();
        Steps.noteTask(order.out(), id);
        return withTask(checked, id);
    }

    private Started withTask(Started checked, String id) {
        ownTasks.add(id);
        return new Started(checked.command(), id, checked.order(), checked.logins(), checked.since());
    }

    private Ledger.Opening opening(Order order) {
        Map<String, String> names = new LinkedHashMap<>();
        Step.of(order.config().mode()).forEach(step -> names.put(step.id(), step.name()));
        return new Ledger.Opening(
                order.config().mode().id(),
                order.planOnly() ? null : order.config().fingerprint(),
                file.path(),
                names);
    }

    /** The unfinished task that works in the folder. */
    private Optional<String> holder(Path folder, Call call) {
        Path note = folder.resolve(Steps.TASK_FILE);
        if (!Files.exists(note)) {
            return Optional.empty();
        }
        try {
            String id = Files.readString(note);
            return services.of(UtilApi.class, call).listTasks(new UtilTools.ListTasks()).stream()
                    .filter(task -> task.taskId().equals(id) && !task.status().isFinished())
                    .map(TaskState::taskId)
                    .findFirst();
        } catch (IOException e) {
            throw RookeryException.io("read", note, e);
        }
    }

    private static RookeryException held(Path folder, String task) {
        return new RookeryException(
                ErrorCode.CONFLICT,
                "The task %s is still at work in %s.".formatted(task, folder),
                "Follow it with util.get_task, or end it with util.cancel_task.");
    }

    private Path newFolder(String command, Mode mode) {
        String name = "artifacts/" + command + "_" + mode.id() + "_" + STAMP.format(Instant.now());
        Path folder = Places.out(home, name);
        for (int number = 2; Files.exists(folder); number++) {
            folder = Places.out(home, name + "_" + number);
        }
        return folder;
    }

    private <T> T inTurn(Supplier<T> work) {
        turn.lock();
        try {
            return work.get();
        } finally {
            turn.unlock();
        }
    }
}
