package dev.rookery.migrator.steps;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.Json;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.migrator.accounts.AccountMaker;
import dev.rookery.migrator.accounts.AccountReport;
import dev.rookery.migrator.accounts.Roster;
import dev.rookery.migrator.accounts.SourceAccount;
import dev.rookery.migrator.config.Key;
import dev.rookery.transfer.format.FolderStorage;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.ObjectKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The step that moves accounts, and then makes the views that were waiting for their definers. */
final class Users {
    private static final String MADE = "accounts_made";

    private Users() {}

    /** None unless accounts are to move. */
    static List<SourceAccount> read(Session source, Job job) {
        return !job.config.flag(Key.MIGRATE_APP_USERS)
                ? List.of()
                : SourceAccount.read(
                        source,
                        Stream.of(Key.SRC_ADMIN_USER, Key.SRC_USER, Key.TGT_ADMIN_USER, Key.TGT_USER, Key.REPL_USER)
                                .map(job.config::text)
                                .collect(Collectors.toSet()));
    }

    static Ending migrate(Job job) {
        if (!job.config.hasTarget() || !job.config.flag(Key.MIGRATE_APP_USERS)) {
            return Ending.skipped(job.config.hasTarget() ? "MIGRATE_APP_USERS is off." : "STAGED_PHASE is dump_only.");
        }
        Definitions definitions = new Definitions(job);
        List<SourceAccount> accounts = job.config.mode() == Mode.STAGED
                ? Precheck.Subject.ofDump(new FolderStorage(job.dumpFolder()), job)
                        .accounts()
                : job.onSource(source -> read(source, job));
        AccountReport report = job.onTarget(target -> {
            new TargetSchemas(target, job, definitions.contents().schemaNames()).requireOwn();
            return make(target, accounts, job);
        });
        job.ledger.put("users", report);
        if (!report.failed().isEmpty()) {
            throw new RookeryException(
                    ErrorCode.STATEMENT_FAILED,
                    "These accounts could not be made: "
                            + Names.list(report.failed().stream()
                                    .map(entry -> entry.account() + " (" + entry.note() + ")")
                                    .toList()),
                    "Remove the cause, or create them on the target yourself, then call migrator.resume.");
        }
        if (definitions.viewsWait()) {
            definitions.create(
                    definitions.contents().only(object -> object.kind() == ObjectKind.VIEW),
                    Map.of("dropExistingObjects", true, "threads", 1),
                    job.freshAttempt());
        }
        if (!report.locked().isEmpty()) {
            job.message(
                    MessageLevel.WARNING,
                    "These accounts are locked until they get a new password: "
                            + Names.list(report.locked().stream()
                                    .map(AccountReport.Entry::account)
                                    .toList()) + ".");
        }
        return Ending.done("Accounts: %d with their password, %d locked, %d left out; %s; %s left out."
                .formatted(
                        report.preserved().size(),
                        report.locked().size(),
                        report.skipped().size(),
                        Names.count(report.roles().size(), "role"),
                        Names.count(report.grantsDropped().size(), "grant")));
    }

    /** The accounts are noted before they are made, so that a later attempt can tell them from the target's own. */
    private static AccountReport make(Session target, List<SourceAccount> accounts, Job job) {
        job.meta().path(MADE).forEach(earlier -> Target.drop(target, Json.MAPPER.treeToValue(earlier, Account.class)));
        Roster roster = new Roster(accounts, Set.copyOf(new Catalog(target).accounts()));
        note(roster.all(), job);
        boolean sha2 = job.config.flag(Key.PORT_SHA2_PASSWORDS)
                && AccountMaker.hasSha2(target, job.config.flag(Key.PORT_SHA2_INSTALL_PLUGIN));
        try {
            return new AccountMaker(target, roster, sha2).make();
        } finally {
            // One that could not be made, and that the operator now makes, is the target's own.
            Set<Account> present = Set.copyOf(new Catalog(target).accounts());
            note(roster.all().stream().filter(present::contains).toList(), job);
        }
    }

    private static void note(List<Account> accounts, Job job) {
        job.meta().set(MADE, Json.MAPPER.valueToTree(accounts));
        job.ledger.save();
    }
}
