package dev.rookery.masking.lineage;

import dev.rookery.access.profile.MaskRules;
import dev.rookery.masking.model.Unreadable;
import dev.rookery.masking.value.Taint;
import dev.rookery.sql.Dialect;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What following one statement has met on its way. */
public final class Trace {
    private static final int MOST_STEPS = 2_000_000;

    private final Terms terms;
    private @Nullable Taint touched;
    private boolean runsUnseenCode;
    private int steps;
    private final Set<List<String>> looseNames = new HashSet<>();

    /** @param variablesInDoubt code that Rookery cannot see has run in this session, and may have set variables */
    public record Terms(MaskRules rules, Dialect dialect, boolean writable, boolean variablesInDoubt) {}

    public Trace(Terms terms) {
        this.terms = terms;
    }

    public Terms terms() {
        return terms;
    }

    /** The first protected or unknown thing that the statement reads. Its errors could quote a value. */
    public Optional<Taint> touched() {
        return Optional.ofNullable(touched);
    }

    public boolean runsUnseenCode() {
        return runsUnseenCode;
    }

    public Taint touch(Taint taint) {
        if (taint.isProtected() && (touched == null || !taint.atMost(Taint.Level.DERIVED))) {
            touched = touched == null || touched.atMost(Taint.Level.DERIVED) ? taint : touched;
        }
        return taint;
    }

    public Taint unseenCode(String cause) {
        runsUnseenCode = true;
        return touch(Taint.unknown(cause));
    }

    /** Names in common tables and views that may be none of their own columns. */
    Set<List<String>> looseNames() {
        return looseNames;
    }

    /** Nested recursive tables take time that grows exponentially. */
    void step() {
        if (++steps > MOST_STEPS) {
            throw new Unreadable("the statement is too involved to follow");
        }
    }
}
