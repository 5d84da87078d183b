package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.engines.mariadb.wire.Reply;
import dev.rookery.engines.mariadb.wire.RowBatch;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.DataSink;
import dev.rookery.transfer.format.RowScanner;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One try at loading a chunk, in one transaction or several. None is committed if the server changed a value in it. */
final class ChunkLoad implements DataSink {
    static final String MAKE_IT_FIT =
            "Make the target's table fit the data, or replace it with dropExistingObjects, then start the task again.";

    /** Notes about the statement, not its data: unsafe for a statement-based log, or deprecated. */
    private static final Set<String> HARMLESS = Set.of("1592", "1287", "1681");

    private static final String TRUNCATED = "1265";
    private static final String OVER_PACKET = "1301";
    private static final String DUPLICATE = "1062";

    /**
     * @param skipBytes what an earlier run committed
     * @param mostBytes per transaction, unless one row is longer than all before it
     * @param exactCuts cut at any row, which takes a scan; else only where the supply says that a row ends
     * @param insert to send the rows in batches; null for LOAD DATA alone
     */
    record Plan(
            boolean replace,
            long skipBytes,
            long mostBytes,
            boolean exactCuts,
            LoadStatement.@Nullable Insert insert) {}

    private final Session session;
    private final LoadStatement statement;
    private final Plan plan;
    private final Consumer<Totals> onPartCommitted;
    private final @Nullable RowScanner scanner;
    private final ValueWatch watch;
    private final DataSink toServer;
    private final @Nullable RowBatcher batcher;
    private boolean begun;
    private Session.@Nullable Upload upload;
    private @Nullable RookeryException deadlock;
    private long position;
    private long transactionStart;
    private long rowStart;
    private long longestRow;
    private long rows;
    private long committedRows;

    ChunkLoad(Session session, LoadStatement statement, Plan plan, Consumer<Totals> onPartCommitted) {
        this.session = session;
        this.statement = statement;
        this.plan = plan;
        this.onPartCommitted = onPartCommitted;
        DataSink plain = (bytes, offset, length) -> requireNonNull(upload).write(bytes, offset, length);
        toServer = statement.blobs().contains(true) ? new BlobDecoder(statement.blobs(), plain) : plain;
        LoadStatement.Insert insert = plan.insert();
        batcher = insert == null
                ? null
                : new RowBatcher(insert.fields(), batch -> insert(insert.sql(), batch), this::stream);
        // With REPLACE, the server's count of affected rows is not the number read.
        scanner = plan.exactCuts() || plan.replace() ? new RowScanner(statement.format()) : null;
        watch = new ValueWatch(statement.format(), statement.watched());
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        int from = offset;
        int to = offset + length;
        int end = scanner == null ? -1 : scanner.nextRowEnd(bytes, from, to);
        while (scanner != null && end >= 0) {
            long rowEnd = position + end - from;
            longestRow = Math.max(longestRow, rowEnd - rowStart);
            rowStart = rowEnd;
            if (rowEnd <= plan.skipBytes()) {
                position = rowEnd;
                transactionStart = rowEnd;
                rows = scanner.rows();
                committedRows = rows;
                from = end;
            } else if (plan.exactCuts() && rowEnd - transactionStart + longestRow > plan.mostBytes()) {
                send(bytes, from, end);
                commitPart();
                from = end;
            }
            end = scanner.nextRowEnd(bytes, end, to);
        }
        send(bytes, from, to);
    }

    @Override
    public void atRowEnd(long newRows) {
        if (position - transactionStart >= plan.mostBytes()) {
            commitPart();
        }
    }

    /** Commits the rest, unless the chunk's rows are not as many as stated. */
    Totals finish(OptionalLong statedRows) {
        endStatement();
        if (statedRows.isPresent() && statedRows.getAsLong() != rows) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The server read %d rows where %d were dumped.".formatted(rows, statedRows.getAsLong()),
                    "Make the dump again.");
        }
        session.execute("COMMIT");
        return new Totals(rows, position);
    }

    boolean hasCommitted() {
        return transactionStart > plan.skipBytes();
    }

    private void send(byte[] bytes, int from, int to) {
        if (to > from && position >= plan.skipBytes() && deadlock == null) {
            if (!begun) {
                session.execute("START TRANSACTION");
                begun = true;
            }
            if (batcher == null) {
                stream(bytes, from, to - from);
            } else {
                batcher.write(bytes, from, to - from);
            }
        }
        position += to - from;
    }

    private void stream(byte[] bytes, int offset, int length) {
        if (deadlock == null) {
            if (upload == null) {
                upload = session.upload(statement.sql(plan.replace()));
            }
            watch.write(bytes, offset, length);
            toServer.write(bytes, offset, length);
        }
    }

    private void insert(String sql, RowBatch batch) {
        unlessDeadlocked(() -> {
            Reply reply = session.insert(sql, batch);
            if (reply.warningCount() > 0) {
                checkWarnings(0);
            }
            rows += reply.affectedRows();
        });
    }

    /** A deadlock is thrown at the end, so that the source of a copy is not left in the middle of a result. */
    private void unlessDeadlocked(Runnable work) {
        try {
            if (deadlock == null) {
                work.run();
            }
        } catch (RookeryException e) {
            if (!Errors.isWorthRepeating(e)) {
                throw e;
            }
            deadlock = e;
        }
    }

    private void commitPart() {
        unlessDeadlocked(() -> {
            endStatement();
            session.execute("COMMIT");
        });
        if (deadlock == null) {
            Totals part = new Totals(rows - committedRows, position - transactionStart);
            committedRows = rows;
            transactionStart = position;
            begun = false;
            onPartCommitted.accept(part);
        }
    }

    private void endStatement() {
        if (batcher != null) {
            batcher.finish();
        }
        if (deadlock != null) {
            throw deadlock;
        }
        if (upload == null) {
            return;
        }
        Session.Upload ending = upload;
        upload = null;
        Reply reply = ending.finish();
        long expectedWarnings = watch.takeBlanks();
        if (reply.warningCount() > 0) {
            checkWarnings(expectedWarnings);
        }
        rows = scanner != null && plan.replace() ? scanner.rows() : rows + reply.affectedRows();
    }

    private void checkWarnings(long expected) {
        long count = Long.parseLong(session.value("SHOW COUNT(*) WARNINGS"));
        List<Row> listed = session.query("SHOW WARNINGS");
        List<Row> serious = listed.stream()
                .filter(warning -> !HARMLESS.contains(warning.text(1)))
                .toList();
        long unexpected = count - (listed.size() - serious.size()) - expected;
        if (unexpected > 0) {
            Optional<Row> first = serious.stream()
                    .min(Comparator.comparing(warning -> warning.text(1).equals(TRUNCATED)));
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "The server would change or skip data (%d warnings%s): %s"
                            .formatted(
                                    unexpected,
                                    rows == 0 ? "" : ", counting rows after row " + rows,
                                    first.map(warning -> warning.text(2)).orElse("no details")),
                    switch (first.map(warning -> warning.text(1)).orElse("")) {
                        case OVER_PACKET -> "Raise max_allowed_packet on the target, then start the task again.";
                        case DUPLICATE ->
                            "To replace the target's rows that have equal keys, set ignoreExistingObjects.";
                        default -> MAKE_IT_FIT;
                    });
        }
    }
}
