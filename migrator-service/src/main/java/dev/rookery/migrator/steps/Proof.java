package dev.rookery.migrator.steps;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.proof.Validation;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.sql.Names;
import java.util.Map;

/** The steps that validate. */
final class Proof {
    private Proof() {}

    static Ending ofTarget(Job job) {
        if (!job.config.hasTarget()) {
            return Ending.skipped("STAGED_PHASE is dump_only.");
        }
        Definitions definitions = new Definitions(job);
        Contents expected = definitions.contents();
        Ending ending = validate(
                job,
                job.target(),
                expected,
                definitions.cargo(),
                "Put the target right and call migrator.resume, or run again with ALLOW_TARGET_DB_OVERWRITE.");
        LateWrites.requireNone(job);
        job.change(target -> new TargetSchemas(target, job, expected.schemaNames()).release());
        return ending;
    }

    static Ending inPlace(Job job) {
        Storage backup = new FolderStorage(job.dumpFolder());
        return validate(
                job,
                job.source(),
                Contents.read(backup),
                Cargo.ofDump(backup),
                "Put that right and call migrator.resume. The backup is in " + backup + ".");
    }

    private static Ending validate(Job job, Endpoint server, Contents expected, Cargo cargo, String advice) {
        boolean checksums = job.config.is(Key.VALIDATE, "checksum");
        Validation.Result result;
        try (Crew readers = job.crew(server, "v")) {
            LoadOptions threads = LoadOptions.read(Job.options(Map.of("threads", job.config.number(Key.COPY_THREADS))));
            Target.hire(readers, threads, true);
            result = Validation.run(readers, expected, cargo.checksums(), checksums, job.attempt());
        }
        job.ledger.put("validation", result.tables());
        job.meta().put(Success.BY_CHECKSUM, checksums);
        if (!result.differences().isEmpty()) {
            // The error has room for only the first few.
            result.differences().forEach(difference -> job.log(MessageLevel.ERROR, difference + "."));
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The target is not the source's equal. "
                            + Names.list(result.differences()).replace(", The ", ". The ") + ".",
                    advice);
        }
        return Ending.done("%s and %s match by %s."
                .formatted(
                        Names.count(result.tables().size(), "table"),
                        Names.count(
                                result.tables().stream()
                                        .mapToLong(Validation.TableResult::targetRows)
                                        .sum(),
                                "row"),
                        checksums ? "count and checksum" : "count"));
    }
}
