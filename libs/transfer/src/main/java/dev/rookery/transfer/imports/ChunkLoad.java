package dev.rookery.transfer.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.mariadb.wire.Reply;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Throttle;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.option.ImportOptions.Duplicates;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Sends one chunk through one session, and leaves the commit to its caller. LOAD DATA LOCAL turns errors into warnings,
 * many of which name no row, so the first bad row is found by sending ever shorter runs of rows.
 */
final class ChunkLoad {
    /** Notes about the statement, not its data: unsafe for a statement-based log, or deprecated. */
    private static final Set<Integer> HARMLESS = Set.of(1592, 1287, 1681);

    private static final String REHEARSAL = "rookery rehearsal";
    private static final int MOST_DEADLOCKS = 10;

    /** @param rowsPerStatement few enough that the server lists a warning for each */
    record Context(TargetTable target, ImportOptions options, long rowsPerStatement, Stage stage, Attempt attempt) {}

    /** Tries rows {@code from} to {@code to}, given that those before them are good. */
    private interface Probe {
        Optional<Trouble> run(long from, long to);
    }

    private final Context context;
    private final Session session;
    private final Chunk chunk;
    private final TargetTable target;
    private long affected;
    private long sent;
    private long reported;

    ChunkLoad(Context context, Session session, Chunk chunk) {
        this.context = context;
        this.session = session;
        this.chunk = chunk;
        target = context.target();
    }

    Chunk chunk() {
        return chunk;
    }

    long skipped() {
        return Math.max(0, chunk.rows() - affected);
    }

    long deleted() {
        return Math.max(0, affected - chunk.rows());
    }

    /**
     * @param beside other chunks of this import are open too. One that holds a lock would wait for this chunk's commit,
     *     which the server cannot see, so this one soon gives up waiting
     */
    Optional<Trouble> tryWhole(boolean beside) {
        begin(beside);
        try {
            return send(target.quoted(), 0, chunk.rows());
        } catch (RookeryException e) {
            if (Errors.isWorthRepeating(e) || (beside && Errors.numberOf(e) == Errors.LOCK_WAIT_TIMEOUT)) {
                return Optional.of(Trouble.of(e));
            }
            throw e;
        }
    }

    /** With no other chunk open: loads it after all, or throws for its first bad row. */
    void loadAlone(Optional<Trouble> earlier) {
        Optional<Trouble> trouble = earlier;
        for (int tries = 0; trouble.map(Trouble::isAboutLocks).orElse(true); tries++) {
            rollBack();
            if (tries == MOST_DEADLOCKS) {
                throw trouble.orElseThrow().failure(chunk, 0, target);
            }
            trouble = tryWhole(false);
            if (trouble.isEmpty()) {
                return;
            }
        }
        rollBack();
        begin(false);
        search(trouble.orElseThrow(), (from, to) -> {
            long before = affected;
            session.execute("SAVEPOINT good_rows");
            Optional<Trouble> found = send(target.quoted(), from, to);
            if (found.isPresent()) {
                session.execute("ROLLBACK TO SAVEPOINT good_rows");
                affected = before;
            }
            return found;
        });
    }

    /** A table without transactions cannot take a bad row back, so the chunk first goes into a temporary twin. */
    void rehearse() {
        begin(false);
        Probe probe = (from, to) -> {
            String twin = Names.quote(target.table().id().schema(), REHEARSAL);
            affected = 0;
            Errors.at("a temporary twin of " + target.quoted() + ", which has no transactions", () -> {
                session.execute("DROP TEMPORARY TABLE IF EXISTS " + twin);
                session.execute("CREATE TEMPORARY TABLE " + twin + " LIKE " + target.quoted());
            });
            return send(twin, 0, to)
                    .map(found -> new Trouble(
                            found.code(),
                            found.message()
                                    .replace(REHEARSAL, target.table().id().name())))
                    .or(() -> clash(twin));
        };
        probe.run(0, chunk.rows()).ifPresent(trouble -> search(trouble, probe));
    }

    /** What the table's count will have grown by. */
    long added() {
        return chunk.rows() - skipped() - deleted();
    }

    void commit() {
        session.execute("SET lock_wait_timeout = " + Session.LOCK_WAIT_SECONDS);
        session.execute("COMMIT");
    }

    void rollBack() {
        session.execute("ROLLBACK");
    }

    private void begin(boolean beside) {
        affected = 0;
        session.execute("SET innodb_lock_wait_timeout = %1$d, lock_wait_timeout = %1$d, time_zone = %2$s"
                .formatted(
                        beside ? 2 : Session.LOCK_WAIT_SECONDS, chunk.end().inUtc() ? "'+00:00'" : "@`rookery zone`"));
        session.execute("START TRANSACTION");
    }

    private void search(Trouble first, Probe probe) {
        Queue<Long> guesses = new ArrayDeque<>(List.of(first.row() - 1, first.row()));
        long good = 0;
        long bad = chunk.rows();
        while (good < chunk.rows()) {
            Long guess = guesses.poll();
            if (guess != null && (guess <= good || guess > bad)) {
                continue;
            }
            long end = guess != null ? guess : good + Math.max(1, (bad - good) / 2);
            Optional<Trouble> trouble = probe.run(good, end);
            if (trouble.isEmpty()) {
                good = end;
                bad = good < bad ? bad : chunk.rows();
            } else if (end - good == 1) {
                throw trouble.get().failure(chunk, good, target);
            } else {
                bad = end;
            }
        }
    }

    private Optional<Trouble> send(String table, long from, long to) {
        Optional<Trouble> trouble = Optional.empty();
        for (long start = from; start < to && trouble.isEmpty(); ) {
            long end = start + Math.min(to - start, context.rowsPerStatement());
            trouble = statement(table, start, end);
            start = end;
        }
        return trouble;
    }

    private Optional<Trouble> statement(String table, long from, long to) {
        Duplicates duplicates = context.options().duplicates();
        FileImport.Wire wire = chunk.origin().wire();
        Session.Upload upload = session.upload("LOAD DATA LOCAL INFILE 'rookery' %sINTO TABLE %s %s"
                .formatted(
                        duplicates == Duplicates.REPLACE ? "REPLACE " : "",
                        table,
                        wire.mapping().clauses(wire.format(), wire.characterSet())));
        Throttle throttle =
                new Throttle(context.options().maxRate(), context.attempt().cancellation());
        chunk.send(from, to, (bytes, offset, length) -> {
            upload.write(bytes, offset, length);
            report(length);
            throttle.pass(length);
        });
        Reply reply;
        try {
            reply = upload.finish();
        } catch (RookeryException e) {
            if (Errors.numberOf(e) == 0 || Trouble.of(e).isAboutLocks()) {
                throw e;
            }
            return Optional.of(Trouble.of(e));
        }
        affected += reply.affectedRows();
        List<Row> warnings = reply.warningCount() == 0 ? List.of() : session.query("SHOW WARNINGS");
        List<Trouble> serious = warnings.stream()
                .map(warning -> new Trouble((int) warning.number(1), new String(warning.bytes(2), UTF_8)))
                .filter(warning -> !HARMLESS.contains(warning.code()))
                .toList();
        long skipped = duplicates == Duplicates.SKIP
                ? serious.stream().filter(Trouble::isDuplicate).count()
                : 0;
        Optional<Trouble> first = Trouble.mostTelling(serious.stream()
                .filter(warning -> duplicates != Duplicates.SKIP || !warning.isDuplicate())
                .toList());
        long stored = reply.affectedRows() + skipped;
        boolean accountedFor = warnings.size() >= reply.warningCount()
                && (duplicates == Duplicates.REPLACE ? stored >= to - from : stored == to - from);
        return first.isPresent() || accountedFor
                ? first
                : Optional.of(new Trouble(
                        0,
                        "the server stored %d rows of %d, with %d warnings"
                                .formatted(reply.affectedRows(), to - from, reply.warningCount())));
    }

    /** Whether the twin has a key that the table has too. */
    private Optional<Trouble> clash(String twin) {
        if (context.options().duplicates() != Duplicates.FAIL) {
            return Optional.empty();
        }
        for (Table.Key key : target.table().uniqueKeys()) {
            Mapping mapping = chunk.origin().wire().mapping();
            if (key.columns().stream().anyMatch(column -> column.autoIncrement() && !mapping.fills(column))) {
                continue;
            }
            String columns = key.columns().stream().map(Column::quoted).collect(Collectors.joining(","));
            if (!session.query("SELECT 1 FROM %s AS fresh JOIN %s AS present USING (%s) LIMIT 1"
                            .formatted(twin, target.quoted(), columns))
                    .isEmpty()) {
                return Optional.of(new Trouble(Trouble.DUPLICATE, "Duplicate entry for key '" + key.name() + "'"));
            }
        }
        return Optional.empty();
    }

    /** Rows that are sent again do not count again. */
    private void report(int length) {
        sent = Math.min(chunk.bytes(), sent + length);
        long due = Math.round(chunk.end().weight() * ((double) sent / chunk.bytes()));
        context.stage().advance(due - reported);
        reported = due;
    }
}
