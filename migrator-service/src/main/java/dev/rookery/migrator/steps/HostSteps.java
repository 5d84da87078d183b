package dev.rookery.migrator.steps;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.migrator.report.State.Status;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.List;
import java.util.function.Function;

/** The steps around work on a server's host. Rookery runs no command there: it waits until the result shows. */
final class HostSteps {
    private HostSteps() {}

    static Ending backUpSource(Job job) {
        return job.moved("Backed up", Staging.dumpWithChecksums(job, false));
    }

    static Ending backUpReplica(Job job) {
        Selection all = new Selection.Instance();
        return job.moved(
                "Backed up",
                Dumper.dump(
                        job.target().forReading(),
                        all,
                        Staging.newDump(job),
                        Staging.dumpOptions(job, all),
                        job.attempt()));
    }

    static Ending awaitMariaDbInPlace(Job job) {
        return awaitMariaDb(
                job,
                job.source(),
                "Keep writers away, since validation compares with the backup. Run SET GLOBAL innodb_fast_shutdown = 0, stop MySQL, copy its data directory, and start MariaDB 10.11 or later on that directory at the same address.",
                session -> Ending.done("The source's address answers as " + session.version() + "."));
    }

    static Ending awaitUpgrade(Job job) {
        return awaitMariaDb(job, job.source(), "Start MariaDB at the source's address.", session -> {
            if (session.query("SHOW TABLES FROM mysql LIKE 'global\\_priv'").isEmpty()) {
                return Ending.waiting("Run mariadb-upgrade on the server's host.");
            }
            List<String> unclean = Contents.read(new FolderStorage(job.dumpFolder())).objects().stream()
                    .filter(object -> object.kind() == ObjectKind.TABLE)
                    .flatMap(table -> session.query("CHECK TABLE " + table.quoted() + " FOR UPGRADE").stream())
                    .filter(row -> row.text(2).equalsIgnoreCase("error")
                            || (row.text(2).equals("status")
                                    && !List.of("OK", "Table is already up to date")
                                            .contains(row.text(3))))
                    .map(row -> row.text(0) + " (" + row.text(3) + ")")
                    .toList();
            return unclean.isEmpty()
                    ? Ending.done("The system tables are MariaDB's, and every table passes CHECK TABLE … FOR UPGRADE.")
                    : Ending.waiting("These tables still need an upgrade: " + Names.list(unclean)
                            + ". Run mariadb-upgrade --force.");
        });
    }

    static Ending awaitMariaDbReplica(Job job) {
        return awaitMariaDb(
                job,
                job.target(),
                "Stop the old replica, and start MariaDB 10.11 or later at its address, on a new data directory and with the target's admin account.",
                session -> Ending.done("The target's address answers as " + session.version() + "."));
    }

    static Ending checkNewReplica(Job job) {
        Ending answer = awaitMariaDbReplica(job);
        return answer.status() == Status.WAITING ? answer : Preflight.afterReplacement(job);
    }

    static Ending remindOfCleanUp(Job job) {
        return Ending.skipped(
                "This is yours to do: remove the old MySQL's packages and data once you no longer need them. Its dump is in "
                        + job.dumpFolder() + ".");
    }

    private static Ending awaitMariaDb(Job job, Endpoint server, String instructions, Function<Session, Ending> then) {
        try {
            return job.on(
                    server,
                    "h",
                    session -> session.version().isMariaDb(10, 11)
                            ? then.apply(session)
                            : Ending.waiting("The address answers as " + session.version() + ". " + instructions));
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.CONNECTION_FAILED) {
                throw e;
            }
            return Ending.waiting(e.failure().problem() + ". " + instructions);
        }
    }
}
