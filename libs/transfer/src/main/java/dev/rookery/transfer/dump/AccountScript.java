package dev.rookery.transfer.dump;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.sql.lex.TokenType;
import dev.rookery.transfer.option.Filters;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Grant;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The accounts and roles of an instance dump, and the script that makes them again. */
final class AccountScript {
    private static final Set<String> INTERNAL = Set.of("mariadb.sys", "mysql.sys", "mysql.session", "mysql.infoschema");

    private final List<Account> accounts = new ArrayList<>();
    private final StringBuilder creation = new StringBuilder();
    private final StringBuilder grants = new StringBuilder();
    private final StringBuilder defaultRoles = new StringBuilder();

    /** Roles that a dumped account holds come along, unless they are excluded by name. */
    AccountScript(Session session, Filters.Sieve sieve) {
        new Catalog(session)
                .accounts().stream()
                        .filter(account -> !INTERNAL.contains(account.user()) && sieve.admits(account))
                        .forEach(accounts::add);
        Set<Account> seen = new HashSet<>(accounts);
        for (int i = 0; i < accounts.size(); i++) {
            add(session, accounts.get(i)).stream()
                    .filter(role -> !sieve.excludes(role) && seen.add(role))
                    .forEach(accounts::add);
        }
    }

    List<Account> accounts() {
        return accounts;
    }

    byte[] script() {
        return (creation.toString() + grants + defaultRoles).getBytes(UTF_8);
    }

    /** Returns the roles that the account holds. */
    private List<Account> add(Session session, Account account) {
        boolean everyone = account.equals(Account.PUBLIC);
        List<Grant> lines = session.column("SHOW GRANTS FOR " + (everyone ? "PUBLIC" : account)).stream()
                .map(line -> new Grant(Tokens.of(line)))
                .toList();
        List<Tokens> defaults = new ArrayList<>(
                lines.stream().filter(Grant::isDefaultRole).map(Grant::tokens).toList());
        if (account.host() != null) {
            Tokens create =
                    Tokens.of(session.value("SHOW CREATE USER " + account)).insertAfter(1, " IF NOT EXISTS");
            block(creation, "user", account, List.of(withoutDefaultRoles(create, account, defaults)));
        } else if (!everyone) {
            block(creation, "role", account, List.of(Tokens.of("CREATE ROLE IF NOT EXISTS " + account)));
        }
        // For a role, the server also lists the grants of the roles that it holds.
        List<Grant> own = lines.stream()
                .filter(grant -> !grant.isDefaultRole() && (account.host() != null || account.equals(grant.grantee())))
                .toList();
        block(grants, "grants", account, own.stream().map(Grant::tokens).toList());
        block(defaultRoles, "default role", account, defaults);
        return own.stream().flatMap(grant -> grant.roles().stream()).toList();
    }

    /** MySQL names them in CREATE USER, where they would have to exist already. */
    private static Tokens withoutDefaultRoles(Tokens create, Account account, List<Tokens> defaults) {
        int clause = create.find(0, "DEFAULT", "ROLE");
        if (clause < 0) {
            return create;
        }
        int end = clause + 4;
        while (create.type(end) == TokenType.COMMA) {
            end += 3;
        }
        defaults.add(
                Tokens.of("SET DEFAULT ROLE " + Names.list(create.itemsBetween(clause + 1, end)) + " TO " + account));
        return create.replace(clause, end, "");
    }

    private static void block(StringBuilder script, String kind, Account account, List<Tokens> statements) {
        if (!statements.isEmpty()) {
            script.append("-- begin %s %s\n".formatted(kind, account));
            statements.forEach(statement -> script.append(statement).append(";\n"));
            script.append("-- end %s %s\n\n".formatted(kind, account));
        }
    }
}
