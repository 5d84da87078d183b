package dev.rookery.migrator.steps;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.util.MessageLevel;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.Gate;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What must hold of the replication account and of the target, for it to become a replica. */
final class ReplicationGates {
    private static final String NATIVE = "mysql_native_password";

    private static final String MYSQL_DEFAULT_COLLATION = "255";
    private static final String TEACH =
            "Use a MariaDB that has MySQL's 0900 collations, or define that id in the target's Index.xml, as docs/migrator.md shows.";

    private ReplicationGates() {}

    static List<Gate> of(Job job, Session source, Session target) {
        return List.of(
                Gate.of("replication_login", login(job, source, target)),
                Gate.of("binlog_target_ready", target(job, source, target)));
    }

    /** Whether the replication account's password is checked by a plugin that needs TLS. False if that cannot be read. */
    static boolean usesSha2(Job job, Session source) {
        Account account = job.on(job.replicationLogin(), "l", session -> new Catalog(session).currentAccount());
        return new Rights(source).has("SELECT", "mysql")
                && !source.value("SELECT plugin FROM mysql.user WHERE User = %s AND Host = %s"
                                .formatted(
                                        Names.literal(account.user()), Names.literal(String.valueOf(account.host()))))
                        .equals(NATIVE);
    }

    private static List<String> login(Job job, Session source, Session target) {
        try {
            if (!job.on(job.replicationLogin(), "l", session -> new Rights(session).hasAny("REPLICATION SLAVE"))) {
                return List.of("Grant " + job.config.text(Key.REPL_USER) + " REPLICATION SLAVE on the source.");
            }
        } catch (RookeryException e) {
            if (e.code() != ErrorCode.CONNECTION_FAILED) {
                throw e;
            }
            return List.of(e.failure().message());
        }
        boolean speaksSha2 = !target.query(
                        "SELECT 1 FROM information_schema.ALL_PLUGINS WHERE PLUGIN_NAME = 'caching_sha2_password'")
                .isEmpty();
        return speaksSha2 || !usesSha2(job, source)
                ? List.of()
                : List.of(
                        "%s cannot log in to the source with caching_sha2_password. Give %s %s, or use a MariaDB that ships auth_mysql_sha2."
                                .formatted(target.version(), job.config.text(Key.REPL_USER), NATIVE));
    }

    private static List<String> target(Job job, Session source, Session target) {
        List<String> failures = new ArrayList<>();
        if (new Rights(target).hasAny("SLAVE MONITOR", "SUPER")
                && !target.query("SHOW ALL SLAVES STATUS").isEmpty()) {
            failures.add(
                    "The target already replicates from somewhere. Use another, or run STOP SLAVE and RESET SLAVE ALL there.");
        }
        if (!target.value("SELECT @@slave_run_triggers_for_rbr").equals("NO")) {
            failures.add("Triggers would fire twice. Set slave_run_triggers_for_rbr to NO on the target.");
        }
        String id = source.value("SELECT @@server_id");
        if (id.equals(target.value("SELECT @@server_id"))
                && (!job.config.flag(Key.BINLOG_AUTO_FIX_SERVER_ID) || job.config.is(Key.TGT_SERVER_ID, id))) {
            failures.add("Both servers have server_id " + id
                    + ". Change the target's, or turn BINLOG_AUTO_FIX_SERVER_ID on with another TGT_SERVER_ID.");
        }
        job.config.schemas().stream()
                .filter(schema -> skips(target, schema))
                .forEach(schema -> failures.add("The target's replicate_* filters would skip the writes to "
                        + Names.quote(schema) + ", or to some of its tables. Clear them."));
        for (String filter : List.of(
                "replicate_do_db",
                "replicate_ignore_db",
                "replicate_do_table",
                "replicate_ignore_table",
                "replicate_wild_ignore_table")) {
            String value = target.value("SELECT @@global." + filter);
            if (!value.isEmpty()) {
                job.message(
                        MessageLevel.WARNING,
                        "SIGN_OFF: the target has %s = %s, which can skip changes in silence."
                                .formatted(filter, value));
            }
        }
        String collation = source.value("SELECT @@global.collation_server");
        String number = source.value(
                "SELECT ID FROM information_schema.COLLATIONS WHERE COLLATION_NAME = " + Names.literal(collation));
        if (!knows(target, number)) {
            failures.add(
                    "Each transaction in the source's log names the collation %s (%s), at which the target would stop. %s"
                            .formatted(number, collation, TEACH));
        } else if (!knows(target, MYSQL_DEFAULT_COLLATION)) {
            job.message(
                    MessageLevel.WARNING,
                    "SIGN_OFF: replication will stop at the first write by a client that uses utf8mb4_0900_ai_ci, as MySQL's drivers do. "
                            + TEACH);
        }
        return failures;
    }

    private static boolean skips(Session target, String schema) {
        Row filters = target.query(
                        "SELECT @@replicate_do_db, @@replicate_ignore_db, @@replicate_ignore_table, @@replicate_wild_ignore_table")
                .getFirst();
        return Replication.filtersOut(schema, filters.text(0), filters.text(1))
                || Stream.of(filters.text(2).split(",", -1)).anyMatch(table -> table.startsWith(schema + "."))
                || Stream.of(filters.text(3).split(",", -1))
                        .anyMatch(pattern -> target.value("SELECT %s LIKE SUBSTRING_INDEX(%s, '.', 1)"
                                        .formatted(Names.literal(schema), Names.literal(pattern)))
                                .equals("1"));
    }

    private static boolean knows(Session target, String collationId) {
        return !target.query("SELECT 1 FROM information_schema.COLLATION_CHARACTER_SET_APPLICABILITY WHERE ID = "
                        + collationId)
                .isEmpty();
    }
}
