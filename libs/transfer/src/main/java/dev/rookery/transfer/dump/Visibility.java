package dev.rookery.transfer.dump;

import dev.rookery.contracts.ErrorCode;
import dev.rookery.contracts.RookeryException;
import dev.rookery.transfer.Attempt;
import dev.rookery.transfer.option.DumpOptions;
import dev.rookery.transfer.server.Session;
import dev.rookery.transfer.sql.Grant;
import dev.rookery.transfer.sql.Names;
import dev.rookery.transfer.sql.Tokens;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalogue hides what an account may not see, so a dump would leave it out in silence. This refuses such a dump. */
final class Visibility {
    private final List<Grant> grants;
    private final boolean mariaDb;

    Visibility(Session session) {
        grants = session.column("SHOW GRANTS").stream()
                .map(line -> new Grant(Tokens.of(line)))
                .toList();
        mariaDb = session.version().mariaDb();
    }

    void check(Inventory.Schema schema, DumpOptions options, Attempt attempt) {
        String name = schema.name();
        if (options.triggers()
                && !has("TRIGGER", name, null)
                && !schema.tables().stream()
                        .allMatch(table -> has("TRIGGER", name, table.id().name()))) {
            throw hidden("triggers", name, "TRIGGER on it");
        }
        if (options.events() && !has("EVENT", name, null)) {
            throw hidden("events", name, "EVENT on it");
        }
        if (options.routines() && !seesRoutines(name)) {
            throw hidden("routines", name, mariaDb ? "SELECT on mysql.proc" : "SHOW_ROUTINE");
        }
        if (options.routines()) {
            warnOfHiddenTables(name, attempt::warn);
        }
    }

    void warnOfHiddenTables(String schema, Consumer<String> warnings) {
        if (!has("SELECT", schema, null)) {
            warnings.accept("The account has no SELECT on all of %s, so tables that it cannot see are left out."
                    .formatted(Names.quote(schema)));
        }
    }

    /** The options that {@link #check} may refuse. */
    Stream<String> hiddenIn(String schema) {
        return Stream.of(
                        has("TRIGGER", schema, null) ? "" : "triggers",
                        has("EVENT", schema, null) ? "" : "events",
                        seesRoutines(schema) ? "" : "routines")
                .filter(option -> !option.isEmpty());
    }

    private boolean seesRoutines(String schema) {
        return has("SELECT", "mysql", "proc")
                || Stream.of("SHOW_ROUTINE", "EXECUTE", "ALTER ROUTINE", "CREATE ROUTINE", "SHOW CREATE ROUTINE")
                        .anyMatch(privilege -> has(privilege, schema, null));
    }

    boolean seesEverySchema() {
        return has("SELECT", "\0", null);
    }

    private boolean has(String privilege, String schema, @Nullable String table) {
        return grants.stream().anyMatch(grant -> grant.gives(privilege, schema, table));
    }

    private static RookeryException hidden(String what, String schema, String privilege) {
        return new RookeryException(
                ErrorCode.STATEMENT_FAILED,
                "The account cannot see whether %s has %s.".formatted(Names.quote(schema), what),
                "Grant it %s, or set the option %s to false.".formatted(privilege, what));
    }
}
