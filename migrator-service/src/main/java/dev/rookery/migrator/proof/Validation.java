package dev.rookery.migrator.proof;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.migrator.rewrite.Contents;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.CreateTable;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.SchemaObject;
import dev.rookery.transfer.sql.ScriptStep;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares a server with the definitions that it was given, and with the snapshot's counts and checksums. */
public final class Validation {
    /** The rows of these are another table's. */
    private static final Set<String> WITHOUT_ROWS = Set.of("MRG_MYISAM", "FEDERATED");

    /** The checksums are null where only rows are counted. */
    public record TableResult(
            String schema,
            String table,
            long sourceRows,
            long targetRows,
            @Nullable String sourceChecksum,
            @Nullable String targetChecksum,
            boolean match) {}

    /** @param tables those that differ first */
    public record Result(List<TableResult> tables, List<String> differences) {}

    private record Job(
            SchemaObject object, String script, @Nullable TableSum sum) {}

    private final Contents expected;
    private final Programs programs;
    private final boolean checksums;
    private final boolean twins;
    private final Queue<String> differences = new ConcurrentLinkedQueue<>();
    private final Queue<TableResult> tables = new ConcurrentLinkedQueue<>();

    private Validation(Contents expected, boolean checksums, boolean twins) {
        this.expected = expected;
        programs = new Programs(expected);
        this.checksums = checksums;
        this.twins = twins;
    }

    /** @param target its sessions are as a load's. If it is read-only, what takes a {@link Twin} is not compared */
    public static Result run(Crew target, Contents expected, List<TableSum> sums, boolean checksums, Attempt attempt) {
        Validation validation =
                new Validation(expected, checksums, !target.endpoint().readOnly());
        Map<SchemaObject, TableSum> byTable = new HashMap<>();
        sums.forEach(sum -> byTable.put(sum.table(), sum));
        List<Job> jobs = new ArrayList<>();
        for (Contents.Schema schema : expected.schemas()) {
            validation
                    .present(target.lead(), schema)
                    .forEach(object -> jobs.add(new Job(object, schema.script(object), byTable.get(object))));
        }
        jobs.sort(Comparator.comparingLong(
                job -> job.sum() == null ? 0 : -job.sum().rows()));
        Stage stage = attempt.begin("Comparing objects", Stage.Unit.STEPS, jobs.size());
        target.forEach(jobs, (session, job) -> {
            validation.check(session, job);
            stage.advance(1);
        });
        return new Result(
                validation.tables.stream()
                        .sorted(Comparator.comparing(TableResult::match)
                                .thenComparing(TableResult::schema)
                                .thenComparing(TableResult::table))
                        .toList(),
                validation.differences.stream().sorted().toList());
    }

    /** The schema's expected objects that the server has. */
    private List<SchemaObject> present(Session session, Contents.Schema schema) {
        Catalog catalog = new Catalog(session);
        if (!catalog.schemas().contains(schema.name())) {
            differences.add("The schema " + Names.quote(schema.name()) + " is missing");
            return List.of();
        }
        if (twins) {
            Twin.removeRemains(session, schema.name());
            checkCollation(session, schema);
        }
        Set<SchemaObject> found = catalog.objects(schema.name()).stream()
                .map(Catalog.Entry::object)
                .collect(Collectors.toSet());
        Set<SchemaObject> wanted = schema.stems().keySet();
        wanted.stream()
                .filter(object -> !found.contains(object))
                .forEach(object -> differences.add("The " + object + " is missing"));
        found.stream()
                .filter(object -> !wanted.contains(object))
                .forEach(object -> differences.add("The " + object + " is not the source's"));
        return wanted.stream().filter(found::contains).toList();
    }

    private void checkCollation(Session session, Contents.Schema schema) {
        String wanted = expected.script(schema.stem() + ".sql").stream()
                .filter(ScriptStep::createsSchema)
                .map(step -> Shape.option(step.tokens(), "COLLATE"))
                .findFirst()
                .orElseThrow();
        session.use(schema.name());
        String found = session.value("SELECT @@collation_database");
        if (!found.equalsIgnoreCase(wanted.isEmpty() ? "binary" : wanted)) {
            differences.add("The schema %s has the collation %s, and should have %s"
                    .formatted(Names.quote(schema.name()), found, wanted));
        }
    }

    private void check(Session session, Job job) {
        try {
            if (job.object().kind() == ObjectKind.VIEW) {
                session.query("SELECT * FROM " + job.object().quoted() + " LIMIT 0");
                if (twins && Twin.viewDiffers(session, job.object(), expected.script(job.script()))) {
                    differences.add("The " + job.object() + " has another definition than the source");
                }
            } else if (job.object().kind() == ObjectKind.TABLE) {
                checkTable(session, job);
            } else if (programs.differs(session, job.object(), job.script())) {
                differences.add("The " + job.object() + " has other code than the source");
            }
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.STATEMENT_FAILED) {
                throw e;
            }
            differences.add(
                    "The " + job.object() + " cannot be read: " + e.failure().problem());
        }
    }

    private void checkTable(Session session, Job job) {
        SchemaObject table = job.object();
        CreateTable definition = new CreateTable(expected.script(job.script()).stream()
                .filter(ScriptStep::creates)
                .findFirst()
                .orElseThrow()
                .tokens());
        CreateTable found = new CreateTable(Tokens.of(
                session.query("SHOW CREATE TABLE " + table.quoted()).getFirst().bytes(1)));
        List<String> unlike = Shape.differences(definition, found);
        if (unlike.isEmpty() && twins) {
            unlike = Twin.tableDifferences(session, table, definition, found);
        }
        unlike.forEach(difference -> differences.add("The " + table + " " + difference));
        TableSum source = job.sum();
        if (source == null) {
            String engine = Shape.option(definition.tokens(), "ENGINE");
            if (WITHOUT_ROWS.stream().noneMatch(engine::equalsIgnoreCase)) {
                differences.add("The rows of the " + table + " were not read from the source");
            }
            return;
        }
        TableSum target = checksums
                ? TableSum.of(table, source.values(), List.of(TableSum.read(session, source.values(), table.quoted())))
                : new TableSum(
                        table,
                        List.of(),
                        Long.parseLong(session.value("SELECT COUNT(*) FROM " + table.quoted())),
                        source.checksum());
        boolean match = target.rows() == source.rows() && target.checksum().equals(source.checksum());
        if (!match) {
            differences.add(
                    target.rows() == source.rows()
                            ? "The " + table + " has other values than the source: its checksum differs"
                            : "The %s has %d rows, and the source had %d"
                                    .formatted(table, target.rows(), source.rows()));
        }
        tables.add(new TableResult(
                table.schema(),
                table.name(),
                source.rows(),
                target.rows(),
                checksums ? source.checksum() : null,
                checksums ? target.checksum() : null,
                match));
    }
}
