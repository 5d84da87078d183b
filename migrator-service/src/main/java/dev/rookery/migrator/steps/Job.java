package dev.rookery.migrator.steps;

import dev.rookery.access.Disk;
import dev.rookery.access.PathGuard;
import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.profile.ProfileStore;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.contracts.util.TaskSteps;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.config.Logins;
import dev.rookery.migrator.report.Gate;
import dev.rookery.migrator.report.Ledger;
import dev.rookery.migrator.report.RunLog;
import dev.rookery.runtime.RunningStep;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Monitor;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.option.OptionReader;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import tools.jackson.databind.node.ObjectNode;

/** What a step works with: the configuration, the two servers, its folders and its audience. */
final class Job implements Monitor {
    final Order order;
    final Config config;
    final Ledger ledger;

    private final RunningStep step;
    private final ProfileStore profiles;
    private final PathGuard paths;
    private final RunLog log;

    Job(Order order, Ledger ledger, RunningStep step, ProfileStore profiles, PathGuard paths) {
        this.order = order;
        config = order.config();
        this.ledger = ledger;
        this.step = step;
        this.profiles = profiles;
        this.paths = paths;
        log = new RunLog(order.out());
    }

    /** Looked up each time, so that a connection that has been removed is not used again. */
    Logins logins() {
        return new Logins(config, profiles.allowList());
    }

    Endpoint source() {
        return profiles.endpoint(logins().source()).forReading().inDatabase("");
    }

    Endpoint target() {
        return profiles.endpoint(logins().target()).inDatabase("");
    }

    Endpoint replicationLogin() {
        return profiles.endpoint(logins().replication()).forReading().inDatabase("");
    }

    /** @param side one letter. A session that an earlier attempt left open under it is ended first */
    Crew crew(Endpoint server, String side) {
        return new Crew(server, side, new Attempt(ledger.runId(), order.out(), this, cancellation()));
    }

    <T> T onSource(Function<Session, T> work) {
        return on(source(), "s", work);
    }

    <T> T onTarget(Function<Session, T> work) {
        return on(target(), "t", work);
    }

    void change(Consumer<Session> onTarget) {
        try (Crew crew = crew(target(), "t")) {
            onTarget.accept(crew.open());
        }
    }

    <T> T on(Endpoint server, String side, Function<Session, T> work) {
        try (Crew crew = crew(server, side)) {
            return work.apply(crew.open());
        }
    }

    /** A transfer that carries on from this step's last. */
    Attempt attempt() {
        Path folder = order.out().resolve(Places.WORK).resolve(step.name());
        makeFolder(folder);
        return new Attempt(ledger.runId(), folder, this, cancellation());
    }

    /** A transfer that starts over. */
    Attempt freshAttempt() {
        Disk.delete(order.out().resolve(Places.WORK).resolve(step.name()));
        return attempt();
    }

    Path dumpFolder() {
        return Places.dump(order, paths).orElseThrow();
    }

    Cancellation cancellation() {
        return step.call().cancellation();
    }

    /** The step's own part of the state. */
    ObjectNode meta() {
        return ledger.meta(step.name());
    }

    /** Records the gates, and stops unless all pass. */
    void pass(List<Gate> gates) {
        ledger.gates(gates);
        String failures = gates.stream()
                .filter(gate -> gate.status() == Gate.Status.FAIL)
                .map(gate ->
                        gate.name() + ": " + String.join(" ", gate.details().failures()))
                .collect(Collectors.joining(" "));
        if (!failures.isEmpty()) {
            throw new Blocked(
                    failures, "Put that right, then " + (order.planOnly() ? "plan again." : "call migrator.resume."));
        }
    }

    Ending moved(String verb, Totals totals) {
        meta().put("rows", totals.rows()).put("bytes", totals.bytes());
        return Ending.done(verb + " " + Names.count(totals.rows(), "row") + ".");
    }

    void log(MessageLevel level, String text) {
        log.add(level, text);
    }

    void say(MessageLevel level, String text) {
        log(level, text);
        step.message(level, text);
    }

    @Override
    public synchronized void message(MessageLevel level, String text) {
        if (level == MessageLevel.WARNING) {
            ledger.warn(step.name(), text);
        }
        say(level, text);
    }

    @Override
    public void begin(Stage stage) {
        step.begin(stage.name(), TaskSteps.Unit.valueOf(stage.unit().name()), stage.total(), stage::current);
    }

    void removeWorkFiles() {
        Disk.delete(order.out().resolve(Places.WORK));
    }

    /** Options as the util tools take them. */
    static OptionReader options(Map<String, Object> options) {
        return new OptionReader(Json.MAPPER.valueToTree(options));
    }

    static void makeFolder(Path folder) {
        try {
            Files.createDirectories(folder);
        } catch (IOException e) {
            throw RookeryException.io("create", folder, e);
        }
    }
}
