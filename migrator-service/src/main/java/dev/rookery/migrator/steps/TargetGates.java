package dev.rookery.migrator.steps;

import dev.rookery.migrator.accounts.Roster;
import dev.rookery.migrator.accounts.SourceAccount;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.Gate;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;

/** What must hold of the target. */
final class TargetGates {
    /**
     * What is on its way.
     *
     * @param names of schemas, and of their tables and views
     * @param largestRow in bytes, given the size above which it must be exact
     */
    record Freight(List<List<String>> names, LongUnaryOperator largestRow, List<SourceAccount> accounts) {
        List<String> schemas() {
            return names.stream().map(List::getFirst).distinct().toList();
        }
    }

    private TargetGates() {}

    static List<Gate> of(Session target, Job job, Freight freight) {
        String version = "mariadb_version_supported";
        if (!target.version().isMariaDb(10, 11)) {
            return List.of(Gate.of(
                    version, List.of("The target is " + target.version() + ", and must be MariaDB 10.11 or later.")));
        }
        List<Gate> gates = new ArrayList<>(List.of(
                Gate.of(version, List.of()),
                Gate.of("target_privileges", privileges(target, job, freight.schemas())),
                Gate.of(
                        "target_local_infile",
                        target.value("SELECT @@local_infile").equals("1")
                                ? List.of()
                                : List.of(
                                        "Rows are loaded with LOAD DATA LOCAL. Run `SET GLOBAL local_infile = ON` on the target.")),
                new TargetSchemas(target, job, freight.schemas()).gate(),
                Gate.of("table_name_case", letterCase(target, freight.names())),
                Gate.of("max_allowed_packet", packet(target, freight))));
        if (job.config.flag(Key.MIGRATE_APP_USERS)) {
            gates.add(Gate.of("role_names_distinct", new Roster(freight.accounts(), Set.of()).problems()));
        }
        return gates;
    }

    private static List<String> privileges(Session target, Job job, List<String> schemas) {
        Rights rights = new Rights(target);
        List<String> failures = new ArrayList<>(rights.missing(
                schemas,
                "SELECT",
                "INSERT",
                "CREATE",
                "ALTER",
                "DROP",
                "INDEX",
                "CREATE VIEW",
                "SHOW VIEW",
                "CREATE TEMPORARY TABLES",
                "CREATE ROUTINE",
                "ALTER ROUTINE",
                "EXECUTE",
                "TRIGGER",
                "EVENT"));
        if (job.target().readOnly()) {
            failures.add(
                    "The connection `%s` is read-only. The user can change that with `rookery setup --addConnection=<uri> --readOnly=false`."
                            .formatted(job.logins().target()));
        }
        if (!job.target().mask().isEmpty()) {
            failures.add(
                    "The connection `%s` has mask rules, which the migrated views and triggers could get around. Use one without."
                            .formatted(job.logins().target()));
        }
        if (job.config.flag(Key.MIGRATE_APP_USERS)) {
            failures.addAll(rights.missing(List.of("mysql"), "SELECT", "UPDATE", "CREATE USER"));
        }
        if (job.config.mode().replicates() && !rights.hasAny("REPLICATION SLAVE ADMIN", "SUPER")) {
            failures.add("Grant the account REPLICATION SLAVE ADMIN and SLAVE MONITOR.");
        }
        return failures;
    }

    private static List<String> letterCase(Session target, List<List<String>> names) {
        String setting = target.value("SELECT @@lower_case_table_names");
        if (setting.equals("0")) {
            return List.of();
        }
        // With 1 the server would rename them. With 2 it keeps their spelling, and only cannot tell two apart.
        List<String> unfit = names.stream()
                .map(name -> String.join(".", name))
                .collect(Collectors.groupingBy(name -> name.toLowerCase(Locale.ROOT)))
                .entrySet()
                .stream()
                .filter(same -> same.getValue().size() > 1
                        || (setting.equals("1") && !same.getValue().contains(same.getKey())))
                .flatMap(same -> same.getValue().stream())
                .sorted()
                .toList();
        return unfit.isEmpty()
                ? List.of()
                : List.of(
                        "The target has lower_case_table_names = %s, under which these names would change or collide: %s. Rename them, or use a target with 0."
                                .formatted(setting, Names.list(unfit)));
    }

    private static List<String> packet(Session target, Freight freight) {
        long limit = Long.parseLong(target.value("SELECT @@global.max_allowed_packet"));
        long largest = freight.largestRow().applyAsLong(limit);
        return largest <= limit
                ? List.of()
                : List.of("The largest row has %,d bytes, and the target's max_allowed_packet is %,d. Raise it."
                        .formatted(largest, limit));
    }
}
