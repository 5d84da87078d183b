package dev.rookery.transfer.dump;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.DoneFile;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.format.MemoryStorage;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Errors;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a dump. It is complete only once {@code @.done.json} is there, which comes last. */
public final class Dumper {
    /** Marks the folder as one task's until it is done. Readers ignore the suffix. */
    private static final String CLAIM = "@.claim.";
    /** A larger slice goes to the disk while the next ones are read, and the others together at the end. */
    private static final long SYNC_EARLY_BYTES = 4_000_000;

    private final Storage storage;
    private final DumpOptions options;
    private final Attempt attempt;
    private final Journal journal;
    private final Crew crew;

    private Dumper(Storage storage, DumpOptions options, Attempt attempt, Journal journal, Crew crew) {
        this.storage = storage;
        this.options = options;
        this.attempt = attempt;
        this.journal = journal;
        this.crew = crew;
    }

    /** Returns what a load of the dump would load, in which each version of a row counts once. */
    public static Totals dump(Endpoint from, Selection selection, Storage to, DumpOptions options, Attempt attempt) {
        return dump(from, selection, to, options, attempt, Oversight.NONE);
    }

    public static Totals dump(
            Endpoint from, Selection selection, Storage to, DumpOptions options, Attempt attempt, Oversight oversight) {
        attempt.begin("Initializing");
        try (Journal journal = new Journal(attempt);
                Crew crew = new Crew(from, "r", attempt)) {
            return new Dumper(to, options, attempt, journal, crew).run(selection, oversight);
        }
    }

    private Totals run(Selection selection, Oversight oversight) {
        Set<String> present = storage.list();
        DoneFile.Maker maker = present.contains(FileNames.DONE)
                ? DumpJson.read(storage, FileNames.DONE, DoneFile.class).rookery()
                : null;
        if (maker != null && attempt.id().equals(maker.task())) {
            storage.delete(claim());
            storage.sync(List.of(FileNames.DONE));
            return maker.totals();
        }
        if (!present.isEmpty() && !present.contains(claim())) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    storage + " is not empty.",
                    "Name a folder that is new or empty; a dump never replaces files.");
        }
        Source.hire(crew, options);
        Source source = new Source(crew, selection, options, attempt, journal, oversight);
        if (options.dryRun()) {
            source.describe(new MemoryStorage());
            return Totals.NONE;
        }
        stakeClaim();
        List<Source.Piece> pieces = options.data() || options.checksum() ? source.plan() : List.of();
        Set<Source.Piece> kept = keepFinished(source, pieces);
        source.describe(storage);
        if (options.data()) {
            writeData(source, pieces, kept);
        }
        if (options.checksum()) {
            DumpJson.write(storage, FileNames.CHECKSUMS, source.checksums(pieces));
        }
        oversight.afterRows(source, crew, pieces);
        source.finish();
        return complete(options.data() ? pieces : List.of());
    }

    private String claim() {
        return CLAIM + attempt.id() + FolderStorage.DRAFT_SUFFIX;
    }

    /** Of two tasks that start on one empty folder, at most one goes on. */
    private void stakeClaim() {
        storage.prepare();
        if (storage.list().contains(claim())) {
            return;
        }
        try {
            storage.mark(CLAIM + attempt.id());
        } catch (IOException e) {
            throw storage.failure("write", claim(), e);
        }
        if (storage.list().size() > 1) {
            storage.delete(claim());
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "Something else has begun to write to " + storage + ".",
                    "Name another folder.");
        }
    }

    /** Removes all else that an earlier attempt left. */
    private Set<Source.Piece> keepFinished(Source source, List<Source.Piece> pieces) {
        Set<String> present = storage.list();
        // The stems follow from the set of tables, which may have changed.

        Set<Source.Piece> kept = source.stillRight(pieces.stream()
                .filter(piece -> isIntact(files(piece), source.stem(piece), present))
                .toList());
        Set<String> keptFiles = kept.stream()
                .flatMap(piece -> files(piece).stream())
                .flatMap(file -> Stream.of(file.name(), file.name() + FileNames.INDEX_SUFFIX))
                .collect(Collectors.toSet());
        present.stream()
                .filter(name -> !keptFiles.contains(name) && !name.equals(claim()))
                .forEach(storage::delete);
        return kept;
    }

    private boolean isIntact(List<Journal.DataFile> files, String stem, Set<String> present) {
        return !files.isEmpty()
                && files.stream()
                        .allMatch(file -> (file.name().startsWith(stem + "@")
                                        || file.name().startsWith(stem + "."))
                                && present.contains(file.name())
                                && present.contains(file.name() + FileNames.INDEX_SUFFIX)
                                && storage.size(file.name()) == file.storedBytes());
    }

    private void writeData(Source source, List<Source.Piece> pieces, Set<Source.Piece> kept) {
        Stage stage = attempt.begin(
                "Dumping data",
                Stage.Unit.ROWS,
                pieces.stream().mapToLong(piece -> piece.slice().rows()).sum());
        kept.forEach(
                piece -> files(piece).forEach(file -> stage.skip(file.totals().rows())));
        List<Source.Piece> longestFirst = pieces.stream()
                .filter(piece -> !kept.contains(piece))
                .sorted(Comparator.comparingLong(piece -> -piece.slice().bytes()))
                .toList();
        crew.forEach(
                longestFirst,
                (session, piece) -> Errors.at(piece.table(), () -> {
                    try (ChunkWriter writer = new ChunkWriter(storage, options, source.stem(piece), piece)) {
                        source.record(piece, source.read(session, piece, writer, stage::advance), writer.finish());
                    }
                    if (piece.slice().bytes() > SYNC_EARLY_BYTES) {
                        storage.sync(files(piece).stream()
                                .map(Journal.DataFile::name)
                                .toList());
                    }
                }));
    }

    private Totals complete(List<Source.Piece> pieces) {
        Map<String, Map<String, Long>> tableBytes = new TreeMap<>();
        Map<String, Map<String, Long>> tableRows = new TreeMap<>();
        Map<String, Long> fileBytes = new TreeMap<>();
        Map<String, Long> fileRows = new TreeMap<>();
        Map<String, Long> storedBytes = new TreeMap<>();
        Totals all = Totals.NONE;
        for (Source.Piece piece : pieces) {
            for (Journal.DataFile file : files(piece)) {
                fileBytes.put(file.name(), file.totals().bytes());
                fileRows.put(file.name(), file.totals().rows());
                storedBytes.put(file.name(), file.storedBytes());
                if (!piece.slice().isHistory()) {
                    tableBytes
                            .computeIfAbsent(piece.table().schema(), schema -> new TreeMap<>())
                            .merge(piece.table().name(), file.totals().bytes(), Long::sum);
                    tableRows
                            .computeIfAbsent(piece.table().schema(), schema -> new TreeMap<>())
                            .merge(piece.table().name(), file.totals().rows(), Long::sum);
                }
                if (piece.slice().isHistory() == piece.scan().hasHistory()) {
                    all = all.plus(file.totals());
                }
            }
        }
        // Whoever is told that a dump is complete may drop the original.
        storage.sync(storage.list());
        crew.checkGoing();
        DumpJson.write(
                storage,
                FileNames.DONE,
                new DoneFile(
                        MetadataWriter.now(),
                        tableBytes.values().stream()
                                .flatMap(tables -> tables.values().stream())
                                .mapToLong(Long::longValue)
                                .sum(),
                        tableBytes,
                        tableRows,
                        fileBytes,
                        fileRows,
                        storedBytes,
                        new DoneFile.Maker(attempt.id(), all)));
        storage.delete(claim());
        storage.sync(List.of(FileNames.DONE));
        return all;
    }

    private List<Journal.DataFile> files(Source.Piece piece) {
        return journal.reading(piece.table(), piece.slice())
                .map(Journal.Reading::files)
                .orElse(List.of());
    }
}
