package dev.rookery.worker;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.service.Wire;
import dev.rookery.contracts.util.TaskState;
import dev.rookery.contracts.util.TaskStatus;
import io.helidon.dbclient.DbClient;
import io.helidon.dbclient.DbClientException;
import io.helidon.dbclient.DbExecute;
import io.helidon.dbclient.DbRow;
import io.helidon.dbclient.DbTransaction;
import io.helidon.dbclient.jdbc.JdbcClientBuilder;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tables of tasks and their messages. Every change is one transaction, so several workers can share them. */
final class TaskStore {
    static final int MOST_MESSAGES = 2000;

    private static final int VERSION = 1;
    private static final int MOST_FINISHED = 100;
    private static final Duration KEPT_FOR = Duration.ofHours(1);
    private static final String UNFINISHED = "status IN ('PENDING', 'RUNNING')";
    private static final String SELECT =
            "SELECT id, created, status, cancel_requested, attempt, stops, revision, last_seq, spec, report FROM rookery_tasks ";

    private final DbClient client;

    private volatile CompletableFuture<Boolean> nextChange = new CompletableFuture<>();

    TaskStore(StoreDatabase database) {
        client = JdbcClientBuilder.create()
                .connectionPool(() -> {
                    try {
                        return database.pool().getConnection();
                    } catch (SQLException e) {
                        throw new DbClientException(e.getMessage(), e);
                    }
                })
                .build();
        String text = database.shared() ? "LONGTEXT CHARACTER SET utf8mb4" : "VARCHAR";
        long found = change(db -> {
            db.dml("CREATE TABLE IF NOT EXISTS rookery_store (id INT PRIMARY KEY, version INT NOT NULL)");
            db.dml("""
                    CREATE TABLE IF NOT EXISTS rookery_tasks (
                      id CHAR(36) PRIMARY KEY, created BIGINT NOT NULL, finished BIGINT NOT NULL DEFAULT 0, status VARCHAR(9) NOT NULL,
                      cancel_requested INT NOT NULL DEFAULT 0, attempt INT NOT NULL DEFAULT 0, stops INT NOT NULL DEFAULT 0,
                      revision BIGINT NOT NULL DEFAULT 0, last_seq BIGINT NOT NULL DEFAULT 0, spec %1$s NOT NULL, report %1$s NOT NULL)""".formatted(text));
            db.dml(
                    "CREATE TABLE IF NOT EXISTS rookery_task_messages (task CHAR(36), seq BIGINT, message %s NOT NULL, PRIMARY KEY (task, seq))"
                            .formatted(text));
            db.dml(
                    (database.shared()
                            ? "INSERT IGNORE INTO rookery_store VALUES (1, ?)"
                            : "INSERT INTO rookery_store SELECT 1, ? WHERE NOT EXISTS (SELECT 1 FROM rookery_store)"),
                    VERSION);
            return number(db, "SELECT version FROM rookery_store");
        });
        if (found != VERSION) {
            throw new RookeryException(
                    ErrorCode.BAD_CONFIGURATION,
                    "The task store has version %d, and this Rookery reads version %d.".formatted(found, VERSION),
                    "Use the Rookery that made it, or an empty store.");
        }
    }

    void add(String id, TaskSpec spec, int mostUnfinished) {
        change(db -> {
            // The one row of this table makes workers take turns.
            number(db, "SELECT version FROM rookery_store FOR UPDATE");
            long unfinished = number(db, "SELECT COUNT(*) FROM rookery_tasks WHERE " + UNFINISHED);
            if (unfinished >= mostUnfinished) {
                throw new RookeryException(
                        ErrorCode.LIMIT_REACHED,
                        "Already %d tasks are running.".formatted(unfinished),
                        "Wait for one to end or cancel one; util.list_tasks shows them.");
            }
            long created = Math.max(
                    System.currentTimeMillis(), 1 + number(db, "SELECT COALESCE(MAX(created), 0) FROM rookery_tasks"));
            return db.insert(
                    "INSERT INTO rookery_tasks (id, created, status, spec, report) VALUES (?, ?, 'PENDING', ?, ?)",
                    id,
                    created,
                    json(spec),
                    json(StoredTask.Report.NONE));
        });
    }

    Optional<StoredTask> find(String id) {
        return tasks("WHERE id = ?", id).stream().findFirst();
    }

    List<StoredTask> all() {
        return tasks("ORDER BY created");
    }

    List<StoredTask> unfinished() {
        return tasks("WHERE " + UNFINISHED);
    }

    List<TaskState.Message> messages(StoredTask task, long since) {
        return inTransaction(db -> rows(
                db,
                row -> Wire.MAPPER.readValue(text(row, 1), TaskState.Message.class),
                "SELECT message FROM rookery_task_messages WHERE task = ? AND seq > ? AND seq <= ? ORDER BY seq",
                task.id(),
                since,
                task.lastSeq()));
    }

    void requestCancel(String id) {
        change(db -> db.update(
                "UPDATE rookery_tasks SET cancel_requested = 1, revision = revision + 1 WHERE id = ? AND cancel_requested = 0 AND "
                        + UNFINISHED,
                id));
    }

    /** Begins the attempt after the one that {@code seen} shows. Empty if another worker was first, or the task has finished. */
    Optional<StoredTask> claim(StoredTask seen) {
        long claimed = change(db -> db.update(
                "UPDATE rookery_tasks SET attempt = attempt + 1, status = 'RUNNING', revision = revision + 1 WHERE id = ? AND attempt = ? AND "
                        + UNFINISHED,
                seen.id(),
                seen.attempt()));
        return claimed == 0 ? Optional.empty() : find(seen.id()).filter(task -> task.attempt() == seen.attempt() + 1);
    }

    void countStop(StoredTask attempt) {
        change(db -> db.update(
                "UPDATE rookery_tasks SET stops = stops + 1 WHERE id = ? AND attempt = ?",
                attempt.id(),
                attempt.attempt()));
    }

    /**
     * Returns false, and writes nothing, if a later attempt has begun or the task has finished.
     *
     * @param messages are numbered here
     */
    boolean save(StoredTask attempt, TaskStatus status, StoredTask.Report report, List<TaskState.Message> messages) {
        return change(db -> {
            if (db.update(
                            "UPDATE rookery_tasks SET status = ?, finished = ?, report = ?, last_seq = last_seq + ?, revision = revision + 1 WHERE id = ? AND attempt = ? AND "
                                    + UNFINISHED,
                            status.name(),
                            status.isFinished() ? System.currentTimeMillis() : 0L,
                            json(report),
                            messages.size(),
                            attempt.id(),
                            attempt.attempt())
                    == 0) {
                return false;
            }
            long last = messages.isEmpty()
                    ? 0
                    : number(db, "SELECT last_seq FROM rookery_tasks WHERE id = ?", attempt.id());
            for (int i = Math.max(0, messages.size() - MOST_MESSAGES); i < messages.size(); i++) {
                TaskState.Message message = messages.get(i);
                long seq = last - messages.size() + 1 + i;
                db.insert(
                        "INSERT INTO rookery_task_messages VALUES (?, ?, ?)",
                        attempt.id(),
                        seq,
                        json(new TaskState.Message(seq, message.time(), message.level(), message.text())));
            }
            if (last > MOST_MESSAGES) {
                db.delete(
                        "DELETE FROM rookery_task_messages WHERE task = ? AND seq <= ?",
                        attempt.id(),
                        last - MOST_MESSAGES);
            }
            return true;
        });
    }

    /** Forgets finished tasks that are too old or too many, and returns their ids. */
    List<String> purge(Instant now) {
        List<Map.Entry<String, Long>> finished = inTransaction(db -> rows(
                db,
                row -> Map.entry(text(row, 1), number(row, 2)),
                "SELECT id, finished FROM rookery_tasks WHERE finished > 0 ORDER BY finished DESC"));
        List<String> expired = IntStream.range(0, finished.size())
                .filter(i -> i >= MOST_FINISHED
                        || finished.get(i).getValue() < now.minus(KEPT_FOR).toEpochMilli())
                .mapToObj(i -> finished.get(i).getKey())
                .toList();
        expired.forEach(id -> change(db -> db.delete("DELETE FROM rookery_task_messages WHERE task = ?", id)
                + db.delete("DELETE FROM rookery_tasks WHERE id = ?", id)));
        return expired;
    }

    /** Completes at this worker's next change. Those of other workers show only by looking. */
    CompletableFuture<Boolean> nextChange() {
        return nextChange.copy();
    }

    private List<StoredTask> tasks(String clause, Object... parameters) {
        return inTransaction(db -> rows(
                db,
                row -> new StoredTask(
                        text(row, 1),
                        Instant.ofEpochMilli(number(row, 2)),
                        TaskStatus.valueOf(text(row, 3)),
                        number(row, 4) != 0,
                        (int) number(row, 5),
                        (int) number(row, 6),
                        number(row, 7),
                        number(row, 8),
                        Wire.MAPPER.readValue(text(row, 9), TaskSpec.class),
                        Wire.MAPPER.readValue(text(row, 10), StoredTask.Report.class)),
                SELECT + clause,
                parameters));
    }

    /** Also for reads: outside a transaction, dbclient keeps the connection of a query that it could not prepare. */
    private <T> T inTransaction(Function<DbExecute, T> work) {
        DbTransaction transaction = client.transaction();
        try {
            T result;
            try {
                result = work.apply(transaction);
            } catch (RuntimeException e) {
                transaction.rollback();
                throw e;
            }
            transaction.commit();
            return result;
        } catch (DbClientException e) {
            throw unavailable(e);
        }
    }

    private <T> T change(Function<DbExecute, T> work) {
        T result = inTransaction(work);
        synchronized (client) {
            CompletableFuture<Boolean> done = nextChange;
            nextChange = new CompletableFuture<>();
            done.complete(true);
        }
        return result;
    }

    private static <T> List<T> rows(DbExecute db, Function<DbRow, T> reader, String sql, Object... parameters) {
        try (Stream<DbRow> rows = db.query(sql, parameters)) {
            return rows.map(reader).toList();
        }
    }

    private static long number(DbExecute db, String sql, Object... parameters) {
        return rows(db, row -> number(row, 1), sql, parameters).getFirst();
    }

    private static long number(DbRow row, int column) {
        return ((Number) row.column(column).get()).longValue();
    }

    private static String text(DbRow row, int column) {
        return row.column(column).getString();
    }

    private static String json(Object value) {
        return Wire.MAPPER.writeValueAsString(value);
    }

    private static RookeryException unavailable(DbClientException e) {
        return new RookeryException(
                ErrorCode.UNAVAILABLE,
                "The task store failed: " + requireNonNullElse(e.getCause(), e).getMessage(),
                "Check its server or disk, then try again.",
                e);
    }
}
