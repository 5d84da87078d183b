package dev.rookery.masking.sql;

import dev.rookery.masking.lineage.Relation;
import dev.rookery.masking.lineage.Trace;
import dev.rookery.masking.value.Taint;
import org.jspecify.annotations.Nullable;

/**
 * How to show what a statement returns, once it may run.
 *
 * @param touched why the server's messages are withheld; null if they are not
 * @param runsUnseenCode it may leave anything in variables, and change what names mean
 */
record Verdict(Kind kind, Relation outputs, @Nullable Taint touched, boolean runsUnseenCode) {
    enum Kind {
        DATA,
        PLAN,
        REPORT,
        /** It may change what a name means. */
        COMMAND
    }

    static Verdict of(Kind kind, Relation outputs, Trace trace) {
        return new Verdict(kind, outputs, trace.touched().orElse(null), trace.runsUnseenCode());
    }

    Verdict runningTrigger() {
        return new Verdict(kind, outputs, Taint.unknown("this kind of statement can run a trigger"), true);
    }

    Verdict asPlan() {
        return new Verdict(Kind.PLAN, Relation.open(Taint.CLEAR), touched, runsUnseenCode);
    }
}
