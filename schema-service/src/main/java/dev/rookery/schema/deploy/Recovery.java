package dev.rookery.schema.deploy;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.Version;
import dev.rookery.schema.script.VersionView;
import dev.rookery.schema.script.Versions;
import dev.rookery.transfer.server.Crew;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.SchemaObject;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The way back from one deployment. */
final class Recovery {
    private final LiveSchema schema;
    private final LiveSchema.State before;
    private final @Nullable Backup backup;
    private final Journal journal;
    private final Journal.Entry entry;

    Recovery(
            LiveSchema schema, LiveSchema.State before, @Nullable Backup backup, Journal journal, Journal.Entry entry) {
        this.schema = schema;
        this.before = before;
        this.backup = backup;
        this.journal = journal;
        this.entry = entry;
    }

    /** Undoes what can be undone, and says how the schema is left. */
    String after(ScriptRun.Stop stop, String scriptLock) {
        try {
            // The lock goes when the script's session has stopped and rolled back.
            if (!Crew.lock(schema.session(), scriptLock, Session.LOCK_WAIT_SECONDS)) {
                throw new RookeryException(
                        ErrorCode.TIMED_OUT, "The server is still running the script's last statement.", "");
            }
            // What the script found is not what was read under the lock, so it is someone else's work.
            if (stop.isRefusal()) {
                journal.clear();
                return "The script refused the schema %s, which is left as it is. Check whether another client is changing it.%s"
                        .formatted(schema, backup == null ? "" : " The backup is kept in " + backup.folder() + ".");
            }
            LiveSchema.State now = schema.read();
            // A creation sets 0.0.0 before it makes anything.
            if (before.isBlank() && !now.isBlank() && !now.isAt(Versions.IN_PROGRESS) && !stop.tablesDone()) {
                journal.clear();
                return "The schema %s has objects that another client may have made, so it is left as it is."
                        .formatted(schema);
            }
            Optional<String> undone = undo(stop, now);
            if (undone.isPresent()) {
                discard();
                return undone.get();
            }
            Journal.Entry left = stop.tablesDone() ? entry.withTablesDone() : entry;
            journal.write(left);
            return "There was no backup, so the schema %s is left as it is, at %s. %s"
                    .formatted(
                            schema,
                            now.version().map(Version::toString).orElse("no version"),
                            advice(schema, Optional.of(left)));
        } catch (RookeryException e) {
            return "Cleaning up failed too, so the schema %s may be half-deployed: %s. %s"
                    .formatted(
                            schema, e.failure().problem().replaceFirst("\\.$", ""), advice(schema, Optional.of(entry)));
        }
    }

    /** For when the schema is whole. */
    void discard() {
        journal.clear();
        if (backup != null) {
            backup.delete();
        }
    }

    /** How a user repairs a half-deployed schema. */
    static String advice(LiveSchema schema, Optional<Journal.Entry> unfinished) {
        if (unfinished.filter(Journal.Entry::hasBackup).isPresent()) {
            return "The backup is kept in %s. To go back to it, move it to an allowed folder, run DROP SCHEMA %s, and load it with util.load_dump."
                    .formatted(unfinished.get().backup(), schema);
        }
        if (unfinished.filter(entry -> entry.from() == null).isPresent()) {
            return "Run DROP SCHEMA %s, then deploy again.".formatted(schema);
        }
        Optional<String> reached = unfinished.map(Journal.Entry::tablesAt);
        if (reached.isPresent()) {
            return "Its tables and rows are already those of %s, so section 240 must not run again. Run any section 270 that has not run, and set the version in that schema: %s Then release a higher version, with any correction, and deploy that: it runs the other sections."
                    .formatted(reached.get(), markAs(reached.get().replace(".", ", ")));
        }
        return "Restore it from a dump of your own. Or undo by hand what section 240 has done to tables and rows, as it will run again, and set the old version in that schema: "
                + markAs(unfinished
                        .map(Journal.Entry::from)
                        .orElse("<major>.<minor>.<patch>")
                        .replace(".", ", "))
                + " Then deploy again.";
    }

    static String markAs(String numbers) {
        return VersionView.create(Versions.IN_PROGRESS).replace('\n', ' ').replace("0, 0, 0", numbers) + ";";
    }

    private Optional<String> undo(ScriptRun.Stop stop, LiveSchema.State now) {
        if (!before.exists() && !now.exists()) {
            return Optional.of("The schema %s was not created.".formatted(schema));
        }
        if (!before.exists()) {
            schema.drop();
            return Optional.of("The schema %s, which this call had created, was dropped.".formatted(schema));
        }
        if (before.isBlank() || (stop.onlyPrepared() && now.version().equals(before.version()))) {
            Set<SchemaObject> earlier = Set.copyOf(before.objects());
            schema.dropObjects(object -> !earlier.contains(object)
                    && (before.isBlank() || object.name().startsWith("msm_")));
            return Optional.of("The schema %s is as it was before, %s."
                    .formatted(schema, before.isBlank() ? "empty" : "at " + entry.from()));
        }
        if (backup == null) {
            return Optional.empty();
        }
        journal.write(entry.whileRestoring());
        backup.restore();
        return Optional.of(
                "The schema %s was restored to %s from the backup. What was written to it since the backup is lost; changes to roles and grants stay."
                        .formatted(schema, entry.from()));
    }
}
