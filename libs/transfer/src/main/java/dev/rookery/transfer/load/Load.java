package dev.rookery.transfer.load;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One load, as a list of steps. The constructor makes every check and changes nothing. */
public final class Load {
    private final Crew crew;
    private final LoadOptions options;
    private final Attempt attempt;
    private final Supply supply;
    private final DumpContents dump;
    private final Progress progress;
    private final List<DumpedTable> withData;
    private final Map<SchemaObject, Long> dataBytes = new HashMap<>();
    private final AccountLoader accounts;
    private final Clashes clashes;
    private final DdlLoader ddl;
    private final @Nullable GtidUpdate gtids;

    public Load(Crew crew, Storage storage, Supply supply, Progress progress, LoadOptions options, Attempt attempt) {
        this.crew = crew;
        this.options = options;
        this.attempt = attempt;
        this.supply = supply;
        this.progress = progress;
        attempt.begin("Scanning metadata");
        dump = DumpContents.read(storage, DumpContents.readManifest(storage), options, crew, attempt);
        withData = dump.tables().stream()
                .filter(table -> options.loadData() && table.file().includesData())
                .toList();
        Target.check(crew.lead(), dump.manifest(), options, !withData.isEmpty(), attempt);
        if (options.checksum() && !dump.manifest().checksum()) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The dump has no checksums to verify.",
                    "Dump again with the option checksum, or load without it.");
        }
        if (options.existing() == LoadOptions.Existing.DROP
                && !Set.copyOf(dump.definedObjects())
                        .containsAll(withData.stream().map(DumpedTable::id).toList())) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The dump has rows but no definitions, so dropExistingObjects cannot replace its tables.",
                    "Empty the tables, then load with resetProgress.");
        }
        withData.forEach(table -> dataBytes.put(
                table.id(),
                supply.chunks(table, table.file().history() != null).stream()
                        .mapToLong(Supply.Chunk::bytes)
                        .sum()));
        gtids = options.updateGtidSet() == LoadOptions.GtidUpdate.OFF
                ? null
                : new GtidUpdate(
                        crew.lead(),
                        dump.manifest(),
                        options.updateGtidSet() == LoadOptions.GtidUpdate.APPEND,
                        progress);
        attempt.begin("Checking for pre-existing objects");
        adoptForeignProgress();
        accounts = new AccountLoader(crew.lead(), dump, options, progress, attempt);
        clashes = new Clashes(crew.lead(), dump, accounts.accounts(), options, progress);
        ddl = new DdlLoader(crew, dump, options.loadDdl(), progress, clashes, attempt);
        clashes.check(options.existing(), attempt);
        List<SchemaObject> absent = withData.stream()
                .map(DumpedTable::id)
                .filter(table -> !clashes.exists(table) && !ddl.isToDo(table))
                .toList();
        if (!absent.isEmpty()) {
            throw DataLoader.noTable(absent);
        }
        if (options.existing() == LoadOptions.Existing.REFUSE) {
            requireNoOwnTriggers();
        }
        attempt.info("%s %s, %s and %s."
                .formatted(
                        options.dryRun() ? "A real run would load" : "Loading",
                        Names.count(dump.schemas().size(), "schema"),
                        Names.count(dump.tables().size(), "table"),
                        Names.count(accounts.accounts().size(), "account")));
    }

    /** The progress of a load that only this task will resume. */
    public static Progress privateProgress(Crew crew, LoadOptions options, Attempt attempt) {
        return new Progress(
                attempt.stateFolder().resolve("load-progress.json"),
                Target.Identity.of(crew.lead()),
                attempt.id(),
                attempt.id(),
                options);
    }

    /** @param afterRows runs once the supply is no longer needed */
    public Totals run(Runnable afterRows) {
        boolean repeat = progress.wasCompletedByAnother();
        boolean idle = dump.definedObjects().stream().noneMatch(ddl::isToDo);
        ddl.runWhole(FileNames.PROLOGUE);
        if (options.existing() == LoadOptions.Existing.DROP) {
            clashes.dropAll();
        }
        Set<SchemaObject> created = dump.tables().stream()
                .map(DumpedTable::id)
                .filter(table -> ddl.isToDo(table) && !clashes.exists(table))
                .collect(Collectors.toSet());
        Indexes indexes = new Indexes(dump, ddl, progress, options, table -> dataBytes.getOrDefault(table.id(), 0L));
        accounts.create(clashes);
        if (options.loadDdl()) {
            ddl.createSchemas();
            ddl.createTables(indexes);
            ddl.createViews();
        }
        accounts.grant(clashes);

        DataLoader data = new DataLoader(
                new TableLoad.Context(crew, supply, progress, options, dump.manifest(), attempt),
                ddl,
                indexes,
                withData,
                created);
        List<DumpedTable> unfinished = data.unfinished();
        suspendTriggers(unfinished);
        data.takeOver();
        Totals totals = data.load();
        afterRows.run();
        crew.forEach(dump.tables(), indexes::build);
        analyze();
        verifyChecksums();
        crew.forEach(dump.tables(), 1, indexes::addForeignKeys);
        ddl.createTriggers();
        ddl.createEvents();
        ddl.runWhole(FileNames.EPILOGUE);
        if (gtids != null) {
            gtids.apply();
        }
        if (options.loadDdl() || options.loadData() || options.loadUsers()) {
            progress.complete();
        }
        if (repeat && idle && unfinished.isEmpty() && !withData.isEmpty()) {
            attempt.warn(
                    "No rows were loaded: an earlier task already loaded this dump into this server. To load it again, set dropExistingObjects.");
            return Totals.NONE;
        }
        if (repeat && unfinished.size() < withData.size()) {
            attempt.warn(
                    "An earlier task loaded %d of the %d tables. They are left as they are now, and the totals include its rows."
                            .formatted(withData.size() - unfinished.size(), withData.size()));
        }
        return totals;
    }

    /** No warning tells of a value that a trigger changed, or of a row that it added to another table. */
    private void requireNoOwnTriggers() {
        Map<SchemaObject, List<SchemaObject>> present = clashes.triggers();
        Catalog catalog = new Catalog(crew.lead());
        List<SchemaObject> firing = withData.stream()
                .filter(table -> present.containsKey(table.id()) && !progress.hasBegunLoading(table.id()))
                .flatMap(table -> catalog.insertTriggers(table.id()).stream())
                .filter(trigger -> !progress.isStarted(Progress.Step.creating(trigger)))
                .toList();
        if (!firing.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The target's own %s would fire for the rows loaded. Nothing was changed."
                            .formatted(Names.list(firing)),
                    "Create triggers after the rows, or set ignoreExistingObjects to let them fire.");
        }
    }

    /** A trigger has already had its effect on the dumped rows. Those of an earlier run are made again afterwards. */
    private void suspendTriggers(List<DumpedTable> unfinished) {
        Map<SchemaObject, List<SchemaObject>> present = clashes.triggers();
        for (DumpedTable table : unfinished) {
            for (SchemaObject trigger : present.getOrDefault(table.id(), List.of())) {
                if (table.triggers().contains(trigger) && progress.isStarted(Progress.Step.creating(trigger))) {
                    progress.start(Progress.Step.creating(trigger));
                    clashes.drop(trigger);

                } else {
                    attempt.warn("The target's own %s is on %s, and may fire for the rows loaded."
                            .formatted(trigger, table.id().quoted()));
                }
            }
        }
    }

    private void adoptForeignProgress() {
        for (DumpContents.Schema schema : dump.schemas()) {
            List<SchemaObject> programs = schema.others().stream()
                    .filter(object -> object.kind() != ObjectKind.VIEW)
                    .toList();
            progress.adopt(
                    Progress.Step.ofSchema("SCHEMA-DDL", schema.name()),
                    programs.stream().map(Progress.Step::creating).toList(),
                    true);
            progress.adopt(
                    Progress.Step.ofSchema("SCHEMA-DDL", schema.name()),
                    schema.views().stream().map(Progress.Step::creating).toList(),
                    false);
            schema.tables()
                    .forEach(table -> progress.adopt(
                            Progress.Step.ofTable("TRIGGERS-DDL", table.id()),
                            table.triggers().stream()
                                    .map(Progress.Step::creating)
                                    .toList(),
                            true));
        }
    }

    private void analyze() {
        if (options.analyzeTables()) {
            Stage stage = attempt.begin(
                    "Analyzing tables", Stage.Unit.STEPS, dump.tables().size());
            crew.forEach(dump.tables(), (session, table) -> {
                progress.once(
                        Progress.Step.ofTable("TABLE-ANALYZE", table.id()),
                        () -> session.query("ANALYZE TABLE " + table.id().quoted()).stream()
                                .filter(row -> row.text(2).equalsIgnoreCase("error"))
                                .forEach(row -> attempt.warn(
                                        "ANALYZE TABLE " + table.id().quoted() + ": " + row.text(3))));
                stage.advance(1);
            });
        }
    }

    private void verifyChecksums() {
        if (options.checksum()) {
            ChecksumCheck.run(crew, dump, attempt);
        }
    }
}
