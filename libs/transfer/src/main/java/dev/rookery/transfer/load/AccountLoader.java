package dev.rookery.transfer.load;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.Stage;
import dev.rookery.transfer.option.LoadOptions;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Grant;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates a dump's accounts and roles, all but the one that is loading, and later gives them their grants. */
final class AccountLoader {
    private final Session session;
    private final List<AccountBlock> blocks;
    private final LoadOptions options;
    private final Progress progress;
    private final Attempt attempt;

    AccountLoader(Session session, DumpContents dump, LoadOptions options, Progress progress, Attempt attempt) {
        this.session = session;
        this.options = options;
        this.progress = progress;
        this.attempt = attempt;
        Catalog catalog = new Catalog(session);
        Account own = catalog.currentAccount();
        // A new password for the same user at another host could lock this connection out.
        Set<Account> login = new HashSet<>(List.of(own));
        if (!dump.accountBlocks().isEmpty()) {
            catalog.accounts().stream()
                    .filter(account -> account.host() != null && account.user().equals(own.user()))
                    .forEach(login::add);
        }
        blocks = dump.accountBlocks().stream()
                .filter(block -> !login.contains(block.account()))
                .toList();
        if (blocks.size() < dump.accountBlocks().size()) {
            attempt.note("The user " + Names.literal(own.user())
                    + " is the one loading, so the accounts that it has on the target are left as they are.");
        }
        progress.adopt(
                Progress.Step.of("CREATE-USERS"),
                accounts().stream().map(Progress.Step::creating).toList(),
                true);
    }

    List<Account> accounts() {
        return blocks.stream()
                .filter(AccountBlock::creates)
                .map(AccountBlock::account)
                .toList();
    }

    void create(Clashes clashes) {
        if (blocks.isEmpty()) {
            return;
        }
        Stage stage = attempt.begin(
                "Creating user accounts", Stage.Unit.STEPS, accounts().size());
        progress.start(Progress.Step.of("CREATE-USERS"));
        for (AccountBlock block : blocks) {
            Progress.Step step = Progress.Step.creating(block.account());
            if (block.creates() && !clashes.isKept(block.account()) && !progress.isDone(step)) {
                progress.start(step);
                block.statements().forEach(statement -> run(block.account(), statement));
            }
            stage.advance(block.creates() ? 1 : 0);
        }
    }

    /** A grant on a table or routine needs it to exist. An account that is kept keeps its own grants and password. */
    void grant(Clashes clashes) {
        if (blocks.isEmpty()) {
            return;
        }
        Set<Account> dropped = new HashSet<>();
        for (AccountBlock block : blocks) {
            Account account = block.account();
            if (!block.creates() && !clashes.isKept(account) && !progress.isDone(Progress.Step.creating(account))) {
                block.statements().stream()
                        .takeWhile(statement -> !dropped.contains(account))
                        .forEach(statement -> grant(account, statement, dropped));
            }
        }
        accounts().stream()
                .filter(account -> !clashes.isKept(account))
                .forEach(account -> progress.finish(Progress.Step.creating(account)));
        progress.finish(Progress.Step.of("CREATE-USERS"));
    }

    private void grant(Account account, Tokens statement, Set<Account> dropped) {
        RookeryException refused = tryRun(account, statement);
        if (refused == null) {
            return;
        }
        if (options.handleGrantErrors() == LoadOptions.GrantErrors.ABORT) {
            throw new RookeryException(
                    refused.code(),
                    refused.failure().problem(),
                    "Leave the account out with excludeUsers, or set handleGrantErrors to ignore or drop_account.",
                    refused);
        }
        if (options.handleGrantErrors() == LoadOptions.GrantErrors.DROP_ACCOUNT && !account.equals(Account.PUBLIC)) {
            Target.drop(session, account);
            dropped.add(account);
            attempt.warn(refused.failure().problem() + " The account was dropped.");
            return;
        }
        for (Tokens single : new Grant(statement).singly()) {
            RookeryException still = tryRun(account, single);
            if (still != null) {
                attempt.warn(still.failure().problem() + " Left out: " + single.name(0) + " " + single.name(1) + ".");
            }
        }
    }

    private @Nullable RookeryException tryRun(Account account, Tokens statement) {
        try {
            run(account, statement);
            return null;
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.STATEMENT_FAILED) {
                throw e;
            }
            return e;
        }
    }

    private void run(Account account, Tokens statement) {
        Errors.at("account " + account, () -> {
            try {
                session.execute(statement.bytes());
            } catch (RookeryException e) {
                // The server would quote the statement, which may hold a password's hash.
                throw Errors.numberOf(e) != Errors.SYNTAX
                        ? e
                        : new RookeryException(
                                ErrorCode.STATEMENT_FAILED,
                                "The target does not know the syntax of its %s %s statement."
                                        .formatted(statement.name(0), statement.name(1)),
                                "Leave the account out with excludeUsers.");
            }
        });
    }
}
