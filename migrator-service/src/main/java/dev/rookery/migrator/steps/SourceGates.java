package dev.rookery.migrator.steps;

import dev.rookery.contracts.migrator.MigratorTools.Mode;
import dev.rookery.migrator.config.Config;
import dev.rookery.migrator.config.Key;
import dev.rookery.migrator.report.Gate;
import dev.rookery.transfer.server.Catalog;
import dev.rookery.transfer.server.Column;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.ServerVersion;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.server.Table;
import dev.rookery.transfer.sql.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** What must hold of the source, and what the target's gates need to know of it. */
final class SourceGates {
    private static final Set<String> LONG_TYPES = Set.of("mediumtext", "longtext", "mediumblob", "longblob", "json");
    /** JSON's text is at most this many times its stored form, in which a control character is one byte. */
    private static final int JSON_GROWTH = 6;

    private final Session session;
    private final Config config;
    private final Map<String, String> variables = new HashMap<>();
    private final List<String> absent = new ArrayList<>();
    private final List<Table> tables = new ArrayList<>();
    private final List<List<String>> names = new ArrayList<>();

    SourceGates(Session session, Config config, List<String> schemas) {
        this.session = session;
        this.config = config;
        session.query("SHOW GLOBAL VARIABLES").forEach(row -> variables.put(row.text(0), row.text(1)));
        Catalog catalog = new Catalog(session);
        List<String> present = catalog.schemas();
        for (String schema : schemas) {
            if (!present.contains(schema)) {
                absent.add(schema);
                continue;
            }
            Map<String, List<Column>> columns = catalog.columns(schema);
            tables.addAll(catalog.tables(schema, columns).values());
            names.add(List.of(schema));
            columns.keySet().forEach(name -> names.add(List.of(schema, name)));
        }
    }

    List<Gate> gates() {
        List<Gate> gates = new ArrayList<>(List.of(
                Gate.of("mysql_version_supported", version()),
                Gate.of(
                        "source_databases_exist",
                        absent.stream()
                                .map(schema -> "The source has no schema " + Names.quote(schema)
                                        + " that the account can see. Check SRC_DBS and its letter case.")
                                .toList()),
                Gate.of("source_privileges", privileges())));
        if (config.mode().replicates()) {
            gates.add(Gate.of("binlog_source_compatibility", replication()));
        }
        return gates;
    }

    /** Of schemas, and of their tables and views. */
    List<List<String>> names() {
        return names;
    }

    long dataBytes() {
        return tables.stream().mapToLong(Table::bytes).sum();
    }

    String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    /** In bytes. It reads only the tables whose rows could be longer than the limit, and is exact only above it. */
    long largestRow(long limit) {
        long largest = 0;
        for (Table table : tables) {
            List<String> lengths = table.storedColumns().stream()
                    .filter(column -> LONG_TYPES.contains(column.dataType())
                            || (column.family() == Column.Family.PACKED
                                    && !Set.of("bit", "point").contains(column.dataType())))
                    .map(column -> column.family() == Column.Family.JSON
                                    && session.version().isMySql(8, 0)
                            ? "IF(JSON_STORAGE_SIZE(%1$s) > %2$d, LENGTH(%1$s), 0)"
                                    .formatted(column.quoted(), limit / JSON_GROWTH)
                            : "IFNULL(LENGTH(" + column.quoted() + "), 0)")
                    .toList();
            if (!lengths.isEmpty() && table.holdsRows()) {
                largest = Math.max(
                        largest,
                        session.query("SELECT MAX(" + String.join(" + ", lengths) + ") FROM "
                                        + table.id().quoted())
                                .getFirst()
                                .number(0));
            }
        }
        return largest;
    }

    private List<String> version() {
        ServerVersion version = session.version();
        if (config.mode() == Mode.INPLACE) {
            return version.isMySql(5, 7) && !version.isMySql(8, 0)
                    ? List.of()
                    : List.of("MariaDB opens only MySQL 5.7's data files, and the source is " + version
                            + ". Use another mode.");
        }
        return version.isMySql(5, 7) && !version.isMySql(10, 0)
                ? List.of()
                : List.of("The source is " + version
                        + ", and must be MySQL 5.7, 8 or 9. Between MariaDB servers, use util.copy_schemas.");
    }

    private List<String> privileges() {
        Rights rights = new Rights(session);
        List<String> schemas = config.schemas();
        List<String> failures = new ArrayList<>(rights.missing(schemas, "SELECT", "SHOW VIEW", "TRIGGER", "EVENT"));
        if (!rights.hasAny("RELOAD", "FLUSH_TABLES")
                && !rights.missing(schemas, "LOCK TABLES").isEmpty()) {
            failures.add("Grant the account RELOAD or LOCK TABLES, for a consistent snapshot.");
        }
        boolean seesRoutines = session.version().isMySql(8, 0)
                ? rights.hasAny("SELECT", "SHOW_ROUTINE")
                : rights.has("SELECT", "mysql");
        if (!seesRoutines) {
            failures.add("Grant the account %s, to read routines."
                    .formatted(session.version().isMySql(8, 0) ? "SHOW_ROUTINE" : "SELECT on `mysql`"));
        }
        if (config.flag(Key.MIGRATE_APP_USERS)) {
            failures.addAll(rights.missing(List.of("mysql"), "SELECT"));
        }
        if (config.mode().replicates() && !rights.hasAny("REPLICATION CLIENT", "SUPER")) {
            failures.add("Grant the account REPLICATION CLIENT, to read the binary log's position.");
        }
        if (variable("show_gipk_in_create_table_and_information_schema").equals("OFF")) {
            failures.add(
                    "The source hides generated primary keys, which would be lost. Turn show_gipk_in_create_table_and_information_schema on.");
        }
        return failures;
    }

    private List<String> replication() {
        List<String> failures = new ArrayList<>();
        if (!session.version().isMySql(8, 0)) {
            failures.add("Replication needs a source of MySQL 8.0 or later.");
        }
        for (List<String> need : List.of(
                List.of("log_bin", "ON"),
                List.of("binlog_format", "ROW"),
                List.of("binlog_row_value_options", ""),
                List.of("binlog_transaction_compression", "OFF"))) {
            String value = variables.getOrDefault(need.getFirst(), need.getLast());
            if (!value.equals(need.getLast())) {
                failures.add("%s is '%s', and must be '%s'.".formatted(need.getFirst(), value, need.getLast()));
            }
        }
        if (variable("log_bin").equals("ON") && new Rights(session).hasAny("REPLICATION CLIENT", "SUPER")) {
            failures.addAll(unlogged());
        }
        refuse(
                failures,
                table -> has(table, column -> column.family() == Column.Family.JSON),
                "MariaDB cannot read JSON columns in MySQL's binary log");
        refuse(
                failures,
                table -> has(table, column -> column.charset().equals("gb18030")),
                "Replication would not convert gb18030 text");
        refuse(
                failures,
                table -> !table.transactional(),
                "No snapshot holds a table without transactions still, so its writes could arrive twice");
        return failures;
    }

    /** A replica runs without error or lag on a log that lacks the writes. */
    private List<String> unlogged() {
        Row log = Replication.logStatus(session);
        List<String> failures = new ArrayList<>();
        config.schemas().stream()
                .filter(schema -> Replication.filtersOut(schema, log.text(2), log.text(3)))
                .forEach(schema -> failures.add("The source does not log the writes to " + Names.quote(schema)
                        + ". Change its binlog-do-db or binlog-ignore-db."));
        String replicaStatus =
                variables.containsKey("log_replica_updates") ? "SHOW REPLICA STATUS" : "SHOW SLAVE STATUS";
        if (variables
                        .getOrDefault("log_replica_updates", variable("log_slave_updates"))
                        .equals("OFF")
                && !session.query(replicaStatus).isEmpty()) {
            failures.add(
                    "The source is a replica that does not log what it applies. Turn log_replica_updates on, or migrate from its primary.");
        }
        return failures;
    }

    private static boolean has(Table table, Predicate<Column> kind) {
        return table.columns().stream().anyMatch(kind);
    }

    private void refuse(List<String> failures, Predicate<Table> unfit, String reason) {
        Set<String> found = tables.stream()
                .filter(unfit)
                .map(table -> table.id().quoted())
                .collect(Collectors.toCollection(TreeSet::new));
        if (!found.isEmpty()) {
            failures.add(reason + ": " + Names.list(found) + ".");
        }
    }
}
