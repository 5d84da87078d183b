package dev.rookery.transfer.load;

import static java.util.Objects.requireNonNull;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.SchemaObject;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** Loads all rows. Whoever loads a table's last chunk builds its indexes, while the others go on to the next table. */
final class DataLoader {
    /** What a sorted build of one index costs, as a share of loading the rows. */
    private static final double INDEX_COST = 0.3;

    /** Chunks that one session loads in a row; none if only the indexes are left. */
    private record Job(TableLoad table, List<Supply.Chunk> chunks, AtomicInteger jobsLeft) {}

    private final TableLoad.Context context;
    private final Crew crew;
    private final DdlLoader ddl;
    private final Indexes indexes;
    private final Map<SchemaObject, TableLoad> tables = new ConcurrentHashMap<>();

    /** @param created the tables that this attempt made */
    DataLoader(
            TableLoad.Context context,
            DdlLoader ddl,
            Indexes indexes,
            List<DumpedTable> withData,
            Set<SchemaObject> created) {
        this.context = context;
        this.ddl = ddl;
        this.indexes = indexes;
        crew = context.crew();
        Catalog catalog = new Catalog(crew.lead());
        Map<String, Map<String, Table>> schemas = new HashMap<>();
        withData.forEach(table -> schemas.computeIfAbsent(
                table.id().schema(), schema -> catalog.tables(schema, catalog.columns(schema))));
        boolean batches = crew.lead().takesBatches();
        crew.forEach(withData, (session, table) -> {
            Table target = requireNonNull(schemas.get(table.id().schema()))
                    .get(table.id().name());
            if (target == null) {
                throw noTable(List.of(table.id()));
            }
            tables.put(
                    table.id(),
                    new TableLoad(
                            context,
                            session,
                            table,
                            target,
                            ddl.definition(table),
                            created.contains(table.id()),
                            batches));
        });
    }

    static RookeryException noTable(List<SchemaObject> missing) {
        return new RookeryException(
                ErrorCode.NOT_FOUND,
                "The target has no " + Names.list(missing) + " to take the rows.",
                "Create it first, or load the definitions too.");
    }

    void takeOver() {
        crew.forEach(
                List.copyOf(tables.values()),
                (session, table) -> table.takeOver(
                        session,
                        ddl.definition(table.dumped())
                                .map(CreateTable::autoIncrement)
                                .orElse(BigInteger.ZERO)));
    }

    List<DumpedTable> unfinished() {
        return tables.values().stream()
                .filter(table -> !table.remaining().isEmpty())
                .map(TableLoad::dumped)
                .toList();
    }

    Totals load() {
        List<Job> jobs = new ArrayList<>();
        for (TableLoad table : tables.values().stream()
                .sorted(Comparator.comparingDouble(this::tail).reversed())
                .toList()) {
            List<Supply.Chunk> remaining = table.remaining();
            List<List<Supply.Chunk>> groups = table.isSerial() || remaining.isEmpty()
                    ? List.of(remaining)
                    : remaining.stream().map(List::of).toList();
            AtomicInteger left = new AtomicInteger(groups.size());
            groups.forEach(group -> jobs.add(new Job(table, group, left)));
        }
        long all = tables.values().stream()
                .flatMap(table -> table.chunks().stream())
                .mapToLong(Supply.Chunk::weight)
                .sum();
        Stage stage = context.attempt().begin("Loading data", context.supply().unit(), all);
        stage.skip(all
                - jobs.stream()
                        .flatMap(job -> job.chunks().stream())
                        .mapToLong(Supply.Chunk::weight)
                        .sum());
        long awaited = tables.values().stream()
                .filter(table -> indexes.awaited(table.dumped()) > 0)
                .count();
        Stage building = new Stage("Building indexes", Stage.Unit.STEPS, awaited);
        AtomicInteger loading = new AtomicInteger(jobs.size());
        crew.forEach(jobs, (session, job) -> {
            for (Supply.Chunk chunk : job.chunks()) {
                crew.checkGoing();
                Errors.at(
                        job.table().dumped().id() + ", " + chunk,
                        () -> job.table().load(session, chunk, stage));
            }
            if (loading.decrementAndGet() == 0 && awaited > 0) {
                context.attempt().monitor().begin(building);
            }
            if (job.jobsLeft().decrementAndGet() == 0) {
                job.table().verify();
                crew.checkGoing();
                int steps = Math.min(1, indexes.awaited(job.table().dumped()));
                indexes.build(session, job.table().dumped());
                building.advance(steps);
            }
        });
        return tables.values().stream().map(TableLoad::totals).reduce(Totals.NONE, Totals::plus);
    }

    /** The work on a table that no second session can share. The longest starts first, lest it end alone. */
    private double tail(TableLoad table) {
        List<Supply.Chunk> remaining = table.remaining();
        long bytes = table.chunks().stream().mapToLong(Supply.Chunk::bytes).sum();
        double loading = table.isSerial()
                ? remaining.stream().mapToLong(Supply.Chunk::bytes).sum()
                : remaining.stream().mapToLong(Supply.Chunk::bytes).max().orElse(0);
        return loading + bytes * INDEX_COST * indexes.awaited(table.dumped());
    }
}
