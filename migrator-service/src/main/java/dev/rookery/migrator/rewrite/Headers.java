package dev.rookery.migrator.rewrite;

import dev.rookery.migrator.rewrite.Finding.Verdict;
import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.ObjectKind;
import dev.rookery.transfer.sql.Tokens;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** What stands before the body of a view or stored program. */
final class Headers {
    private static final int NO_SUCH_DEFINER = 1449;

    private Headers() {}

    static Tokens definer(Tokens sql, Site site) {
        int at = sql.find(0, "DEFINER");
        Account account = definerAt(sql, at);
        if (account == null) {
            return sql;
        }
        boolean coming = site.policy.comingAccounts().contains(account);
        boolean usable = site.target.setsDefiners() && (coming || site.target.hasAccount(account));
        String lack = site.target.setsDefiners()
                ? "The target will have no account " + account + "."
                : "The target's admin lacks SET USER, which it needs to name " + account + ".";
        if (site.policy.definers() == Policy.Stripping.ALL
                || (site.policy.definers() == Policy.Stripping.MISSING && !usable)) {
            site.signOff(
                    Feature.DEFINERS,
                    (usable ? "STRIP_DEFINERS is on." : lack)
                            + " With SQL SECURITY DEFINER, the object runs with the admin's privileges.",
                    "The target's admin replaces " + account + " as the definer");
            return sql.replace(at, at + 4, "");
        }
        if (!usable) {
            site.report(Feature.DEFINERS, Verdict.RUNTIME_FAIL, NO_SUCH_DEFINER, lack, null);
        } else if (coming) {
            site.awaitDefiner();
        }
        if (site.policy.withDefaultRoles().contains(account) && sql.find(0, "SQL", "SECURITY", "INVOKER") < 0) {
            site.report(
                    Feature.DEFINERS,
                    Verdict.RUNTIME_FAIL,
                    0,
                    "MariaDB runs it without the default roles of its definer " + account
                            + ". Grant the account itself what the object needs, then accept this finding.",
                    null);
        }
        return sql;
    }

    /** Until the cutover the source runs its events, and their effects arrive with the data. */
    static Tokens disableEvent(Tokens sql, Site site) {
        if (!site.is(ObjectKind.EVENT)) {
            return sql;
        }
        int status = sql.find(0, "PRESERVE") + 1;
        if (sql.is(status, "ENABLE")) {
            // Whoever alters an event becomes its definer, unless the statement names one.
            Account definer = definerAt(sql, sql.find(0, "DEFINER"));
            site.signOff(
                    Feature.EVENTS,
                    "At the cutover, run: ALTER %sEVENT %s ENABLE"
                            .formatted(
                                    definer == null ? "" : "DEFINER = " + definer + " ",
                                    site.object().quoted()),
                    "Arrives disabled");
            return sql.replace(status, status + 1, "DISABLE");
        }
        return sql.is(status, "DISABLE", "ON") ? sql.replace(status, status + 3, "DISABLE") : sql;
    }

    /** A server drops an event at once if its time is over, and one that was disabled or never ran may be that old. */
    static Tokens keepLapsedEvent(Tokens sql, Site site) {
        int completion = site.is(ObjectKind.EVENT) ? sql.find(0, "ON", "COMPLETION") : -1;
        // In the event's own time zone, which may be a day from this one.
        String soon = LocalDate.now(ZoneOffset.UTC).plusDays(2).toString();
        boolean lapses = sql.is(completion, "ON", "COMPLETION", "NOT")
                && (sql.is(completion - 2, "AT") || sql.is(completion - 2, "ENDS"))
                && sql.name(completion - 1).compareTo(soon) < 0;
        if (!lapses) {
            return sql;
        }
        site.signOff(
                Feature.EVENTS,
                "Its schedule ends at " + sql.name(completion - 1) + ", and MariaDB creates no event that is over.",
                "ON COMPLETION PRESERVE");
        return sql.replace(completion + 2, completion + 3, "");
    }

    private static @Nullable Account definerAt(Tokens sql, int at) {
        return sql.type(at + 1) == TokenType.EQUAL && sql.type(at + 3) == TokenType.AT_NAME
                ? Account.parse(sql.part(at + 2, at + 4).toString())
                : null;
    }
}
