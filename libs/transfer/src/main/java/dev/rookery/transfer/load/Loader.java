package dev.rookery.transfer.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Totals;
import dev.rookery.transfer.format.FileNames;
import dev.rookery.transfer.format.Manifest;
import dev.rookery.transfer.format.Storage;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Checksum;
import dev.rookery.transfer.server.Crew;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/** Loads a dump into a server, or carries on with a load that stopped. */
public final class Loader {
    private static final Duration LOOK_AGAIN = Duration.ofMillis(200);

    private Loader() {}

    /** A progress file named in the options is an absolute path that the caller has checked. */
    public static Totals load(Storage from, Endpoint to, LoadOptions options, Attempt attempt) {
        Target.requireWritable(to);
        attempt.begin("Opening dump");
        awaitComplete(from, options.waitDumpTimeout(), attempt);
        Manifest manifest = DumpContents.readManifest(from);
        if (options.showMetadata()) {
            attempt.info("The dump was taken at " + manifest.logPosition().describe() + ".");
        }
        try (Crew crew = new Crew(to, "w", attempt)) {
            Target.hire(crew, options, manifest.tzUtc());
            try (Progress progress = progress(crew, from, options, attempt)) {
                Load load = new Load(crew, from, new FileSupply(from), progress, options, attempt);
                return options.dryRun() ? Totals.NONE : load.run(() -> {});
            }
        }
    }

    private static Progress progress(Crew crew, Storage dump, LoadOptions options, Attempt attempt) {
        String named = options.progressFile();
        Target.Identity server = Target.Identity.of(crew.lead());
        Optional<Path> file = named == null
                ? dump.localFolder().map(folder -> Progress.fileIn(folder, server))
                : named.isEmpty() ? Optional.empty() : Optional.of(Path.of(named));
        if (file.isEmpty()) {
            return Load.privateProgress(crew, options, attempt);
        }
        if (!Crew.lock(
                crew.lead(),
                "rookery:" + Checksum.fingerprint(file.get().toString().getBytes(UTF_8)),
                5)) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "Another task is loading this dump into this server.",
                    "Wait for it to end, or cancel it.");
        }
        Progress progress = new Progress(
                file.get(),
                server,
                Checksum.fingerprint(dump.read(FileNames.MANIFEST)) + Checksum.fingerprint(dump.read(FileNames.DONE)),
                attempt.id(),
                options);
        if (progress.isResumed()) {
            attempt.note("Carrying on from " + file.get() + ".");
        }
        return progress;
    }

    /** A dump that starts over may still replace any file, so nothing is read until it is complete. */
    private static void awaitComplete(Storage dump, Duration patience, Attempt attempt) {
        Set<String> files = dump.list();
        long changed = System.nanoTime();
        while (!files.contains(FileNames.DONE) && System.nanoTime() - changed < patience.toNanos()) {
            attempt.cancellation().throwIfCancelled();
            LockSupport.parkNanos(LOOK_AGAIN.toNanos());
            Set<String> now = dump.list();
            changed = now.equals(files) ? changed : System.nanoTime();
            files = now;
        }
        if (!files.contains(FileNames.MANIFEST)) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    "There is no dump in %s: it has no %s.".formatted(dump, FileNames.MANIFEST),
                    "Name the folder that a dump tool wrote; run a plain SQL file with db.execute_sql_script.");
        }
        if (!files.contains(FileNames.DONE)) {
            throw new RookeryException(
                    ErrorCode.CONFLICT,
                    "The dump in %s is incomplete: it has no %s.".formatted(dump, FileNames.DONE),
                    "Make it again, or set waitDumpTimeout if it is still being written.");
        }
    }
}
