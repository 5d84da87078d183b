package dev.rookery.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.rehearsal.Data;
import dev.rookery.contracts.rehearsal.Likeness;
import dev.rookery.contracts.sandbox.SandboxApi;
import dev.rookery.contracts.sandbox.SandboxTools;
import dev.rookery.contracts.service.Call;
import dev.rookery.contracts.service.Wire;
import dev.rookery.contracts.tool.ConnectionRef;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.contracts.util.UtilApi;
import dev.rookery.rehearsal.clone.Cloner;
import dev.rookery.rehearsal.clone.Original;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.runtime.RunningStep;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.server.ServerVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** sandbox.clone, and the sandboxes that other services borrow for one call. Thread-safe. */
final class Clones {
    private static final String CLONE = "clone";
    private static final String REMOVE = "remove";

    /**
     * An event would change the clone by itself, and a binary log would hold every row a second time. A copy need not
     * outlast a power cut, and waiting for the disk is most of the time of its DDL.
     */
    private static final List<String> OPTIONS = List.of(
            "event_scheduler=OFF",
            "skip_log_bin",
            "max_allowed_packet=1G",
            "loose_debug_no_sync",
            "loose_innodb_flush_method=nosync");

    /** Through a table of these, a statement in the sandbox would write to another server, perhaps the original. */
    private static final List<String> REMOTE_ENGINES = List.of("federated", "spider", "connect", "sphinx");

    /** Data below this size gains nothing from the usual redo log and caches, which take a third of a start to make. */
    private static final long SMALL_BYTES = 24_000_000;

    private static final List<String> SMALL_OPTIONS = List.of(
            "loose_innodb_log_file_size=32M",
            "loose_innodb_log_file_buffering=ON",
            "loose_aria_pagecache_buffer_size=24M",
            "key_buffer_size=8M");

    private record Details(int port, String uri, String server, List<String> schemas, List<String> standIns) {}

    private final Sandboxes sandboxes;
    private final ProfileStore profiles;

    Clones(Sandboxes sandboxes, ProfileStore profiles) {
        this.sandboxes = sandboxes;
        this.profiles = profiles;
    }

    SandboxApi.Cloning start(SandboxTools.Clone request, UtilApi worker, Call call) {
        Visit.endpoint(profiles, request.connectionId());
        sandboxes.permitted(request.mariadbdPath(), call);
        int port = sandboxes.vacantPort(request.port());
        SandboxTools.Clone placed = new SandboxTools.Clone(
                request.connectionId(),
                request.schemas(),
                request.data(),
                request.sampleRows(),
                port,
                request.mariadbdPath());
        UtilApi.Started task = worker.startTask(new TaskSteps.Plan(
                SandboxApi.class.getName(),
                "sandbox_clone",
                "Clone into a sandbox on port " + port,
                request.connectionId().id(),
                List.of(CLONE),
                REMOVE,
                Wire.MAPPER.valueToTree(placed)));
        return new SandboxApi.Cloning(task.taskId(), task.status(), port);
    }

    /** Each attempt starts from nothing, so that all rows are of one moment and all stand-ins of one key. */
    TaskSteps.Outcome step(RunningStep step) {
        discard(step.taskId());
        return step.name().equals(CLONE) ? copy(step.input(SandboxTools.Clone.class), step) : TaskSteps.Outcome.NONE;
    }

    SandboxApi.Deployed lend(SandboxApi.Lend request, Call call) {
        sandboxes.removeOwned(Owner::hasDied);
        return deploy(
                sandboxes.vacantPort(null), request.like(), null, request.bytes(), Owner.ofCall(request.id()), call);
    }

    void discard(String id) {
        sandboxes.removeOwned(owner -> owner.id().equals(id));
    }

    private TaskSteps.Outcome copy(SandboxTools.Clone request, RunningStep step) {
        Endpoint from = Visit.endpoint(profiles, request.connectionId());
        Original original = Original.survey(
                from,
                requireNonNullElse(request.schemas(), List.of()),
                step.call().cancellation());
        SandboxApi.Deployed sandbox = deploy(
                requireNonNull(request.port()),
                original.server(),
                request.mariadbdPath(),
                request.data() == Data.ALL ? original.bytes() : 0,
                Owner.ofTask(step.taskId()),
                step.call());
        Monitor monitor = new Monitor() {
            @Override
            public void message(MessageLevel level, String text) {
                step.message(level, text);
            }

            @Override
            public void begin(Stage stage) {
                step.begin(stage.name(), TaskSteps.Unit.valueOf(stage.unit().name()), stage.total(), stage::current);
            }
        };
        Cloner.Result result = new Cloner(from, original, request.data(), request.sampleRows())
                .into(
                        Visit.endpoint(profiles, ConnectionRef.named(sandbox.uri())),
                        monitor,
                        step.call().cancellation());
        return new TaskSteps.Outcome(
                result.totals().rows(),
                result.totals().bytes(),
                Wire.MAPPER.valueToTree(new Details(
                        sandbox.port(),
                        sandbox.uri(),
                        sandbox.vendor() + " " + sandbox.version(),
                        original.schemas(),
                        result.standIns())),
                true);
    }

    private SandboxApi.Deployed deploy(
            int port, @Nullable Likeness like, @Nullable Path binary, long bytes, Owner owner, Call call) {
        List<String> options = new ArrayList<>(like == null ? List.of() : like.options());
        options.addAll(OPTIONS);
        REMOTE_ENGINES.forEach(engine -> options.add("loose_plugin_" + engine + "=OFF"));
        if (bytes < SMALL_BYTES) {
            options.addAll(SMALL_OPTIONS);
        }
        ServerVersion version = like == null ? null : ServerVersion.parse(like.version());
        return sandboxes.deploy(
                new SandboxTools.Deploy(
                        port,
                        null,
                        null,
                        null,
                        null,
                        false,
                        null,
                        binary == null ? sandboxes.nearestServer(version, call) : binary,
                        options,
                        null,
                        120),
                bytes,
                owner,
                call);
    }
}
