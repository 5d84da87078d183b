package dev.rookery.db;

import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.Failure;
import dev.rookery.sql.script.ScriptStatement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The account of a running script, which stays small however long the script is. */
final class ScriptLog {
    private static final int EVERY_ENTRY_UP_TO = 200;
    private static final int NOTABLE_ENTRIES_UP_TO = 1_000;

    private final List<ScriptEntry> entries = new ArrayList<>();
    private @Nullable ScriptEntry last;
    private boolean lastIsKept;
    private @Nullable Failure firstFailure;
    private long ran;
    private long failed;
    private long warningsOmitted;

    long statements() {
        return ran + failed;
    }

    void ran(ScriptEntry entry, StatementResult result) {
        ran++;
        add(entry, entries.size() < (result.saysSomething() ? NOTABLE_ENTRIES_UP_TO : EVERY_ENTRY_UP_TO));
        warningsOmitted += lastIsKept ? 0 : result.warningsCount();
    }

    void failed(ScriptEntry entry, ScriptStatement statement, Failure failure) {
        failed++;
        add(entry, firstFailure == null || entries.size() < NOTABLE_ENTRIES_UP_TO);
        ScriptStatement.Source source = statement.source();
        String line = source == null ? "line " + statement.line() : source.file() + ", line " + source.line();
        noteFailure(failure.at("Statement " + statement.index() + " (" + line + ") failed"));
    }

    /** A failure of the script itself, such as a bad DELIMITER or a cancelled call. */
    void noteFailure(Failure failure) {
        firstFailure = requireNonNullElse(firstFailure, failure);
    }

    void reportMode(boolean ansiQuotes, String sqlMode) {
        if (last != null) {
            if (lastIsKept) {
                entries.removeLast();
            }
            add(last.withMode(ansiQuotes, sqlMode), true);
        }
    }

    ScriptResult result(boolean stoppedEarly) {
        long omitted = statements() - entries.size();
        return new ScriptResult(
                firstFailure == null,
                ran,
                failed,
                stoppedEarly,
                omitted == 0 ? null : omitted,
                warningsOmitted == 0 ? null : warningsOmitted,
                entries,
                summary(stoppedEarly));
    }

    private @Nullable Failure summary(boolean stoppedEarly) {
        if (firstFailure == null) {
            return null;
        }
        String effect = "%d statement%s took effect and %d failed%s; Rookery rolled nothing back. "
                .formatted(ran, ran == 1 ? "" : "s", failed, stoppedEarly ? ", and the rest did not run" : "");
        return new Failure(
                firstFailure.code(),
                firstFailure.problem(),
                effect + firstFailure.advice(),
                firstFailure.serverError(),
                null);
    }

    private void add(ScriptEntry entry, boolean keep) {
        last = entry;
        lastIsKept = keep;
        if (keep) {
            entries.add(entry);
        }
    }
}
