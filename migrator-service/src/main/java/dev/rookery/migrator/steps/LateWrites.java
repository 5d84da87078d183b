package dev.rookery.migrator.steps;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.State.Status;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Collectors;

/** Writes to the source after its snapshot. Only replication brings them over, and no checksum shows their absence. */
final class LateWrites {
    private static final String BEGAN = "source_time";

    private LateWrites() {}

    /** Call it just before the snapshot is taken. */
    static void watch(Job job) {
        job.meta().put(BEGAN, Long.parseLong(job.onSource(source -> source.value("SELECT UNIX_TIMESTAMP()"))));
    }

    static void requireNone(Job job) {
        OptionalLong began = job.ledger.stepsIn(Status.DONE).stream()
                .map(job.ledger::meta)
                .filter(meta -> meta.has(BEGAN))
                .mapToLong(meta -> meta.get(BEGAN).asLong())
                .max();
        if (began.isEmpty() || job.config.mode().replicates() || job.config.flag(Key.ALLOW_SOURCE_WRITES)) {
            return;
        }
        List<String> changed;
        try {
            changed = job.onSource(source -> changedSince(source, job.config.schemas(), began.getAsLong()));
        } catch (RookeryException e) {
            throw new RookeryException(
                    e.failure().at("Cannot ask the source for later writes, which ALLOW_SOURCE_WRITES would accept"),
                    e);
        }
        if (!changed.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The source was written to after the copy began, so the target may lack changes to %s."
                            .formatted(Names.list(changed)),
                    "Stop the writers and run again, or use the mode binlog. For a trial, set ALLOW_SOURCE_WRITES and call migrator.resume.");
        }
    }

    /** The server keeps whole seconds, and forgets them at a restart. */
    private static List<String> changedSince(Session source, List<String> schemas, long time) {
        source.execute("SET time_zone = '+00:00'");
        return source
                .query(
                        "SELECT TABLE_SCHEMA, TABLE_NAME FROM information_schema.TABLES WHERE TABLE_SCHEMA IN (%s) AND UPDATE_TIME > FROM_UNIXTIME(%d) ORDER BY 1, 2"
                                .formatted(schemas.stream().map(Names::literal).collect(Collectors.joining(",")), time))
                .stream()
                .map(row -> Names.quote(row.text(0), row.text(1)))
                .toList();
    }
}
