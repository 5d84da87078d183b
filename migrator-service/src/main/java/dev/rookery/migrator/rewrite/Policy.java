package dev.rookery.migrator.rewrite;

import dev.rookery.transfer.sql.Account;
import java.util.Set;

/**
 * @param comingAccounts those that the migration makes once the objects are there
 * @param withDefaultRoles those of them that have privileges through default roles
 */
public record Policy(Stripping definers, Set<Account> comingAccounts, Set<Account> withDefaultRoles) {
    public enum Stripping {
        ALL,
        NONE,
        MISSING
    }
}
