package dev.rookery.transfer.dump;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.format.ChecksumFile;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.option.Filters;
import dev.rookery.transfer.server.Checksum;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A server opened for a dump or a copy: its snapshot, what is taken from it, and how each table is read. */
public final class Source {
    /** One slice of one table. */
    public record Piece(TableScan scan, Slice slice) {
        public SchemaObject table() {
            return scan.table().id();
        }
    }

    private final Crew crew;
    private final Selection selection;
    private final DumpOptions options;
    private final Attempt attempt;
    private final Journal journal;
    private final Snapshot snapshot;
    private final Inventory inventory;
    private final Definitions definitions;
    private final MetadataWriter metadata;
    private final Map<SchemaObject, Map<String, String>> dataStems;
    private final @Nullable AccountScript accounts;
    private final Map<SchemaObject, TableScan> scans = new LinkedHashMap<>();

    /** Takes the snapshot and reads all definitions. The crew has been made ready by {@link #hire}. */
    public Source(
            Crew crew,
            Selection selection,
            DumpOptions options,
            Attempt attempt,
            Journal journal,
            Oversight oversight) {
        this.crew = crew;
        this.selection = selection;
        this.options = options;
        this.attempt = attempt;
        this.journal = journal;
        snapshot = new Snapshot(crew, attempt);
        if (isConsistent()) {
            snapshot.take(this::readInventory, options.users());
        } else {
            snapshot.readPosition();
        }
        if (snapshot.blocksDdl()) {
            snapshot.letWritersGo();
        }
        attempt.begin("Gathering information");
        Filters.Sieve sieve = options.filters().sieve();
        inventory = Inventory.read(crew.lead(), selection, options, sieve);
        ProtectedRows.refuse(crew.endpoint(), inventory, options);
        checkVisibility();
        definitions = Definitions.read(crew, inventory, attempt::warn);
        accounts = options.users() ? new AccountScript(crew.lead(), sieve) : null;
        snapshot.letWritersGo();
        oversight.beforeRows(crew.lead(), inventory.tables());
        inventory.tables().forEach(table -> scans.put(table.id(), new TableScan(table, options, oversight)));
        sieve.unmatched().forEach(attempt::warn);
        review();
        metadata = new MetadataWriter(crew, options, attempt, definitions);
        dataStems = metadata.lay(selection, inventory, scans, accounts, snapshot.position());
    }

    public static void hire(Crew crew, DumpOptions options) {
        crew.hire(options.threads(), session -> {
            session.execute("SET SESSION TRANSACTION READ ONLY");
            if (options.tzUtc()) {
                session.execute("SET time_zone = '+00:00'");
            }
        });
        crew.lead()
                .execute("DO CONVERT('' USING "
                        + Names.quote(options.characterSet()).replace("`binary`", "binary") + ")");
    }

    public List<SchemaObject> objects() {
        return inventory.objects();
    }

    public List<Account> accounts() {
        return accounts == null ? List.of() : accounts.accounts();
    }

    public Manifest.LogPosition position() {
        return snapshot.position();
    }

    public boolean isConsistent() {
        return options.consistent() && !options.dryRun();
    }

    /** Whether an earlier attempt planned this table, and its definition is still the same. */
    public boolean isUnchanged(SchemaObject table) {
        return scans.containsKey(table)
                && journal.plan(table, definitions.of(table).fingerprint()).isPresent();
    }

    /** The table's AUTO_INCREMENT counter, or 0. */
    public BigInteger counter(SchemaObject table) {
        return new CreateTable(definitions.of(table).create()).autoIncrement();
    }

    /** Writes every file but those of data. */
    public void describe(Storage storage) {
        metadata.write(storage);
    }

    /** Of the names of its data files. */
    String stem(Piece piece) {
        return requireNonNull(
                requireNonNull(dataStems.get(piece.table())).get(piece.slice().partition()));
    }

    /** Cuts the tables into slices, or finds the cuts of an earlier attempt. */
    public List<Piece> plan() {
        Map<SchemaObject, List<Slice>> slices = new ConcurrentHashMap<>();
        crew.forEach(
                List.copyOf(scans.values()),
                (session, scan) -> Errors.at(scan.table().id(), () -> {
                    SchemaObject table = scan.table().id();
                    String definition = definitions.of(table).fingerprint();
                    slices.put(table, journal.plan(table, definition).orElseGet(() -> {
                        List<Slice> cut = hasRows(scan.table()) ? Slicer.cut(session, crew, scan, options) : List.of();
                        journal.record(new Journal.Plan(table, definition, cut));
                        return cut;
                    }));
                }));
        return scans.values().stream()
                .flatMap(scan ->
                        requireNonNull(slices.get(scan.table().id())).stream().map(slice -> new Piece(scan, slice)))
                .toList();
    }

    /** Reads a piece. A cancel lets it end, but not one that waits for its rate or has no key to bound it. */
    public TableScan.Result read(Session session, Piece piece, DataSink sink, LongConsumer onRows) {
        boolean bounded = !piece.slice().condition().isEmpty();
        return piece.scan().read(session, piece.slice(), sink, rows -> {
            onRows.accept(rows);
            if (!bounded || rows == 0) {
                crew.checkGoing();
            }
        });
    }

    public void record(Piece piece, TableScan.Result result, List<Journal.DataFile> files) {
        journal.record(new Journal.Reading(piece.table(), piece.slice(), result, files));
    }

    /** Of the pieces that an earlier attempt finished, those whose rows are the same in this snapshot. */
    public Set<Piece> stillRight(List<Piece> finished) {
        Set<Piece> kept = ConcurrentHashMap.newKeySet();
        crew.forEach(
                finished,
                (session, piece) -> journal.reading(piece.table(), piece.slice())
                        .ifPresent(earlier -> {
                            // The binary log cannot vouch for them: a session may keep its writes out of it.
                            if (!options.consistent()
                                    || read(session, piece, (bytes, offset, length) -> {}, rows -> {})
                                            .equals(earlier.result())) {
                                kept.add(piece);
                            }
                        }));
        if (!finished.isEmpty()) {
            attempt.note(
                    "Resumed with a new snapshot: %d finished chunks are kept, and %d whose rows have changed are done again."
                            .formatted(kept.size(), finished.size() - kept.size()));
        }
        return kept;
    }

    public ChecksumFile checksums(List<Piece> pieces) {
        List<Piece> current =
                pieces.stream().filter(piece -> !piece.slice().isHistory()).toList();
        Stage stage = attempt.begin("Computing checksum", Stage.Unit.STEPS, current.size());
        Map<String, Map<String, ChecksumFile.Entry>> data = new ConcurrentHashMap<>();
        crew.forEach(current, (session, piece) -> {
            ChecksumFile.Entry entry = data.computeIfAbsent(piece.table().schema(), schema -> new ConcurrentHashMap<>())
                    .computeIfAbsent(piece.table().name(), table -> checksumEntry(piece.scan()));
            Slice slice = piece.slice();
            ChecksumFile.Sum sum = Checksum.of(
                    session,
                    piece.table(),
                    entry,
                    slice.partition(),
                    slice.condition().isEmpty() ? null : slice.condition());
            entry.partitions()
                    .computeIfAbsent(slice.partition(), partition -> new ConcurrentHashMap<>())
                    .put(Integer.toString(slice.number()), sum);
            stage.advance(1);
        });
        return new ChecksumFile(ChecksumFile.CONFIG, data);
    }

    /** Releases the snapshot, and fails unless the definitions held still while it lasted. */
    public void finish() {
        boolean unguarded = isConsistent() && !snapshot.blocksDdl() && !options.skipConsistencyChecks();
        snapshot.end();
        crew.workers().forEach(session -> session.execute("ROLLBACK"));
        List<SchemaObject> changed = unguarded
                ? Definitions.read(crew, readInventory(), warning -> {}).differencesFrom(definitions)
                : List.of();
        if (!changed.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "Definitions changed while the rows were read: " + Names.list(changed) + ".",
                    "Start again when no DDL runs, or with an account that may take the backup lock.");
        }
    }

    /** Whether it has rows that can be read and written again. */
    static boolean hasRows(Table table) {
        boolean serverLog = table.id().schema().equals("mysql")
                && List.of("general_log", "slow_log", "transaction_registry")
                        .contains(table.id().name());
        return table.holdsRows() && !serverLog && !table.storedColumns().isEmpty();
    }

    private static ChecksumFile.Entry checksumEntry(TableScan scan) {
        List<Column> columns = scan.table().storedColumns();
        List<String> nullable =
                columns.stream().filter(Column::nullable).map(Column::name).toList();
        Table.Key key = scan.key();
        return new ChecksumFile.Entry(
                columns.stream().map(Column::name).toList(),
                key == null ? null : key.names(),
                nullable.isEmpty() ? null : nullable,
                scan.where(),
                new ConcurrentHashMap<>());
    }

    private Inventory readInventory() {
        return Inventory.read(crew.lead(), selection, options, options.filters().sieve());
    }

    private void checkVisibility() {
        Visibility visibility = new Visibility(crew.lead());
        inventory.schemas().forEach(schema -> visibility.check(schema, options, attempt));
        if (selection instanceof Selection.Instance && !visibility.seesEverySchema()) {
            attempt.warn("The account has no global SELECT, so schemas that it cannot see are left out.");
        }
    }

    /** Says what will not be as the user may expect, and refuses options that name no table. */
    private void review() {
        List<String> taken = scans.keySet().stream()
                .map(table -> table.schema() + "." + table.name())
                .toList();
        Inventory.requireAll(
                "table, among those taken, for the `where` or `partitions` entry",
                Stream.concat(options.where().keySet().stream(), options.partitions().keySet().stream())
                        .map(name -> String.join(".", name))
                        .toList(),
                taken);
        scans.values().forEach(TableScan::partitions);
        tell(
                scan -> !hasRows(scan.table()),
                attempt::note,
                "Only the definition is taken of these, whose rows are not their own: ");
        tell(
                scan -> options.consistent()
                        && hasRows(scan.table())
                        && !scan.table().transactional(),
                attempt::warn,
                "These tables are not transactional, so the snapshot does not hold their rows still: ");
        tell(
                scan -> scan.table().versioned() && !scan.hasHistory(),
                attempt::warn,
                "These tables are versioned by transaction ids, which mean nothing elsewhere, so only their current rows are taken: ");
        if (isConsistent() && !snapshot.blocksDdl()) {
            attempt.warn(
                    "The backup lock is not to be had, as the account lacks the privilege or another backup holds it, so DDL is not blocked."
                            + (options.skipConsistencyChecks() ? "" : " The task fails if a definition changes."));
        }
        attempt.info("%s %s, %s, %s and %s; about %s."
                .formatted(
                        options.dryRun() ? "A real run would take" : "Taking",
                        Names.count(inventory.schemas().size(), "schema"),
                        Names.count(scans.size(), "table"),
                        Names.count((long) inventory.objects().size() - scans.size(), "other object"),
                        Names.count(accounts().size(), "account"),
                        Names.count(
                                options.data()
                                        ? inventory.tables().stream()
                                                .mapToLong(Table::rows)
                                                .sum()
                                        : 0,
                                "row")));
    }

    private void tell(Predicate<TableScan> applies, Consumer<String> listener, String text) {
        List<String> tables = scans.values().stream()
                .filter(applies)
                .map(scan -> scan.table().id().quoted())
                .toList();
        if (!tables.isEmpty() && options.data()) {
            listener.accept(text + Names.list(tables) + ".");
        }
    }
}
