package dev.rookery.migrator.steps;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.Gate;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Runs every gate that can be run, so that one call shows all that is wrong. It changes nothing. */
final class Preflight {
    private record Server(String type, String version, String host, long port) {}

    private final Job job;
    private final Config config;
    private final List<Gate> gates = new ArrayList<>();

    private Preflight(Job job) {
        this.job = job;
        config = job.config;
    }

    static Ending run(Job job) {
        return new Preflight(job).check(job.config.mode() == Mode.REPLACE_SLAVE);
    }

    /** The same again, once MariaDB has taken an old replica's place. */
    static Ending afterReplacement(Job job) {
        return new Preflight(job).check(false);
    }

    private Ending check(boolean targetIsOldReplica) {
        gates.add(Gate.of("admin_users_not_root", root()));
        if (!config.readsSource()) {
            checkLoad();
        } else {
            try (Crew readers = job.crew(job.source(), "s")) {
                login(readers, "source", Key.SRC_HOST, Key.SRC_PORT)
                        .ifPresent(source -> checkFrom(readers, targetIsOldReplica));
            }
        }
        job.pass(gates);
        return Ending.done("All " + gates.size() + " gates pass.");
    }

    private void checkFrom(Crew readers, boolean targetIsOldReplica) {
        SourceGates source = new SourceGates(readers.lead(), config, config.schemas());
        gates.addAll(source.gates());
        boolean readable = gates.stream().allMatch(gate -> gate.status() == Gate.Status.PASS);
        if (config.mode() == Mode.STAGED || config.mode() == Mode.INPLACE) {
            checkRoom(source.dataBytes());
        }
        if (!config.hasTarget()) {
            return;
        }
        try (Crew writers = job.crew(job.target(), "t")) {
            login(writers, "target", Key.TGT_HOST, Key.TGT_PORT).ifPresent(target -> {
                gates.add(Gate.of(
                        "servers_differ",
                        writers.sharesServerWith(readers)
                                ? List.of("The source and the target are the same server. Check TGT_HOST and TGT_PORT.")
                                : List.of()));
                if (targetIsOldReplica) {
                    checkOldReplica(target);
                    return;
                }
                gates.addAll(TargetGates.of(
                        target,
                        job,
                        new TargetGates.Freight(
                                source.names(),
                                limit -> readable ? source.largestRow(limit) : 0,
                                readable ? Users.read(readers.lead(), job) : List.of())));
                if (config.mode().replicates() && target.version().mariaDb()) {
                    gates.addAll(ReplicationGates.of(job, readers.lead(), target));
                }
            });
        }
    }

    private void checkLoad() {
        Storage dump = new FolderStorage(job.dumpFolder());
        Cargo cargo;
        try {
            cargo = Cargo.ofDump(dump);
        } catch (RookeryException e) {
            gates.add(Gate.of("staged_dump_complete", List.of(e.failure().message())));
            return;
        }
        Contents contents = Contents.read(dump);
        List<String> failures = new ArrayList<>();
        if (config.flag(Key.MIGRATE_APP_USERS) && cargo.accounts() == null) {
            failures.add("The dump holds no accounts. Make it with MIGRATE_APP_USERS, or load it without.");
        }
        if (!config.schemas().isEmpty() && !Set.copyOf(config.schemas()).equals(Set.copyOf(contents.schemaNames()))) {
            failures.add("The dump holds %s, and SRC_DBS names %s. A dump is loaded whole, so empty SRC_DBS."
                    .formatted(contents.schemaNames(), config.schemas()));
        }
        gates.add(Gate.of("staged_dump_complete", failures));
        job.ledger.put(
                "source",
                new Server(
                        "mysql",
                        cargo.source().version(),
                        requireNonNullElse(contents.manifest().server(), ""),
                        Long.parseLong(requireNonNull(contents.manifest().variable("port")))));
        List<List<String>> names = Stream.concat(
                        contents.schemaNames().stream().map(List::of),
                        contents.objects().stream()
                                .filter(object -> object.kind().isTableLike())
                                .map(object -> List.of(object.schema(), object.name())))
                .toList();
        try (Crew writers = job.crew(job.target(), "t")) {
            login(writers, "target", Key.TGT_HOST, Key.TGT_PORT)
                    .ifPresent(target -> gates.addAll(TargetGates.of(
                            target,
                            job,
                            new TargetGates.Freight(
                                    names,
                                    limit -> cargo.largestRow(),
                                    requireNonNullElse(cargo.accounts(), List.of())))));
        }
    }

    private void checkOldReplica(Session replica) {
        gates.add(Gate.of(
                "replica_is_mysql",
                replica.version().mariaDb()
                        ? List.of("The target is " + replica.version() + " already. Use the mode binlog.")
                        : List.of()));
        checkRoom(
                Long.parseLong(
                        replica.value(
                                "SELECT IFNULL(SUM(DATA_LENGTH), 0) FROM information_schema.TABLES WHERE TABLE_SCHEMA NOT IN ('mysql', 'sys')")));
    }

    private void checkRoom(long dataBytes) {
        Path folder = job.dumpFolder();
        gates.add(Gate.of(
                "dump_folder_empty",
                new FolderStorage(folder).list().isEmpty()
                        ? List.of()
                        : List.of(folder + " is not empty, and a dump never replaces files. Name another folder.")));
        Path existing = folder;
        while (!Files.exists(existing)) {
            existing = requireNonNull(existing.getParent());
        }
        try {
            long free = Files.getFileStore(existing).getUsableSpace();
            long needed = (long) (dataBytes * Double.parseDouble(config.text(Key.STAGED_DISK_HEADROOM_FACTOR)));
            gates.add(Gate.of(
                    "disk_headroom",
                    needed <= free
                            ? List.of()
                            : List.of(
                                    "%s has %,d bytes free, and STAGED_DISK_HEADROOM_FACTOR asks for %,d. Make room, or name another folder."
                                            .formatted(existing, free, needed))));
        } catch (IOException e) {
            throw RookeryException.io("measure", existing, e);
        }
    }

    private Optional<Session> login(Crew crew, String side, Key host, Key port) {
        try {
            crew.hire(1, session -> {});
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.CONNECTION_FAILED) {
                throw e;
            }
            gates.add(Gate.of(side + "_login", List.of(e.failure().message())));
            return Optional.empty();
        }
        Session session = crew.lead();
        gates.add(Gate.of(side + "_login", List.of()));
        job.ledger.put(
                side,
                new Server(
                        session.version().mariaDb() ? "mariadb" : "mysql",
                        session.value("SELECT @@version"),
                        config.text(host),
                        config.number(port)));
        return Optional.of(session);
    }

    private List<String> root() {
        List<Endpoint> used = new ArrayList<>();
        if (config.readsSource()) {
            used.add(job.source());
        }
        if (config.hasTarget()) {
            used.add(job.target());
        }
        return used.stream()
                .filter(login -> login.uri().user().equals("root") && !config.flag(Key.ALLOW_ROOT_USERS))
                .map(login -> login.uri() + " logs in as root. Use another account, or set ALLOW_ROOT_USERS.")
                .toList();
    }
}
