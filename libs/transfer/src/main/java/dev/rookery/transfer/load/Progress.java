package dev.rookery.transfer.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.JsonLines;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The progress file of a load: which steps were started and which are done. A step's latest line counts. Thread-safe. */
public final class Progress implements AutoCloseable {
    private static final int VERSION = 1;
    private static final String HEADER = "SERVER-UUID";
    private static final String COMPLETE = "LOAD-COMPLETE";
    private static final String TABLE_DDL = "TABLE-DDL";
    private static final String TABLE_DATA = "TABLE-DATA";
    private static final String SUB_DATA = "TABLE-SUB-DATA";

    /** What a line is about. */
    public record Step(
            String op,
            @Nullable String schema,
            @Nullable String table,
            @Nullable String partition,
            @Nullable Integer chunk) {
        static Step of(String op) {
            return new Step(op, null, null, null, null);
        }

        static Step ofSchema(String op, String schema) {
            return new Step(op, schema, null, null, null);
        }

        static Step ofTable(String op, SchemaObject table) {
            return new Step(op, table.schema(), table.name(), null, null);
        }

        /** Other loaders note only whole scripts. A line per object tells ours from those that were there before. */
        public static Step creating(SchemaObject object) {
            return ofTable(object.kind() == ObjectKind.TABLE ? TABLE_DDL : "CREATE-" + object.kind(), object);
        }

        public static Step creating(Account account) {
            return new Step("CREATE-ACCOUNT", null, account.toString(), null, null);
        }

        public static Step loading(SchemaObject table, String partition, int chunk) {
            return new Step(TABLE_DATA, table.schema(), table.name(), partition.isEmpty() ? null : partition, chunk);
        }
    }

    /** Rookery's own part of the first line, and of the line that ends a complete load. */
    record Owner(
            int version,
            String dump,
            String task,
            @Nullable String place,
            @Nullable String birth) {
        Owner {
            requireNonNull(dump);
            requireNonNull(task);
        }
    }

    record Line(
            String op,
            boolean done,
            long timestamp,
            @Nullable String schema,
            @Nullable String table,
            @Nullable String partition,
            @Nullable Integer chunk,
            @Nullable Integer subchunk,
            @Nullable Long rows,
            @Nullable Long bytes,
            @JsonProperty("raw_bytes") @Nullable Long rawBytes,
            @JsonProperty("transaction_bytes") @Nullable Long transactionBytes,
            @JsonProperty("_hadRows") @Nullable Boolean hadRows,
            @Nullable String uuid,
            @JsonProperty("_rookery") @Nullable Owner owner) {
        Line {
            requireNonNull(op);
        }

        static Line of(
                Step step, boolean done, @Nullable Totals totals, @Nullable Long rawBytes, @Nullable Boolean hadRows) {
            return new Line(
                    step.op(),
                    done,
                    System.currentTimeMillis(),
                    step.schema(),
                    step.table(),
                    step.partition(),
                    step.chunk(),
                    null,
                    totals == null ? null : totals.rows(),
                    totals == null ? null : totals.bytes(),
                    rawBytes,
                    null,
                    hadRows,
                    null,
                    null);
        }

        static Line of(String op, @Nullable String uuid, Owner owner) {
            return new Line(
                    op,
                    true,
                    System.currentTimeMillis(),
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    null,
                    uuid,
                    owner);
        }
    }

    private final Path path;
    private final String server;
    private final Owner owner;
    private final Map<List<String>, Map<Step, Line>> byTable = new HashMap<>();
    private final Map<Step, SortedMap<Integer, Totals>> subchunks = new HashMap<>();
    private final Set<List<String>> hadRows = new HashSet<>();
    /** When the last line was written, in a file that another task of Rookery began. */
    private final @Nullable Instant leftAt;

    private boolean foreign;
    private boolean fresh;
    private @Nullable Owner completedBy;
    private @Nullable JsonLines file;

    /**
     * Reads the file, and changes nothing until the first step.
     *
     * @param dump tells one dump from another
     */
    Progress(Path path, Target.Identity server, String dump, String task, LoadOptions options) {
        this.path = path;
        this.server = server.id();
        owner = new Owner(VERSION, dump, task, server.place(), server.birth());
        List<Line> lines = JsonLines.read(path, Line.class);
        if (lines.isEmpty() && holdsOtherText(path)) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    path + " is not a progress file, so it is left as it is.",
                    "Name another file in progressFile.");
        }
        Optional<Line> header =
                lines.stream().filter(line -> line.op().equals(HEADER)).findFirst();
        Owner first = header.map(Line::owner).orElse(null);
        lines.forEach(this::apply);
        // To ask for drops after another task's load is to ask for a new one.
        boolean again = options.existing() == LoadOptions.Existing.DROP
                && first != null
                && !first.task().equals(task);
        fresh = lines.isEmpty()
                || again
                || (options.resetProgress() && (first == null || !first.task().equals(task)));
        foreign = !fresh && first == null;
        leftAt = fresh || first == null || first.task().equals(task)
                ? null
                : Instant.ofEpochMilli(lines.getLast().timestamp());
        if (fresh) {
            byTable.clear();
            subchunks.clear();
            hadRows.clear();
            completedBy = null;
        } else if (header.isPresent() && (!server.id().equals(header.get().uuid()) || isElsewhere(first, server))) {
            throw stale("is about another server");
        } else if (first != null
                && first.birth() != null
                && server.birth() != null
                && !first.birth().equals(server.birth())) {
            throw stale("is about this server before it was rebuilt");
        } else if (first != null && (first.version() != VERSION || !first.dump().equals(dump))) {
            throw stale("is about another dump");
        }
    }

    /** The usual name, unless another server with the same id has taken it. */
    static Path fileIn(Path dump, Target.Identity server) {
        Path usual = dump.resolve("load-progress." + server.id() + ".json");
        Path own = dump.resolve("load-progress." + server.id() + "-" + server.place() + ".json");
        return Files.exists(own)
                        || JsonLines.read(usual, Line.class).stream()
                                .anyMatch(line -> isElsewhere(line.owner(), server))
                ? own
                : usual;
    }

    private static boolean isElsewhere(@Nullable Owner owner, Target.Identity server) {
        return owner != null && !server.place().equals(owner.place());
    }

    RookeryException stale(String reason) {
        return new RookeryException(
                ErrorCode.CONFLICT,
                "The progress file %s %s.".formatted(path, reason),
                "To load from the start, set resetProgress, with dropExistingObjects if part of the dump is there.");
    }

    synchronized boolean wasCompletedByAnother() {
        return completedBy != null && !completedBy.task().equals(owner.task());
    }

    /** How long ago the task stopped whose load this one carries on. */
    Optional<Duration> idleFor() {
        return Optional.ofNullable(leftAt).map(time -> Duration.between(time, Instant.now()));
    }

    boolean isResumed() {
        return !fresh;
    }

    public synchronized boolean isStarted(Step step) {
        return line(step) != null;
    }

    public synchronized boolean isDone(Step step) {
        Line line = line(step);
        return line != null && line.done();
    }

    /** Whether the table had rows of its own when its first chunk started. */
    public synchronized boolean hadRows(SchemaObject table) {
        return hadRows.contains(List.of(table.schema(), table.name()));
    }

    public synchronized boolean hasBegunLoading(SchemaObject table) {
        return byTable.getOrDefault(List.of(table.schema(), table.name()), Map.of()).keySet().stream()
                .anyMatch(step -> step.op().equals(TABLE_DATA));
    }

    /** What is committed of a chunk: all of it, or its first transactions. */
    synchronized Totals loaded(Step chunk) {
        Line line = line(chunk);
        if (line != null && line.done()) {
            return new Totals(requireNonNullElse(line.rows(), 0L), requireNonNullElse(line.bytes(), 0L));
        }
        return subchunks.getOrDefault(chunk, new TreeMap<>()).values().stream().reduce(Totals.NONE, Totals::plus);
    }

    /** Also undoes an earlier {@link #finish}. To start creating a table forgets all else about it. */
    public void start(Step step) {
        write(Line.of(step, false, null, null, null));
    }

    void startChunk(Step step, boolean tableHadRows) {
        write(Line.of(step, false, null, null, tableHadRows ? true : null));
    }

    /** Makes the steps so far outlast a loss of power. */
    synchronized void sync() {
        requireNonNull(file).sync();
    }

    void finish(Step step) {
        write(Line.of(step, true, null, null, null));
    }

    void finishChunk(Step step, Totals totals, long storedBytes) {
        write(Line.of(step, true, totals, storedBytes, null));
    }

    synchronized void finishSubchunk(Step chunk, Totals totals) {
        write(new Line(
                SUB_DATA,
                true,
                System.currentTimeMillis(),
                chunk.schema(),
                chunk.table(),
                chunk.partition(),
                chunk.chunk(),
                subchunks.getOrDefault(chunk, new TreeMap<>()).size(),
                totals.rows(),
                null,
                null,
                totals.bytes(),
                null,
                null,
                null));
    }

    /** Runs the work unless the step is done. */
    void once(Step step, Runnable work) {
        if (!isDone(step)) {
            start(step);
            work.run();
            finish(step);
        }
    }

    /** In another loader's file, makes each of the objects share the state of the script that creates it. */
    synchronized void adopt(Step script, List<Step> objects, boolean finishesThem) {
        Line line = line(script);
        if (foreign && line != null) {
            objects.stream()
                    .filter(step -> !isStarted(step))
                    .forEach(step -> apply(Line.of(step, finishesThem && line.done(), null, null, null)));
        }
    }

    void complete() {
        write(Line.of(COMPLETE, null, owner));
    }

    @Override
    public synchronized void close() {
        if (file != null) {
            file.close();
        }
    }

    private synchronized void write(Line line) {
        if (file == null) {
            try {
                file = new JsonLines(path, fresh);
            } catch (RookeryException e) {
                throw new RookeryException(
                        e.code(),
                        e.failure().problem(),
                        "Set progressFile to a place that can be written, or to \"\" to keep none.",
                        e);
            }
            if (fresh) {
                file.append(Line.of(HEADER, server, owner));
            }
        }
        file.append(line);
        apply(line);
    }

    private void apply(Line line) {
        completedBy = line.op().equals(COMPLETE) ? line.owner() : null;
        boolean sub = line.op().equals(SUB_DATA);
        Step step = new Step(sub ? TABLE_DATA : line.op(), line.schema(), line.table(), line.partition(), line.chunk());
        if (sub) {
            if (line.done() && line.subchunk() != null && line.transactionBytes() != null) {
                subchunks
                        .computeIfAbsent(step, key -> new TreeMap<>())
                        .put(line.subchunk(), new Totals(requireNonNullElse(line.rows(), 0L), line.transactionBytes()));
            }
            return;
        }
        Map<Step, Line> steps = byTable.computeIfAbsent(tableOf(step), key -> new HashMap<>());
        if (line.op().equals(TABLE_DDL) && !line.done()) {
            steps.keySet().forEach(subchunks::remove);
            steps.keySet().removeIf(other -> other.op().startsWith("TABLE-"));
            hadRows.remove(tableOf(step));
        } else if (Boolean.TRUE.equals(line.hadRows())) {
            hadRows.add(tableOf(step));
        }
        steps.put(step, line);
    }

    private @Nullable Line line(Step step) {
        return byTable.getOrDefault(tableOf(step), Map.of()).get(step);
    }

    private static List<String> tableOf(Step step) {
        return List.of(requireNonNullElse(step.schema(), ""), requireNonNullElse(step.table(), ""));
    }

    private static boolean holdsOtherText(Path path) {
        if (!Files.exists(path)) {
            return false;
        }
        try (InputStream input = Files.newInputStream(path)) {
            String start = new String(input.readNBytes(1000), UTF_8).strip();
            return !start.isEmpty() && !start.startsWith("{\"op\":");
        } catch (IOException e) {
            throw RookeryException.io("read", path, e);
        }
    }
}
