package dev.rookery.db;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.contracts.Failure;
import dev.rookery.engines.Outcome;
import dev.rookery.sql.script.ScriptStatement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The account of a running script, which stays small however long the script is. */
final class ScriptLog {
    private static final int EVERY_ENTRY_UP_TO = 200;
    private static final int NOTABLE_ENTRIES_UP_TO = 1_000;

    // Rows have their own cap.
    private static final int MOST_REMARK_CHARACTERS = 64 * 1024;

    private final List<ScriptEntry> entries = new ArrayList<>();
    private @Nullable ScriptEntry last;
    private boolean lastIsKept;
    private @Nullable Failure firstFailure;
    private long remarkCharacters;
    private long ran;
    private long failed;
    private long warningsOmitted;

    long statements() {
        return ran + failed;
    }

    void ran(ScriptEntry entry, StatementResult result) {
        ran++;
        List<Outcome.Warning> warnings = requireNonNullElse(result.warnings(), List.of());
        add(
                entry,
                result.saysSomething()
                        ? hasRoomFor(warnings.stream()
                                .mapToLong(warning -> warning.message().length())
                                .sum())
                        : entries.size() < EVERY_ENTRY_UP_TO);
        warningsOmitted += lastIsKept ? 0 : result.warningsCount();
    }

    void failed(ScriptEntry entry, ScriptStatement statement, Failure failure) {
        failed++;
        ScriptEntry.Refusal refusal = requireNonNull(entry.refusal());
        add(
                entry,
                hasRoomFor((long) refusal.statement().length() + refusal.error().length()) || firstFailure == null);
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
        // A script often ends in the query that shows what it did.
        if (last != null
                && !lastIsKept
                && last.result() != null
                && !last.result().resultSets().isEmpty()) {
            warningsOmitted -= last.result().warningsCount();
            add(last, true);
        }
        long omitted = statements() - entries.size();
        return new ScriptResult(
                firstFailure == null,
                ran,
                failed,
                stoppedEarly,
                omitted == 0 ? null : omitted,
                warningsOmitted == 0 ? null : warningsOmitted,
                firstFailure == null ? null : firstFailure.problem(),
                entries,
                summary(stoppedEarly));
    }

    private @Nullable Failure summary(boolean stoppedEarly) {
        if (firstFailure == null) {
            return null;
        }
        String effect = "%d statement%s took effect and %d failed%s. "
                .formatted(ran, ran == 1 ? "" : "s", failed, stoppedEarly ? ", and the rest did not run" : "");
        return new Failure(
                firstFailure.code(),
                firstFailure.problem(),
                effect + firstFailure.advice(),
                firstFailure.serverError(),
                null);
    }

    private boolean hasRoomFor(long characters) {
        boolean room = entries.size() < NOTABLE_ENTRIES_UP_TO
                && (characters == 0 || remarkCharacters < MOST_REMARK_CHARACTERS);
        remarkCharacters += room ? characters : 0;
        return room;
    }

    private void add(ScriptEntry entry, boolean keep) {
        last = entry;
        lastIsKept = keep;
        if (keep) {
            entries.add(entry);
        }
    }
}
