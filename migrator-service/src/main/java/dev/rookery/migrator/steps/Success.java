package dev.rookery.migrator.steps;

import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.Ledger;
import dev.rookery.migrator.report.State.Status;
import dev.rookery.transfer.sql.Names;
import java.util.List;

/** The last word of a plan or migration that has succeeded. It claims only what the ledger shows. */
final class Success {
    /** In the state of the step that validates, since a resume may come with another VALIDATE. */
    static final String BY_CHECKSUM = "by_checksum";

    private Success() {}

    static String of(Order order, Ledger ledger) {
        Config config = order.config();
        List<String> leftOut = config.hasTarget() ? ledger.leftOut() : List.of();
        String gaps = leftOut.isEmpty() ? "" : " ACCEPT_FINDINGS leaves out " + Names.list(leftOut) + ".";
        if (order.planOnly()) {
            return "Nothing blocks the migration. Neither server was changed." + gaps;
        }
        if (!config.hasTarget() && config.mode() == Mode.STAGED) {
            return "The dump is complete. Nothing is validated until STAGED_PHASE=load_only loads it.";
        }
        boolean byChecksum = ledger.stepsIn(Status.DONE).stream()
                .anyMatch(step -> ledger.meta(step).path(BY_CHECKSUM).asBoolean(false));
        return "Every step is done, and every table"
                + (leftOut.isEmpty() ? "" : " that was copied")
                + " has the source's row count"
                + (byChecksum ? " and checksum." : ". Values were not compared, as VALIDATE was count.")
                + gaps
                + (config.mode() == Mode.INPLACE
                        ? " Defaults, collations and the text of views were not compared."
                        : "")
                + (config.mode().replicates()
                        ? " The target is replicating; the cutover is yours."
                        : (!config.readsSource() || config.flag(Key.ALLOW_SOURCE_WRITES))
                                ? " What the source took after its snapshot has not arrived."
                                : "");
    }
}
