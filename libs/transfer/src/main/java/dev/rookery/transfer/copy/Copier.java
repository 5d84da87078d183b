package dev.rookery.transfer.copy;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Selection;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.dump.Journal;
import dev.rookery.transfer.dump.Oversight;
import dev.rookery.transfer.dump.Source;
import dev.rookery.transfer.format.DumpJson;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.MemoryStorage;
import dev.rookery.transfer.load.Load;
import dev.rookery.transfer.load.Progress;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.option.CopyOptions;
import dev.rookery.transfer.server.Crew;
import java.util.List;

/** Copies from one server to another: a dump whose definitions stay in memory and whose rows go straight into a load. */
public final class Copier {
    private Copier() {}

    public static Totals copy(Endpoint from, Selection selection, Endpoint to, CopyOptions options, Attempt attempt) {
        return copy(from, selection, to, options, attempt, Oversight.NONE);
    }

    public static Totals copy(
            Endpoint from,
            Selection selection,
            Endpoint to,
            CopyOptions options,
            Attempt attempt,
            Oversight oversight) {
        Target.requireWritable(to);
        attempt.begin("Initializing");
        Attempt reading = attempt.prefixed("SRC: ");
        Attempt writing = attempt.prefixed("TGT: ");
        try (Journal journal = new Journal(attempt);
                Crew readers = new Crew(from, "r", reading);
                Crew writers = new Crew(to, "w", writing)) {
            if (journal.outcome().isPresent()) {
                return journal.outcome().get();
            }
            Source.hire(readers, options.source());
            Target.hire(writers, options.target(), options.source().tzUtc());
            if (writers.sharesServerWith(readers)) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "The source and the target are the same server.",
                        "To copy within a server, dump the schema and load it with the option schema.");
            }
            Source source = new Source(readers, selection, options.source(), reading, journal, oversight);
            MemoryStorage definitions = new MemoryStorage();
            source.describe(definitions);
            try (Progress progress = Load.privateProgress(writers, options.target(), attempt)) {
                Rewind rewind = new Rewind(writers, source, journal, progress, options.target());
                rewind.dropOutdated();
                List<Source.Piece> pieces =
                        options.source().data() || options.source().checksum() ? source.plan() : List.of();
                rewind.deleteOutdated(pieces);
                Load load = new Load(
                        writers,
                        oversight.translate(definitions, readers.lead()),
                        new StreamSupply(readers, source, pieces),
                        progress,
                        options.target(),
                        writing);
                if (options.target().dryRun()) {
                    return Totals.NONE;
                }
                if (options.source().checksum()) {
                    DumpJson.write(definitions, FileNames.CHECKSUMS, source.checksums(pieces));
                }
                journal.record(new Journal.Intent(source.objects(), source.accounts()));
                Totals totals = load.run(() -> {
                    oversight.afterRows(source, readers, pieces);
                    source.finish();
                });
                reading.info("The source was read at " + source.position().describe() + ".");
                journal.record(totals);
                return totals;
            }
        }
    }
}
