package dev.rookery.transfer.dump;

import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.JsonLines;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.SchemaObject;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** What the attempts of one dump or copy have read, so that the next can keep what is still right. Thread-safe. */
public final class Journal implements AutoCloseable {
    private static final int VERSION = 1;

    /** @param definition the fingerprint of the table's definition */
    record Plan(SchemaObject table, String definition, List<Slice> slices) {}

    /** A slice that was read to its end. */
    public record Reading(SchemaObject table, Slice slice, TableScan.Result result, List<DataFile> files) {}

    /** @param storedBytes its size in the storage */
    public record DataFile(String name, Totals totals, long storedBytes) {}

    /** What an attempt set out to make on a copy's target. */
    public record Intent(List<SchemaObject> objects, List<Account> accounts) {}

    /** Each line holds one of these. */
    private record Line(
            int version,
            @Nullable Plan plan,
            @Nullable Reading reading,
            @Nullable Intent intent,
            @Nullable Totals outcome) {}

    private final Map<SchemaObject, Plan> plans = new ConcurrentHashMap<>();
    private final Map<SchemaObject, Map<Slice, Reading>> readings = new ConcurrentHashMap<>();
    private final List<Intent> intents = new ArrayList<>();
    private final JsonLines file;
    private @Nullable Totals outcome;

    public Journal(Attempt attempt) {
        Path path = attempt.stateFolder().resolve("journal.jsonl");
        JsonLines.read(path, Line.class).stream()
                .filter(line -> line.version() == VERSION)
                .forEach(this::apply);
        file = new JsonLines(path, false);
    }

    /** The slices of an earlier attempt, if the table's definition is the same. */
    Optional<List<Slice>> plan(SchemaObject table, String definition) {
        return Optional.ofNullable(plans.get(table))
                .filter(plan -> plan.definition().equals(definition))
                .map(Plan::slices);
    }

    public Optional<Reading> reading(SchemaObject table, Slice slice) {
        return Optional.ofNullable(readings.getOrDefault(table, Map.of()).get(slice));
    }

    public List<Intent> intents() {
        return List.copyOf(intents);
    }

    /** Present once all the work was done. */
    public Optional<Totals> outcome() {
        return Optional.ofNullable(outcome);
    }

    void record(Plan plan) {
        write(new Line(VERSION, plan, null, null, null));
    }

    public void record(Reading reading) {
        write(new Line(VERSION, null, reading, null, null));
    }

    public void record(Intent intent) {
        write(new Line(VERSION, null, null, intent, null));
    }

    public void record(Totals finished) {
        write(new Line(VERSION, null, null, null, finished));
    }

    @Override
    public void close() {
        file.close();
    }

    private void write(Line line) {
        file.append(line);
        apply(line);
    }

    private void apply(Line line) {
        if (line.plan() != null) {
            plans.put(line.plan().table(), line.plan());
            readings.remove(line.plan().table());
        } else if (line.reading() != null) {
            readings.computeIfAbsent(line.reading().table(), table -> new ConcurrentHashMap<>())
                    .put(line.reading().slice(), line.reading());
        } else if (line.intent() != null) {
            intents.add(line.intent());
        } else {
            outcome = line.outcome();
        }
    }
}
