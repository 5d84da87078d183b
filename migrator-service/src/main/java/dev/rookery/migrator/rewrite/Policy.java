package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.sql.Account;
import java.util.Set;

/** @param comingAccounts those that the migration makes once the objects are there */
public record Policy(Stripping definers, Set<Account> comingAccounts) {
    public enum Stripping {
        ALL,
        NONE,
        MISSING
    }
}
