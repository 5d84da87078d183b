package dev.rookery.migrator.steps;

import dev.rookery.contracts.migrator.MigratorTools.Mode;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** One step of a mode. It can run again after a crash at any point in it. */
public final class Step {
    private static final Step PRECHECK =
            new Step("precheck", "Find what must be rewritten, and what cannot be", Precheck::run);
    private static final Step USERS = new Step("migrate_app_users", "Move accounts, roles and grants", Users::migrate);
    private static final Step VALIDATE = new Step("validate", "Compare objects, counts and checksums", Proof::ofTarget);
    private static final List<Step> REPLICATE = List.of(
            new Step(
                    "binlog_seed_dump_restore",
                    "Copy a snapshot, and note its place in the binary log",
                    LiveCopy::everything),
            USERS,
            VALIDATE,
            new Step("binlog_start_replication", "Start replication from that place", Replication::start),
            new Step("binlog_verify_replication", "Wait until the replica keeps up", Replication::verify));

    private final String id;
    private final String name;
    private final Function<Job, Ending> work;

    private Step(String id, String name, Function<Job, Ending> work) {
        this.id = id;
        this.name = name;
        this.work = work;
    }

    /** The first two change nothing, and are all that a plan runs. */
    public static List<Step> of(Mode mode) {
        List<Step> own = switch (mode) {
            case ONE_STEP ->
                List.of(
                        new Step("one_step_dump_restore", "Copy everything in one stream", LiveCopy::everything),
                        USERS,
                        VALIDATE);
            case TWO_STEP ->
                List.of(
                        new Step("two_step_schema_only", "Create the tables", LiveCopy::emptyTables),
                        new Step("two_step_parallel_data", "Copy the rows in chunks", LiveCopy::tables),
                        new Step(
                                "two_step_finalize_objects",
                                "Create routines, views, triggers and events",
                                LiveCopy::otherObjects),
                        USERS,
                        VALIDATE);
            case STAGED ->
                List.of(
                        new Step("staged_dump", "Dump a snapshot to files", Staging::dump),
                        new Step("staged_load", "Load those files", Staging::load),
                        USERS,
                        new Step("staged_finalize", VALIDATE.name, Proof::ofTarget));
            case BINLOG -> REPLICATE;
            case INPLACE ->
                List.of(
                        new Step("inplace_backup", "Dump the source, with checksums", HostSteps::backUpSource),
                        new Step(
                                "inplace_install_mariadb",
                                "Wait for the operator to start MariaDB on the same data",
                                HostSteps::awaitMariaDbInPlace),
                        new Step(
                                "inplace_upgrade",
                                "Wait for the operator to run mariadb-upgrade",
                                HostSteps::awaitUpgrade),
                        new Step("inplace_validate", "Compare the upgraded server with the backup", Proof::inPlace));
            case REPLACE_SLAVE ->
                Stream.of(
                                List.of(
                                        new Step(
                                                "replace_slave_backup",
                                                "Dump the old replica",
                                                HostSteps::backUpReplica),
                                        new Step(
                                                "replace_slave_install_mariadb",
                                                "Wait for the operator to put MariaDB in its place",
                                                HostSteps::awaitMariaDbReplica),
                                        new Step(
                                                "replace_slave_switch_engine",
                                                "Check the new server",
                                                HostSteps::checkNewReplica)),
                                REPLICATE,
                                List.of(new Step(
                                        "replace_slave_cleanup_old_mysql",
                                        "Remove the old MySQL installation",
                                        HostSteps::remindOfCleanUp)))
                        .flatMap(List::stream)
                        .toList();
        };
        return Stream.concat(
                        Stream.of(
                                new Step("preflight_" + mode.id(), "Check the servers and accounts", Preflight::run),
                                PRECHECK),
                        own.stream())
                .toList();
    }

    public String id() {
        return id;
    }

    public String name() {
        return name;
    }

    Ending run(Job job) {
        return work.apply(job);
    }
}
