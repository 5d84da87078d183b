package dev.rookery.migrator.accounts;

import dev.rookery.transfer.sql.Account;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Which of the source's accounts become users and roles of the target. One that logs in and is also granted becomes both. */
public final class Roster {
    private static final Set<String> PASSWORD_PLUGINS =
            Set.of("mysql_native_password", "caching_sha2_password", "sha256_password");
    /** On MariaDB, every account has the first, and the second means no role. */
    private static final Set<String> NOT_ROLE_NAMES = Set.of("PUBLIC", "NONE");

    /** What is to be made, with its origin. */
    final Map<Account, SourceAccount> made = new LinkedHashMap<>();
    /** For each user with several default roles, the one role that holds them. */
    final Map<Account, Account> wrappers = new LinkedHashMap<>();

    final List<AccountReport.Entry> skipped = new ArrayList<>();
    final List<AccountReport.Entry> failed = new ArrayList<>();

    /** @param present the accounts that the target has of its own */
    public Roster(List<SourceAccount> accounts, Set<Account> present) {
        Set<Account> granted = accounts.stream()
                .flatMap(account -> account.roles().stream())
                .map(SourceAccount.Membership::role)
                .collect(Collectors.toSet());
        List<SourceAccount> roles = accounts.stream()
                .filter(account -> account.neverLogsIn() || granted.contains(account.id()))
                .toList();
        Map<String, Integer> uses = new HashMap<>();
        roles.forEach(role -> uses.merge(role.id().user(), 1, Integer::sum));
        for (SourceAccount role : roles) {
            String name = role.id().user();
            if (uses.getOrDefault(name, 0) > 1 || NOT_ROLE_NAMES.contains(name.toUpperCase(Locale.ROOT))) {
                failed.add(new AccountReport.Entry(
                        role.toString(),
                        "A role of MariaDB has no host, and without one this name is taken. Rename the role."));
            } else {
                add(new Account(name, null), role, present);
            }
        }
        for (SourceAccount user : accounts) {
            if (user.neverLogsIn()) {
                continue;
            }
            if (PASSWORD_PLUGINS.contains(user.plugin())) {
                add(user.id(), user, present);
            } else {
                skipped.add(new AccountReport.Entry(
                        user.toString(), "It logs in with " + user.plugin() + ", which must be set up on the target."));
            }
        }
        users().forEach(user -> addWrapper(user, present));
    }

    public Set<Account> users() {
        return made.keySet().stream()
                .filter(account -> account.host() != null)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    public Set<Account> usersWithDefaultRoles() {
        return users().stream()
                .filter(user -> Objects.requireNonNull(made.get(user)).roles().stream()
                        .anyMatch(SourceAccount.Membership::atLogin))
                .collect(Collectors.toSet());
    }

    /** Every user and role that is to be made. */
    public List<Account> all() {
        List<Account> all = new ArrayList<>(made.keySet());
        all.addAll(wrappers.values());
        return all;
    }

    public List<String> problems() {
        return failed.stream()
                .map(entry -> entry.account() + ": " + entry.note())
                .toList();
    }

    /** Whether the target's role of this name is made from that one. A role that the target had may allow anything. */
    boolean makesRole(Account origin) {
        SourceAccount role = made.get(new Account(origin.user(), null));
        return role != null && role.id().equals(origin);
    }

    List<Account> defaultRoles(SourceAccount user) {
        return user.roles().stream()
                .filter(membership -> membership.atLogin() && makesRole(membership.role()))
                .map(membership -> new Account(membership.role().user(), null))
                .toList();
    }

    private void add(Account account, SourceAccount origin, Set<Account> present) {
        if (present.contains(account)) {
            skipped.add(
                    new AccountReport.Entry(account.toString(), "The target has it already, so it is left as it is."));
        } else {
            made.put(account, origin);
        }
    }

    private void addWrapper(Account user, Set<Account> present) {
        if (defaultRoles(Objects.requireNonNull(made.get(user))).size() < 2) {
            return;
        }
        String stem = "default_roles_" + user.user();
        Account wrapper = new Account(stem, null);
        for (int number = 2;
                present.contains(wrapper) || made.containsKey(wrapper) || wrappers.containsValue(wrapper);
                number++) {
            wrapper = new Account(stem + "_" + number, null);
        }
        wrappers.put(user, wrapper);
    }
}
