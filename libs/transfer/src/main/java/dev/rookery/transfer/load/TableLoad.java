package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.CreateTable;
import java.math.BigInteger;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** Loads the chunks of one table so that each row is there exactly once, whatever an earlier run left behind. */
final class TableLoad {
    private static final int MOST_TRIES = 20;
    /** The server counts whole seconds, and its answer takes time. */
    private static final Duration AGE_TOLERANCE = Duration.ofSeconds(5);

    /** What all tables of a load share. */
    record Context(
            Crew crew, Supply supply, Progress progress, LoadOptions options, Manifest manifest, Attempt attempt) {}

    private final Context context;
    private final Progress progress;
    private final DumpedTable dumped;
    private final Table table;
    private final boolean hadRows;
    private final boolean history;
    private final List<Supply.Chunk> chunks;
    private final LoadStatement statement;
    private final boolean keyed;
    /** A row that is loaded twice is there once. */
    private final boolean absorbsRepeats;

    private final boolean batched;
    private final boolean serial;

    /**
     * @param definition the dump's, if it has one
     * @param isNew this attempt created the table
     */
    TableLoad(
            Context context,
            Session session,
            DumpedTable dumped,
            Table table,
            Optional<CreateTable> definition,
            boolean isNew,
            boolean serverTakesBatches) {
        this.context = context;
        this.dumped = dumped;
        this.table = table;
        progress = context.progress();
        boolean offered = dumped.file().history() != null
                && table.versioned()
                && session.version().isMariaDb(10, 11);
        List<Supply.Chunk> current = context.supply().chunks(dumped, false);
        List<Supply.Chunk> versions = offered ? context.supply().chunks(dumped, true) : List.of();
        boolean begun =
                Stream.concat(current.stream(), versions.stream()).anyMatch(chunk -> progress.isStarted(step(chunk)));
        hadRows = begun ? progress.hadRows(table.id()) : !isNew && hasRows(session);
        history = offered && !hadRows;
        if (dumped.file().history() != null && !history) {
            context.attempt()
                    .warn(
                            "Only the current rows of %s are loaded: its history needs an empty system-versioned table on MariaDB 10.11 or later."
                                    .formatted(table.id().quoted()));
        }
        chunks = history ? versions : current;
        String charset = context.options().characterSet().isEmpty()
                ? requireNonNullElse(
                        dumped.file().options().defaultCharacterSet(),
                        context.manifest().defaultCharacterSet())
                : context.options().characterSet();
        // A table that an earlier run made may have been altered since.
        boolean foreign =
                !isNew && definition.filter(own -> hasColumnsOf(own, session)).isEmpty();
        statement = LoadStatement.of(dumped, table, foreign, charset, history, session.version());
        boolean overlaps = session.version().mariaDb()
                && !table.uniqueKeys().isEmpty()
                && Indexes.shown(session, table.id()).elements().stream()
                        .anyMatch(key ->
                                key.isKey() && key.tokens().is(key.tokens().size() - 3, "WITHOUT", "OVERLAPS"));
        List<String> columns = dumped.file().options().columns();
        keyed = table.uniqueKeys().stream().anyMatch(key -> !key.nullable() && columns.containsAll(key.names()));
        // A lost connection leaves half a row in a table without transactions, which no repeat replaces.
        // The target's own rows are replaced only on request.
        absorbsRepeats = keyed
                && !overlaps
                && (hadRows
                        ? context.options().existing() == LoadOptions.Existing.KEEP
                        : table.transactional() && !table.versioned());
        // A new table has no triggers yet, which several releases fire wrongly for a batch.
        batched = serverTakesBatches
                && statement.insert() != null
                && isNew
                && table.transactional()
                && !table.versioned()
                && !overlaps;
        serial = !table.transactional() || overlaps || (!batched && chunks.size() > 1 && takesCounterLock(session));
    }

    DumpedTable dumped() {
        return dumped;
    }

    List<Supply.Chunk> chunks() {
        return chunks;
    }

    /** Whether its chunks can only wait for each other. */
    boolean isSerial() {
        return serial;
    }

    List<Supply.Chunk> remaining() {
        return chunks.stream().filter(chunk -> !progress.isDone(step(chunk))).toList();
    }

    /** Checks the progress file against the table, and empties a table in which a chunk may be half there. */
    void takeOver(Session session, BigInteger dumpedCounter) {
        boolean unfinished = remaining().stream().anyMatch(chunk -> progress.isStarted(step(chunk)));
        if (unfinished && !hadRows && wasRemade(session) && hasRows(session)) {
            throw progress.stale("is older than the %s, whose rows may be the target's own".formatted(table.id()));
        }
        boolean inDoubt = unfinished && !absorbsRepeats;
        if (inDoubt && hadRows) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "An earlier run stopped while adding to %s, which had rows of its own, so its rows cannot be told from them."
                            .formatted(table.id().quoted()),
                    "If it has a key, ignoreExistingObjects replaces the rows with equal keys. Else restore that table, then load it alone with includeTables and resetProgress.");
        }
        if (inDoubt) {
            context.attempt()
                    .note("Emptying and reloading %s: nothing in it tells how far its unfinished chunk got."
                            .formatted(table.id().quoted()));
            chunks.stream().filter(chunk -> progress.isDone(step(chunk))).forEach(chunk -> progress.start(step(chunk)));
            empty(session, dumpedCounter);
            return;
        }
        long claimed = totals().rows();
        long found = claimed == 0 ? 0 : Long.parseLong(session.value("SELECT COUNT(*) FROM " + allVersions()));
        if (found < claimed) {
            throw progress.stale("says that %d rows were loaded into %s, which has %d"
                    .formatted(claimed, table.id().quoted(), found));
        }
    }

    void load(Session session, Supply.Chunk chunk, Stage stage) {
        Progress.Step step = step(chunk);
        boolean resumable = absorbsRepeats && chunk.isFixed();
        boolean replace = absorbsRepeats && (hadRows || progress.isStarted(step));
        progress.startChunk(step, hadRows);
        if (!keyed) {
            // Were the line lost and the rows not, no key would stop the next run from adding them again.
            progress.sync();
        }
        if (history) {
            session.execute("SET system_versioning_insert_history = ON");
        }
        for (int tries = 1; ; tries++) {
            ChunkLoad load = new ChunkLoad(
                    session,
                    statement,
                    plan(chunk, replace, resumable ? progress.loaded(step).bytes() : 0),
                    part -> {
                        if (resumable) {
                            progress.finishSubchunk(step, part);
                        }
                        context.crew().checkGoing();
                    });
            try {
                progress.finishChunk(step, load.finish(chunk.send(load, stage)), chunk.storedBytes());
                return;
            } catch (RookeryException e) {
                if (!Errors.isWorthRepeating(e) || tries == MOST_TRIES || (load.hasCommitted() && !absorbsRepeats)) {
                    throw e;
                }
                replace |= load.hasCommitted();
                LockSupport.parkNanos(Duration.ofMillis(20L * tries).toNanos());
            }
        }
    }

    void verify() {
        if (!history) {
            context.supply().verify(dumped, totals());
        }
    }

    Totals totals() {
        return chunks.stream()
                .map(this::step)
                .filter(step -> absorbsRepeats || progress.isDone(step))
                .map(progress::loaded)
                .reduce(Totals.NONE, Totals::plus);
    }

    private ChunkLoad.Plan plan(Supply.Chunk chunk, boolean replace, long skipBytes) {
        long asked = context.options().maxBytesPerTransaction();
        long usual = context.manifest().bytesPerChunk() > 0 ? context.manifest().bytesPerChunk() : 64_000_000;
        boolean oversized = chunk.isFixed() && chunk.bytes() > usual * 1.5;
        return new ChunkLoad.Plan(
                replace,
                skipBytes,
                asked > 0 ? asked : oversized ? usual : usual + usual / 2,
                asked > 0 || oversized,
                batched && !replace ? statement.insert() : null);
    }

    private void empty(Session session, BigInteger dumpedCounter) {
        String name = table.id().quoted();
        BigInteger counter = Indexes.shown(session, table.id()).autoIncrement().max(dumpedCounter);
        if (table.versioned()) {
            session.execute("DELETE FROM " + name);
            session.execute("DELETE HISTORY FROM " + name);
            return;
        }
        session.execute("TRUNCATE TABLE " + name);
        if (counter.signum() > 0) {
            session.execute("ALTER TABLE " + name + " AUTO_INCREMENT = " + counter);
        }
    }

    /** Except in mode 2, InnoDB lets one LOAD DATA at a time into a table with a counter. */
    private boolean takesCounterLock(Session session) {
        return table.columns().stream().anyMatch(Column::autoIncrement)
                && !session.value("SELECT @@innodb_autoinc_lock_mode").equals("2");
    }

    private boolean hasColumnsOf(CreateTable definition, Session session) {
        return Indexes.shown(session, table.id()).columnsText().equals(definition.columnsText());
    }

    private boolean wasRemade(Session session) {
        return progress.idleFor()
                .flatMap(idle -> new Catalog(session)
                        .age(table.id())
                        .filter(age -> age.plus(AGE_TOLERANCE).compareTo(idle) < 0))
                .isPresent();
    }

    private boolean hasRows(Session session) {
        return !session.query("SELECT 1 FROM " + allVersions() + " LIMIT 1").isEmpty();
    }

    private String allVersions() {
        return table.id().quoted() + (table.versioned() ? " FOR SYSTEM_TIME ALL" : "");
    }

    private Progress.Step step(Supply.Chunk chunk) {
        return Progress.Step.loading(table.id(), chunk.partition(), chunk.number());
    }
}
