package dev.rookery.migrator.accounts;

import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A MySQL user or role, with all that it may do.
 *
 * @param hash in hexadecimal, since one kind is binary
 * @param lifetime of its password in days; 0 for no end, and -1 for the server's default
 * @param conditions its REQUIRE and WITH clauses
 * @param literalSchemas whether _ and % in its grants mean themselves, as they do with partial revokes on
 * @param grants as SHOW GRANTS has them, less those of roles
 * @param passwordRules what MariaDB cannot keep of an account; null in an older dump
 */
public record SourceAccount(
        Account id,
        String plugin,
        String hash,
        boolean secondFactor,
        boolean locked,
        boolean expired,
        long lifetime,
        String conditions,
        boolean literalSchemas,
        List<String> grants,
        List<Membership> roles,
        @Nullable List<String> passwordRules) {
    private static final Set<String> OF_THE_SERVER = Set.of("", "root", "mysqlxsys", "debian-sys-maint");
    private static final String USERS = """
            SELECT User, Host, plugin, HEX(authentication_string), %s, account_locked = 'Y',
              password_expired = 'Y' OR IFNULL(password_last_changed
                + INTERVAL NULLIF(IFNULL(password_lifetime, @@default_password_lifetime), 0) DAY < NOW(), 0),
              IFNULL(password_lifetime, -1), ssl_type, ssl_cipher, x509_issuer, x509_subject,
              max_questions, max_updates, max_connections, max_user_connections, %s
            FROM mysql.user ORDER BY 1, 2""";
    private static final String PASSWORD_RULES = """
            CONCAT_WS(',', IF(User_attributes->'$.Password_locking.failed_login_attempts' > 0, 'FAILED_LOGIN_ATTEMPTS', NULL),
              IF(Password_reuse_history > 0, 'PASSWORD HISTORY', NULL), IF(Password_reuse_time > 0, 'PASSWORD REUSE INTERVAL', NULL),
              IF(Password_require_current = 'Y', 'PASSWORD REQUIRE CURRENT', NULL),
              IF(User_attributes->'$.additional_password' IS NOT NULL, 'RETAIN CURRENT PASSWORD', NULL))""";
    private static final String ROLES = """
            SELECT TO_USER, TO_HOST, FROM_USER, FROM_HOST, WITH_ADMIN_OPTION = 'Y', @@activate_all_roles_on_login OR EXISTS (
              SELECT 1 FROM mysql.default_roles
              WHERE (USER, HOST, DEFAULT_ROLE_USER, DEFAULT_ROLE_HOST) = (TO_USER, TO_HOST, FROM_USER, FROM_HOST))
            FROM mysql.role_edges ORDER BY 3, 4""";

    /** @param atLogin it is one of the account's default roles */
    public record Membership(Account role, boolean admin, boolean atLogin) {}

    /** All but the server's own accounts, and those of the named users. */
    public static List<SourceAccount> read(Session source, Set<String> leftOut) {
        boolean hasRoles = source.version().isMySql(8, 0);
        List<Row> edges = hasRoles ? source.query(ROLES) : List.of();
        boolean partialRevokes = source.query("SHOW GLOBAL VARIABLES LIKE 'partial_revokes'").stream()
                .anyMatch(row -> row.text(1).equals("ON"));
        String secondFactor = hasRoles
                ? "IFNULL(JSON_CONTAINS_PATH(User_attributes, 'one', '$.multi_factor_authentication'), 0)"
                : "0";
        List<SourceAccount> accounts = new ArrayList<>();
        for (Row row : source.query(USERS.formatted(secondFactor, hasRoles ? PASSWORD_RULES : "''"))) {
            Account id = new Account(row.text(0), row.text(1));
            if (OF_THE_SERVER.contains(id.user()) || id.user().startsWith("mysql.") || leftOut.contains(id.user())) {
                continue;
            }
            accounts.add(new SourceAccount(
                    id,
                    row.text(2),
                    row.text(3),
                    row.number(4) == 1,
                    row.number(5) == 1,
                    row.number(6) == 1,
                    row.number(7),
                    conditions(row),
                    partialRevokes,
                    source.column("SHOW GRANTS FOR " + id),
                    edges.stream()
                            .filter(edge -> id.equals(new Account(edge.text(0), edge.text(1))))
                            .map(edge -> new Membership(
                                    new Account(edge.text(2), edge.text(3)), edge.number(4) == 1, edge.number(5) == 1))
                            .toList(),
                    row.text(16).isEmpty() ? List.of() : List.of(row.text(16).split(","))));
        }
        return accounts;
    }

    /** As CREATE ROLE leaves one. */
    boolean neverLogsIn() {
        return locked && expired && hash.isEmpty();
    }

    /** Without the hash. */
    @Override
    public String toString() {
        return id.toString();
    }

    private static String conditions(Row user) {
        List<String> required = new ArrayList<>();
        List<String> parts = List.of("CIPHER", "ISSUER", "SUBJECT");
        for (int i = 0; i < parts.size(); i++) {
            if (user.text(8).equals("SPECIFIED") && !user.text(9 + i).isEmpty()) {
                required.add(parts.get(i) + " " + Names.literal(user.text(9 + i)));
            }
        }
        String kind = user.text(8).isEmpty() ? "NONE" : user.text(8).equals("X509") ? "X509" : "SSL";
        return "REQUIRE %s WITH MAX_QUERIES_PER_HOUR %d MAX_UPDATES_PER_HOUR %d MAX_CONNECTIONS_PER_HOUR %d MAX_USER_CONNECTIONS %d"
                .formatted(
                        required.isEmpty() ? kind : String.join(" AND ", required),
                        user.number(12),
                        user.number(13),
                        user.number(14),
                        user.number(15));
    }
}
