package dev.rookery.migrator.steps;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.access.uri.ServerOptions;
import dev.rookery.access.uri.SslMode;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.config.Key;
import dev.rookery.processes.Deadline;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Makes the target a replica of the migrated schemas. It goes by file and position, as the vendors' GTIDs differ. */
final class Replication {
    private static final String SEED = "binlog_seed_dump_restore";
    private static final int GOOD_POLLS = 3;
    private static final Duration SHORTEST_POLL = Duration.ofMillis(100);

    /** A row of SHOW SLAVE STATUS, whose first columns have kept their places since MySQL 5.5. */
    private record Status(Row row) {
        static Optional<Status> of(Session target) {
            return target.query("SHOW SLAVE STATUS").stream().findFirst().map(Status::new);
        }

        String source() {
            return row.text(1) + ":" + row.text(3);
        }

        /** Whether all that the source logged before this place has been applied. */
        boolean hasApplied(String file, long position) {
            int order = Comparator.comparingInt(String::length)
                    .thenComparing(Comparator.naturalOrder())
                    .compare(row.text(9), file);
            return order > 0 || (order == 0 && row.number(21) >= position);
        }

        boolean runs() {
            return row.text(10).equals("Yes") && row.text(11).equals("Yes");
        }

        boolean hasStopped() {
            return row.text(10).equals("No") || row.text(11).equals("No");
        }

        Optional<Long> lag() {
            return row.isNull(32) ? Optional.empty() : Optional.of(row.number(32));
        }

        String errors() {
            return (row.text(35) + " " + row.text(37)).strip();
        }
    }

    private Replication() {}

    static Ending start(Job job) {
        Config config = job.config;
        JsonNode seed = job.ledger.meta(SEED);
        boolean chosen = config.has(Key.SRC_BINLOG_FILE);
        String file = chosen
                ? config.text(Key.SRC_BINLOG_FILE)
                : seed.path("binlog_file").asString("");
        long position = chosen
                ? config.number(Key.SRC_BINLOG_POS)
                : seed.path("binlog_position").asLong(0);
        if (file.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The snapshot has no place in the binary log.",
                    "Turn the source's binary log on, and start a new migration.");
        }
        job.change(target -> {
            Optional<Status> present = Status.of(target);
            if (present.isPresent()
                    && !(job.meta().has("binlog_file") && present.get().source().equals(source(config)))) {
                throw new Blocked(
                        "The target has begun to replicate from "
                                + present.get().source() + " meanwhile.",
                        "Run STOP SLAVE and RESET SLAVE ALL there, then call migrator.resume.");
            }
            job.meta().put("binlog_file", file).put("binlog_position", position);
            job.ledger.save();
            // An earlier attempt's replica has moved on, and must not go back.
            connect(
                    target,
                    job,
                    present.isPresent()
                            ? ""
                            : ", MASTER_HOST = %s, MASTER_PORT = %d, MASTER_LOG_FILE = %s, MASTER_LOG_POS = %d, MASTER_USE_GTID = no"
                                    .formatted(
                                            Names.literal(config.text(Key.SRC_HOST)),
                                            config.number(Key.SRC_PORT),
                                            Names.literal(file),
                                            position));
        });
        return Ending.done(
                "The target replicates from %s, starting at %s:%d.".formatted(source(config), file, position));
    }

    static Ending verify(Job job) {
        Config config = job.config;
        Row now = job.onSource(Replication::logStatus);
        return job.onTarget(target -> {
            boolean again = job.meta().has("message");
            if (again
                    && Status.of(target)
                            .filter(status -> !status.runs() && status.source().equals(source(config)))
                            .isPresent()) {
                connect(target, job, "");
            }
            Deadline deadline = new Deadline(Duration.ofSeconds(config.number(Key.BINLOG_VERIFY_TIMEOUT_SECS)));
            Duration poll = Duration.ofSeconds(config.number(Key.BINLOG_VERIFY_POLL_SECS))
                    .plus(SHORTEST_POLL);
            for (int good = 0; ; new Deadline(poll).await(() -> false, job.cancellation())) {
                Status status = Status.of(target)
                        .filter(found -> found.source().equals(source(config)))
                        .orElseThrow(() -> new RookeryException(
                                ErrorCode.CONFLICT,
                                "The target no longer replicates from the source.",
                                "Start a new migration."));
                // A replica that has only just connected reports no lag, however far behind it is.
                boolean keepsUp = status.runs()
                        && status.errors().isEmpty()
                        && status.hasApplied(now.text(0), now.number(1))
                        && status.lag()
                                .filter(lag -> lag <= config.number(Key.BINLOG_MAX_LAG_SECS))
                                .isPresent();
                good = keepsUp ? good + 1 : 0;
                if (good == GOOD_POLLS) {
                    return Ending.done("Both threads run without error, %d s behind the source."
                            .formatted(status.lag().orElseThrow()));
                }
                if (status.hasStopped() || (good == 0 && deadline.hasPassed())) {
                    throw new RookeryException(
                            status.hasStopped() ? ErrorCode.STATEMENT_FAILED : ErrorCode.TIMED_OUT,
                            (status.hasStopped()
                                            ? "Replication has stopped. "
                                            : "The replica has not caught up in %d s%s. "
                                                    .formatted(
                                                            deadline.seconds(),
                                                            status.lag()
                                                                    .map(lag -> ", and is " + lag + " s behind")
                                                                    .orElse("")))
                                    + status.errors(),
                            "See SHOW SLAVE STATUS on the target, then call migrator.resume.");
                }
            }
        });
    }

    /** The log's file and position, and the schemas that it is kept to and kept from. */
    static Row logStatus(Session source) {
        return source.query(source.version().isMySql(8, 2) ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS")
                .getFirst();
    }

    /** Whether a pair of do-db and ignore-db lists holds the schema back. The first overrules the second. */
    static boolean filtersOut(String schema, String only, String ignored) {
        return only.isEmpty()
                ? List.of(ignored.split(",", -1)).contains(schema)
                : !List.of(only.split(",", -1)).contains(schema);
    }

    /** @param place the clauses that say where to start; empty to go on from where the replica is */
    private static void connect(Session target, Job job, String place) {
        Config config = job.config;
        Endpoint login = job.replicationLogin();
        SslMode demanded = ServerOptions.of(login.uri()).sslMode();
        boolean verifies = config.has(Key.BINLOG_SRC_SSL_CA)
                || (config.has(Key.BINLOG_MASTER_SSL_VERIFY_SERVER_CERT)
                        ? config.flag(Key.BINLOG_MASTER_SSL_VERIFY_SERVER_CERT)
                        : demanded.compareTo(SslMode.VERIFY_CA) >= 0);
        boolean tls = verifies
                || config.flag(Key.BINLOG_MASTER_SSL)
                || demanded.compareTo(SslMode.REQUIRED) >= 0
                || job.onSource(source -> ReplicationGates.usesSha2(job, source));
        target.execute("STOP SLAVE");
        String sourceId = job.onSource(source -> source.value("SELECT @@server_id"));
        if (target.value("SELECT @@server_id").equals(sourceId) && config.flag(Key.BINLOG_AUTO_FIX_SERVER_ID)) {
            long id = config.has(Key.TGT_SERVER_ID)
                    ? config.number(Key.TGT_SERVER_ID)
                    : 1_000_000L + (job.ledger.runId().hashCode() >>> 2);
            target.execute("SET GLOBAL server_id = " + id);
        }
        List<String> patterns = config.schemas().stream()
                .map(schema -> schema.replace("\\", "\\\\").replace("_", "\\_").replace("%", "\\%") + ".%")
                .toList();
        target.execute("SET GLOBAL replicate_wild_do_table = " + Names.literal(String.join(",", patterns)));
        try {
            target.execute(
                    "CHANGE MASTER TO MASTER_USER = %s, MASTER_PASSWORD = %s, MASTER_CONNECT_RETRY = 10, MASTER_SSL = %d, MASTER_SSL_VERIFY_SERVER_CERT = %d, MASTER_SSL_CA = %s%s"
                            .formatted(
                                    Names.literal(login.uri().user()),
                                    Names.literal(login.password().reveal()),
                                    tls ? 1 : 0,
                                    verifies ? 1 : 0,
                                    Names.literal(config.text(Key.BINLOG_SRC_SSL_CA)),
                                    place));
        } catch (RookeryException e) {
            // The server's own text may quote the password.
            throw e.code() != ErrorCode.STATEMENT_FAILED
                    ? e
                    : new RookeryException(
                            ErrorCode.STATEMENT_FAILED,
                            "The target refused CHANGE MASTER with error " + Errors.numberOf(e) + ".",
                            "See its error log; 1470 means that the password is too long for it. Then call migrator.resume.");
        }
        target.execute("START SLAVE");
        job.message(
                MessageLevel.WARNING,
                "A restart of the target forgets these, so add them to its option file: server_id = %s, %s"
                        .formatted(
                                target.value("SELECT @@global.server_id"),
                                patterns.stream()
                                        .map(pattern -> "replicate_wild_do_table = " + pattern)
                                        .collect(Collectors.joining(", "))));
    }

    private static String source(Config config) {
        return config.text(Key.SRC_HOST) + ":" + config.number(Key.SRC_PORT);
    }
}
