package dev.rookery.transfer.load;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.math.BigInteger;
import java.util.Collections;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Tells the target which of the source's transactions the dump holds, so that it can replicate from there. */
final class GtidUpdate {
    private static final Progress.Step STEP = Progress.Step.of("GTID-UPDATE");

    private final Session session;
    private final Progress progress;
    private final boolean append;
    private final String dumped;

    GtidUpdate(Session session, Manifest manifest, boolean append, Progress progress) {
        this.session = session;
        this.progress = progress;
        this.append = append;
        dumped = manifest.logPosition().gtidExecuted().strip();
        if (dumped.isEmpty() || manifest.gtidExecutedInconsistent()) {
            throw refusal("the dump has no consistent set of GTIDs");
        }
        if (ServerVersion.parse(manifest.serverVersion()).mariaDb()
                != session.version().mariaDb()) {
            throw refusal("the two vendors' GTIDs differ");
        }
        String running = session.version().mariaDb()
                ? "SELECT VARIABLE_VALUE FROM information_schema.GLOBAL_STATUS WHERE VARIABLE_NAME = 'SLAVES_RUNNING'"
                : "SELECT COUNT(*) FROM performance_schema.replication_applier_status WHERE SERVICE_STATE = 'ON'";
        if (!session.value(running).equals("0")) {
            throw refusal("the target is replicating");
        }
        if (!progress.isStarted(STEP) && !(append ? isApart() : covers(dumped, current()))) {
            throw refusal("the dump's GTIDs (%s) %s the target's (%s)"
                    .formatted(dumped, append ? "overlap" : "do not cover", current()));
        }
    }

    void apply() {
        progress.once(STEP, () -> {
            if (covers(current(), dumped)) {
                return;
            }
            if (session.version().mariaDb()) {
                session.execute("SET GLOBAL gtid_slave_pos = "
                        + Names.literal(append && !current().isEmpty() ? current() + "," + dumped : dumped));
            } else {
                session.execute("SET GLOBAL gtid_purged = " + Names.literal(append ? "+" + dumped : dumped));
            }
        });
    }

    private String current() {
        return session.value(
                session.version().mariaDb() ? "SELECT @@global.gtid_slave_pos" : "SELECT @@global.gtid_purged");
    }

    private boolean covers(String outer, String inner) {
        if (!session.version().mariaDb()) {
            return session.value("SELECT GTID_SUBSET(%s, %s)".formatted(Names.literal(inner), Names.literal(outer)))
                    .equals("1");
        }
        Map<String, BigInteger> reached = domains(outer);
        return domains(inner).entrySet().stream()
                .allMatch(domain ->
                        reached.getOrDefault(domain.getKey(), BigInteger.ZERO).compareTo(domain.getValue()) >= 0);
    }

    private boolean isApart() {
        return session.version().mariaDb()
                ? Collections.disjoint(
                        domains(dumped).keySet(), domains(current()).keySet())
                : session.value("SELECT GTID_SUBSET(%1$s, GTID_SUBTRACT(%1$s, @@global.gtid_executed))"
                                .formatted(Names.literal(dumped)))
                        .equals("1");
    }

    /** The sequence number in each domain of a list of {@code domain-server-sequence}. */
    private static Map<String, BigInteger> domains(String gtids) {
        return Pattern.compile("(\\d+)-\\d+-(\\d+)")
                .matcher(gtids)
                .results()
                .collect(Collectors.toMap(
                        gtid -> gtid.group(1), gtid -> new BigInteger(gtid.group(2)), BigInteger::max));
    }

    private static RookeryException refusal(String reason) {
        return new RookeryException(
                ErrorCode.CONFLICT,
                "updateGtidSet cannot be applied: " + reason + ".",
                "Remove the cause, or load without the option.");
    }
}
