package dev.rookery.migrator.steps;

import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.migrator.rewrite.SourceFacts;
import dev.rookery.migrator.rewrite.Translation;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.dump.Dumper;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.load.Loader;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;

/** A migration by way of files. The dump holds the source's own definitions, and they are translated as they are loaded. */
final class Staging {
    /** The least that MariaDB allows in practice. A dump does not know its target, so it measures rows above this. */
    private static final long SMALL_PACKET = 1 << 20;

    private Staging() {}

    static Ending dump(Job job) {
        if (!job.config.readsSource()) {
            return Ending.skipped("STAGED_PHASE is load_only.");
        }
        LateWrites.watch(job);
        return job.moved("Dumped", dumpWithChecksums(job, job.config.flag(Key.MIGRATE_APP_USERS)));
    }

    static Totals dumpWithChecksums(Job job, boolean withAccounts) {
        Storage dump = newDump(job);
        List<String> schemas = job.config.schemas();
        Selection selection = new Selection.Schemas(schemas);
        Totals totals =
                Dumper.dump(job.source(), selection, dump, dumpOptions(job, selection), job.attempt(), new Watch() {
                    /** A backup must load into MySQL as it was, and an upgrade in place converts nothing. */
                    @Override
                    public boolean converts(String charset) {
                        return job.config.mode() == Mode.STAGED && super.converts(charset);
                    }

                    @Override
                    public void afterRows(Source source, Crew readers, List<Source.Piece> pieces) {
                        Session session = readers.lead();
                        boolean targetUnknown = !job.config.hasTarget() && job.config.mode() == Mode.STAGED;
                        Cargo.of(
                                        SourceFacts.read(session, schemas),
                                        sums.finish(readers, pieces, table -> true),
                                        withAccounts ? Users.read(session, job) : null,
                                        targetUnknown
                                                ? new SourceGates(session, job.config, schemas).largestRow(SMALL_PACKET)
                                                : 0)
                                .write(dump);
                    }
                });
        // A file keeps its mode when it is copied to the other machine.
        restrict(job.dumpFolder().resolve(Cargo.FILE), "rw-------");
        FileHashes.write(dump, job.attempt());
        return totals;
    }

    static Storage newDump(Job job) {
        Path folder = job.dumpFolder();
        Job.makeFolder(folder);
        // Before any file is in it: a dump holds every row, and may hold the hashes of passwords.
        restrict(folder, "rwx------");
        job.meta().put("dump_dir", folder.toString());
        return new FolderStorage(folder);
    }

    private static void restrict(Path path, String permissions) {
        try {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString(permissions));
        } catch (IOException e) {
            throw RookeryException.io("keep other users out of", path, e);
        }
    }

    static DumpOptions dumpOptions(Job job, Selection selection) {
        return DumpOptions.read(
                Job.options(Map.of(
                        "threads",
                        job.config.number(Key.STAGED_PARALLEL),
                        "compression",
                        job.config.flag(Key.STAGED_COMPRESS) ? "zstd" : "none")),
                selection);
    }

    static Ending load(Job job) {
        if (!job.config.hasTarget()) {
            return Ending.skipped("STAGED_PHASE is dump_only.");
        }
        Storage dump = new FolderStorage(job.dumpFolder());
        if (job.config.flag(Key.STAGED_VERIFY_CHECKSUM)) {
            FileHashes.verify(dump, job.attempt());
        }
        Translation translation = Precheck.translate(Precheck.Subject.ofDump(dump, job), job);
        Contents contents = translation.contents();
        Definitions definitions = new Definitions(job);
        definitions.replaceWith(translation);
        Cargo cargo = Cargo.ofDump(dump);
        definitions.put(Cargo.of(cargo.source(), cargo.checksums(), null, 0));
        boolean begun = job.onTarget(target -> new TargetSchemas(target, job, contents.schemaNames()).areOwn());
        Attempt attempt = begun ? job.attempt() : job.freshAttempt();
        if (!begun) {
            LiveCopy.makeSchemas(job, contents);
        }
        LoadOptions options = LoadOptions.read(
                Job.options(Map.of("threads", job.config.number(Key.STAGED_LOAD_PARALLEL), "analyzeTables", "on")));
        return job.moved(
                "Loaded", Loader.load(definitions.beforeAccounts(contents).files(), job.target(), options, attempt));
    }
}
