package dev.rookery.transfer.imports;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.format.JsonLines;
import dev.rookery.transfer.server.Session;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How far one file has been loaded into one table. Chunks are committed in the file's order, so that is always its
 * first rows. A mark is written before each commit and again after it.
 */
final class Checkpoint {
    static final long UNKNOWN = -1;
    private static final int VERSION = 1;

    /**
     * @param rows of the file, which {@code digest} covers; {@code skipped} and {@code deleted} go with them
     * @param tableRows how many rows the table then has, or {@link #UNKNOWN}
     * @param repeatable loading the last chunk twice could add no row twice
     * @param pending its commit may not have happened
     */
    record Mark(
            int version,
            String task,
            long rows,
            long line,
            long digest,
            long skipped,
            long deleted,
            long tableRows,
            boolean repeatable,
            boolean pending) {
        static final Mark NONE = new Mark(VERSION, "", 0, 0, 0, 0, 0, UNKNOWN, false, false);

        /** By how much the file has made the table grow. */
        long added() {
            return rows - skipped - deleted;
        }

        private Mark committed() {
            return new Mark(version, task, rows, line, digest, skipped, deleted, tableRows, repeatable, false);
        }
    }

    private final Path path;
    private final Attempt attempt;
    private Mark loaded = Mark.NONE;
    private @Nullable Mark inDoubt;

    /** @param reset forgets what other tasks loaded */
    Checkpoint(Path path, boolean reset, Attempt attempt) {
        this.path = path;
        this.attempt = attempt;
        List<Mark> marks = JsonLines.read(path, Mark.class);
        if (reset && !marks.isEmpty() && !marks.getLast().task().equals(attempt.id())) {
            remove();
            return;
        }
        for (Mark mark : marks) {
            if (mark.version() != VERSION) {
                throw stale(path + " is from another version of Rookery.");
            }
            inDoubt = mark.pending() ? mark : null;
            loaded = mark.pending() ? loaded : mark;
        }
    }

    static RookeryException stale(String problem) {
        return new RookeryException(
                ErrorCode.CONFLICT,
                problem,
                "To load the whole file, remove the rows that came from it and set the option resetProgress.");
    }

    Mark loaded() {
        return loaded;
    }

    /** The rows whose commit was begun and not confirmed. */
    @Nullable
    Mark inDoubt() {
        return inDoubt;
    }

    /** Settles a commit that is in doubt, and checks that the loaded rows are still there. */
    void takeOver(Session session, TargetTable target, InputFile file) {
        if (loaded.rows() == 0 && inDoubt == null) {
            return;
        }
        if (target.count(session, 1).equals(OptionalLong.of(0))) {
            attempt.note("%s is empty, so %s is loaded from its start.".formatted(target.quoted(), file));
            remove();
            return;
        }
        if (inDoubt != null) {
            settle(session, target, file, inDoubt);
        }
        long least = Math.max(loaded.tableRows(), loaded.added());
        long found = target.count(session, least).orElse(least);
        if (found < least) {
            throw stale("An earlier run loaded %s up to line %d and left %d rows in %s, which now has %d."
                    .formatted(file, loaded.line(), least, target.quoted(), found));
        }
    }

    void beginCommit(Chunk.End end, long skipped, long deleted, long tableRows, boolean repeatable) {
        Mark next = new Mark(
                VERSION,
                attempt.id(),
                end.rows(),
                end.line(),
                end.digest(),
                loaded.skipped() + skipped,
                loaded.deleted() + deleted,
                tableRows,
                repeatable,
                true);
        append(next);
        inDoubt = next;
    }

    void endCommit() {
        if (inDoubt != null) {
            loaded = inDoubt.committed();
            inDoubt = null;
            append(loaded);
        }
    }

    void remove() {
        loaded = Mark.NONE;
        inDoubt = null;
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            throw RookeryException.io("remove", path, e);
        }
    }

    /** The table's count tells, unless something else has changed it too. */
    private void settle(Session session, TargetTable target, InputFile file, Mark mark) {
        long after = mark.tableRows();
        long before = after - (mark.added() - loaded.added());
        OptionalLong now = after == UNKNOWN ? OptionalLong.empty() : target.count(session, Math.max(before, after) + 1);
        if (before != after && now.equals(OptionalLong.of(after))) {
            endCommit();
        } else if (now.equals(OptionalLong.of(before)) || mark.repeatable()) {
            inDoubt = null;
            append(loaded);
        } else {
            throw stale(
                    "An earlier run stopped while it committed lines %d to %d of %s. %s has no key that would tell a repeated row, and its count does not show whether they are in it."
                            .formatted(loaded.line() + 1, mark.line(), file, target.quoted()));
        }
    }

    private void append(Mark mark) {
        try (JsonLines lines = new JsonLines(path, false)) {
            lines.append(mark);
        }
    }
}
