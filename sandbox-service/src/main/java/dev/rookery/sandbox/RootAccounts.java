package dev.rookery.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.rookery.access.Secret;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The accounts that a new sandbox gets before it takes its first client. */
record RootAccounts(List<String> hosts, Secret password) {
    /** MySQL's limit. */
    private static final int MOST_PASSWORD_BYTES = 256;

    static RootAccounts of(Network network, @Nullable String allowRootFrom, @Nullable String password) {
        Set<String> hosts = new LinkedHashSet<>(network.rootHosts());
        if (allowRootFrom != null && !allowRootFrom.isEmpty()) {
            if (!allowRootFrom.matches("[\\w.%:-]{1,60}")) {
                throw new RookeryException(
                        ErrorCode.INVALID_ARGUMENT,
                        "allow_root_from is not a host pattern.",
                        "Use up to 60 letters, digits and _ . % : -, as in 192.168.%.");
            }
            hosts.add(allowRootFrom.toLowerCase(Locale.ROOT));
        }
        if (password == null || password.isBlank()) {
            // With each kind of character, so that a password policy plugin takes it.
            return new RootAccounts(
                    List.copyOf(hosts), new Secret(Secret.random().reveal() + "aZ7-"));
        }
        if (password.getBytes(UTF_8).length > MOST_PASSWORD_BYTES || password.indexOf('\0') >= 0) {
            throw new RookeryException(
                    ErrorCode.INVALID_ARGUMENT,
                    "The password is longer than " + MOST_PASSWORD_BYTES + " bytes or holds a NUL.",
                    "Choose another, or omit it to have one generated.");
        }
        return new RootAccounts(List.copyOf(hosts), new Secret(password));
    }

    /** For {@code --init-file}, which a server reads a line at a time. */
    String script() {
        String identified = " IDENTIFIED BY '" + escapedPassword() + "'";
        List<String> accounts =
                hosts.stream().map(host -> "'root'@'" + host + "'").toList();
        return String.join(
                ";\n",
                "SET sql_log_bin = 0, sql_log_off = 1, sql_mode = ''",
                "SET NAMES utf8mb4",
                "CREATE USER IF NOT EXISTS "
                        + accounts.stream().map(account -> account + identified).collect(Collectors.joining(", ")),
                "ALTER USER 'root'@'localhost'" + identified,
                "GRANT ALL ON *.* TO " + String.join(", ", accounts) + " WITH GRANT OPTION",
                "");
    }

    /** A server goes on after an error in its init file, so the outcome is read back. */
    boolean areInPlace(Connection root) throws SQLException {
        Set<String> found = new HashSet<>();
        try (Statement statement = root.createStatement();
                ResultSet rows = statement.executeQuery(
                        "SELECT Host FROM mysql.user WHERE User IN ('root', '') AND Grant_priv = 'Y' LIMIT 100")) {
            while (rows.next()) {
                found.add(rows.getString(1));
            }
        }
        return found.containsAll(hosts);
    }

    /** A server may quote a statement that failed. */
    String withoutPassword(String log) {
        return log.replace("'" + escapedPassword() + "'", "'***'");
    }

    private String escapedPassword() {
        return password.reveal()
                .replace("\\", "\\\\")
                .replace("'", "''")
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\u001a", "\\Z");
    }
}
