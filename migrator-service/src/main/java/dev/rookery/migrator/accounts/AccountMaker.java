package dev.rookery.migrator.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.rookery.access.Secret;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.load.Target;
import dev.rookery.transfer.server.Errors;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Makes a roster's roles and users on the target, and grants to them. */
public final class AccountMaker {
    private static final String NATIVE = "mysql_native_password";
    private static final String SHA2 = "caching_sha2_password";
    /** The column, table or routine is not on the target. */
    private static final Set<Integer> NO_OBJECT = Set.of(1049, 1054, 1146, 1305);

    private final Session target;
    private final Roster roster;
    private final boolean keepsSha2;
    private final Set<String> privileges;
    private final AccountReport report;

    /** @param keepsSha2 the target is to take caching_sha2_password hashes, and can */
    public AccountMaker(Session target, Roster roster, boolean keepsSha2) {
        this.target = target;
        this.roster = roster;
        this.keepsSha2 = keepsSha2;
        privileges = target.column("SHOW PRIVILEGES").stream()
                .map(name -> name.toUpperCase(Locale.ROOT))
                .collect(Collectors.toSet());
        report = new AccountReport(
                new ArrayList<>(),
                new ArrayList<>(),
                roster.skipped,
                new ArrayList<>(roster.failed),
                new ArrayList<>(),
                new ArrayList<>());
    }

    /** @param install loads the plugin if the target ships it */
    public static boolean hasSha2(Session target, boolean install) {
        List<String> states = target.column(
                "SELECT PLUGIN_STATUS FROM information_schema.ALL_PLUGINS WHERE PLUGIN_NAME = '" + SHA2 + "'");
        if (install && states.equals(List.of("NOT INSTALLED"))) {
            target.execute("INSTALL SONAME 'auth_mysql_sha2'");
            return true;
        }
        return states.contains("ACTIVE");
    }

    public AccountReport make() {
        for (Account role : roster.all()) {
            if (role.host() == null) {
                target.execute("CREATE ROLE " + role);
                report.roles().add(role.user());
            }
        }
        roster.made.forEach((account, origin) -> {
            if (account.host() == null || createUser(origin)) {
                Errors.at("the grants of " + account, () -> grant(account, origin));
            }
        });
        return report;
    }

    private boolean createUser(SourceAccount user) {
        Optional<String> obstacle = obstacle(user);
        String identity = obstacle.isPresent()
                ? "BY " + Names.literal(Secret.random().reveal() + "aA1!")
                : "VIA " + user.plugin() + " USING "
                        + Names.literal(new String(HexFormat.of().parseHex(user.hash()), UTF_8));
        String lifetime = user.lifetime() < 0
                ? "DEFAULT"
                : user.lifetime() == 0 ? "NEVER" : "INTERVAL " + user.lifetime() + " DAY";
        try {
            target.execute("CREATE USER %s IDENTIFIED %s %s ACCOUNT %s PASSWORD EXPIRE %s"
                    .formatted(
                            user,
                            identity,
                            user.conditions(),
                            user.locked() || obstacle.isPresent() ? "LOCK" : "UNLOCK",
                            lifetime));
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.STATEMENT_FAILED) {
                throw e;
            }
            // The server's own text may quote the hash.
            return fail(user, "The target refused CREATE USER with error " + Errors.numberOf(e) + ".");
        }
        if (obstacle.isEmpty() && !storedHash(user.id()).equals(user.hash())) {
            Target.drop(target, user.id());
            return fail(user, "The target stored another hash than the source's, so the account was removed.");
        }
        requireNonNullElse(user.passwordRules(), List.<String>of())
                .forEach(rule -> drop(user.id(), rule, "MariaDB has no such rule for one account."));
        if (user.expired()) {
            target.execute("ALTER USER " + user + " PASSWORD EXPIRE");
        }
        obstacle.ifPresentOrElse(
                reason -> report.locked()
                        .add(new AccountReport.Entry(
                                user.toString(),
                                reason + " Run: ALTER USER " + user + " IDENTIFIED BY '<password>'"
                                        + (user.locked() ? "" : " ACCOUNT UNLOCK"))),
                () -> report.preserved().add(user.toString()));
        return true;
    }

    /** Why the password cannot move. */
    private Optional<String> obstacle(SourceAccount user) {
        if (user.hash().isEmpty()) {
            return Optional.of("It has no password.");
        }
        if (user.secondFactor()) {
            return Optional.of("It needs a second factor, and its password alone must not be enough.");
        }
        return user.plugin().equals(NATIVE) || (user.plugin().equals(SHA2) && keepsSha2)
                ? Optional.empty()
                : Optional.of("Its " + user.plugin() + " hash cannot be used on the target.");
    }

    private String storedHash(Account user) {
        return target.value("SELECT HEX(authentication_string) FROM mysql.user WHERE User = %s AND Host = %s"
                .formatted(Names.literal(user.user()), Names.literal(String.valueOf(user.host()))));
    }

    private void grant(Account account, SourceAccount origin) {
        for (Privileges.Grant grant :
                Privileges.of(origin, privileges, (what, reason) -> drop(account, what, reason))) {
            try {
                target.execute(grant.to(account));
            } catch (RookeryException e) {
                if (!NO_OBJECT.contains(Errors.numberOf(e))) {
                    throw e;
                }
                drop(account, grant.toString(), "The target has no such object.");
            }
        }
        for (SourceAccount.Membership membership : origin.roles()) {
            if (roster.makesRole(membership.role())) {
                target.execute("GRANT " + Names.quote(membership.role().user()) + " TO " + account
                        + (membership.admin() ? " WITH ADMIN OPTION" : ""));
            } else {
                drop(
                        account,
                        membership.role().toString(),
                        "This migration did not make that role, and the target's may allow more.");
            }
        }
        List<Account> atLogin = account.host() == null ? List.of() : roster.defaultRoles(origin);
        Account wrapper = roster.wrappers.get(account);
        if (wrapper != null) {
            atLogin.forEach(role -> target.execute("GRANT " + role + " TO " + wrapper));
            target.execute("GRANT " + wrapper + " TO " + account);
        }
        if (!atLogin.isEmpty()) {
            target.execute("SET DEFAULT ROLE " + (wrapper == null ? atLogin.getFirst() : wrapper) + " FOR " + account);
        }
    }

    private void drop(Account account, String grant, String reason) {
        report.grantsDropped().add(new AccountReport.DroppedGrant(account.toString(), grant, reason));
    }

    private boolean fail(SourceAccount user, String note) {
        report.failed().add(new AccountReport.Entry(user.toString(), note));
        return false;
    }
}
