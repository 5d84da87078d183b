package dev.rookery.rehearsal.clone;

import static java.util.stream.Collectors.joining;

import dev.rookery.access.profile.Endpoint;
import dev.rookery.contracts.Cancellation;
import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.contracts.rehearsal.Likeness;
import dev.rookery.rehearsal.server.Visit;
import dev.rookery.transfer.dump.Blueprint;
import dev.rookery.transfer.server.Row;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Account;
import dev.rookery.transfer.sql.Grant;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What must be known of a server before a sandbox is chosen for its clone.
 *
 * @param schemas those asked for, then those that their foreign keys and views need
 * @param bytes of their rows and indexes, as the server estimates
 * @param hidden see {@link Blueprint#hidden}
 * @param mayLock whether the account may take the global read lock
 */
public record Original(
        Likeness server,
        List<String> schemas,
        long bytes,
        List<Account> definers,
        List<String> hidden,
        boolean mayLock,
        List<String> notes) {
    /** The settings that decide what a statement does. */
    private static final String SETTINGS = """
            SHOW GLOBAL VARIABLES WHERE Variable_name IN ('sql_mode', 'character_set_server', 'collation_server',
              'explicit_defaults_for_timestamp', 'default_storage_engine', 'innodb_default_row_format', 'innodb_strict_mode',
              'time_zone', 'lower_case_table_names', 'innodb_page_size', 'performance_schema')""";

    /** MariaDB ships these, but does not load them unasked. */
    private static final String PLUG_IN_ENGINES = """
            SELECT CONCAT('plugin_load_add=ha_', LOWER(ENGINE)) FROM information_schema.ENGINES
            WHERE ENGINE IN ('ARCHIVE', 'BLACKHOLE') AND SUPPORT IN ('YES', 'DEFAULT')""";

    /** With no schema asked for: the connection's own, or else all but the server's. */
    public static Original survey(Endpoint endpoint, List<String> asked, Cancellation cancellation) {
        return Visit.to(endpoint, cancellation, crew -> {
            Session session = crew.lead();
            List<String> all = Blueprint.userSchemas(session);
            List<String> chosen = !asked.isEmpty()
                    ? asked.stream().distinct().toList()
                    : endpoint.uri().schema().isEmpty()
                            ? all
                            : List.of(endpoint.uri().schema());
            require(chosen, all);
            List<String> schemas = withNeeded(session, chosen, all);
            List<String> hidden = Blueprint.hiddenIn(session, schemas);
            List<String> notes = new ArrayList<>();
            if (schemas.size() > chosen.size()) {
                notes.add("Foreign keys or views need these schemas, so they are cloned too: %s."
                        .formatted(Names.quoteAll(schemas.subList(chosen.size(), schemas.size()))));
            }
            hidden.forEach(kind -> notes.add("The account cannot see %s, so the clone has none.".formatted(kind)));
            schemas.forEach(schema -> Blueprint.warnOfHiddenTables(session, schema, notes::add));
            String among = schemas.stream().map(Names::literal).collect(joining(",", " IN (", ")"));
            return new Original(
                    likeness(session),
                    schemas,
                    session.query(
                                    "SELECT CAST(SUM(DATA_LENGTH + INDEX_LENGTH) AS SIGNED) FROM information_schema.TABLES WHERE TABLE_SCHEMA"
                                            + among)
                            .getFirst()
                            .number(0),
                    definers(session, schemas),
                    hidden,
                    session.column("SHOW GRANTS").stream()
                            .anyMatch(line -> new Grant(Tokens.of(line)).gives("RELOAD", "\0", null)),
                    notes);
        });
    }

    public static Likeness likeness(Session session) {
        List<String> options = new ArrayList<>();
        for (Row row : session.query(SETTINGS)) {
            String value = row.text(1);
            switch (row.text(0)) {
                // A sandbox has no tables of named zones.
                case "time_zone" -> options.add(value.matches("[+-].*") ? "default_time_zone=" + value : "");
                // With either of these two, a data folder cannot be copied from the template.
                case "lower_case_table_names" -> options.add(value.equals("1") ? "lower_case_table_names=1" : "");
                case "innodb_page_size" -> options.add(value.equals("16384") ? "" : "innodb_page_size=" + value);
                // MySQL 8, which may stand in for 5.7, does not start with this mode, and always behaves as it asks.
                case "sql_mode" ->
                    options.add("sql_mode="
                            + (session.version().mariaDb()
                                    ? value
                                    : value.replaceFirst(",NO_AUTO_CREATE_USER|NO_AUTO_CREATE_USER,?", "")));
                default -> options.add(row.text(0) + "=" + value);
            }
        }
        options.removeIf(String::isEmpty);
        if (session.version().mariaDb()) {
            options.addAll(session.column(PLUG_IN_ENGINES));
        }
        return new Likeness(session.version().text(), options);
    }

    private static void require(List<String> chosen, List<String> all) {
        List<String> missing =
                chosen.stream().filter(name -> !all.contains(name)).toList();
        if (chosen.isEmpty() || !missing.isEmpty()) {
            throw new RookeryException(
                    ErrorCode.NOT_FOUND,
                    chosen.isEmpty()
                            ? "The connection has no schema to clone."
                            : "The connection has no schema %s that can be cloned.".formatted(Names.quoteAll(missing)),
                    "The server's own schemas are never cloned. The others are: "
                            + (all.isEmpty() ? "none" : Names.list(all)) + ".");
        }
    }

    private static List<String> withNeeded(Session session, List<String> chosen, List<String> all) {
        List<String> schemas = new ArrayList<>(chosen);
        for (int i = 0; i < schemas.size() && schemas.size() < all.size(); i++) {
            String name = Names.literal(schemas.get(i));
            List<String> parents = session.column(
                    "SELECT DISTINCT REFERENCED_TABLE_SCHEMA FROM information_schema.KEY_COLUMN_USAGE WHERE TABLE_SCHEMA = "
                            + name);
            List<String> views =
                    session.column("SELECT VIEW_DEFINITION FROM information_schema.VIEWS WHERE TABLE_SCHEMA = " + name);
            schemas.addAll(all.stream()
                    .filter(other -> !schemas.contains(other))
                    .filter(other ->
                            parents.contains(other) || views.stream().anyMatch(view -> usesSchema(view, other)))
                    .toList());
        }
        return schemas;
    }

    /** A name before a dot may be a table's, unless two more follow or it is where a table stands. */
    private static boolean usesSchema(String view, String schema) {
        return view.contains(Names.quote(schema))
                && Pattern.compile("(?:(?:from|join) \\(*%1$s\\.|(?<!\\.)%1$s\\.`[^`]*`[.(])"
                                .formatted(Pattern.quote(Names.quote(schema))))
                        .matcher(view)
                        .find();
    }

    private static List<Account> definers(Session session, List<String> schemas) {
        return schemas.stream()
                .flatMap(schema -> session
                        .column(Stream.of(
                                        "VIEWS WHERE TABLE",
                                        "ROUTINES WHERE ROUTINE",
                                        "TRIGGERS WHERE TRIGGER",
                                        "EVENTS WHERE EVENT")
                                .map(view -> "SELECT CAST(DEFINER AS BINARY) FROM information_schema." + view
                                        + "_SCHEMA = " + Names.literal(schema))
                                .collect(joining(" UNION ")))
                        .stream())
                .distinct()
                .filter(definer -> definer.lastIndexOf('@') > 0)
                .map(definer -> new Account(
                        definer.substring(0, definer.lastIndexOf('@')),
                        definer.endsWith("@") ? null : definer.substring(definer.lastIndexOf('@') + 1)))
                .toList();
    }
}
