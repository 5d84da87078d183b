package dev.rookery.transfer.imports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Failure;
import dev.rookery.contracts.RookeryException;
import dev.rookery.masking.Masking;
import dev.rookery.masking.value.SystemValues;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Summary;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.option.ImportOptions;
import dev.rookery.transfer.server.Checksum;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.NamedTable;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Loads files into one table, or carries on after the lines that an earlier run loaded. */
public final class Importer {
    /** Of the server's own sql_mode, these stay. Its strictness would stop at a bad row without saying which. */
    private static final Set<String> KEPT_MODES =
            Set.of("NO_ZERO_DATE", "NO_ZERO_IN_DATE", "ALLOW_INVALID_DATES", "ERROR_FOR_DIVISION_BY_ZERO");

    /** The count that settles a doubtful commit is not worth its time in a larger table. */
    private static final long LARGEST_COUNTED_BYTES = 256_000_000;

    private final List<InputFile> files;
    private final Path progressFolder;
    private final ImportOptions options;
    private final Attempt attempt;

    /** @param progressFolder outlives the task, so that another can carry on; it is made if it is absent */
    public Importer(List<InputFile> files, Path progressFolder, ImportOptions options, Attempt attempt) {
        this.files = files;
        this.progressFolder = progressFolder;
        this.options = options;
        this.attempt = attempt;
    }

    public Summary load(Endpoint to) {
        Target.requireWritable(to);
        if (!options.sessionInitSql().isEmpty()) {
            Target.requireUnmasked(to, "sessionInitSql");
        }
        attempt.begin("Initializing");
        try (Crew crew = new Crew(to, "w", attempt)) {
            Session control = crew.open();
            TargetTable target = new TargetTable(
                    control,
                    NamedTable.find(control, options.schema(), tableName()),
                    !to.mask().isEmpty());
            requireNoCopy(to, target.table().id().schema());
            Target.requireLocalInfile(control);
            List<FileImport> imports = claim(control, to, target);
            Summary summary = Summary.read(attempt.stateFolder()).orElseGet(() -> run(crew, control, target, imports));
            // Saved first: with neither the summary nor the marks, a later attempt would load everything again.
            summary.save(attempt.stateFolder());
            imports.forEach(file -> file.checkpoint().remove());
            return summary;
        }
    }

    private void requireNoCopy(Endpoint to, String schema) {
        if (SystemValues.isSystem(schema, "")) {
            // A row of mysql.proc or mysql.event is a routine.
            Target.requireUnmasked(to, "the server's own tables");
        }
        options.decodeColumns().values().stream()
                .filter(sql -> !sql.matches("(?i)UNHEX|FROM_BASE64"))
                .forEach(sql -> Masking.requireClear(to, List.of(schema), "SELECT (" + sql + ")"));
    }

    private Summary run(Crew crew, Session control, TargetTable target, List<FileImport> imports) {
        // First, since its sessionInitSql may remove rows that an earlier run loaded.
        crew.hire(1, session -> prepare(session, target));
        imports.forEach(file -> file.checkpoint().takeOver(control, target, file.file()));
        Stage stage = attempt.begin(
                "Parallel load data",
                Stage.Unit.BYTES,
                files.stream()
                        .mapToLong(file -> file.storage().size(file.stored()))
                        .sum());
        long tableRows =
                target.table().bytes() > LARGEST_COUNTED_BYTES && target.table().rows() > 0
                        ? Checkpoint.UNKNOWN
                        : target.count(control, Long.MAX_VALUE).orElse(Checkpoint.UNKNOWN);
        long rowsPerStatement = options.duplicates() == ImportOptions.Duplicates.SKIP
                ? Math.max(1, Long.parseLong(crew.lead().value("SELECT @@max_error_count")) - 4)
                : Long.MAX_VALUE;
        ChunkLoad.Context context = new ChunkLoad.Context(target, options, rowsPerStatement, stage, attempt);
        try (Rounds rounds = new Rounds(crew, session -> prepare(session, target), context, imports, tableRows)) {
            rounds.run();
        } catch (RookeryException e) {
            throw withAccount(e, imports);
        }
        List<Checkpoint.Mark> marks =
                imports.stream().map(file -> file.checkpoint().loaded()).toList();
        long rows = marks.stream().mapToLong(Checkpoint.Mark::rows).sum();
        long skipped = marks.stream().mapToLong(Checkpoint.Mark::skipped).sum();
        imports.stream()
                .filter(file -> file.checkpoint().loaded().rows() == 0)
                .forEach(file -> attempt.warn(file.file() + " holds no rows."));
        return Summary.ofImport(
                new Totals(
                        rows - skipped,
                        imports.stream().mapToLong(FileImport::bytes).sum()),
                skipped,
                marks.stream().mapToLong(Checkpoint.Mark::deleted).sum());
    }

    private String tableName() {
        List<String> names = options.table().isEmpty()
                ? files.stream().map(InputFile::stem).distinct().toList()
                : List.of(options.table());
        if (names.size() != 1) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The files' names suggest several tables: " + Names.list(names) + ".",
                    "Name the one that takes them all in the option table.");
        }
        return names.getFirst();
    }

    private List<FileImport> claim(Session control, Endpoint to, TargetTable target) {
        try {
            Files.createDirectories(progressFolder);
        } catch (IOException e) {
            throw RookeryException.io("create", progressFolder, e);
        }
        List<FileImport> imports = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        for (InputFile file : files) {
            if (!seen.add(file.toString())) {
                attempt.note(file + " is named twice, and is loaded once.");
                continue;
            }
            String id = Checksum.fingerprint(
                    String.join("\0", to.uri().address() + " " + to.uri().options(), target.quoted(), file.toString())
                            .getBytes(UTF_8));
            if (!Crew.lock(control, "rookery:" + id, 5)) {
                throw new RookeryException(
                        ErrorCode.CONFLICT,
                        "Another task is importing %s into %s.".formatted(file, target.quoted()),
                        "Wait for it to end, or cancel it.");
            }
            Checkpoint checkpoint =
                    new Checkpoint(progressFolder.resolve(id + ".jsonl"), options.resetProgress(), attempt);
            imports.add(new FileImport(file, checkpoint, target, options, attempt));
        }
        return imports;
    }

    private void prepare(Session session, TargetTable target) {
        String modes = Stream.concat(
                        Stream.of("NO_AUTO_VALUE_ON_ZERO"),
                        Stream.of(session.value("SELECT @@global.sql_mode").split(","))
                                .filter(KEPT_MODES::contains))
                .collect(Collectors.joining(","));
        session.execute("SET sql_mode = '" + modes + "', foreign_key_checks = 1, unique_checks = 1, sql_notes = 1"
                + (session.version().mariaDb() ? ", check_constraint_checks = 1" : "")
                + (options.tzUtc().orElse(false) ? ", time_zone = '+00:00'" : ""));
        try {
            session.execute(
                    "SET max_error_count = " + (options.duplicates() == ImportOptions.Duplicates.SKIP ? 65_000 : 100));
        } catch (RookeryException e) {
            // MySQL wants a privilege for it. Statements are then cut to the server's own figure.
            if (!Errors.isDenied(e)) {
                throw e;
            }
        }
        session.use(target.table().id().schema());
        options.sessionInitSql().forEach(sql -> Errors.at("sessionInitSql", () -> session.execute(sql)));
        session.execute("SET @`rookery zone` = @@time_zone");
    }

    /** Adds exactly what is in the table now. */
    private RookeryException withAccount(RookeryException failure, List<FileImport> imports) {
        List<String> loaded = new ArrayList<>();
        String doubt = "";
        for (FileImport file : imports) {
            Checkpoint.Mark mark = file.checkpoint().loaded();
            if (mark.rows() > 0) {
                loaded.add("lines 1 to %d of %s (%s)"
                        .formatted(mark.line(), file.file(), Names.count(mark.rows() - mark.skipped(), "row")));
            }
            doubt += Optional.ofNullable(file.checkpoint().inDoubt())
                    .map(open -> " Lines %d to %d of %s may be loaded too, or some of them."
                            .formatted(mark.line() + 1, open.line(), file.file()))
                    .orElse("");
        }
        String account = loaded.isEmpty()
                ? doubt.isEmpty()
                        ? "Nothing was loaded."
                        : doubt.replace(" too,", ",").strip()
                : "Loaded so far: " + Names.list(loaded)
                        + (failure.code() == ErrorCode.CONFLICT ? "." : "; a rerun continues after them.") + doubt;
        if (attempt.cancellation().isCancelled()) {
            attempt.info(account);
            return failure;
        }
        Failure cause = failure.failure();
        return new RookeryException(
                new Failure(
                        cause.code(),
                        cause.problem() + (cause.problem().endsWith(".") ? " " : ". ") + account,
                        cause.advice(),
                        cause.serverError(),
                        cause.directory()),
                failure);
    }
}
